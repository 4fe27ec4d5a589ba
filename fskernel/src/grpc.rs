//! The gRPC service, as a thin shell around the hub.

use std::path::PathBuf;
use std::sync::Arc;

use fuss_grpc::kernel_server::{self, KernelServer};
use fuss_grpc::{Credentials, Peer};
use fuss_proto::MAX_MESSAGE_BYTES;
use fuss_proto::kernel::status::Transport;
use fuss_proto::kernel::{
    CheckpointPiece, CheckpointRequest, ControlRequest, DESCRIPTORS, DownloadRequest,
    DownloadResponse, FromModule, GetStatusRequest, Status, ToModule, UploadRequest,
    UploadResponse, to_module,
};
use prost::bytes::Bytes;
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;
use tonic::codegen::BoxStream;
use tonic::service::Routes;
use tonic::service::interceptor::InterceptedService;
use tonic::{Code, Request, Response, Streaming};
use tonic_health::pb::FILE_DESCRIPTOR_SET as HEALTH_DESCRIPTORS;
use uuid::Uuid;

use crate::hub::Hub;
use crate::reception::{Reception, too_long};
use crate::store::write_checkpoint;

/// How many messages may wait for a module. The kernel bounds its calls at less than half of this,
/// and refusals, which a module can provoke without end, get only the other half.
const MOST_UNSENT: usize = 8192;
const PIECE_BYTES: usize = 1 << 20;

type Answer<T> = Result<Response<T>, tonic::Status>;

struct Service(Arc<dyn Reception>);

impl Service {
    fn hub(&self) -> Result<&Hub, tonic::Status> {
        self.0.hub().ok_or_else(|| {
            tonic::Status::unimplemented(
                "this address is for the modules of one host. Ask the kernel on its own machine.",
            )
        })
    }
}

/// The kernel's service, reflection and health. The last needs no token, since probes have none.
pub fn routes(reception: Arc<dyn Reception>, credentials: Option<Credentials>) -> Routes {
    let guard = move |request| {
        credentials.iter().try_for_each(|ours| ours.check(&request)).map(|()| request)
    };
    let kernel = KernelServer::new(Service(reception)).max_decoding_message_size(MAX_MESSAGE_BYTES);
    let (reporter, health) = tonic_health::server::health_reporter();
    tokio::spawn(async move { reporter.set_serving::<KernelServer<Service>>().await });
    let routes = Routes::new(health).add_service(InterceptedService::new(kernel, guard.clone()));
    let reflection = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(DESCRIPTORS)
            .register_encoded_file_descriptor_set(HEALTH_DESCRIPTORS)
    };
    let (Ok(current), Ok(older)) = (reflection().build_v1(), reflection().build_v1alpha()) else {
        return routes;
    };
    let routes = routes.add_service(InterceptedService::new(current, guard.clone()));
    routes.add_service(InterceptedService::new(older, guard))
}

/// Passes on what the module sends, until its stream closes.
async fn listen(
    reception: Arc<dyn Reception>,
    instance: Uuid,
    request: Request<Streaming<FromModule>>,
) {
    let peer = request.extensions().get().and_then(|&Peer(pid)| pid);
    let mut incoming = request.into_inner();
    loop {
        match incoming.message().await {
            Ok(Some(FromModule { kind: Some(kind) })) => {
                if !reception.pass_on(instance, peer, kind) {
                    break;
                }
            }
            Ok(Some(_)) => {}
            Err(status) if status.code() == Code::OutOfRange => {
                break reception.fail(instance, too_long());
            }
            Ok(None) | Err(_) => break,
        }
    }
    reception.disconnect(instance);
}

fn refusal<E: ToString>(code: Code) -> impl Fn(E) -> tonic::Status {
    move |error| tonic::Status::new(code, error.to_string())
}

#[tonic::async_trait]
impl kernel_server::Kernel for Service {
    type AttachStream = ReceiverStream<Result<ToModule, tonic::Status>>;
    type CheckpointStream = BoxStream<CheckpointPiece>;

    async fn attach(&self, request: Request<Streaming<FromModule>>) -> Answer<Self::AttachStream> {
        let (to_module, outgoing) = mpsc::channel(MOST_UNSENT);
        let mailbox = move |kind| {
            if !matches!(kind, to_module::Kind::UploadRefused(_))
                || to_module.capacity() > MOST_UNSENT / 2
            {
                to_module.try_send(Ok(ToModule { kind: Some(kind) })).ok();
            }
        };
        let instance = self.0.connect(Transport::Grpc, Box::new(mailbox));
        tokio::spawn(listen(Arc::clone(&self.0), instance, request));
        Ok(Response::new(outgoing.into()))
    }

    async fn checkpoint(
        &self,
        request: Request<CheckpointRequest>,
    ) -> Answer<Self::CheckpointStream> {
        let (path, inputs) = (PathBuf::from(request.into_inner().path), self.hub()?.inputs());
        let check = move || inputs.check_checkpoint(&path).map(|()| path);
        let checked = tokio::task::spawn_blocking(check).await.map_err(std::io::Error::from)?;
        let path = checked.map_err(tonic::Status::failed_precondition)?;
        let next = self.hub()?.checkpoint().map_err(refusal(Code::FailedPrecondition))?;
        let checkpoint = next.await.map_err(|_| tonic::Status::aborted("the run has ended"))?;
        let step = checkpoint.step;
        let encode = move || write_checkpoint(&checkpoint, Some(&path), Vec::new());
        let encoded = tokio::task::spawn_blocking(encode).await;
        let file = Bytes::from(encoded.map_err(std::io::Error::from)??);
        let pieces = (0..file.len()).step_by(PIECE_BYTES).map(move |start| {
            Ok(CheckpointPiece {
                data: file.slice(start..file.len().min(start + PIECE_BYTES)),
                step,
            })
        });
        Ok(Response::new(Box::pin(tokio_stream::iter(pieces))))
    }

    async fn download(&self, request: Request<DownloadRequest>) -> Answer<DownloadResponse> {
        let found = self.hub()?.look(|kernel| kernel.download(request.get_ref()));
        found.map(Response::new).map_err(refusal(Code::NotFound))
    }

    async fn upload(&self, request: Request<UploadRequest>) -> Answer<UploadResponse> {
        let number = self.hub()?.act(|kernel| kernel.upload(request.into_inner()));
        Ok(Response::new(UploadResponse {
            number: number.map_err(refusal(Code::InvalidArgument))?,
        }))
    }

    async fn get_status(&self, _: Request<GetStatusRequest>) -> Answer<Status> {
        Ok(Response::new(self.hub()?.status()))
    }

    async fn control(&self, request: Request<ControlRequest>) -> Answer<Status> {
        let action = request.into_inner().action;
        let action = action.ok_or(tonic::Status::invalid_argument("give pause, resume or step"))?;
        self.hub()?.act(|kernel| kernel.control(action));
        Ok(Response::new(self.hub()?.status()))
    }
}
