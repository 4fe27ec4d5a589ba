//! The charging referee, in a match.

use fuss_soccer_charging::CALLS;
use fuss_soccer_model::blocks::WORLD;
use fuss_soccer_model::pitch::HALF_WIDTH;
use fuss_soccer_model::{PlayMode, World};
use libfuss::Trial;

use crate::support::Sandbox;

/// The example, with the paper's thresholds, which are so strict that calls come soon.
fn scenario(penalty: &str) -> String {
    let example = include_str!("../../examples/charging-foul/scenario.toml");
    example.replace("\"free-kick\" #", &format!("{penalty:?} #")).replace("\"2d\"", "\"paper\"")
}

/// The first for which only one player is blamed.
fn just_after_a_call(penalty: &str) -> World {
    let trial = Trial::start(&fuss_sim::program(), &scenario(penalty)).unwrap();
    let calls_in_a_step = || {
        let before = trial.download(CALLS).unwrap().len();
        trial.step(1).unwrap();
        trial.download(CALLS).unwrap().len() - before
    };
    assert!((0..3000).any(|_| calls_in_a_step() == 1));
    trial.step(1).unwrap();
    trial.download(WORLD).unwrap()
}

#[test]
fn an_offender_is_beamed_off_or_gives_away_a_free_kick() {
    let [reported, beamed, stopped] = ["report", "beam", "free-kick"].map(just_after_a_call);
    let is_anyone_off = |world: &World| world.on_pitch().any(|it| it.pos.y.abs() > HALF_WIDTH);
    assert_eq!([&reported, &beamed].map(is_anyone_off), [false, true]);
    assert!(matches!((reported.mode, stopped.mode), (PlayMode::PlayOn, PlayMode::FreeKick(_))));
}

#[test]
fn a_referee_who_only_reports_leaves_the_match_as_it_was() {
    let digest = |scenario: &str| {
        let sandbox = Sandbox::new(scenario);
        sandbox.fuss("run scenario.toml --steps 1500 --single-process --json").json()["digest"]
            .clone()
    };
    let with = scenario("report");
    let (before, after) =
        (with.find("[modules.charging").unwrap(), with.find("[modules.referee]").unwrap());
    let without = digest(&[&with[..before], &with[after..]].concat());
    assert_eq!(digest(&with), without);
    assert_ne!(digest(&scenario("beam")), without);
}
