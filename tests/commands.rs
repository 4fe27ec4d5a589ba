//! `fuss` and `fskernel`, with modules that are in another program.

use serde_json::json;

use crate::support::{LAYOUTS, Sandbox, WALKERS, built, eventually};

const MODULES: [&str; 4] = ["ann", "bob", "counter", "scribe"];

fn walkers() -> Sandbox {
    let program = built("examples/rig");
    Sandbox::new(&format!("program = '\"{}\"'\nseed = 7\nsteps = 20\n{WALKERS}", program.display()))
}

#[test]
fn check_prints_the_phases_in_order() {
    let plan = "\
tick: every 10ms
  tick  every 10ms               ann, bob, counter
  note  after tick, tightness 0  scribe
";
    assert_eq!(walkers().fuss("check scenario.toml").succeeds(), plan);
}

#[test]
fn a_run_is_stepped_inspected_and_resumed_to_the_same_result() {
    let sandbox = walkers();
    let undisturbed = sandbox.fuss("run scenario.toml --json").json();
    for layout in LAYOUTS {
        let run = sandbox.fuss(&format!("run scenario.toml --paused --json --run-dir r {layout}"));
        let ask = |command: &str| sandbox.fuss(&format!("{command} --run-dir r"));
        sandbox.status_when("--run-dir r", |status| status["state"] == "paused");
        assert!(ask("step").succeeds().starts_with("paused at step 1,"));
        assert!(ask("step 4").succeeds().starts_with("paused at step 5,"));
        assert_eq!(ask("get count").json(), 5);
        assert!(ask("get positions").json()["2"].is_f64());
        ask("get cuont").fails_with("Did you mean `count`?");

        let status = ask("status --json").json();
        assert_eq!((&status["step"], &status["waiting_for"]), (&json!(5), &json!([])));
        for (index, name) in MODULES.into_iter().enumerate() {
            let module = &status["modules"][index];
            assert_eq!(module["name"], name);
            assert_eq!(module["pid"] == run.pid(), layout == "--single-process");
        }
        ask("resume").succeeds();
        assert_eq!(run.json(), undisturbed);
    }
}

#[test]
fn pause_finds_the_only_run_and_stops_it_between_steps() {
    let sandbox = walkers();
    let _run = sandbox.fuss("run scenario.toml --until 1year --pace real-time");
    sandbox.status_when("", |status| status["step"] != 0);
    assert!(sandbox.fuss("pause").succeeds().starts_with("paused at step"));
    assert_eq!(sandbox.fuss("get count").json(), sandbox.fuss("status --json").json()["step"]);
}

#[test]
fn a_kernel_and_its_modules_start_by_hand_in_any_order() {
    let sandbox = walkers();
    let launched = sandbox.fuss("run scenario.toml --json").json();
    let module = |name: &&str| sandbox.rig(&format!("module {name} --run-dir r"));
    for (before_kernel, options) in [(0, ""), (2, "--kernel 127.0.0.1:0"), (4, "")] {
        let (early, late) = MODULES.split_at(before_kernel);
        let mut modules: Vec<_> = early.iter().map(module).collect();
        for module in &modules {
            eventually(|| module.stderr().contains("waits for its kernel").then_some(()));
        }
        let arguments = format!("scenario.toml --json --run-dir r {options}");
        let kernel = sandbox.start(&built("fskernel"), &arguments);
        if !late.is_empty() {
            sandbox.status_when("--run-dir r", |status| status["waiting_for"] == json!(late));
        }
        modules.extend(late.iter().rev().map(module));
        assert_eq!(kernel.json(), launched);
        modules.into_iter().for_each(|module| drop(module.succeeds()));
    }
}

#[test]
fn a_module_that_is_killed_and_started_again_changes_nothing() {
    let sandbox = walkers();
    let undisturbed = sandbox.fuss("run scenario.toml --json").json();
    let kernel = sandbox.start(&built("fskernel"), "scenario.toml --json --paused");
    let module = |name| sandbox.rig(&format!("module {name}"));
    let [_ann, _bob, _counter, scribe] = MODULES.map(module);
    sandbox.status_when("", |status| status["state"] == "paused");
    sandbox.fuss("step 5").succeeds();
    drop(scribe);
    sandbox.fuss("resume").succeeds();
    sandbox.status_when("", |status| status["waiting_for"] == json!(["scribe"]));
    let _scribe = module("scribe");
    assert_eq!(kernel.json(), undisturbed);
}

#[test]
fn a_module_exits_when_its_kernel_is_lost() {
    let sandbox = Sandbox::new("[modules.counter]");
    let kernel = sandbox.start(&built("fskernel"), "scenario.toml --paused");
    let module = sandbox.rig("module counter");
    sandbox.status_when("", |status| status["state"] == "paused");
    drop(kernel);
    module.fails_with("the connection to the kernel was lost");
}

#[test]
fn a_program_s_own_command_takes_the_options_of_run() {
    let sandbox = Sandbox::new("");
    let warm_up = |options: &str| {
        sandbox.start(&built("examples/own-command"), &format!("warm-up --json {options}")).json()
    };
    let apart = warm_up("--outside=-5 --record run.mcap");
    // It heats all the time: -5 + 0.3 * (1 - 0.99^60) / 0.01.
    assert!((apart["temperature"].as_f64().unwrap() - 8.585).abs() < 1e-3, "{apart}");
    assert_eq!(warm_up("--outside -5 --single-process"), apart);
    warm_up("--outside=-5 --steps 20 --checkpoint saved.mcap");
    assert_eq!(warm_up("--restore saved.mcap --until 1h"), apart);
    sandbox.start(&built("examples/own-command"), "replay run.mcap --verify").succeeds();
}
