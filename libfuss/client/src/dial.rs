//! A gRPC client of a kernel, and why there may be none.

use std::error::Error;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::pin::pin;
use std::time::Duration;
use std::{fmt, io, iter};

use fuss_grpc::kernel_client::KernelClient;
use fuss_grpc::{Address, Credentials, FRAME_BYTES, Socket};
use fuss_proto::MAX_MESSAGE_BYTES;
use hyper_util::rt::TokioIo;
use tokio::net::UnixStream;
use tonic::service::Interceptor;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::{Channel, Endpoint};
use tonic::{Code, Request, Response, Status};

const CONNECT_PATIENCE: Duration = Duration::from_secs(5);
pub const ANSWER_PATIENCE: Duration = Duration::from_secs(30);
/// A kernel that takes this long over a call that takes no time is frozen, or cut off.
pub const SILENCE: Duration = Duration::from_secs(3);
const PING_EVERY: Duration = Duration::from_secs(10);
/// Until then a link that is cut is left to TCP, which loses nothing when it is mended.
const PING_PATIENCE: Duration = Duration::from_secs(600);

pub type Client = KernelClient<InterceptedService<Channel, Signer>>;

/// A kernel as a module has found it.
pub struct Found {
    pub client: Client,
    /// Where it may take a lane, if it is on this machine.
    pub socket: Option<PathBuf>,
}

#[derive(Clone)]
pub struct Signer(Option<Credentials>);

impl Interceptor for Signer {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        self.0.iter().for_each(|credentials| credentials.sign(&mut request));
        Ok(request)
    }
}

#[derive(Debug, PartialEq)]
pub enum DialError {
    /// No kernel is there.
    Absent(String),
    /// One may well be, behind a link that is cut.
    Unreachable(String),
    /// Trying again would not help.
    Refused(String),
}

impl DialError {
    pub fn for_good(self) -> Self {
        Self::Refused(self.to_string())
    }
}

impl Error for DialError {}

impl fmt::Display for DialError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Absent(text) | Self::Unreachable(text) | Self::Refused(text)) = self;
        f.write_str(text)
    }
}

pub fn endpoint(
    address: &Address,
    credentials: Option<&Credentials>,
) -> fuss_sdk::Result<Endpoint> {
    let endpoint = match (address, credentials.and_then(Credentials::client_tls)) {
        (Address::Unix(_), _) => return Ok(Endpoint::from_shared(address.uri())?),
        (_, Some(tls)) => Endpoint::from_shared(format!("https://{address}"))?.tls_config(tls)?,
        (_, None) => Endpoint::from_shared(address.uri())?,
    };
    Ok(endpoint.http2_keep_alive_interval(PING_EVERY).keep_alive_timeout(PING_PATIENCE))
}

pub fn client(channel: Channel, credentials: Option<Credentials>) -> Client {
    let client = KernelClient::with_interceptor(channel, Signer(credentials));
    client.max_decoding_message_size(MAX_MESSAGE_BYTES)
}

pub async fn dial(
    address: &Address,
    credentials: Option<Credentials>,
) -> Result<Client, DialError> {
    let endpoint = endpoint(address, credentials.as_ref()).map_err(|error| {
        DialError::Refused(format!("cannot use the credentials: {}", root_cause(&*error)))
    })?;
    let unreachable =
        |why: &dyn fmt::Display| DialError::Unreachable(format!("cannot reach {address}: {why}"));
    let connected = tokio::time::timeout(CONNECT_PATIENCE, connect(endpoint, address)).await;
    let channel = connected.map_err(|_| unreachable(&"no answer"))?.map_err(|error| {
        let kind = causes(&error).find_map(|cause| cause.downcast_ref().map(io::Error::kind));
        match (kind, address) {
            (Some(ErrorKind::ConnectionRefused), _) => {
                DialError::Absent(format!("no kernel answers at {address}"))
            }
            (Some(ErrorKind::WouldBlock), _) => unreachable(&"it takes no calls, and may be suspended"),
            (_, Address::Unix(_)) => {
                DialError::Absent(format!("no kernel answers at {address}: {}", root_cause(&error)))
            }
            (Some(ErrorKind::InvalidData | ErrorKind::UnexpectedEof), _) => DialError::Refused(format!(
                "TLS with {address} failed: {}. Give --credentials with a copy of that kernel's folder.",
                root_cause(&error)
            )),
            _ => unreachable(root_cause(&error)),
        }
    })?;
    Ok(client(channel, credentials))
}

async fn connect(
    endpoint: Endpoint,
    address: &Address,
) -> Result<Channel, tonic::transport::Error> {
    let endpoint = endpoint.max_frame_size(FRAME_BYTES);
    let Address::Unix(path) = address.clone() else { return endpoint.connect().await };
    let open = move |_| {
        let connecting = UnixStream::connect(path.clone());
        async { Socket::unix(connecting.await?).map(TokioIo::new) }
    };
    endpoint.connect_with_connector(tower::service_fn(open)).await
}

/// The answer to a call that takes no time, or the kernel's own words for why there is none.
pub async fn answer<T>(
    call: impl Future<Output = Result<Response<T>, Status>>,
) -> Result<T, DialError> {
    let mut call = pin!(call);
    let mut response = within(SILENCE, &mut call).await;
    if response.is_none() {
        crate::notice::tell(
            "waiting for the kernel, which does not answer. Is its process suspended?",
        );
        response = within(ANSWER_PATIENCE - SILENCE, &mut call).await;
    }
    let response = response.ok_or(DialError::Unreachable("the kernel does not answer".into()))?;
    Ok(response.map_err(refusal)?.into_inner())
}

/// Time in which this process is suspended, or busy with something else, is not counted.
pub async fn within<T>(patience: Duration, future: impl Future<Output = T>) -> Option<T> {
    const NAP: Duration = Duration::from_millis(250);
    let mut future = pin!(future);
    for _ in 0..patience.div_duration_f32(NAP) as u32 {
        if let Ok(done) = tokio::time::timeout(NAP, &mut future).await {
            return Some(done);
        }
    }
    None
}

pub fn refusal(status: Status) -> DialError {
    match (status.source(), status.code()) {
        (None, _) | (_, Code::Unauthenticated) => DialError::Refused(status.message().into()),
        (Some(_), _) => DialError::Absent(
            "the kernel hung up. Either its run has ended, or it needs --credentials with a copy of \
             its folder."
                .into(),
        ),
    }
}

fn causes<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    iter::successors(Some(error), |&error| error.source())
}

fn root_cause<'a>(error: &'a (dyn Error + 'static)) -> &'a (dyn Error + 'static) {
    causes(error).last().unwrap_or(error)
}
