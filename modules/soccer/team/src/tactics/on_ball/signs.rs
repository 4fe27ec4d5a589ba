//! What the judgement is told of a choice: numbers of about the size of 1, which are the same on
//! either wing. Whoever changes one must train the judgement again.

use fuss_soccer_model::pitch::{HALF_LENGTH, PITCH};
use fuss_soccer_model::{Vec2, bound};

use super::choice::{Choice, Deed};
use super::keeping;
use super::odds::{likelihood, promise};
use super::scene::Scene;
use super::sequel::Sequel;
use crate::mind::Mind;
use crate::tactics::THEIR_GOAL;

pub const COUNT: usize = 48;
pub type Signs = [f32; COUNT];

/// The metres of a run at their goal, after which the lead over the opponents is taken.
const RUNS: [f64; 2] = [5.0, 13.0];
const DRIBBLING_SPEED: f64 = 0.75;

/// What all choices of a cycle have in common.
pub struct Moment<'a> {
    mind: &'a Mind<'a>,
    scene: &'a Scene,
    /// The chance that an opponent plays the ball in this very cycle.
    threat: f64,
    /// How far the nearest one is from it.
    nearest: f64,
    offside_line: f64,
    heading: Vec2,
}

impl<'a> Moment<'a> {
    pub fn new(mind: &'a Mind, scene: &'a Scene) -> Self {
        let gaps = scene.opponents.iter().map(|it| it.pos.distance(scene.ball));
        let (nearest, offside_line) = (gaps.fold(10.0, f64::min), mind.offside_line());
        let (threat, heading) =
            (keeping::threat(mind, scene.ball, 0.0), Vec2::polar(1.0, mind.me.body));
        Self { mind, scene, threat, nearest, offside_line, heading }
    }

    /// All but those of the sequel, which takes long to work out.
    pub fn signs(&self, choice: &Choice) -> Signs {
        let mut signs = [0.0; COUNT];
        let groups = [
            self.of_forecast(choice),
            self.of_deed(choice),
            self.of_moment(choice),
            self.of_opponents(choice),
            self.of_receiver(choice),
        ];
        signs.iter_mut().zip(groups.as_flattened()).for_each(|(sign, &it)| *sign = it as f32);
        signs
    }

    fn of_forecast(&self, Choice { forecast, .. }: &Choice) -> [f64; 8] {
        let ([kept, scored], end) = (forecast.log_odds(), forecast.end);
        let to_line = end.distance(PITCH.onto_edge(end));
        [
            kept / 3.0,
            scored / 3.0,
            5.0 * forecast.danger(),
            end.x / 50.0,
            end.y.abs() / 30.0,
            4.0 * promise(end),
            2.0 / (2.0 + to_line),
            forecast.cycles / 15.0,
        ]
    }

    fn of_deed(&self, choice @ &Choice { deed, forecast }: &Choice) -> [f64; 8] {
        let (way, vel) = (forecast.end - self.scene.ball, choice.vel(self.mind));
        [
            matches!(deed, Deed::Kick { .. }).into(),
            matches!(deed, Deed::Kick { takes_two: true, .. }).into(),
            matches!(deed, Deed::Dribble { .. }).into(),
            matches!(deed, Deed::Follow).into(),
            matches!(deed, Deed::Shield { .. }).into(),
            vel.length() / 2.0,
            way.x / 20.0,
            way.y * forecast.end.y.signum() / 20.0,
        ]
    }

    fn of_moment(&self, choice: &Choice) -> [f64; 8] {
        let (mind, ball, vel) = (self.mind, self.scene.ball, choice.vel(self.mind));
        [
            self.threat,
            if self.nearest < 6.0 { keeping::threat(mind, ball + vel, 1.0) } else { 0.0 },
            self.nearest / 5.0,
            mind.mode.taker().is_some().into(),
            f64::from(mind.cycles_unseen(vel.angle()).min(20)) / 10.0,
            4.0 * promise(ball),
            vel.distance(mind.ball.vel) / 2.0,
            (self.offside_line - 25.0) / 25.0,
        ]
    }

    /// By how many metres they are too late, at the end and on a run from there.
    fn of_opponents(&self, Choice { forecast, .. }: &Choice) -> [f64; 8] {
        let (end, cycles) = (forecast.end, forecast.cycles + 1.0);
        let way = Vec2::new(HALF_LENGTH - 5.0, bound(0.3 * end.y, -6.0, 6.0)) - end;
        let runs =
            RUNS.map(|metres| (end + way.at_most(metres), cycles + metres / DRIBBLING_SPEED));
        let (mut gaps, mut leads, mut nearest) = ([8.0; 2], [8.0; 2], None);
        let (mut behind_ball, mut goalie) = (0.0, 20.0);
        for it in &self.scene.opponents {
            let gap = it.shortfall(end, cycles);
            if gap < gaps[0] {
                (gaps, nearest) = ([gap, gaps[0]], Some(it));
            } else {
                gaps[1] = gaps[1].min(gap);
            }
            goalie = if it.is_goalie { gap.min(goalie) } else { goalie };
            behind_ball += bound((it.pos.x + 0.5 * forecast.cycles - end.x) / 8.0 + 0.5, 0.0, 1.0);
            for (lead, (point, cycles)) in leads.iter_mut().zip(runs).filter(|_| gap < 30.0) {
                *lead = it.shortfall(point, cycles).min(*lead);
            }
        }
        let (is_in_way, faces) = nearest.map_or((0.0, 0.0), |it| {
            let from_it = (end - it.pos).with_length(1.0);
            (-from_it.dot(way.with_length(1.0)), it.heading.map_or(0.0, |it| it.dot(from_it)))
        });
        let [first, second] = gaps.map(|it| it.max(-4.0) / 3.0);
        [
            first,
            second,
            leads[0] / 6.0,
            leads[1] / 12.0,
            is_in_way,
            faces,
            behind_ball / 5.0,
            goalie / 10.0,
        ]
    }

    fn of_receiver(&self, Choice { forecast, .. }: &Choice) -> [f64; 8] {
        let (mind, end) = (self.mind, forecast.end);
        let receiver = forecast.receiver.map(|index| &self.scene.receivers[index]);
        let run = end - receiver.map_or(mind.me.pos, |it| it.pos);
        let heading = receiver.map_or(Some(self.heading), |it| it.heading).unwrap_or_default();
        let others =
            self.scene.receivers.iter().zip(0..).filter(|it| Some(it.1) != forecast.receiver);
        let (ahead, nearest) = others.fold((0.0, 20.0), |(ahead, nearest), (it, _)| {
            (
                ahead + bound((it.pos.x + 0.6 * forecast.cycles - end.x) / 10.0 + 0.7, 0.0, 1.0),
                it.pos.distance(end).min(nearest),
            )
        });
        [
            receiver.map_or(0.0, |it| it.doubt),
            receiver.map_or(0.0, |it| likelihood((it.pos.x - self.offside_line + 0.7) / 0.7))
                * f64::from(!mind.is_offside_waived()),
            run.length() / (forecast.cycles + 1.0),
            heading.dot(run.with_length(1.0)),
            heading.dot((THEIR_GOAL - end).with_length(1.0)),
            receiver.map_or(1.0 - mind.me.stamina / mind.rules.stamina_max, |_| 0.0),
            ahead / 4.0,
            nearest / 10.0,
        ]
    }
}

/// The last eight, which are zero at a first glance.
pub fn with_sequel(mut signs: Signs, sequel: &Sequel) -> Signs {
    let &Sequel { shot, best_pass, best_assist, outlets, forward_outlets, best_run, best_gain } =
        sequel;
    let added = [
        1.0,
        shot,
        5.0 * best_pass,
        best_assist,
        outlets / 3.0,
        forward_outlets / 2.0,
        5.0 * best_run,
        best_gain / 15.0,
    ];
    signs[COUNT - added.len()..].copy_from_slice(&added.map(|it| it as f32));
    signs
}
