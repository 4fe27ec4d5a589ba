//! Modules behind a link. The hosts are this machine, and those behind ssh are in the root's `tests/hosts`.

use std::fs;

use rustix::process::Signal;
use serde_json::Value;

use crate::faults::stage::{ASKING, AUDITED, kill, module, result, send};
use crate::support::{Sandbox, eventually, is_alive};

/// A host cannot be reached while there is a file `down-NAME`.
const LAUNCH: &str = r#"[ -e "down-$1" ] && echo "no route to $1" >&2 && exit 1
echo "Welcome to $1"; shift; exec "$@""#;

fn on_hosts(modules: &str, keys: &str) -> Sandbox {
    let section = |it| format!("\n[hosts.{it}]\nlaunch = 'sh launch {it}'\n{keys}");
    let sandbox = Sandbox::new(&[modules.into(), section("near"), section("far")].concat());
    sandbox.write("launch", LAUNCH);
    sandbox
}

/// Each module goes to these.
fn with_hosts(modules: &str, hosts: &str) -> String {
    modules
        .replace("= {}", "= { kind = '' }")
        .replace("{ kind", &format!("{{ host = {hosts}, kind"))
}

fn outpost_of(sandbox: &Sandbox, name: &str) -> u64 {
    let status = fs::read_to_string(format!("/proc/{}/status", sandbox.pid_of(name))).unwrap();
    status.lines().find_map(|line| line.strip_prefix("PPid:")).unwrap().trim().parse().unwrap()
}

#[test]
fn every_kind_of_module_gives_the_history_of_one_process_on_either_transport() {
    let masons = "modules.cat = { kind = 'mason', parameters.row = 1 }
                  modules.dog = { kind = 'mason', parameters.row = 2 }
                  modules.elk = { kind = 'mason', parameters = { row = 0, observes = true } }";
    for modules in [AUDITED, &format!("modules.counter = {{}}{ASKING}"), masons] {
        let sandbox = on_hosts(&with_hosts(modules, "'near'").replacen("near", "far", 1), "");
        let expected = sandbox.run("--steps 50 --history --single-process");
        for (option, transport) in [("auto", "shared-memory"), ("grpc", "grpc")] {
            let run = sandbox.paused(&format!("--steps 50 --history --transport {option}"));
            assert_eq!(sandbox.when(|_| true)["modules"][0]["transport"], transport);
            assert_eq!(sandbox.resume(run), expected);
        }
    }
}

#[test]
fn a_run_outlasts_a_module_and_an_outpost_and_its_files_need_no_host() {
    let sandbox = on_hosts(&with_hosts(AUDITED, "['near', 'far']"), "timeout = '1h'");
    let expected = sandbox.run("--steps 60 --single-process");
    let run =
        sandbox.paused("--steps 60 --record run.mcap --checkpoint at-{step} --checkpoint-every 25");
    sandbox.tool("step 10").succeeds();
    sandbox.kill("auditor");
    sandbox.tool("step 10").succeeds();
    let ann = sandbox.pid_of("ann");
    kill(outpost_of(&sandbox, "ann"));
    sandbox.tool("step 10").succeeds();
    assert!(!is_alive(ann));
    assert_eq!(module(&sandbox.when(|_| true), "ann")["host"], "near");
    assert_eq!(sandbox.resume(run), expected);

    let restored = sandbox.rig("run --restore at-25 --json");
    restored.says("sh launch near");
    assert_eq!(result(&restored.json()), result(&expected));
    sandbox.write("down-near", "");
    sandbox.verifies(&expected);
    assert_eq!(result(&sandbox.restore("at-25 --single-process")), result(&expected));
    sandbox.rig("check scenario.toml").succeeds();
    sandbox.rig("check scenario.toml --determinism --steps 10").succeeds();
    sandbox.rig("sweep scenario.toml --seeds 1 --steps 5 --run-dir study").succeeds();
    sandbox.launch("").fails_with("host `near`: `sh launch near` has failed: no route to near.");
}

#[test]
fn the_modules_of_a_frozen_host_move_and_their_old_instances_end() {
    let sandbox = on_hosts(&with_hosts(AUDITED, "['near', 'far']"), "timeout = '2s'");
    // As through ssh, the outpost is out of the launcher's reach.
    sandbox.write("launch", LAUNCH.replace("exec", "exec setsid --fork --wait"));
    let expected = sandbox.run("--steps 40 --history --single-process");
    let run = sandbox.paused("--steps 40 --history");
    let (ann, outpost) = (sandbox.pid_of("ann"), outpost_of(&sandbox, "ann"));
    send(outpost, Signal::STOP);
    sandbox.tool("step 20").succeeds();
    run.says("module `ann` moves from host `near` to `far`");
    assert!(is_alive(ann));
    send(outpost, Signal::CONT);
    eventually(|| (!is_alive(ann) && !is_alive(outpost)).then_some(()));
    assert_eq!(module(&sandbox.when(|_| true), "ann")["host"], "far");
    assert_eq!(sandbox.resume(run), expected);
}

#[test]
fn a_module_with_one_host_waits_for_it() {
    let sandbox = on_hosts("modules.counter.host = 'near'", "timeout = '2s'");
    let run = sandbox.paused("");
    sandbox.write("down-near", "");
    kill(outpost_of(&sandbox, "counter"));
    run.says("host `near` is not back: `sh launch near` has failed: no route to near.");
    fs::remove_file(sandbox.path().join("down-near")).unwrap();
    sandbox.tool("step 3").succeeds();
}

#[test]
fn a_launcher_that_was_suspended_for_too_long_is_told_so_and_goes_on() {
    let sandbox = on_hosts(&with_hosts(AUDITED, "'near'"), "timeout = '2s'");
    let (expected, run) = (sandbox.run("--steps 9 --single-process"), sandbox.paused("--steps 9"));
    let outpost = outpost_of(&sandbox, "ann");
    send(run.pid(), Signal::STOP);
    eventually(|| (!is_alive(outpost)).then_some(()));
    send(run.pid(), Signal::CONT);
    run.says("host `near` is lost: it has not heard the launcher for 2s");
    assert_eq!(sandbox.resume(run), expected);
}

#[test]
fn a_command_runs_in_the_host_s_folder_and_what_it_prints_has_its_name() {
    let modules = "steps = 1\nmodules.lookup = { command = 'sh start.sh', host = 'far' }";
    let sandbox = on_hosts(modules, "folder = \"it's $HOME\"");
    sandbox.write("start.sh", r#"printf 'in %s\033\n' "${PWD##*/}"; exec "$RIG" module"#);
    sandbox.write("entry.txt", "one");
    let run = |before: &str| {
        let there = r#"there="it's \$HOME"; export RIG=$(command -v rig)"#;
        sandbox.shell(&format!("{there}; {before}; rig run scenario.toml"))
    };
    run(r#"mkdir "$there""#).fails_with("host `far`: the file start.sh cannot be read there.");
    let differs = r#"cp start.sh "$there"; echo two > "$there/entry.txt""#;
    run(differs).fails_with("host `far`: the file entry.txt is not the same there.");
    let done = run(r#"cp entry.txt "$there""#).finish();
    let is_named = done.stderr.contains("module `lookup` on `far`: in it's $HOME\\u001b\n");
    assert!(done.status.success() && is_named, "{done:?}");
}

#[test]
fn a_host_whose_program_cannot_serve_is_refused() {
    for (program, module, words) in [
        ("echo FUSS outpost 9.9", "{}", "its FUSS is version 9.9"),
        ("rig older", "{}", "cannot serve this run: unrecognized subcommand 'older'."),
        ("../fuss", "{}", "its program has no kind `counter` for module `counter`"),
        ("rig", "{ command = 'absent' }", "module `counter`: cannot find a program `absent`"),
    ] {
        let program = program.replace("../fuss", &crate::support::built("fuss").to_string_lossy());
        let modules = format!("modules.counter = {module}");
        let sandbox = on_hosts(&modules, &format!("program = '{program}'"));
        let run = "rig run scenario.toml --set modules.counter.host=far --log count";
        sandbox.shell(run).fails_with(words);
        assert!(!sandbox.has("count.csv"));
    }
}

#[test]
fn a_launch_command_that_changes_the_bytes_is_named() {
    let sandbox = on_hosts("modules.counter.host = 'far'", "");
    sandbox.write("launch", "sh | { head -n 3; yes; }");
    sandbox.launch("").fails_with("host `far`: the link is garbled.");
}

#[test]
fn mistakes_in_the_scenario_are_shown_at_their_line() {
    for (module, keys, words) in [
        ("host = 'naer'", "", ":1: the scenario has no host `naer`. Did you mean `near`?"),
        ("host = 2", "", "give a host's name, or a list of them"),
        ("hosts = ['far']", "", "Did you mean `host`?"),
        ("host = 'far', elsewhere = true", "", "both `elsewhere` and `host`"),
        ("host = ['near', 'near'], optional = true", "", "does not move. Give it one host."),
        ("", "timeout = '0s'", ":4: a host's timeout must be from"),
        ("", "[hosts.bare]", ":4: a host needs a command that runs its arguments there"),
    ] {
        let scenario =
            format!("modules.counter = {{ {module} }}\n[hosts.near]\nlaunch = 'env'\n{keys}");
        Sandbox::new(&scenario).launch("").fails_with(words);
    }
}

#[test]
fn the_status_has_each_link_and_the_module_that_is_waited_for_most() {
    let modules = "modules.counter = {}\nmodules.dawdler = { host = 'far', parameters.from = 2 }";
    let sandbox = on_hosts(modules, "");
    let _run = sandbox.paused("");
    let steps = sandbox.tool("step 5");
    let is_long = |it: &Value| it["awaited_for"].as_f64() > Some(1.0);
    sandbox.when(|status| is_long(module(status, "dawdler")));
    sandbox.write("go", "");
    steps.succeeds();
    let status = sandbox.when(|_| true);
    assert_eq!(status["waits_most_for"], "dawdler");
    assert!(module(&status, "dawdler")["waited_for"].as_f64() > Some(1.0));
    let [link] = &status["links"].as_array().unwrap()[..] else { panic!("{status}") };
    let figures = ["sent_bytes", "received_bytes", "round_trip"].map(|key| link[key].as_f64());
    assert!(link["host"] == "far" && figures.iter().all(|&it| it > Some(0.0)), "{link}");
    // With no --run-dir, since an outpost is no run of its own.
    let text = sandbox.rig("status").succeeds();
    assert!(text.contains("waits most for dawdler") && text.contains("link to far: round trip"));
}
