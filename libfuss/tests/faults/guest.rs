//! A module that speaks bare gRPC, as one in any language would, and so can break any rule.

use std::time::Duration;

use fuss_grpc::kernel_client::KernelClient;
use fuss_proto::Payload;
use fuss_proto::kernel::{
    Achieved, Block, BlockKind, Change, Declaration, FromModule, GetStatusRequest, JoinPhase,
    Register, Row, ToModule, UploadRequest, from_module, to_module,
};
use libfuss::Data;
use tokio::runtime::{Builder, Runtime};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::Streaming;
use tonic::transport::Channel;

use crate::support::Sandbox;

/// Its connection moves only during a call of one of its methods.
pub struct Guest {
    client: KernelClient<Channel>,
    outgoing: UnboundedSender<FromModule>,
    incoming: Streaming<ToModule>,
    runtime: Runtime,
}

impl Guest {
    /// Declares one value and one phase, and returns when the kernel has taken it in or refused it.
    pub fn join<T: Data>(sandbox: &Sandbox, value: &str, phase: JoinPhase) -> Self {
        let runtime = runtime();
        let (outgoing, sent) = unbounded_channel();
        let mut client = runtime.block_on(KernelClient::connect(sandbox.address().uri())).unwrap();
        let incoming = runtime.block_on(client.attach(UnboundedReceiverStream::new(sent)));
        let mut guest =
            Self { client, outgoing, incoming: incoming.unwrap().into_inner(), runtime };
        let register = Register { name: "guest".into(), pid: 1, ..Default::default() };
        guest.send(from_module::Kind::Register(register));
        assert!(matches!(guest.next(), to_module::Kind::Registered(_)));
        let (kind, type_name) = (BlockKind::Value.into(), T::TYPE_NAME.into());
        guest.send(from_module::Kind::Declaration(Declaration {
            blocks: vec![Block { name: value.into(), kind, type_name, ..Default::default() }],
            phases: vec![phase],
            ..Default::default()
        }));
        while guest.is_applying() {}
        guest
    }

    fn is_applying(&mut self) -> bool {
        let status = self.runtime.block_on(self.client.get_status(GetStatusRequest {})).unwrap();
        status.get_ref().modules.iter().any(|m| m.name == "guest" && m.phases.is_empty())
    }

    /// Waits to be called, and answers with a write to its value.
    pub fn answer(&mut self, bytes: Vec<u8>) {
        assert!(matches!(self.next(), to_module::Kind::AchievePhase(_)));
        let changes = vec![Change {
            block: 0,
            key: 0,
            payload: Some(Payload::from_bytes(bytes)),
            after_ns: 0,
        }];
        self.send(from_module::Kind::Achieved(Achieved { changes, ..Default::default() }));
    }

    /// Reads on to the kernel's last word.
    pub fn refusal(&mut self) -> String {
        loop {
            if let to_module::Kind::Stop(stop) = self.next() {
                assert!(stop.failed, "{stop:?}");
                return stop.reason;
            }
        }
    }

    fn send(&self, kind: from_module::Kind) {
        self.outgoing.send(FromModule { kind: Some(kind) }).unwrap();
    }

    fn next(&mut self) -> to_module::Kind {
        let next =
            async { tokio::time::timeout(Duration::from_secs(60), self.incoming.message()).await };
        self.runtime.block_on(next).unwrap().unwrap().unwrap().kind.unwrap()
    }
}

/// Uploads as a tool does.
pub fn upload<T: Data>(sandbox: &Sandbox, block: &str, item: T) -> Result<(), String> {
    let rows = vec![Row { key: 0, payload: Some(Payload::from_bytes(item.to_bytes())) }];
    let request = UploadRequest { block: block.into(), type_name: T::TYPE_NAME.into(), rows };
    runtime().block_on(async {
        let mut client = KernelClient::connect(sandbox.address().uri()).await.unwrap();
        client.upload(request).await.map(drop).map_err(|status| status.message().into())
    })
}

fn runtime() -> Runtime {
    Builder::new_current_thread().enable_all().build().unwrap()
}
