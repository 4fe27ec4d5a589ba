//! The digests of seeded runs, as `digests.txt` has them. A commit that changes one says why.

mod players;

use fuss_soccer_arena::{Arena, Interface, Task};
use fuss_soccer_model::Settings;
use fuss_soccer_model::settings::Options;
use libfuss::{Random, Trial};
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use crate::support::Sandbox;

const DIGESTS: &str = include_str!("digests.txt");
const ONE_MATCH: &str =
    "auto_mode = true, kick_off_wait = 9, game_over_wait = 1, nr_extra_halfs = 0";

fn pinned(name: &str) -> Option<&str> {
    DIGESTS.lines().find_map(|line| line.split_once(' ').filter(|it| it.1 == name)).map(|it| it.0)
}

/// Names all that differ, each with the line that would pin it.
#[track_caller]
fn check<const N: usize>(runs: [(&str, String); N]) {
    let moved = runs.iter().filter(|(name, digest)| pinned(name) != Some(digest));
    let lines: String = moved.map(|(name, digest)| format!("\n{digest} {name}")).collect();
    assert!(lines.is_empty(), "if that is meant, put these into tests/pinned/digests.txt:{lines}");
}

fn scripted(seed: u64, sizes: [u8; 2], server: &str, steps: u64) -> String {
    let scenario = format!(
        "seed = {seed}
        [modules]
        field.parameters.server = {{ {server} }}
        referee = {{}}
        coach = {{}}
        players.parameters.sizes = {sizes:?}"
    );
    let program = fuss_sim::program().module::<players::Players>("players");
    let trial = Trial::start(&program, &scenario).unwrap();
    trial.step(steps).unwrap();
    trial.digest()
}

fn scripted_match(seed: u64, more: &str) -> String {
    scripted(seed, [11, 11], &format!("{ONE_MATCH}, {more}"), 20_000)
}

fn command(arguments: &str) -> String {
    let market = include_str!("../../examples/market/scenario.toml");
    let sandbox = Sandbox::new(&market.replace(", irregular = true", ""));
    sandbox.write("irregular.toml", market);
    let report = sandbox.fuss(&format!("{arguments} --single-process --json")).json();
    report["digest"].as_str().unwrap().into()
}

#[test]
fn matches_of_scripted_players() {
    let odd_rules = "min_dash_power = -100, dash_angle_step = 0, stamina_capacity = 9000, \
        slowness_on_top_for_left_team = 1.3, wind_random = true, illegal_defense_number = 2, \
        offside_active_area_size = 4, penalty_shoot_outs = false";
    let keepaway = "keepaway = true, keepaway_start = 1, half_time = -1";
    check([
        ("scripted match", scripted_match(1, "penalty_shoot_outs = false")),
        ("scripted match with odd rules", scripted_match(2, odd_rules)),
        ("scripted shoot-out", scripted_match(3, "half_time = 2")),
        ("scripted keepaway", scripted(4, [3, 2], keepaway, 2000)),
    ]);
}

#[test]
fn a_ball_that_rolls_a_little_further_makes_another_digest() {
    let shoot_out = |decay: f64| scripted_match(3, &format!("half_time = 2, ball_decay = {decay}"));
    assert_ne!(Some(&*shoot_out(0.941)), pinned("scripted shoot-out"));
}

#[test]
fn matches_of_the_built_in_team() {
    let shoot_out = "soccer match --seed 7 server::half_time=10 server::penalty_shoot_outs=on";
    check([
        ("built-in match", command("soccer match --seed 1 --history")),
        ("built-in shoot-out", command(shoot_out)),
    ]);
}

#[test]
fn the_other_domains() {
    check([
        ("rescue with fire", command("rescue run --seed 1 --buildings 150 --fire=3")),
        ("SoccerBots", command("soccerbots match --seed 1 --minutes 2")),
        ("market", command("run scenario.toml")),
        ("market of irregular traders", command("run irregular.toml")),
    ]);
}

#[test]
fn a_learning_rollout() {
    let players = r#"{"l1": {"x": -5, "y": 1}, "l2": {"x": -1, "y": 0}, "r1": {"x": 9, "y": 0}}"#;
    let task = format!(r#"{{"game": "match", "cycles": 200, "players": {players}}}"#);
    let (tasks, how) = (vec![Task::from_json(&task).unwrap()], Interface::default());
    let mut arena = Arena::new(tasks, &[0], how.clone(), 1, false).unwrap();
    let (mut hash, mut random) = (Xxh3::new(), Random::new(1, "policy", 0, 0));
    arena.reset(&[true], Some(&[1]), None);
    for _ in 0..1000 {
        let mut any =
            || how.command(random.below(5) as i64, [random.uniform(-1.0, 1.0), 1.0], [0; 4]);
        let outputs = arena.step(&[(); 3].map(|()| any().unwrap()));
        outputs.observations.iter().for_each(|number| hash.update(&number.to_le_bytes()));
        outputs.states.iter().for_each(|number| hash.update(&number.to_le_bytes()));
    }
    check([("learning rollout", format!("{:032x}", hash.digest128()))]);
}

/// With ranges so wide that each reason for throwing a draw away comes up.
#[test]
fn player_types() {
    let mut drawn = String::new();
    for seed in 0..200 {
        let (mut options, mut random) = (Options::default(), Random::new(seed, "options", 0, 0));
        for parameter in Options::parameters().filter(|it| it.full_name.contains("_delta_")) {
            let size = [0.01, 0.5, 60.0][random.below(3)];
            if seed > 0 && random.chance(0.15) {
                options.set(parameter.full_name, &random.uniform(-size, size).to_string()).unwrap();
            }
        }
        drawn += &format!("{:?}", Settings::new(options, seed).types);
    }
    check([("player types", format!("{:032x}", xxh3_128(drawn.as_bytes())))]);
}
