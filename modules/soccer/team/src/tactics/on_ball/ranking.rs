//! Weighing the choices: all at a glance, and the most promising again with what could follow them.

use fuss_soccer_model::bound;

use super::choice::{Choice, Deed};
use super::judgement::Judgement;
use super::odds::promise;
use super::potential_field::PotentialField;
use super::scene::Scene;
use super::sequel::Sequel;
use super::signs::{self, Moment, Signs};
use crate::agreement::{Style, Trait};
use crate::mind::Mind;
use crate::race::Runner;
use crate::tactics::THEIR_GOAL;

/// How many choices are followed up, in all and for any one receiver.
const BEAM: usize = 12;
const BEAM_FOR_ONE: usize = 3;
/// The metres by which all opponents are too late for a dribble that is left alone.
const FREE_ROOM: f64 = 8.0;

pub struct Rated {
    pub choice: Choice,
    pub signs: Signs,
    pub judgement: Judgement,
    pub worth: f64,
}

/// The few that were followed up, from the best.
pub fn rank(mind: &Mind, scene: &Scene, choices: &[Choice]) -> Vec<Rated> {
    let (moment, field) = (Moment::new(mind, scene), PotentialField::of(&mind.duty));
    let (style, promised) = (mind.duty.style, promise(scene.ball));
    let rate = |choice: Choice, signs: Signs| {
        let boldness = [style[Trait::Daring], style[Trait::Shooting]];
        let mut judgement = Judgement::of(&choice.forecast, &signs, promised, boldness);
        // Matches have too few of these to learn from, and nothing can go wrong.
        if is_free_run(scene, &choice) {
            judgement.kept = judgement.kept.max(choice.forecast.kept - judgement.scored);
        }
        let bonus = field.map_or(0.0, |it| it.bonus(choice.forecast.end, &judgement));
        let taste = judgement.kept * taste(style, scene, &choice, judgement.onward);
        Rated { choice, signs, judgement, worth: judgement.worth() + taste + bonus }
    };
    // Of those that give the ball away, only the safest is worth a thought.
    let clearances = choices.iter().filter(|it| !it.forecast.is_hopeful());
    let clearance = clearances.min_by(|a, b| a.forecast.risk.total_cmp(&b.forecast.risk));
    let worthwhile = choices.iter().filter(|it| it.forecast.is_hopeful()).chain(clearance);
    let glanced = Vec::from_iter(worthwhile.map(|&it| rate(it, moment.signs(&it))));
    let follow_up = |&Rated { choice, signs, .. }: &Rated| {
        rate(choice, signs::with_sequel(signs, &Sequel::of(&scene.after(&choice.forecast))))
    };
    let mut ranking = Vec::from_iter(beam(&glanced).into_iter().map(follow_up));
    ranking.sort_by(|a, b| b.worth.total_cmp(&a.worth));
    ranking
}

fn is_free_run(scene: &Scene, Choice { deed, forecast }: &Choice) -> bool {
    let is_far = |it: &Runner| it.shortfall(forecast.end, forecast.cycles) > FREE_ROOM;
    matches!(deed, Deed::Dribble { .. } | Deed::Follow) && scene.opponents.iter().all(is_far)
}

/// What the team's style adds to the worth of keeping the ball by this choice.
fn taste(style: &Style, scene: &Scene, Choice { deed, forecast }: &Choice, onward: f64) -> f64 {
    let liking = match deed {
        Deed::Dribble { .. } | Deed::Follow => 0.0,
        Deed::LookUp | Deed::Shield { .. } => style[Trait::Shielding],
        Deed::Kick { .. } => style[Trait::Passing],
    };
    let gain = scene.ball.distance(THEIR_GOAL) - forecast.end.distance(THEIR_GOAL);
    let pace = bound(gain / (forecast.cycles + 1.0), -1.0, 1.0);
    liking * promise(forecast.end)
        + style[Trait::Directness] * (promise(forecast.end) - promise(scene.ball))
        + style[Trait::Haste] * pace * onward.max(promise(scene.ball))
}

/// The best that differ from each other.
fn beam(glanced: &[Rated]) -> Vec<&Rated> {
    let (mut in_order, mut beam) = (Vec::from_iter(glanced), Vec::<&Rated>::new());
    in_order.sort_by(|a, b| b.worth.total_cmp(&a.worth));
    for rated in in_order {
        let forecast = &rated.choice.forecast;
        let taken = beam.iter().map(|it| &it.choice.forecast);
        let mut alike = taken.filter(|it| it.receiver == forecast.receiver);
        if beam.len() < BEAM
            && alike.clone().count() < BEAM_FOR_ONE
            && alike.all(|it| it.end.distance(forecast.end) > 1.0)
        {
            beam.push(rated);
        }
    }
    beam
}
