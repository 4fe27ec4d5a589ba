//! The unary calls, as a tool in any language would make them.

use fuss_grpc::Address;
use fuss_grpc::kernel_client::KernelClient;
use fuss_proto::Payload;
use fuss_proto::kernel::{DownloadRequest, Row, UploadRequest};
use libfuss::{Data, Result};

use crate::support::{LAYOUTS, Sandbox, eventually};

#[tokio::test]
async fn an_upload_is_served_while_the_run_is_paused() -> Result {
    for layout in LAYOUTS {
        let sandbox = Sandbox::new("[modules.counter]\n[modules.doubler]");
        let _run = sandbox.rig(&format!("run scenario.toml --paused --run-dir run {layout}"));
        sandbox.status_when("--run-dir run", |status| status["state"] == "paused");
        let address = Address::of_run(&sandbox.path().join("run"))?;
        let mut client = KernelClient::connect(address.uri()).await?;

        let rows = vec![Row { key: 0, payload: Some(Payload::from_bytes(21_i64.to_bytes())) }];
        let question =
            UploadRequest { block: "questions".into(), type_name: i64::TYPE_NAME.into(), rows };
        assert_eq!(client.upload(question).await?.get_ref().number, 1);
        eventually(|| (sandbox.rig("get answer").json() == 42).then_some(()));

        let request = DownloadRequest { block: "answer".into(), as_json: false };
        let answer = client.download(request).await?.into_inner();
        assert_eq!(answer.version, 1);
        assert_eq!(answer.rows[0].payload, Some(Payload::from_bytes(42_i64.to_bytes())));
    }
    Ok(())
}
