//! A restored run ends as the one that was never stopped.

use std::fs;

use serde_json::Value;

use crate::faults::stage::{ASKING, AUDITED, kill, result};
use crate::support::{LAYOUTS, Sandbox, eventually};

fn busy_sandbox() -> Sandbox {
    Sandbox::new(&[AUDITED, ASKING].concat())
}

#[test]
fn a_checkpoint_alone_goes_on_to_the_same_end_or_forks() {
    for layout in LAYOUTS {
        let sandbox = busy_sandbox();
        let run = sandbox.paused(&format!("--steps 40 {layout}"));
        sandbox.tool("checkpoint start").succeeds();
        sandbox.tool("step 13").succeeds();
        assert_eq!(sandbox.tool("checkpoint saved --json").json()["step"], 13);
        let report = sandbox.resume(run);
        assert_eq!(result(&sandbox.run("--steps 40")), result(&report));

        fs::remove_file(sandbox.path().join("scenario.toml")).unwrap();
        for options in ["start", "saved", "saved --single-process", "saved --seed 7"] {
            assert_eq!(result(&sandbox.restore(options)), result(&report));
        }
        let forks = LAYOUTS.map(|layout| sandbox.restore(&format!("saved --seed 8 {layout}")));
        assert_eq!(forks[0], forks[1]);
        assert!(forks[0]["seed"] == 8 && forks[0]["digest"] != report["digest"], "{forks:?}");
    }
}

#[test]
fn each_periodic_checkpoint_is_kept_under_its_step() {
    let sandbox = busy_sandbox();
    let report = sandbox.run("--steps 30 --checkpoint at-{step} --checkpoint-every 7");
    for step in 0..=30 {
        let file = format!("at-{step}");
        assert_eq!(sandbox.has(&file), [7, 14, 21, 28, 30].contains(&step), "{file}");
        if sandbox.has(&file) {
            assert_eq!(result(&sandbox.restore(&format!("{file} --steps 30"))), result(&report));
        }
    }
}

#[test]
fn checkpoints_can_go_by_wall_time() {
    let sandbox = busy_sandbox();
    let run = sandbox.launch("--pace 1 --checkpoint saved --checkpoint-every 50ms");
    eventually(|| sandbox.has("saved").then_some(()));
    sandbox.tool("pause").succeeds();
    let until = sandbox.when(|_| true)["step"].as_u64().unwrap() + 20;
    drop(run);
    let restored = sandbox.restore(&format!("saved --steps {until}"));
    assert_eq!(result(&restored), result(&sandbox.run(&format!("--steps {until}"))));
}

#[test]
fn ctrl_c_leaves_a_checkpoint_of_the_last_step() {
    for layout in LAYOUTS {
        let sandbox = busy_sandbox();
        let run = sandbox.launch(&format!("--pace 1 --checkpoint at-{{step}} {layout}"));
        sandbox.when(|status| status["step"] != 0);
        run.ctrl_c();
        let cut: Value = serde_json::from_str(&run.finish().stdout).unwrap();
        let step = cut["steps"].as_u64().unwrap();
        let steps = format!("--steps {}", step + 20);
        let restored = sandbox.restore(&format!("at-{step} {steps}"));
        assert_eq!(result(&restored), result(&sandbox.run(&steps)));
    }
}

#[test]
fn the_recording_of_a_launcher_that_was_killed_goes_on_to_the_same_end() {
    for layout in LAYOUTS {
        let sandbox = busy_sandbox();
        let run = sandbox.launch(&format!("--pace 1 --record killed.mcap {layout}"));
        // The first mark is before step 0, and a replay gets further once there is another.
        let replayed = || sandbox.rig("replay killed.mcap --json").finish().stdout;
        eventually(|| serde_json::from_str(&replayed()).ok().filter(|r: &Value| r["steps"] != 0));
        kill(run.pid());
        run.finish();
        let whole = sandbox.rig("replay killed.mcap --verify --json").json();
        assert_eq!(whole["truncated"], true);

        let steps = format!("--steps {}", whole["steps"].as_u64().unwrap() + 20);
        let restored = sandbox.rig(&format!("run --restore killed.mcap --json {steps} {layout}"));
        restored.says(&format!("restored at step {},", whole["steps"]));
        assert_eq!(result(&restored.json()), result(&sandbox.run(&steps)));
    }
}

#[test]
fn a_checkpoint_that_cannot_be_written_is_named() {
    let sandbox = Sandbox::new(AUDITED);
    sandbox.launch("--checkpoint absent/saved").fails_with("its folder does not exist");
    sandbox.launch("--record absent/run.mcap").fails_with("Choose another --record");
    let run = sandbox.paused("--steps 3");
    sandbox.tool("checkpoint run").fails_with("cannot write the checkpoint run");
    assert_eq!(sandbox.resume(run)["steps"], 3);
}

/// A limit on the size of files stands in for a full disk, since any user can set one.
pub const SMALL_DISK: &str = "ulimit -f 200; exec rig";

#[test]
fn a_full_disk_is_named_and_the_last_good_checkpoint_survives() {
    let hauling = "modules.hauler.parameters.kibibytes = 512\nmodules.weigher = {}";
    let sandbox = Sandbox::new(hauling);
    let run = sandbox.paused("--steps 5");
    sandbox.tool("checkpoint saved").succeeds();
    let good = sandbox.read("saved");
    sandbox.tool("step").succeeds();
    let words = "cannot write the checkpoint saved: File too large";
    sandbox.shell(&format!("{SMALL_DISK} checkpoint saved --run-dir run")).fails_with(words);
    let report = sandbox.resume(run);

    let options = "--restore saved --checkpoint saved --checkpoint-every 2 --json";
    let full = sandbox.shell(&format!("{SMALL_DISK} run {options}")).finish();
    assert!(full.status.code() == Some(1) && full.stderr.contains(words), "{full:?}");
    assert_eq!(result(&serde_json::from_str(&full.stdout).unwrap()), result(&report));

    assert!(sandbox.read("saved") == good);
    assert_eq!(sandbox.hidden_files("."), [""; 0]);
}

#[test]
fn a_full_disk_is_named_and_the_run_goes_on_unrecorded() {
    let sandbox = Sandbox::new(AUDITED);
    let options = "scenario.toml --seed 7 --steps 20000 --single-process --json --record run.mcap";
    let full = sandbox.shell(&format!("{SMALL_DISK} run {options}")).finish();
    let words = "the recording run.mcap could not be written to its end: File too large";
    assert!(full.status.code() == Some(1) && full.stderr.contains(words), "{full:?}");
    let report: Value = serde_json::from_str(&full.stdout).unwrap();
    assert!(report["unsaved"].as_str().unwrap().contains(words), "{report}");
    assert_eq!(result(&sandbox.restore("run.mcap --single-process")), result(&report));
}

#[test]
fn a_recording_that_is_being_written_is_replaced_by_nothing() {
    let sandbox = Sandbox::new(AUDITED);
    let run = sandbox.paused("--steps 30 --record run.mcap");
    sandbox.tool("checkpoint run.mcap").fails_with("a run is using that file");
    sandbox.rig("run scenario.toml --record run.mcap").fails_with("a run is using that file");
    sandbox.verifies(&sandbox.resume(run));
}

#[test]
fn a_recording_that_a_replay_has_cut_goes_on_from_its_last_step_or_says_why_not() {
    for (more, step) in [("", 25), (ASKING, 0)] {
        let sandbox = Sandbox::new(&[AUDITED, more].concat());
        let report = sandbox.run("--steps 40 --single-process --record run.mcap");
        sandbox.rig("replay run.mcap --steps 25 --record cut.mcap").succeeds();
        let restored = sandbox.rig("run --restore cut.mcap --steps 40 --json");
        if step == 0 {
            restored.says("where module `asker` last saved its state");
        } else {
            restored.says(&format!("restored at step {step},"));
        }
        assert_eq!(restored.json(), report);
    }
}

#[test]
fn a_history_is_the_same_in_each_layout_and_through_a_kill_a_restore_and_a_replay() {
    let sandbox = busy_sandbox();
    let run = sandbox.paused("--steps 40 --history --record run.mcap");
    sandbox.tool("step 13").succeeds();
    sandbox.tool("checkpoint saved").succeeds();
    sandbox.kill("auditor");
    let report = sandbox.resume(run);
    assert!(report["history"].is_string() && report["history"] != report["digest"], "{report}");
    assert_eq!(sandbox.run("--steps 40 --history --single-process"), report);
    assert_eq!(sandbox.restore("saved"), report);
    assert_eq!(sandbox.rig("replay run.mcap --json").json()["history"], report["history"]);
}
