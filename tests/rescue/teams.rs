//! Teams that are started by a command, in runs and in sweeps.

use crate::rescue::street;
use crate::support::{Process, Sandbox};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/rescue-team");
const TEAM: &str = "python3 -B team/team.py {host} {port} 11";

/// With arguments that are quoted as for a shell.
fn fuss(sandbox: &Sandbox, arguments: &str) -> Process {
    sandbox.shell(&format!("exec '{}' {arguments}", env!("CARGO_BIN_EXE_fuss")))
}

/// A command that connects a police force as `me`, and then runs this Python.
fn agent(then: &str) -> String {
    let connect = r#"import protocol as it; me = it.Agent((\"{host}\", {port}), it.POLICE)"#;
    format!("PYTHONPATH=team python3 -Bc \"{connect}; {then}\"")
}

/// A civilian lies buried behind rubble.
fn town() -> Sandbox {
    let sandbox = Sandbox::new("");
    let settings = "
        collapse.wood.p-slight: 1\ncollapse.slight.mean: 20\ncollapse.slight.sd: 0\nkernel.timesteps: 100
        kernel.agents.think-time: 600000\nmisc.injury.bury.critical: 15\nmisc.injury.collapse.critical: 10";
    let cast = "civilian@11 firebrigade@3 ambulanceteam@2 policeforce@4";
    street::write(&sandbox.path().join("town"), cast, settings);
    std::os::unix::fs::symlink(FOLDER, sandbox.path().join("team")).unwrap();
    sandbox
}

#[test]
fn a_team_precomputes_plays_and_is_started_again_by_a_restore() {
    let sandbox = town();
    let precompute = agent("pass") + " && echo done >> precomputed";
    let team =
        format!("--agents 'test -f precomputed && {TEAM}' --precompute '{precompute}' --linger 0s");
    let saving = "--record all.mcap --checkpoint {step}.mcap --checkpoint-every 99";
    let result = fuss(&sandbox, &format!("rescue run town --seed 1 {team} {saving} --json")).json();
    assert_eq!([&result["civilians_buried"], &result["civilians_in_refuge"]], [0, 1]);
    assert_eq!(sandbox.fuss("replay all.mcap --verify --json").json()["digest"], result["digest"]);
    let restored = sandbox.fuss("rescue run --restore 99.mcap --single-process").finish();
    assert!(
        restored.status.success() && restored.stderr.contains("\n  test -f precomputed && "),
        "{restored:?}"
    );
    assert_eq!(sandbox.text("precomputed"), "done\n");
}

#[test]
fn a_team_that_fails_or_never_comes_ends_the_run() {
    let sandbox = Sandbox::new("");
    street::write(&sandbox.path().join("town"), "policeforce@1", "kernel.agents.think-time: 50");
    std::os::unix::fs::symlink(FOLDER, sandbox.path().join("team")).unwrap();
    for (options, words) in [
        ("--agents './missing.sh {port}'", "the team ended with status 127"),
        (
            "--agents 'sleep 60' --port 0 --set kernel.startup.connect-time=100",
            "the team has not connected",
        ),
        (
            "--agents 'sleep 60 # {port}' --precompute 'exit 3 # {port}'",
            "precomputation ended with status 3. The command was: exit 3",
        ),
        (
            &format!("--agents '{}' --precompute 'true {{port}}'", agent("me.sense(); exit(3)")),
            "the team ended with status 3",
        ),
        (
            &format!("--agents '{} | cat'", agent("me.sense(); exit(3)")),
            "the team has left before the end",
        ),
        (
            &format!("--agents '{}'", agent("list(iter(me.sense, False))")),
            "has not acted in time in its first 10 steps",
        ),
        ("--precompute ./precompute.sh", "needs the team's start command"),
        ("--agents biltin", "give builtin, rest, outside, or a command"),
    ] {
        let finished = fuss(&sandbox, &format!("rescue run town {options}")).finish();
        assert!(!finished.status.success() && finished.stderr.contains(words), "{finished:?}");
    }
}

#[test]
fn a_team_that_would_go_on_is_interrupted_at_the_end() {
    let sandbox = town();
    let team = format!("trap \"echo yes > interrupted\" INT; {TEAM} & sleep 600; kill $!");
    fuss(&sandbox, &format!("rescue run town --steps 2 --agents '{team}'")).succeeds();
    assert_eq!(sandbox.text("interrupted"), "yes\n");
}

#[test]
fn a_sweep_compares_teams_and_has_the_results_of_their_single_runs() {
    let sandbox = town();
    let teams = ["rest", "builtin", TEAM];
    let options = teams.map(|team| format!("--agents '{team}'")).join(" ");
    fuss(&sandbox, &format!("rescue sweep town {options} --linger 0s --run-dir s")).succeeds();
    let longer = sandbox.fuss("rescue sweep --run-dir s --seeds 2").finish();
    assert!(
        longer.status.success() && longer.stderr.contains(&format!("\n  {TEAM}")),
        "{longer:?}"
    );
    let table = sandbox.text("s/results.csv");
    for team in teams {
        let run = format!(
            "rescue run town --agents '{team}' --linger 0s --seed 2 --single-process --json"
        );
        let score = &fuss(&sandbox, &run).json()["score"];
        assert!(table.contains(&format!("town,{team},2,{score},")), "{table}");
    }
    sandbox.fuss("rescue sweep town --agents outside").fails_with("passes on {port}");
}
