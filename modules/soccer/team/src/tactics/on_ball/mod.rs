//! What to do with the ball. Every shot, pass and dribble is tried in the mind, and the most
//! promising are followed up with chains of further actions.

mod forecast;
mod keeping;
mod kicks;
mod odds;
mod scene;
mod worth;

use fuss_soccer_model::Vec2;

use self::forecast::Forecast;
pub use self::forecast::Roll;
pub use self::odds::{danger, likelihood, promise};
pub use self::scene::Scene;
use super::THEIR_GOAL;
use crate::action::Action;
use crate::mind::{Layer, Mind};
use crate::skills;

/// How many of the first actions are followed up, in all and for any one receiver.
const BEAM: usize = 12;
const BEAM_FOR_ONE: usize = 3;

#[derive(Clone, Copy)]
enum Deed {
    Kick {
        vel: Vec2,
        receiver: Option<u32>,
    },
    Dribble {
        vel: Vec2,
    },
    /// Goes on with a dribble, without a kick.
    Follow,
    Shield {
        vel: Vec2,
    },
    /// Leaves the ball at our feet, and turns to their goal.
    LookUp,
}

struct Choice {
    deed: Deed,
    forecast: Forecast,
    worth: f64,
}

impl Choice {
    fn new(deed: Deed, forecast: Forecast) -> Self {
        Self { deed, forecast, worth: 0.0 }
    }

    /// `onward` is the worth of keeping the ball. The factors keep a dribble going, and keep a
    /// player from dwelling on the ball or passing for no gain.
    fn worth_with(&self, onward: f64, scene: &Scene) -> f64 {
        let liking = match self.deed {
            Deed::Follow => 1.02,
            Deed::Dribble { .. } => 1.0,
            Deed::LookUp => 0.98,
            Deed::Shield { .. } | Deed::Kick { .. } => 0.97,
        };
        scene.evaluator.worth(&self.forecast, liking * onward)
    }

    fn describe(&self, mind: &Mind) -> String {
        let end = mind.spot(self.forecast.end);
        match self.deed {
            Deed::Kick { .. } if self.forecast.scored > self.forecast.kept => "Shoot".into(),
            Deed::Kick { .. } if self.forecast.kept < 0.3 => "Clear the ball".into(),
            Deed::Kick { receiver: Some(number), .. } => format!("Pass to {number} at {end}"),
            Deed::Kick { .. } => format!("Pass to {end}"),
            Deed::Dribble { .. } | Deed::Follow => format!("Dribble to {end}"),
            Deed::Shield { .. } => "Shield the ball".into(),
            Deed::LookUp => "Keep the ball and look up".into(),
        }
    }
}

impl Forecast {
    /// Allows for one more way to lose the ball.
    fn fail_with(&mut self, chance: f64, place: Vec2) {
        (self.kept, self.scored) = (self.kept * (1.0 - chance), self.scored * (1.0 - chance));
        self.risk += chance * (danger(place) - self.risk);
    }
}

/// Shoots, passes, dribbles, shields or clears, whichever is worth most. The ball must be in reach.
pub fn play(mind: &Mind) -> Action {
    let scene = Scene::now(mind);
    let mut keeping = keeping::shields(mind);
    let mut calm = 0.96 * keeping.iter().map(|it| it.forecast.kept).fold(0.0, f64::max);
    keeping.extend(keeping::dribbles(mind, &scene));
    // An opponent who kicks in the same cycle spoils all that is gentle.
    let is_contested = mind.opponents().any(|it| {
        it.down == 0 && it.age <= 1 && it.pos.distance(mind.ball.pos) < mind.kick_range()
    });
    if is_contested {
        keeping.iter_mut().for_each(|it| it.forecast.fail_with(0.6, scene.ball));
        calm = 0.0;
    }
    let choices = [kicks::shots(mind, &scene, calm), kicks::passes(mind, &scene, calm), keeping];
    best(mind, &scene, choices.into_iter().flatten().collect())
        .map_or(Action::Wait, |it| carry_out(mind, &it))
}

/// Keeps the ball at our feet, where it is safest. It must be in reach.
pub fn hold(mind: &Mind) -> Action {
    let safest = keeping::shields(mind)
        .into_iter()
        .max_by(|a, b| a.forecast.kept.total_cmp(&b.forecast.kept));
    safest.map_or(Action::Wait, |it| carry_out(mind, &it))
}

/// The best single kick, if its chance of success is at least `least`.
pub fn release(mind: &Mind, least: f64) -> Option<Action> {
    let scene = Scene::now(mind);
    let mut choices = kicks::shots(mind, &scene, 0.0);
    choices.extend(kicks::passes(mind, &scene, 0.0));
    choices.retain(|it| it.forecast.kept + it.forecast.scored >= least);
    best(mind, &scene, choices).map(|it| carry_out(mind, &it))
}

fn best(mind: &Mind, scene: &Scene, mut choices: Vec<Choice>) -> Option<Choice> {
    let tried = choices.len();
    for choice in &mut choices {
        let prospect =
            if choice.forecast.kept > 0.15 { scene.prospect(&choice.forecast) } else { 0.0 };
        choice.worth = choice.worth_with(prospect, scene);
    }
    choices.sort_by(|a, b| b.worth.total_cmp(&a.worth));
    let mut beam: Vec<Choice> = Vec::new();
    for mut choice in choices {
        let is_alike = |it: &&Choice| it.forecast.receiver == choice.forecast.receiver;
        let is_new = beam
            .iter()
            .filter(is_alike)
            .all(|it| it.forecast.end.distance(choice.forecast.end) > 1.0);
        if beam.len() < BEAM && is_new && beam.iter().filter(is_alike).count() < BEAM_FOR_ONE {
            let goes_on = choice.forecast.kept > 0.3 && choice.forecast.cycles > 1.0;
            if let Some(onward) = goes_on.then(|| scene.after(&choice.forecast).chain(1)).flatten()
            {
                choice.worth = choice.worth.max(choice.worth_with(onward, scene));
            }
            beam.push(choice);
        }
    }
    beam.sort_by(|a, b| b.worth.total_cmp(&a.worth));
    if mind.is_asked(Layer::Aim) {
        explain(mind, &beam, tried);
    }
    beam.into_iter().next()
}

fn explain(mind: &Mind, ranking: &[Choice], tried: usize) {
    let Some(best) = ranking.first() else { return };
    mind.because(Layer::Aim, best.describe(mind));
    mind.because(
        Layer::Choice,
        format_args!("of {tried} actions that I tried in my mind, it is worth most"),
    );
    for choice @ Choice { forecast, worth, .. } in ranking.iter().take(3) {
        let (name, chance) = (choice.describe(mind), 100.0 * (forecast.kept + forecast.scored));
        mind.because(
            Layer::Detail,
            format_args!("{name}: works {chance:.0}% of the time, worth {worth:.3}"),
        );
    }
}

fn carry_out(mind: &Mind, Choice { deed, forecast, .. }: &Choice) -> Action {
    let me = Some(mind.id.number());
    let (action, receiver) = match *deed {
        Deed::Kick { vel, receiver } if skills::Foot::now(mind).can_give(vel * 0.999) => {
            (skills::push(mind, vel), receiver)
        }
        Deed::Kick { vel, .. } => {
            mind.look_at(mind.ball.pos + vel * 5.0);
            (skills::kick(mind, mind.ball.pos + vel * 6.0, vel.length()), me)
        }
        Deed::Dribble { vel } | Deed::Shield { vel } => (skills::push(mind, vel), me),
        Deed::Follow => {
            (skills::meet(mind, forecast.end, forecast.cycles as u32, mind.kick_range()), me)
        }
        Deed::LookUp => (skills::turn_to(mind, THEIR_GOAL), me),
    };
    mind.play_to(receiver);
    action
}
