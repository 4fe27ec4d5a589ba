//! Nothing around a run makes it hang, and a wait that lasts is explained.

use std::fs::File;
use std::io::ErrorKind;
use std::thread;
use std::time::Duration;

use fuss_grpc::Address;
use rustix::net::{AddressFamily, SocketAddrUnix, SocketFlags, SocketType, connect, socket_with};
use rustix::process::Signal;

use crate::faults::stage::{AUDITED, send};
use crate::support::Sandbox;

#[test]
fn standard_error_that_nobody_reads_stops_neither_the_run_nor_a_signal() {
    let sandbox = Sandbox::new(AUDITED);
    sandbox.shell("mkfifo pipe").succeeds();
    let _unread = File::options().read(true).write(true).open(sandbox.path().join("pipe")).unwrap();
    sandbox.shell("timeout 0.3 yes > pipe").finish();
    let run = sandbox.shell("exec rig run scenario.toml --paused --run-dir run 2> pipe");
    sandbox.when(|status| status["state"] == "paused");
    sandbox.kill("counter");
    sandbox.tool("step 5").succeeds();
    send(run.pid(), Signal::TERM);
    let finished = run.finish();
    assert!(
        finished.status.code() == Some(130) && finished.stdout.contains("5 steps"),
        "{finished:?}"
    );
}

#[test]
fn an_output_that_nobody_reads_is_named_as_the_wait_and_does_not_stop_a_signal() {
    for output in ["--log positions=pipe", "--record pipe"] {
        let sandbox = Sandbox::new(AUDITED);
        sandbox.shell("mkfifo pipe").succeeds();
        let run = sandbox.launch(&format!("--single-process {output}"));
        sandbox.when(|status| status["waiting_for"][0] == "the file pipe");
        run.ctrl_c();
        run.fails_with("nobody was reading it");
    }
}

#[test]
fn too_few_descriptors_end_the_run_with_advice() {
    let walker = |row| format!("modules.w{row} = {{ kind = 'walker', parameters.row = {row} }}\n");
    let sandbox = Sandbox::new(&(0..9).map(walker).collect::<String>());
    let run = |limit| format!("ulimit -n {limit}; exec rig run scenario.toml --steps 1");
    let results = (16..64).step_by(3).map(|limit| sandbox.shell(&run(limit)).finish());
    let refusals: Vec<_> = results.take_while(|finished| !finished.status.success()).collect();
    assert!(refusals.iter().all(|it| it.stderr.contains("`ulimit -n`")), "{refusals:?}");
    assert!(refusals.iter().any(|it| it.stderr.contains("another connection")), "{refusals:?}");
}

#[test]
fn a_suspended_run_holds_up_no_other_and_its_modules_and_tools_say_that_they_wait() {
    let sandbox = Sandbox::new("modules.counter = {}");
    let run = sandbox.paused("--steps 3");
    send(run.pid(), Signal::STOP);
    sandbox.tool("status").says("waiting for the kernel");
    run.says("module `counter` waits for its kernel");
    let Address::Unix(path) = sandbox.address() else { panic!() };
    let knock = || {
        let socket =
            socket_with(AddressFamily::UNIX, SocketType::STREAM, SocketFlags::NONBLOCK, None)?;
        connect(socket, &SocketAddrUnix::new(&path)?)
    };
    let refusal = std::iter::repeat_with(knock).find_map(Result::err).unwrap();
    assert_eq!(refusal.kind(), ErrorKind::WouldBlock);
    assert_eq!(sandbox.run("--steps 1")["steps"], 1);
    sandbox.launch("").fails_with("another run is using");
    send(run.pid(), Signal::CONT);
    sandbox.when(|status| status["state"] == "paused");
    assert_eq!(sandbox.resume(run)["steps"], 3);
}

#[test]
fn time_in_which_the_run_was_suspended_counts_against_nobody() {
    let dawdler = "modules.dawdler = { optional = true, timeout = '2s', parameters.from = 3 }\n";
    let sandbox = Sandbox::new(&[AUDITED, dawdler, "phases.dawdle.deadline = '2s'"].concat());
    let run = sandbox.launch("--steps 9");
    sandbox.when(|status| status["step"] == 3 && status["phase"] == "dawdle");
    send(run.pid(), Signal::STOP);
    thread::sleep(Duration::from_millis(2500));
    send(run.pid(), Signal::CONT);
    sandbox.when(|_| true);
    sandbox.write("go", "");
    assert_eq!(run.json(), sandbox.run("--steps 9"));
}

#[test]
fn any_tmpdir_will_do() {
    let sandbox = Sandbox::new(AUDITED);
    let expected = sandbox.run("--steps 3");
    for folder in [&"x".repeat(120), "", "relative", "what?#%20", "/proc/absent", "scenario.toml"] {
        let run = format!("TMPDIR='{folder}' exec rig run scenario.toml --seed 7 --steps 3 --json");
        assert_eq!(sandbox.shell(&run).json(), expected, "{folder}");
    }
}

#[test]
fn a_module_that_cannot_reach_its_kernel_says_why() {
    let sandbox =
        Sandbox::new("modules.counter.command = 'rig module --kernel unix:/absent/socket'");
    let words = "module `counter`: no kernel answers at unix:/absent/socket: No such file";
    sandbox.shell("exec rig run scenario.toml").fails_with(words);
}
