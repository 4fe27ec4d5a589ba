//! The real gRPC server and client, on simulated sockets.

use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use fskernel::Hub;
use fuss_client::dial::{DialError, Found, client, endpoint};
use fuss_client::take_part;
use fuss_grpc::Address;
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::sync::mpsc;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::transport::Server;
use tonic::transport::server::Connected;
use turmoil::net::{TcpListener, TcpStream};

use crate::network::modules::catalogue;

pub const KERNEL: &str = "kernel";
const PORT: u16 = 7000;
/// Simulated TCP never sends again what a partition has dropped, so such a stream is dead until
/// the keep-alive finds out. This stands for the real one's ten minutes.
pub const PATIENCE: Duration = Duration::from_millis(100);

pub async fn kernel(hub: Arc<Hub>) -> turmoil::Result {
    let listener = TcpListener::bind(("0.0.0.0", PORT)).await?;
    let (accepted, incoming) = mpsc::unbounded_channel();
    let router = Server::builder().add_routes(fskernel::routes(hub.clone(), None));
    tokio::spawn(router.serve_with_incoming(UnboundedReceiverStream::new(incoming)));
    loop {
        accepted.send(listener.accept().await.map(|(stream, _)| Accepted(stream))).ok();
    }
}

pub async fn module(name: &str) -> libfuss::Result {
    let endpoint = endpoint(&Address::Tcp((turmoil::lookup(KERNEL), PORT).into()), None)?;
    let endpoint = endpoint.http2_keep_alive_interval(PATIENCE).keep_alive_timeout(PATIENCE);
    let connect = async || {
        let dial = |_| async { TcpStream::connect((KERNEL, PORT)).await.map(TokioIo::new) };
        let connecting = endpoint.connect_with_connector(tower::service_fn(dial));
        // A partition shows as a refusal here, where a real network gives no answer.
        let channel = tokio::time::timeout(PATIENCE, connecting).await.ok().and_then(Result::ok);
        let channel = channel.ok_or(DialError::Unreachable("no answer".into()))?;
        Ok(Found { client: client(channel, None), socket: None })
    };
    take_part(&catalogue(), name, connect).await
}

struct Accepted(TcpStream);

impl Connected for Accepted {
    type ConnectInfo = ();

    fn connect_info(&self) {}
}

type Polled<T> = Poll<io::Result<T>>;

impl AsyncRead for Accepted {
    fn poll_read(mut self: Pin<&mut Self>, cx: &mut Context, into: &mut ReadBuf) -> Polled<()> {
        Pin::new(&mut self.0).poll_read(cx, into)
    }
}

impl AsyncWrite for Accepted {
    fn poll_write(mut self: Pin<&mut Self>, cx: &mut Context, bytes: &[u8]) -> Polled<usize> {
        Pin::new(&mut self.0).poll_write(cx, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context) -> Polled<()> {
        Pin::new(&mut self.0).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context) -> Polled<()> {
        Pin::new(&mut self.0).poll_shutdown(cx)
    }
}
