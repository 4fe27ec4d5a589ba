//! Ctrl-C and its like lose no work, and what is lost at the end is not hidden.

use std::thread;
use std::time::Duration;

use rustix::process::Signal;
use serde_json::Value;

use crate::faults::stage::{AUDITED, result, send};
use crate::support::{Process, Sandbox, eventually, is_alive};

/// A run that has had SIGTERM, and waits for a module to save.
fn saving_slowly() -> (Sandbox, Process) {
    let slow = "auditor = { parameters.saves_slowly = true }";
    let sandbox = Sandbox::new(&AUDITED.replace("auditor = {}", slow));
    let run = sandbox.paused("--checkpoint saved");
    sandbox.tool("step 9").succeeds();
    send(run.pid(), Signal::TERM);
    run.says("waits for the modules to save their state. Ctrl-C again ends it at once.");
    (sandbox, run)
}

#[test]
fn a_signal_waits_for_saving_and_says_so() {
    let (sandbox, run) = saving_slowly();
    // Longer than a step is waited for.
    eventually(|| (run.stderr().matches("waits for the modules").count() > 2).then_some(()));
    sandbox.write("go", "");
    assert_eq!(run.finish().status.code(), Some(130));
    assert_eq!(result(&sandbox.restore("saved --steps 20")), result(&sandbox.run("--steps 20")));
}

#[test]
fn a_signal_waits_for_a_slow_step_if_a_checkpoint_depends_on_it() {
    let sandbox = Sandbox::new(AUDITED);
    let run = sandbox.paused("--checkpoint saved");
    let counter = sandbox.pid_of("counter");
    send(counter, Signal::STOP);
    sandbox.tool("resume").succeeds();
    sandbox.when(|status| status["phase"] == "tick");
    send(run.pid(), Signal::TERM);
    run.says("4 s into its ending, the run waits for the step under way");
    send(counter, Signal::CONT);
    assert_eq!((run.finish().status.code(), sandbox.has("saved")), (Some(130), true));
}

#[test]
fn a_second_signal_does_not_wait_and_the_result_says_what_is_missing() {
    let (sandbox, run) = saving_slowly();
    let auditor = sandbox.pid_of("auditor");
    run.ctrl_c();
    let finished = run.finish();
    assert!(finished.stdout.contains("no last checkpoint was written"), "{finished:?}");
    assert!(finished.status.code() == Some(1) && !is_alive(auditor));
}

#[test]
fn a_signal_does_not_wait_for_a_module_that_is_frozen() {
    let sandbox = Sandbox::new(AUDITED);
    let run = sandbox.paused("");
    let counter = sandbox.pid_of("counter");
    send(counter, Signal::STOP);
    run.ctrl_c();
    let finished = run.finish();
    assert!(finished.stderr.contains("module `counter` has not finished"), "{finished:?}");
    assert!(!finished.stderr.contains("waits for") && !is_alive(counter), "{finished:?}");
}

#[test]
fn a_signal_that_is_ignored_stays_ignored() {
    let sandbox = Sandbox::new(AUDITED);
    let run = "trap '' HUP INT; exec rig run scenario.toml --steps 9 --paused --json --run-dir run";
    let run = sandbox.shell(run);
    sandbox.when(|status| status["state"] == "paused");
    [Signal::HUP, Signal::INT].into_iter().for_each(|signal| send(run.pid(), signal));
    thread::sleep(Duration::from_millis(100));
    assert_eq!(sandbox.resume(run)["interrupted"], false);
}

#[test]
fn a_module_has_time_for_its_own_files_and_a_failure_with_them_gives_status_1() {
    let script = "rig module; sleep 2.5; echo done > own.txt; exit 3";
    let sandbox = Sandbox::new(&format!("modules.counter.command = \"sh -c '{script}'\""));
    let finished = sandbox.shell("exec rig run scenario.toml --steps 3 --json").finish();
    assert!(finished.stderr.contains("waits for module `counter` to finish"), "{finished:?}");
    let report: Value = serde_json::from_str(&finished.stdout).unwrap();
    assert!(
        report["unsaved"].to_string().contains("ended with status 3 after the run"),
        "{report}"
    );
    assert_eq!((finished.status.code(), sandbox.text("own.txt")), (Some(1), "done\n".into()));
}

#[test]
fn what_a_script_starts_in_a_group_of_its_own_ends_with_its_module_or_its_launcher() {
    let script = "setsid sleep 100 & echo $! >> pids; exec rig module";
    let sandbox = Sandbox::new(&format!("modules.counter.command = \"sh -c '{script}'\""));
    let sleeper =
        |count: usize| eventually(|| sandbox.text("pids").lines().nth(count)?.parse().ok());
    for (count, signal) in [(0, Signal::TERM), (2, Signal::KILL)] {
        let run = sandbox.shell("exec rig run scenario.toml --paused --run-dir run");
        sandbox.when(|status| status["state"] == "paused");
        sandbox.kill("counter");
        let [first, second] = [count, count + 1].map(sleeper);
        eventually(|| (!is_alive(first)).then_some(()));
        assert!(is_alive(second));
        send(run.pid(), signal);
        run.finish();
        eventually(|| (!is_alive(second)).then_some(()));
    }
}

#[test]
fn no_control_character_of_a_module_s_reaches_the_terminal() {
    for (then, options) in
        [("ends", ""), ("ends", "--json"), ("fails", ""), ("fails", "--log-format json")]
    {
        let parameters = format!(r#"{{ words = "a\u001b[2J\u009b\u0007b", then = "{then}" }}"#);
        let sandbox = Sandbox::new(&format!("modules.herald.parameters = {parameters}"));
        let finished = sandbox.rig(&format!("run scenario.toml {options}")).finish();
        let printed = finished.stdout + &finished.stderr;
        assert!(printed.contains(r"a\u001b[2J\u009b\u0007b"), "{printed:?}");
    }
}
