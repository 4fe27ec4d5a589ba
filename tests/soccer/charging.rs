//! The charging referee, in a match.

use std::collections::BTreeMap;

use fuss_soccer_charging::CALLS;
use fuss_soccer_model::blocks::WORLD;
use fuss_soccer_model::pitch::HALF_WIDTH;
use fuss_soccer_model::{PlayMode, World};
use libfuss::Trial;

use crate::support::Sandbox;
use crate::{free_ports, fuss};

/// The example, with the paper's thresholds, which are so strict that calls come soon.
fn scenario(penalty: &str) -> String {
    let example = include_str!("../../examples/charging-foul/scenario.toml");
    let example = example
        .replace("\"free-kick\" #", &format!("{penalty:?} #"))
        .replace("\"2d\"", "\"paper\"");
    example.replace("6110", &free_ports().to_string())
}

fn just_after_the_first_call(penalty: &str) -> (World, BTreeMap<u64, String>) {
    let trial = Trial::start(&fuss_sim::program(), &scenario(penalty)).unwrap();
    for _ in 0..3000 {
        trial.step(1).unwrap();
        if !trial.table(CALLS).unwrap().is_empty() {
            break;
        }
    }
    trial.step(1).unwrap();
    (trial.value(WORLD).unwrap(), trial.table(CALLS).unwrap())
}

#[test]
fn an_offender_is_beamed_off_or_gives_away_a_free_kick() {
    let [reported, beamed, stopped] =
        ["report", "beam", "free-kick"].map(just_after_the_first_call);
    assert!(reported.1[&1].contains(" charged ") && reported.1 == beamed.1, "{:?}", reported.1);
    let off_the_pitch =
        |world: &World| world.on_pitch().filter(|it| it.pos.y.abs() > HALF_WIDTH).count();
    assert_eq!([&reported.0, &beamed.0].map(off_the_pitch), [0, beamed.1.len()]);
    assert!(matches!((reported.0.mode, stopped.0.mode), (PlayMode::PlayOn, PlayMode::FreeKick(_))));
}

#[test]
fn a_referee_who_only_reports_leaves_the_match_as_it_was() {
    let digest = |scenario: &str| {
        let sandbox = Sandbox::new(scenario);
        fuss(&sandbox, "run scenario.toml --steps 1500 --single-process --json").json()["digest"]
            .clone()
    };
    let with = scenario("report");
    let (before, after) =
        (with.find("[modules.charging").unwrap(), with.find("[modules.referee]").unwrap());
    let without = digest(&[&with[..before], &with[after..]].concat());
    assert_eq!(digest(&with), without);
    assert_ne!(digest(&scenario("beam")), without);
}
