//! However a run is ended, no process is left.

use std::fs;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::support::{LAYOUTS, Process, Sandbox, WALKERS, eventually, is_alive};

const SCRIPT: &str = "modules.a.command = \"sh -c 'sleep 100 & echo $! > pid; wait'\"";

fn started_by_script(sandbox: &Sandbox) -> u64 {
    eventually(|| fs::read_to_string(sandbox.path().join("pid")).ok()?.trim().parse().ok())
}

#[allow(clippy::unwrap_used)]
fn pid(number: impl Into<u64>) -> Pid {
    Pid::from_raw(number.into() as i32).unwrap()
}

/// A run that has made some steps, and the processes of its modules.
fn under_way(sandbox: &Sandbox, layout: &str) -> (Process, Vec<u64>) {
    let run = sandbox.rig(&format!("run scenario.toml --pace 1 --json --run-dir run {layout}"));
    let status = sandbox.status_when("--run-dir run", |status| status["step"] != 0);
    let modules = status["modules"].as_array().into_iter().flatten();
    let pids: Vec<_> = modules.filter_map(|module| module["pid"].as_u64()).collect();
    assert!(pids.len() == 4 && pids.iter().all(|&pid| is_alive(pid)), "{status}");
    (run, pids)
}

#[test]
fn ctrl_c_ends_the_run_with_a_report() {
    for layout in LAYOUTS {
        let sandbox = Sandbox::new(WALKERS);
        let (run, modules) = under_way(&sandbox, layout);
        run.ctrl_c();
        let finished = run.finish();
        assert_eq!((finished.status.code(), finished.stderr.as_str()), (Some(130), ""));
        assert_eq!(serde_json::from_str::<Value>(&finished.stdout).unwrap()["interrupted"], true);
        assert!(!modules.into_iter().any(is_alive));
        assert!(!sandbox.path().join("run/kernel").exists());
    }
}

#[test]
fn ctrl_c_ends_what_a_script_has_started() {
    let sandbox = Sandbox::new(SCRIPT);
    let run = sandbox.rig("run scenario.toml");
    let sleeper = started_by_script(&sandbox);
    run.ctrl_c();
    assert_eq!(run.finish().status.code(), Some(130));
    eventually(|| (!is_alive(sleeper)).then_some(()));
}

#[test]
fn what_a_script_has_started_does_not_outlive_a_launcher_that_is_killed() {
    let sandbox = Sandbox::new(SCRIPT);
    let run = sandbox.rig("run scenario.toml --run-dir run");
    let sleeper = started_by_script(&sandbox);
    sandbox.status_when("--run-dir run", |status| status["state"] == "gathering");
    kill_process(pid(run.pid()), Signal::KILL).unwrap();
    eventually(|| (!is_alive(sleeper)).then_some(()));
}

#[test]
fn no_child_outlives_a_launcher_that_is_killed() {
    let sandbox = Sandbox::new(WALKERS);
    let (run, modules) = under_way(&sandbox, "");
    // A stopped module cannot notice that its kernel is gone.
    kill_process(pid(modules[0]), Signal::STOP).unwrap();
    kill_process(pid(run.pid()), Signal::KILL).unwrap();
    eventually(|| (!modules.iter().any(|&pid| is_alive(pid))).then_some(()));

    let next = sandbox.rig("run scenario.toml --steps 1 --json --run-dir run");
    assert_eq!(next.json()["steps"], 1, "its folder can be used again");
}

#[test]
fn a_module_that_is_killed_fails_the_run_if_it_has_no_restarts() {
    let sandbox = Sandbox::new(&WALKERS.replace("[modules.ann]", "[modules.ann]\nrestarts = 0"));
    let (run, modules) = under_way(&sandbox, "");
    kill_process(pid(modules[0]), Signal::KILL).unwrap();
    run.fails_with("the process of module `ann` ended before the run did");
    assert!(!modules.into_iter().any(is_alive));
}
