//! The gRPC service, as a thin shell around the hub.

use std::sync::Arc;

use fuss_proto::MAX_MESSAGE_BYTES;
use fuss_proto::kernel::kernel_server::{self, KernelServer};
use fuss_proto::kernel::{
    ControlRequest, DownloadRequest, DownloadResponse, FromModule, GetStatusRequest, Status,
    ToModule, UploadRequest, UploadResponse,
};
use tokio::sync::mpsc;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::{Request, Response, Streaming};

use crate::hub::Hub;
use crate::kernel::Kernel;

type Answer<T> = Result<Response<T>, tonic::Status>;

pub struct Service(Arc<Hub>);

pub fn service(hub: Arc<Hub>) -> KernelServer<Service> {
    KernelServer::new(Service(hub)).max_decoding_message_size(MAX_MESSAGE_BYTES)
}

#[tonic::async_trait]
impl kernel_server::Kernel for Service {
    type AttachStream = UnboundedReceiverStream<Result<ToModule, tonic::Status>>;

    async fn attach(&self, request: Request<Streaming<FromModule>>) -> Answer<Self::AttachStream> {
        // The kernel bounds this queue: it waits for a member's answer, and for a slow observer.
        let (to_module, outgoing) = mpsc::unbounded_channel();
        let hub = Arc::clone(&self.0);
        let instance =
            hub.connect(move |kind| _ = to_module.send(Ok(ToModule { kind: Some(kind) })));
        let mut incoming = request.into_inner();
        tokio::spawn(async move {
            while let Ok(Some(message)) = incoming.message().await {
                if let Some(kind) = message.kind {
                    hub.receive(instance, kind);
                }
            }
            hub.disconnect(instance);
        });
        Ok(Response::new(outgoing.into()))
    }

    async fn download(&self, request: Request<DownloadRequest>) -> Answer<DownloadResponse> {
        let found = self.0.look(|kernel| kernel.download(request.get_ref()));
        found.map(Response::new).map_err(tonic::Status::not_found)
    }

    async fn upload(&self, request: Request<UploadRequest>) -> Answer<UploadResponse> {
        let number = self.0.act(|kernel| kernel.upload(request.into_inner()));
        Ok(Response::new(UploadResponse {
            number: number.map_err(tonic::Status::invalid_argument)?,
        }))
    }

    async fn get_status(&self, _: Request<GetStatusRequest>) -> Answer<Status> {
        Ok(Response::new(self.0.look(Kernel::status)))
    }

    async fn control(&self, request: Request<ControlRequest>) -> Answer<Status> {
        let action = request.into_inner().action;
        let action = action.ok_or(tonic::Status::invalid_argument("give pause, resume or step"))?;
        self.0.act(|kernel| kernel.control(action));
        Ok(Response::new(self.0.look(Kernel::status)))
    }
}
