//! What to do with the ball. Every shot, pass and dribble is tried in the mind, and experience says
//! which is worth most.

mod choice;
mod forecast;
mod judgement;
mod keeping;
mod kicks;
mod odds;
mod potential_field;
mod ranking;
mod scene;
mod sequel;
mod signs;

use self::choice::Choice;
pub use self::forecast::Roll;
pub use self::odds::{danger, likelihood, promise};
use self::ranking::Rated;
pub use self::scene::Scene;
use crate::action::Action;
use crate::mind::{Layer, Mind};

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
    choose(mind, &scene, &choices.concat()).unwrap_or(Action::Wait)
}

/// Keeps the ball at our feet, where it is safest. It must be in reach.
pub fn hold(mind: &Mind) -> Action {
    let safest = keeping::shields(mind)
        .into_iter()
        .max_by(|a, b| a.forecast.kept.total_cmp(&b.forecast.kept));
    safest.map_or(Action::Wait, |it| it.carry_out(mind))
}

/// The best single kick, if its chance of success is at least `least`.
pub fn release(mind: &Mind, least: f64) -> Option<Action> {
    let scene = Scene::now(mind);
    let mut choices = kicks::shots(mind, &scene, 0.0);
    choices.extend(kicks::passes(mind, &scene, 0.0));
    choices.retain(|it| it.forecast.kept + it.forecast.scored >= least);
    choose(mind, &scene, &choices)
}

fn choose(mind: &Mind, scene: &Scene, choices: &[Choice]) -> Option<Action> {
    let ranking = ranking::rank(mind, scene, choices);
    let best = ranking.first()?;
    if mind.is_asked(Layer::Aim) {
        mind.because(Layer::Aim, best.choice.describe(mind));
        explain(mind, &ranking, choices.len());
    }
    mind.note_signs(&best.signs);
    Some(best.choice.carry_out(mind))
}

fn explain(mind: &Mind, ranking: &[Rated], tried: usize) {
    mind.because(
        Layer::Choice,
        format_args!("of {tried} actions that I tried in my mind, it is worth most"),
    );
    for Rated { choice, judgement, worth, .. } in ranking.iter().take(3) {
        let (name, chance) = (choice.describe(mind), 100.0 * judgement.success());
        mind.because(
            Layer::Detail,
            format_args!("{name}: works {chance:.0}% of the time, worth {worth:.3}"),
        );
    }
}
