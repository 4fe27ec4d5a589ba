//! Stored files that are moved or copied use the code beside them, and say what they start.

use std::fs;

use crate::support::Sandbox;

const COMMANDS: [&str; 3] =
    ["replay $0/run.mcap --verify", "run --restore $0/run.mcap", "run --restore $0/saved"];

/// Each run of the module's script leaves a note of where that was.
fn with_project(command: &str, stored_in: &str) -> Sandbox {
    let sandbox = Sandbox::new("");
    sandbox.shell(&format!("mkdir -p first/model {stored_in}")).succeeds();
    let here = sandbox.path().canonicalize().unwrap();
    let command = command.replace("HERE", here.to_str().unwrap());
    sandbox.write("first/model/s.toml", format!("modules.counter.command = \"{command}\""));
    let script = r#"dirname "$(realpath "$0")" > "$HOME/ran"; exec rig module"#;
    sandbox.write("first/model/start.sh", script);
    let files = format!("--record {stored_in}/run.mcap --checkpoint {stored_in}/saved");
    sandbox.shell(&format!("exec rig run first/model/s.toml --steps 5 {files}")).succeeds();
    sandbox
}

#[track_caller]
fn check_runs(sandbox: &Sandbox, stored_in: &str, project: &str) {
    for command in COMMANDS {
        fs::remove_file(sandbox.path().join("ran")).unwrap();
        let command = command.replace("$0", stored_in);
        let finished = sandbox.shell(&format!("exec rig {command} --steps 6")).finish();
        assert!(finished.status.success(), "{finished:?}");
        assert!(finished.stderr.contains(&format!("/{project}/model:\n  sh ")), "{finished:?}");
        assert!(sandbox.text("ran").ends_with(&format!("/{project}/model\n")), "{command}");
    }
}

#[test]
fn a_project_that_is_copied_or_moved_runs_its_own_code() {
    for command in ["sh start.sh", "sh 'HERE/first/model/start.sh'"] {
        for folder in ["model", "runs/today", "."] {
            let sandbox = with_project(command, &format!("first/{folder}"));
            sandbox
                .shell("mkdir far; cp -R first far/copy; echo >> far/copy/model/s.toml")
                .succeeds();
            check_runs(&sandbox, &format!("far/copy/{folder}"), "copy");
            check_runs(&sandbox, &format!("first/{folder}"), "first");
            sandbox.shell("mv first moved").succeeds();
            check_runs(&sandbox, &format!("moved/{folder}"), "moved");
        }
    }
}

#[test]
fn files_that_are_moved_alone_use_their_project_or_say_that_it_is_gone() {
    let sandbox = with_project("sh start.sh", "first/model");
    sandbox
        .shell("mkdir -p a/b/c/d/e; mv first/model/run.mcap first/model/saved a/b/c/d/e")
        .succeeds();
    check_runs(&sandbox, "a/b/c/d/e", "first");
    sandbox.shell("mv first moved").succeeds();
    sandbox.shell("exec rig replay a/b/c/d/e/run.mcap").fails_with("first/model is gone");
    sandbox.shell("exec rig replay a/b/c/d/e/run.mcap --scenario moved/model/s.toml").succeeds();
}

#[test]
fn a_file_that_does_not_say_where_it_was_written_finds_the_scenario_near_it() {
    let sandbox = with_project("sh start.sh", "first/runs");
    // As with the files of earlier releases, nothing is known of a pipe's folder.
    let record = "rig run first/model/s.toml --steps 5 --record /dev/fd/3 3>&1 >/dev/null";
    sandbox.shell(&format!("{record} | cat > first/runs/run.mcap; cp -R first copy")).succeeds();
    check_runs(&sandbox, "copy/runs", "copy");
}
