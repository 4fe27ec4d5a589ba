use rustix::process::{Pid, Signal, kill_process};

use super::{TANK, column};
use crate::support::{Process, Sandbox, eventually, is_alive};

const STUDY: &str = "sweep scenario.toml --vary tank.fate=a,b,c,waits,d,e --seeds 2 --set tank.noise=1 --measure end=level -j 1";

/// The sweep, once one of its runs waits, and that run's process.
fn stuck(sandbox: &Sandbox, folder: &str) -> (Process, u64) {
    for file in ["go", "waiting"] {
        std::fs::remove_file(sandbox.path().join(file)).ok();
    }
    let sweep = sandbox.rig(&format!("{STUDY} --run-dir {folder}"));
    (sweep, eventually(|| sandbox.text("waiting").parse().ok()))
}

fn kill(pid: u64) {
    kill_process(Pid::from_raw(pid as i32).unwrap(), Signal::KILL).unwrap();
}

#[test]
fn no_kill_changes_the_table() {
    let sandbox = Sandbox::new(TANK);
    sandbox.write("go", "");
    sandbox.rig(&format!("{STUDY} --run-dir whole")).succeeds();
    let parent_of = |pid| {
        let stat = std::fs::read_to_string(format!("/proc/{pid}/stat")).unwrap();
        stat.rsplit(") ").next().unwrap().split(' ').nth(1).unwrap().parse().unwrap()
    };
    for victim in ["run", "worker", "sweep", "interrupted"] {
        let (sweep, run) = stuck(&sandbox, victim);
        sandbox.rig(&format!("sweep --run-dir {victim}")).fails_with("another sweep is running");
        match victim {
            "run" => kill(run),
            "worker" => kill(parent_of(run)),
            "sweep" => kill(sweep.pid().into()),
            _ => sweep.ctrl_c(),
        }
        eventually(|| (!is_alive(run)).then_some(()));
        sandbox.write("go", "");
        let status = sweep.finish().status;
        assert_eq!(status.success(), ["run", "worker"].contains(&victim));
        if !status.success() {
            assert!(
                victim == "sweep"
                    || status.code() == Some(130) && !column(&sandbox, victim, "run").is_empty()
            );
            // As if the kill had cut a line short.
            let journal = format!("{victim}/outcomes-1-of-1.jsonl");
            sandbox.write(&journal, sandbox.text(&journal) + "{\"case\":4,\"se");
            let resumed = sandbox.rig(&format!("sweep --run-dir {victim}")).finish();
            assert!(
                resumed.status.success() && !resumed.stderr.contains("12 to run"),
                "{resumed:?}"
            );
        }
        assert_eq!(
            sandbox.text(&format!("{victim}/results.csv")),
            sandbox.text("whole/results.csv")
        );
    }
}

#[test]
fn a_sweep_goes_on_only_as_it_began() {
    let text = format!("{TANK}[modules.sun]\ndata = 'sun.csv'");
    let sandbox = Sandbox::new(&text);
    sandbox.write("sun.csv", "time,x\n0,1");
    sandbox.rig("sweep scenario.toml --vary tank.area=1,2 --seeds 2 --run-dir s").succeeds();
    let resume = |options: &str| sandbox.rig(&format!("sweep --run-dir s {options}"));
    resume("--vary tank.area=1,3").fails_with("differs in --vary");
    resume("--set level=1").fails_with("differs in --set");
    resume("--seed 9").fails_with("differs in --seed");
    resume("--measure level").fails_with("differs in --measure");
    resume("--seeds 1").fails_with("can only grow");
    sandbox.write("sun.csv", "time,x\n0,2");
    resume("").fails_with("differs in sun.csv");
    sandbox.write("sun.csv", "time,x\n0,1");
    sandbox.write("scenario.toml", text.replace("4s", "5s"));
    resume("").fails_with("differs in its scenario");
    resume("scenario.toml").fails_with("differs in its scenario");
    sandbox.write("scenario.toml", &text);
    assert_eq!(resume("--json").json()["runs"], 4);
    sandbox.write(
        "s/sweep.json",
        sandbox.text("s/sweep.json").replace("\"format\": 1", "\"format\": 2"),
    );
    resume("").fails_with("has format 2");
}

#[test]
fn a_run_that_fails_is_a_row_and_can_be_run_again_alone() {
    let sandbox = Sandbox::new(TANK);
    sandbox.write("design.csv", "tank.area,tank.fate\n0,x\n1,aborts\n1,waits\n1,x");
    let sweep = sandbox
        .rig("sweep scenario.toml --design design.csv --measure level --timeout 3s --run-dir s")
        .finish();
    assert!(sweep.status.code() == Some(1) && sweep.stdout.contains("have failed: 3"), "{sweep:?}");
    let errors = column(&sandbox, "s", "error");
    let reasons = ["an area of 0 holds nothing", "SIGABRT", "longer than the --timeout of 3s"];
    assert!(errors.iter().zip(reasons).all(|(error, reason)| error.contains(reason)), "{errors:?}");
    assert!(errors[1].ends_with("the area is 1") && errors[3].is_empty());
    sandbox.write("go", "");
    assert!(
        sandbox.rig("sweep --run-dir s --rerun c3-s1").finish().stderr.contains("the area is 1")
    );
    assert_eq!(column(&sandbox, "s", "level"), ["", "", "14.0", "14.0"]);
    sandbox.rig("sweep --run-dir s --rerun c5-s1").fails_with("has no run c5-s1");
}

#[test]
fn it_stops_only_if_runs_from_all_over_fail_alike() {
    let sandbox = Sandbox::new(TANK);
    let sweep = |areas: &str, folder: &str| {
        sandbox.rig(&format!("sweep scenario.toml --vary tank.area={areas} --vary level=1,2,3,4,5,6,7,8 -j 1 --run-dir {folder}"))
    };
    sweep("0,-1", "hopeless")
        .fails_with("the first 5 runs have all failed alike, so the sweep stops");
    assert_eq!(column(&sandbox, "hopeless", "run").len(), 5);
    let half = sweep("0,1", "half").finish();
    assert!(
        half.stdout.contains("have failed: 8") && half.stderr.contains("run c1-s1 has failed"),
        "{half:?}"
    );
    assert_eq!(column(&sandbox, "half", "run").len(), 16);
}

#[test]
fn a_value_that_would_have_no_effect_is_refused() {
    let sandbox = Sandbox::new(TANK);
    let sweep = |options: &str| sandbox.rig(&format!("sweep scenario.toml {options}"));
    sweep("--vary until=1s,2s --until 3s").fails_with("cannot be varied beside --until");
    sweep("--vary tank.area=1,2 --vary modules.tank.parameters.area=3,4")
        .fails_with("would replace `tank.area`");
    sandbox.rig("run scenario.toml --set tank.area=2 --checkpoint warm.mcap").succeeds();
    let early = sweep("--from warm.mcap --until 1s").finish().stderr;
    assert!(
        early.contains("past the limit already")
            && early.contains("other parameters in the warm-up"),
        "{early}"
    );
}
