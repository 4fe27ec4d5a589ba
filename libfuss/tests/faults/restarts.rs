//! A module that is lost is started again, dropped, or named as the reason why the run stops.

use std::process::Command;
use std::time::Duration;

use fuss_grpc::kernel_client::KernelClient;
use fuss_proto::kernel::{FromModule, Register, from_module};
use rustix::process::Signal;
use tokio_stream::StreamExt;

use crate::faults::stage::{AUDITED, module, result, send};
use crate::support::Sandbox;

const DAWDLING: &str = "modules.dawdler.parameters.from = 20\n";

#[test]
fn killing_any_module_between_steps_or_in_a_phase_changes_nothing() {
    let sandbox = Sandbox::new(&[AUDITED, DAWDLING, "modules.scribe = {}"].concat());
    let names = ["ann", "auditor", "counter", "dawdler", "scribe"];
    let run = sandbox.paused("--steps 50 --record run.mcap");
    sandbox.tool("step 11").succeeds();
    names.iter().for_each(|name| sandbox.kill(name));
    sandbox.tool("resume").succeeds();
    sandbox.when(|status| status["step"] == 20 && status["phase"] == "dawdle");
    names.iter().for_each(|name| sandbox.kill(name));
    assert!(run.says("module `scribe` ended").contains("Restart 1 of at most 10"));
    sandbox.write("go", "");
    let report = run.json();
    assert_eq!(result(&report), result(&sandbox.run("--steps 50")));
    sandbox.verifies(&report);
}

#[test]
fn private_state_survives_kills_at_full_speed() {
    let sandbox = Sandbox::new(AUDITED);
    let run = sandbox.launch("");
    for name in ["auditor", "bob", "auditor", "auditor"] {
        let step = sandbox.when(|_| true)["step"].as_u64().unwrap();
        sandbox.when(|status| status["step"].as_u64() > Some(step + 100));
        sandbox.kill(name);
    }
    sandbox.tool("pause").succeeds();
    sandbox.tool("step 20").succeeds();
    run.ctrl_c();
    let report = serde_json::from_str(&run.finish().stdout).unwrap();
    let steps = result(&report)[1];
    let undisturbed = sandbox.run(&format!("--steps {steps} --single-process"));
    assert_eq!(result(&report), result(&undisturbed));
}

#[test]
fn a_run_whose_edge_was_killed_says_so_and_still_replays() {
    let sandbox = Sandbox::new(&[AUDITED, "modules.sensor = {}"].concat());
    let run = sandbox.paused("--steps 30 --record run.mcap");
    sandbox.tool("step 10").succeeds();
    sandbox.kill("sensor");
    sandbox.tool("checkpoint saved").succeeds();
    let report = sandbox.resume(run);
    sandbox.verifies(&report);
    for told in [report, sandbox.restore("saved"), sandbox.rig("replay run.mcap --json").json()] {
        assert_eq!(told["lost_input"], serde_json::json!({ "sensor": 10 }));
    }
}

#[test]
fn restarts_are_bounded() {
    let sandbox = Sandbox::new("modules.counter.restarts = 2");
    let run = sandbox.paused("");
    (0..3).for_each(|_| sandbox.kill("counter"));
    run.fails_with("it has been restarted 2 times");
}

#[test]
fn an_optional_module_is_dropped() {
    let sandbox = Sandbox::new(&AUDITED.replace("bob = {", "bob = { optional = true,"));
    let run = sandbox.paused("--steps 30 --record run.mcap");
    sandbox.tool("step 10").succeeds();
    sandbox.kill("bob");
    assert!(run.says("module `bob` ended").contains("The run goes on without that module"));
    sandbox.tool("step 10").succeeds();
    assert!(module(&sandbox.when(|_| true), "bob").is_null());
    let report = sandbox.resume(run);
    assert_eq!(report["steps"], 30);
    sandbox.verifies(&report);
}

#[test]
fn private_state_that_cannot_be_saved_refuses_checkpoints_and_stops_the_run_when_lost() {
    let unsaved = "auditor = { parameters.cannot_save = true }";
    let sandbox = Sandbox::new(&AUDITED.replace("auditor = {}", unsaved));
    let refusal = "there can be no checkpoint, since module `auditor` has private state";
    sandbox.launch("--checkpoint saved").fails_with(refusal);

    let run = sandbox.paused("--steps 30 --record run.mcap");
    sandbox.tool("step 10").succeeds();
    sandbox.tool("checkpoint saved").fails_with(refusal);
    assert!(!sandbox.has("saved"));
    sandbox.kill("auditor");
    run.fails_with("module `auditor` was lost at step 10, and its private state with it");
    assert_eq!(result(&sandbox.restore("run.mcap")), result(&sandbox.run("--steps 30")));
}

#[test]
fn a_module_that_was_started_by_hand_says_that_its_kernel_is_lost() {
    let sandbox = Sandbox::new("modules.counter.elsewhere = true");
    let run = sandbox.launch("--paused");
    let counter = sandbox.tool("module counter");
    sandbox.when(|status| status["state"] == "paused");
    drop(run);
    counter.fails_with("the connection to the kernel was lost");
}

#[test]
fn a_module_that_is_started_by_hand_takes_over_from_the_launcher_s_for_good() {
    let sandbox = Sandbox::new(AUDITED);
    let run = sandbox.paused("--steps 30");
    sandbox.tool("step 10").succeeds();
    let by_hand = sandbox.tool("module auditor");
    run.says("another process has taken over as module `auditor`");
    assert_eq!(result(&sandbox.resume(run)), result(&sandbox.run("--steps 30")));
    by_hand.succeeds();
}

#[test]
fn a_run_that_is_ended_in_a_phase_replays_to_there_and_says_that_it_has_no_checkpoint() {
    let sandbox = Sandbox::new(&[AUDITED, DAWDLING].concat());
    let run = sandbox.launch("--record run.mcap --checkpoint last.mcap");
    sandbox.when(|status| status["step"] == 20 && status["phase"] == "dawdle");
    run.ctrl_c();
    run.says("waits for the step under way");
    run.ctrl_c();
    let report: serde_json::Value = serde_json::from_str(&run.finish().stdout).unwrap();
    assert!(report["unsaved"].as_str().unwrap().starts_with("no last checkpoint"), "{report}");
    sandbox.write("go", "");
    sandbox.verifies(&report);
}

#[test]
fn the_late_registration_of_a_dead_process_does_not_stop_its_successor() {
    let sandbox = Sandbox::new(AUDITED);
    let run = sandbox.paused("--steps 30");
    let successor = sandbox.pid_of("counter");
    send(run.pid(), Signal::STOP);
    // It gives up on the kernel's answer, with its registration in the socket.
    let mut test = Command::new(std::env::current_exe().unwrap());
    test.args(["--exact", "restarts::register_and_die", "--ignored"]);
    assert!(
        test.env("FUSS_KERNEL", sandbox.address().to_string()).output().unwrap().status.success()
    );
    send(run.pid(), Signal::CONT);
    sandbox.tool("step 10").succeeds();
    assert_eq!(sandbox.pid_of("counter"), successor);
    assert_eq!(result(&sandbox.resume(run)), result(&sandbox.run("--steps 30")));
}

#[tokio::test]
#[ignore = "it is a part of the test above, which runs it as a process"]
async fn register_and_die() {
    let Ok(kernel) = std::env::var("FUSS_KERNEL") else { return };
    let register = Register { name: "counter".into(), ..Register::default() };
    let message = FromModule { kind: Some(from_module::Kind::Register(register)) };
    let mut client = KernelClient::connect(kernel).await.unwrap();
    let messages = tokio_stream::once(message).chain(tokio_stream::pending());
    let answer = tokio::time::timeout(Duration::from_millis(300), client.attach(messages)).await;
    assert!(answer.is_err());
}
