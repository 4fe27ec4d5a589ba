//! No output replaces an input, another output, or a file of a run under way.

use crate::faults::stage::{AUDITED, kill};
use crate::support::{Sandbox, eventually};

const OUTPUTS: [&str; 3] = ["--record ", "--checkpoint ", "--log count="];

#[test]
fn no_output_replaces_what_the_run_reads_by_any_name() {
    let scenario =
        "modules.counter.command = 'sh start.sh'\nmodules.lookup.parameters.file = 'map'";
    let sandbox = Sandbox::new(scenario);
    sandbox.write("start.sh", "exec rig module");
    sandbox.write("map", "a map");
    let rig = |arguments: &str| sandbox.shell(&format!("exec rig {arguments}"));
    rig("run scenario.toml --steps 3 --record run.mcap --checkpoint saved").succeeds();
    sandbox.shell("ln -s map soft && ln map hard").succeeds();
    let files = ["scenario.toml", "start.sh", "map", "run.mcap", "saved"];
    let before = files.map(|file| sandbox.read(file));
    for output in OUTPUTS {
        for input in ["./scenario.toml", "start.sh", "soft", "hard", "run.mcap"] {
            rig(&format!("run --restore run.mcap {output}{input}")).fails_with("would overwrite");
        }
    }
    rig("replay run.mcap --log count=run.mcap").fails_with("--log would overwrite run.mcap");
    rig("run --restore saved --record saved").fails_with("--record would overwrite saved");
    let _run = rig("run scenario.toml --paused --run-dir run");
    sandbox.when(|status| status["state"] == "paused");
    for input in ["scenario.toml", "start.sh", "hard"] {
        sandbox.tool(&format!("checkpoint {input}")).fails_with("which is an input of the run");
    }
    assert_eq!(files.map(|file| sandbox.read(file)), before);
}

#[test]
fn a_file_that_only_a_module_names_as_its_input_is_safe_too() {
    let sandbox = Sandbox::new("modules.counter = {}\nmodules.lookup = {}");
    sandbox.write("entry.txt", "an entry");
    for output in OUTPUTS {
        sandbox.launch(&format!("--steps 3 {output}entry.txt")).fails_with("would overwrite");
    }
    assert_eq!(sandbox.text("entry.txt"), "an entry");
}

#[test]
fn no_two_outputs_share_a_file() {
    let sandbox = Sandbox::new(AUDITED);
    for (one, other) in [(0, 1), (0, 2), (1, 2), (2, 2)].map(|(a, b)| (OUTPUTS[a], OUTPUTS[b])) {
        sandbox.launch(&format!("{one}file {other}./file")).fails_with("Give each its own");
        assert!(!sandbox.has("file"));
    }
    sandbox.run("--steps 2 --log count=/dev/null --log audit=/dev/null --record /dev/null");
}

#[test]
fn nothing_replaces_a_file_of_a_run_under_way() {
    let sandbox = Sandbox::new(AUDITED);
    sandbox.write("other.toml", AUDITED);
    let run = sandbox.paused("--steps 9 --record run.mcap --checkpoint saved --log count=log");
    let _other = sandbox.rig("run other.toml --paused --run-dir other");
    sandbox.status_when("--run-dir other", |status| status["state"] == "paused");
    for file in ["run.mcap", "saved", "log", "scenario.toml", "run/kernel"] {
        for output in OUTPUTS {
            sandbox.rig(&format!("run other.toml {output}{file}")).fails_with("a run is");
        }
        sandbox.rig(&format!("checkpoint {file} --run-dir other")).fails_with("a run is");
    }
    sandbox.tool("checkpoint saved").succeeds();
    sandbox.verifies(&sandbox.resume(run));
    assert_eq!(sandbox.hidden_files("."), [""; 0]);
}

#[test]
fn every_name_that_a_run_s_checkpoints_may_get_is_that_run_s() {
    let sandbox = Sandbox::new(AUDITED);
    sandbox.launch("--record c110 --checkpoint c1{step}").fails_with("Give each its own");
    let _run = sandbox.paused("--checkpoint c1{step}");
    for output in OUTPUTS {
        sandbox.rig(&format!("run scenario.toml {output}c130")).fails_with("a run is");
        sandbox.rig(&format!("run scenario.toml --steps 1 {output}c230")).succeeds();
    }
}

#[test]
fn a_pipe_is_not_waited_on_as_a_stored_file() {
    let sandbox = Sandbox::new(AUDITED);
    sandbox.shell("mkfifo pipe").succeeds();
    sandbox.rig("run --restore pipe").fails_with("it is a pipe");
}

#[test]
fn files_that_happen_to_have_our_default_names_are_kept() {
    let sandbox = Sandbox::new(AUDITED);
    sandbox.write("count.csv", "measured,at\n1,2\n");
    sandbox.write("kernel", "vmlinuz");
    sandbox.rig("run scenario.toml --log count").fails_with("count.csv, which is no log");
    sandbox.rig("run scenario.toml --run-dir .").fails_with("its file `kernel` is not a run's");
    assert_eq!(
        [sandbox.text("count.csv"), sandbox.text("kernel")],
        ["measured,at\n1,2\n", "vmlinuz"]
    );
}

#[test]
fn of_runs_that_start_at_once_in_one_folder_one_goes_ahead() {
    for _ in 0..5 {
        let sandbox = Sandbox::new("modules.counter = {}");
        let runs = [(); 4].map(|()| sandbox.launch("--paused --single-process"));
        let refused = || runs.iter().filter(|run| run.stderr().contains("another run")).count();
        eventually(|| (refused() == 3).then_some(()));
        sandbox.when(|status| status["state"] == "paused");
    }
}

#[test]
fn the_next_run_clears_away_what_a_killed_one_has_left() {
    let sandbox = Sandbox::new("modules.hauler.parameters.kibibytes = 4096");
    let has_draft = || sandbox.hidden_files(".").iter().any(|name| name.contains("draft"));
    while !has_draft() {
        let run = sandbox.launch("--single-process --checkpoint saved --checkpoint-every 1");
        eventually(|| (sandbox.has("saved") && has_draft()).then_some(()));
        kill(run.pid());
        run.finish();
    }
    sandbox.run("--steps 1 --checkpoint another");
    assert_eq!(sandbox.hidden_files("."), [""; 0]);
}
