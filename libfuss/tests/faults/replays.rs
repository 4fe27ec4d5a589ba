//! A recording runs again to the same result, or names the first place where it does not.

use serde_json::json;

use crate::faults::guest::upload;
use crate::faults::stage::{ASKING, AUDITED, module, result};
use crate::support::{LAYOUTS, Sandbox};

#[test]
fn a_recording_verifies_in_either_layout() {
    let sandbox = Sandbox::new(&[AUDITED, ASKING].concat());
    for layout in LAYOUTS {
        sandbox.verifies(&sandbox.run(&format!("--steps 50 --record run.mcap {layout}")));
    }
}

#[test]
fn an_edge_is_replayed_from_its_writes() {
    let sandbox = Sandbox::new(&[AUDITED, "modules.sensor = {}"].concat());
    let report = sandbox.run("--steps 50 --record run.mcap");
    assert_ne!(sandbox.run("--steps 50")["digest"], report["digest"]);
    sandbox.verifies(&report);
}

#[test]
fn a_tools_uploads_are_replayed() {
    let sandbox = Sandbox::new(&[AUDITED, "modules.doubler = {}"].concat());
    let run = sandbox.paused("--steps 20 --record run.mcap");
    upload(&sandbox, "questions", 21_i64).unwrap();
    sandbox.tool("step 5").succeeds();
    upload(&sandbox, "count", 1000_i64).unwrap();
    upload(&sandbox, "questions", 4_i64).unwrap();
    let report = sandbox.resume(run);
    assert_ne!(sandbox.run("--steps 20")["digest"], report["digest"]);
    sandbox.verifies(&report);
}

#[test]
fn missed_deadlines_are_replayed() {
    let dawdling = "modules.dawdler.parameters.from = 3\nphases.dawdle.deadline = '50ms'";
    for layout in LAYOUTS {
        let sandbox = Sandbox::new(&[AUDITED, dawdling].concat());
        let run = sandbox.paused(&format!("--steps 30 --record run.mcap {layout}"));
        sandbox.tool("step 6").succeeds();
        run.says("module `dawdler` missed the deadline of phase `dawdle`");
        let status = sandbox.tool("status --json").json();
        let missed = &module(&status, "dawdler")["phases"]["dawdle"]["missed_deadlines"];
        assert!(missed.as_u64() >= Some(3), "{status}");
        sandbox.write("go", "");
        let report = sandbox.resume(run);
        assert_ne!(sandbox.run("--steps 30")["digest"], report["digest"]);
        sandbox.verifies(&report);
    }
}

#[test]
fn a_guest_that_joins_and_leaves_is_replayed() {
    let guest = "[modules.guest]\nkind = 'walker'\nparameters.row = 3\noptional = true\n\
                 elsewhere = true";
    let sandbox = Sandbox::new(&[AUDITED, guest].concat());
    let run = sandbox.paused("--steps 30 --record run.mcap");
    for _ in 0..2 {
        sandbox.tool("step 5").succeeds();
        let _guest = sandbox.tool("module guest");
        sandbox.when(|status| module(status, "guest")["phases"]["tick"].is_object());
        sandbox.tool("step 5").succeeds();
        sandbox.kill("guest");
    }
    assert!(sandbox.tool("get positions").json()["3"].is_f64());
    sandbox.verifies(&sandbox.resume(run));
}

#[test]
fn a_run_that_failed_replays_to_its_failure() {
    let sandbox = Sandbox::new("modules.counter.parameters.fails_at = 3");
    let error = "module `counter`: in phase `tick` of step 3: as told";
    sandbox.launch("--record run.mcap").fails_with(error);
    sandbox.rig("replay run.mcap --verify").fails_with(error);
}

#[test]
fn a_swapped_module_that_differs_is_named_with_its_step_phase_and_block() {
    let sandbox = Sandbox::new(&[AUDITED, ASKING].concat());
    let report = sandbox.run("--steps 20 --record run.mcap");
    let replay = |options| sandbox.shell(&format!("exec rig replay run.mcap --json {options}"));
    assert_eq!(result(&replay("--verify --swap counter='rig module'").json()), result(&report));

    replay("--verify --swap counter='env RIG_SKIPS=1 rig module'")
        .fails_with("at step 6, in phase `tick`, module `counter` wrote block `count` differently");

    let what_if = replay("--swap counter='env RIG_SKIPS=1 rig module' --single-process").json();
    let place = ["step", "phase", "module", "block"].map(|key| &what_if["difference"][key]);
    assert_eq!(json!(place), json!([6, "tick", "counter", "count"]));
    assert!(what_if["steps"] == 20 && what_if["digest"] != report["digest"], "{what_if}");

    replay("--swap asker=true").fails_with("module `asker` cannot be swapped");
    replay("--swap countr=true").fails_with("Did you mean `counter`?");
    replay("--swap counter=./absent").fails_with("cannot find a program `./absent`");
}

#[test]
fn another_scenario_gives_the_replay_other_parameters() {
    let sandbox = Sandbox::new(AUDITED);
    sandbox.run("--steps 20 --record run.mcap");
    sandbox.write("other.toml", AUDITED.replace("row = 2", "row = 3"));
    let replay = sandbox.rig("replay run.mcap --verify --scenario other.toml");
    replay.fails_with("at step 0, in phase `tick`, module `bob` wrote block `moves` differently");
}

#[test]
fn a_changed_input_file_is_named() {
    let sandbox = Sandbox::new("modules.lookup.parameters.file = 'map'");
    sandbox.write("map", "old");
    sandbox.verifies(&sandbox.run("--steps 5 --record run.mcap --checkpoint saved"));
    sandbox.write("map", "new");
    for command in ["replay run.mcap --verify", "run --restore run.mcap", "run --restore saved"] {
        sandbox.rig(command).fails_with("\"map\", an input file of module `lookup`, has changed");
    }
}

#[test]
fn a_restored_run_can_be_recorded_and_replayed() {
    let sandbox = Sandbox::new(&[AUDITED, ASKING, "modules.sensor = {}"].concat());
    sandbox.run("--steps 20 --record first.mcap --checkpoint saved");
    for from in ["saved", "saved --seed 8", "first.mcap", "first.mcap --seed 8"] {
        let report = sandbox.restore(&format!("{from} --steps 40 --record run.mcap"));
        assert_eq!(report["steps"], 40);
        sandbox.verifies(&report);
        assert_eq!(result(&sandbox.restore("run.mcap --steps 40")), result(&report));
    }
}

#[test]
fn a_replay_can_be_recorded() {
    let sandbox = Sandbox::new(&[AUDITED, ASKING, "modules.sensor = {}"].concat());
    let report = sandbox.run("--steps 20 --record first.mcap");
    sandbox.rig("replay first.mcap --record run.mcap").succeeds();
    sandbox.verifies(&report);
}

#[test]
fn a_file_is_not_put_to_two_uses() {
    let sandbox = Sandbox::new(AUDITED);
    let report = sandbox.run("--steps 5 --record run.mcap --checkpoint saved");
    sandbox.rig("replay run.mcap --record ./run.mcap").fails_with("--record would overwrite");
    sandbox.rig("run --restore run.mcap --checkpoint run.mcap").fails_with("would overwrite");
    sandbox.launch("--record one --checkpoint ./one").fails_with("Give each its own");
    sandbox.rig("replay saved").fails_with("saved is a checkpoint");
    sandbox.rig("replay scenario.toml").fails_with("scenario.toml is no recording or checkpoint");
    sandbox.verifies(&report);
}
