//! Whole runs: beside the league's figures, with the built-in agents, and in either layout.

use fuss_rescue_model::Score;
use fuss_rescue_model::blocks::SCORE;
use rustix::process::{Pid, Signal, kill_process};

use crate::rescue::trial;
use crate::support::{Sandbox, shared};

/// The league's, as the city's parameters.
fn test_map() -> Option<String> {
    shared("rescue/test").map(|folder| format!("folder = {folder:?}"))
}

fn scores<const N: usize>(seed: u64, city: &str, modules: &str, steps: [u64; N]) -> [Score; N] {
    let (trial, mut done) = (trial(seed, city, modules).unwrap(), 0);
    steps.map(|step| {
        trial.step(step - std::mem::replace(&mut done, step)).unwrap();
        trial.download(SCORE).unwrap()
    })
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

#[test]
fn with_resting_agents_the_test_map_has_the_leagues_figures() {
    let Some(city) = test_map() else { return };
    let runs: Vec<_> =
        (1..=100).map(|seed| scores(seed, &city, "civilians", [1, 2, 50, 100, 200, 300])).collect();
    for [first, second, .., last] in &runs {
        assert_eq!((first.score, first.civilian_hp, first.civilians_buried), (5.0, 50_000, 0));
        let damage = |it: &Score| (it.blockades, it.repair_cost, it.broken_buildings);
        assert_eq!((damage(first), second.civilians_buried), (damage(last), last.civilians_buried));
    }
    // The league's mean and deviation at steps 50, 100, 200 and 300.
    type Figure = (&'static str, fn(&Score) -> f64, [(f64, f64); 4]);
    let figures: [Figure; 7] = [
        ("score", |it| it.score, [(3.68, 1.39), (2.92, 1.96), (2.26, 2.32), (2.04, 2.36)]),
        (
            "alive",
            |it| it.civilians_alive.into(),
            [(4.95, 0.23), (4.72, 0.53), (4.03, 1.19), (2.6, 2.2)],
        ),
        ("buried", |it| it.civilians_buried.into(), [(2.51, 2.5); 4]),
        (
            "hp",
            |it| it.civilian_hp as f64,
            [(46044., 4652.), (41597., 8797.), (29488., 19401.), (24399., 23025.)],
        ),
        ("blockades", |it| it.blockades.into(), [(100.6, 12.9); 4]),
        ("repair cost", |it| it.repair_cost as f64, [(2791., 599.); 4]),
        ("broken", |it| it.broken_buildings.into(), [(24.27, 2.65); 4]),
    ];
    for (name, figure, league) in figures {
        for (index, (theirs, deviation)) in (2..).zip(league) {
            let ours = mean(runs.iter().map(|run| figure(&run[index])));
            println!(
                "{name}: {ours:.2} beside {theirs}, {:+.2} deviations",
                (ours - theirs) / deviation
            );
            assert!((ours - theirs).abs() < 0.5 * deviation);
        }
    }
    let in_refuge = mean(runs.iter().map(|run| run[5].civilians_in_refuge.into()));
    println!("in a refuge: {in_refuge}");
    assert!(in_refuge < 0.5);
}

#[test]
fn the_built_in_agents_beat_resting_ones_on_the_test_map() {
    let Some(city) = test_map() else { return };
    let gain = |seed| {
        let [[resting], [working]] =
            ["civilians", "civilians agents"].map(|it| scores(seed, &city, it, [300]));
        working.score - resting.score
    };
    let gains: Vec<_> = (1..=100).map(gain).collect();
    let average = mean(gains.iter().copied());
    let error = (mean(gains.iter().map(|gain| (gain - average) * (gain - average))) / 99.0).sqrt();
    let [better, worse] =
        [1.0, -1.0].map(|sign| gains.iter().filter(|&gain| gain * sign > 0.0).count());
    println!("they gain {average:.3} ± {error:.3}, and are better on {better} seeds");
    assert!(average > 2.0 * error && better >= 25 && worse == 0);
}

#[test]
fn in_a_generated_city_they_double_the_score_and_halve_the_burnt_area() {
    let sum = |modules, figure: fn(Score) -> f64| -> f64 {
        (1..=3).map(|seed| figure(scores(seed, "buildings = 150", modules, [300])[0])).sum()
    };
    assert!(sum("civilians agents", |it| it.score) > 2.0 * sum("civilians", |it| it.score));
    assert!(
        sum("fire agents", |it| it.burnt_area as f64)
            < 0.5 * sum("fire", |it| it.burnt_area as f64)
    );
}

#[test]
fn centres_raise_the_score() {
    let score = |seed, radios| {
        let city =
            format!("buildings = 300, settings = {{ 'comms.channels.max.centre' = {radios} }}");
        scores(seed, &city, "civilians agents", [300])[0].score
    };
    let gains = Vec::from_iter((101..=108).map(|seed| score(seed, 2) / score(seed, 0)));
    assert!(mean(gains.iter().copied()) > 1.03, "{gains:?}");
}

#[test]
fn the_digest_is_the_same_in_any_layout_after_a_restore_and_after_crashes() {
    const RUN: &str = "rescue run --buildings 60 --fire --seed 3 --steps 80 --json";
    let sandbox = Sandbox::new("");
    let saving = "--record all.mcap --checkpoint {step}.mcap --checkpoint-every 30";
    let result = sandbox.fuss(&format!("{RUN} --single-process {saving}")).json();
    assert!(
        result["score"].as_f64().unwrap() > 1.0 && result["civilians_in_refuge"] != 0,
        "{result}"
    );
    let scenario =
        sandbox.fuss("rescue run --buildings 60 --fire --agents rest --print-scenario").succeeds();
    let half = |it| format!("[modules.'agents{it}']\nkind = 'agents'\nparameters.share = '{it}'\n");
    std::fs::write(sandbox.path().join("split.toml"), scenario + &half("1/2") + &half("2/2"))
        .unwrap();
    for command in [
        "replay all.mcap --verify",
        "rescue run --restore 30.mcap",
        "run split.toml --seed 3 --steps 80",
    ] {
        assert_eq!(
            sandbox.fuss(&format!("{command} --json")).json()["digest"],
            result["digest"],
            "{command}"
        );
    }

    let run = sandbox.fuss(&format!("{RUN} --paused --run-dir run"));
    let ask = |command: &str| sandbox.fuss(&format!("{command} --run-dir run"));
    let paused_at = |step: u64| {
        sandbox.status_when("--run-dir run", |it| it["state"] == "paused" && it["step"] == step)
    };
    paused_at(0);
    ask("step 40").succeeds();
    for module in paused_at(40)["modules"].as_array().unwrap() {
        let pid = Pid::from_raw(module["pid"].as_i64().unwrap() as i32).unwrap();
        kill_process(pid, Signal::KILL).unwrap();
    }
    ask("resume").succeeds();
    assert_eq!(run.json(), result);
}

#[test]
fn a_sweep_over_maps_and_settings_has_the_scores_of_single_runs() {
    let (Some(map), sandbox) = (shared("rescue/test"), Sandbox::new("")) else { return };
    for name in ["a", "1"] {
        std::os::unix::fs::symlink(&map, sandbox.path().join(name)).unwrap();
    }
    let set = "--set kernel.timesteps=30";
    sandbox
        .fuss(&format!("rescue sweep a 1 {set} --vary clear.repair.rate=1,50 --run-dir s"))
        .succeeds();
    sandbox.fuss("rescue sweep --run-dir s --seeds 2").succeeds();
    let run = sandbox
        .fuss(&format!(
            "rescue run 1 {set} --set clear.repair.rate=50 --seed 2 --single-process --json"
        ))
        .json();
    let (table, digest) = (sandbox.text("s/results.csv"), run["digest"].as_str().unwrap());
    assert!(table.starts_with("map,clear.repair.rate,seed,score,civilians_alive,digest,"));
    let row = format!("'1,50,2,{},{}.0,{digest},,c4-s2\n", run["score"], run["civilians_alive"]);
    assert!(table.ends_with(&row) && table.matches(digest).count() == 2, "{table}");
}
