//! What a run tells of itself, to people and to programs.

use libfuss::Result;
use serde_json::{Value, json};
use tonic::transport::Endpoint;
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;
use tonic_reflection::pb::v1::ServerReflectionRequest;
use tonic_reflection::pb::v1::server_reflection_client::ServerReflectionClient;
use tonic_reflection::pb::v1::server_reflection_request::MessageRequest;
use tonic_reflection::pb::v1::server_reflection_response::MessageResponse;

use crate::faults::stage::{AUDITED, module};
use crate::support::{LAYOUTS, Sandbox};

const SERVICE: &str = "fuss.kernel.v1.Kernel";

#[test]
fn a_wait_that_lasts_is_reported_unasked() {
    let sandbox = Sandbox::new("modules.counter = {}\nmodules.dawdler.parameters.from = 4");
    let run = sandbox.launch("--steps 10 --log-format json");
    let report: Value = serde_json::from_str(&run.says("step 4 has waited")).unwrap();
    let place = ["step", "phase", "module"].map(|key| &report[key]);
    assert_eq!(json!(place), json!([4, "dawdle", "dawdler"]));
    let seconds = report["seconds"].as_u64().unwrap();
    let words = format!("{seconds}s for module `dawdler`, which is in phase `dawdle`");
    assert!(seconds >= 3 && report["message"].as_str().unwrap().ends_with(&words), "{report}");

    let status = sandbox.when(|_| true);
    assert_eq!(status["waiting_for"], json!(["dawdler"]));
    assert!(module(&status, "dawdler")["awaited_for"].as_f64() >= Some(3.0), "{status}");
    sandbox.write("go", "");
    assert_eq!(run.json()["steps"], 10);
}

#[test]
fn status_has_each_modules_time_in_each_phase() {
    for layout in LAYOUTS {
        let sandbox = Sandbox::new(AUDITED);
        let _run = sandbox.paused(layout);
        sandbox.tool("step 16").succeeds();
        let status = sandbox.when(|_| true);
        for (name, phase, calls) in [("ann", "tick", 14), ("auditor", "audit", 2)] {
            let time = &module(&status, name)["phases"][phase];
            let [total, longest] = ["total", "longest"].map(|key| time[key].as_f64().unwrap());
            assert!(time["calls"] == calls && 0.0 < longest && longest < total, "{status}");
        }
        let text = sandbox.tool("status").succeeds();
        assert!(text.contains("tick  14 calls, mean "), "{text}");
    }
}

#[test]
fn every_line_of_a_json_log_is_json() {
    // The panic is told of by the module's own process, and the error by the launcher.
    let sandbox = Sandbox::new("modules.counter.parameters.panics_at = 3");
    for layout in LAYOUTS {
        let log = sandbox.launch(&format!("--log-format json {layout}")).finish().stderr;
        let lines: Vec<Value> =
            log.lines().map(|line| serde_json::from_str(line).expect(&log)).collect();
        let [panic, error] = &lines[..] else { panic!("{log}") };
        assert!(panic["message"].as_str().unwrap().contains("panicked at"), "{log}");
        let words = "module `counter`: in phase `tick` of step 3: it panicked: as told";
        assert_eq!(json!([error["level"], error["message"]]), json!(["ERROR", words]));
    }
}

#[tokio::test]
async fn the_kernel_answers_health_checks_and_reflection() -> Result {
    let sandbox = Sandbox::new("modules.counter = {}");
    let _run = sandbox.paused("");
    let channel = Endpoint::from_shared(sandbox.address().uri())?.connect().await?;
    for service in ["", SERVICE] {
        let request = HealthCheckRequest { service: service.into() };
        let health = HealthClient::new(channel.clone()).check(request).await?;
        assert_eq!(health.get_ref().status(), ServingStatus::Serving);
    }

    let questions = [
        MessageRequest::ListServices(String::new()),
        MessageRequest::FileContainingSymbol(SERVICE.into()),
    ];
    let questions = tokio_stream::iter(questions.map(|question| ServerReflectionRequest {
        message_request: Some(question),
        ..Default::default()
    }));
    let mut answers =
        ServerReflectionClient::new(channel).server_reflection_info(questions).await?;
    let mut next = async || answers.get_mut().message().await.unwrap()?.message_response;
    let Some(MessageResponse::ListServicesResponse(list)) = next().await else { panic!() };
    assert!(list.service.iter().any(|service| service.name == SERVICE), "{list:?}");
    assert!(matches!(next().await, Some(MessageResponse::FileDescriptorResponse(_))));
    Ok(())
}
