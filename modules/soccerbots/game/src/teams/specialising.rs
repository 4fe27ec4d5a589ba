//! The base team's roles, dealt out by response thresholds.

use std::time::Duration;

use fuss_labour::{Demand, Learning, Worker};
use fuss_sdk::{Cycle, Random, Result, Table};

use self::schema::Specialist;
pub use self::schema::Specialists;
use super::roles;
use super::view::{OUR_GOAL, THEIR_GOAL, View};
use crate::model::*;

mod schema {
    include!(concat!(env!("OUT_DIR"), "/fuss.soccerbots.teams.v1.rs"));
    fuss_sdk::protobuf_data!(crate::DESCRIPTORS, "fuss.soccerbots.teams.v1": Specialists);
}

/// By side.
pub const SPECIALISTS: Table<Specialists> = Table::new("soccerbots.specialists");
/// A copy of those every two seconds, under twice the second plus the side.
pub const HISTORY: Table<Specialists> = Table::new("soccerbots.history").transient();

/// The goalkeeper, like a queen, takes no part in the division of labour.
pub fn specialise(
    cycle: &mut Cycle,
    side: u64,
    views: &[View; PER_SIDE],
    centre_weight: f64,
) -> Result<[Order; PER_SIDE]> {
    let mut team = cycle.download(SPECIALISTS)?.get(side).cloned().unwrap_or_default();
    team.robots.resize_with(PER_SIDE - 1, Specialist::default);
    let mut random = cycle.random("tasks", side);
    let orders = views.map(|view| match view.index.checked_sub(1) {
        Some(index) => play(&view, &mut team.robots[index], centre_weight, &mut random),
        None => view.keep_goal(),
    });
    if cycle.time().as_millis().is_multiple_of(2000) {
        cycle.upload(HISTORY, (2 * cycle.time().as_secs() + side, team.clone()))?;
    }
    cycle.upload(SPECIALISTS, (side, team)).map(|()| orders)
}

/// `centre_weight` multiplies the centre's stimulus.
fn play(view: &View, me: &mut Specialist, centre_weight: f64, random: &mut Random) -> Order {
    let mut demands = demands(view);
    demands[0].stimulus *= centre_weight;
    let mut worker = Worker::new(demands.len());
    if me.thresholds.len() == demands.len() {
        worker.thresholds = std::mem::take(&mut me.thresholds);
        worker.task = me.task.map(|task| task as usize);
        worker.time_on_task = Duration::from_millis(me.milliseconds_on_task.into());
    }
    let task = worker.work(&demands, STEP, &Learning::default(), random);
    *me = Specialist {
        is_north: if worker.time_on_task == STEP { random.chance(0.5) } else { me.is_north },
        milliseconds_on_task: worker.time_on_task.as_millis() as u32,
        task: task.map(|task| task as u32),
        thresholds: worker.thresholds,
    };
    match task {
        Some(0) => roles::centre(view),
        Some(1) => roles::attacker(view, me.is_north),
        Some(_) => roles::defender(view),
        None => Order::default(),
    }
}

/// For centre, attacker and defender, as in the paper's section 2.2.
fn demands(view: &View) -> [Demand; 3] {
    let (half, unit) = (CORNER.length(), |it: f64| it.clamp(0.0, 1.0));
    let (diagonal, ball) = (2.0 * half, view.ball);
    let at_centre: f64 = view.mates().map(|it| 1.0 - it.length() / half).sum();
    let presence = |it: glam::DVec2| 1.0 - it.distance(OUR_GOAL) / diagonal;
    // The paper's formula divides the two sums, and its prose subtracts them. We follow the prose.
    let outnumbering =
        view.opponents.map(presence).iter().sum::<f64>() - view.mates().map(presence).sum::<f64>();
    [
        (0.5 * unit(1.0 - ball.length() / half) + 0.5 * unit(at_centre), view.me.length() / half),
        (unit(2.0 - ball.distance(THEIR_GOAL) / half), view.me.distance(ball) / diagonal),
        (
            0.5 * unit(presence(ball)) + 0.5 * unit(outnumbering),
            view.me.distance(OUR_GOAL) / diagonal,
        ),
    ]
    .map(|(stimulus, distance)| Demand::new(stimulus, distance))
}

#[test]
fn the_stimuli_follow_the_ball_and_the_opponents() {
    let stimuli = |ball, opponents| {
        let (team, opponents) = ([THEIR_GOAL; PER_SIDE], [opponents; PER_SIDE]);
        let view =
            View { index: 1, me: THEIR_GOAL, heading: glam::DVec2::X, ball, team, opponents };
        demands(&view).map(|it| (100.0 * it.stimulus).round())
    };
    // The diagonal is 3.1358 m, so that from one goal to the other is 87.4% of it.
    assert_eq!(stimuli(OUR_GOAL, OUR_GOAL), [32.0, 25.0, 100.0]);
    assert_eq!(stimuli(glam::DVec2::ZERO, THEIR_GOAL), [75.0, 100.0, 34.0]);
}
