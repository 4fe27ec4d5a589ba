//! A module's connection through shared memory.

use std::collections::VecDeque;
use std::path::Path;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};
use std::{io, iter, mem};

use fuss_proto::kernel::{FromModule, ToModule, from_module, to_module};
use fuss_sdk::hosting::Connection;
use fuss_shm::{Fault, Lane, Offer, linger};
use parking_lot::Mutex;
use tokio::net::UnixStream;
use tokio::net::unix::pipe;
use tokio_stream::{Stream, StreamExt};

use crate::patience::Patience;
use crate::stream::{complaint, too_long};
use crate::task::Task;

/// While calls keep coming, an edge's own sockets and timers get their turn this often.
const SHARE_EVERY: Duration = Duration::from_millis(1);

struct Shared {
    lane: Lane,
    reader: Option<Waker>,
    /// What has been taken from the lane before the module has asked for it.
    early: VecDeque<Result<to_module::Kind, Fault>>,
    /// The kernel may soon call, and has not been lingered for since that became so.
    expects_call: bool,
}

/// An error only means that this kernel, or this system, has no lane for the module.
pub async fn open(socket: &Path) -> io::Result<Connection> {
    let offer = Offer::new(UnixStream::connect(socket).await?.into_std()?)?;
    // Unlike a socket of tokio's, this does not also listen for room to write.
    let bell = pipe::Receiver::from_owned_fd_unchecked(offer.socket().try_clone()?.into())?;
    bell.readable().await?;
    let shared = Arc::new(Mutex::new(Shared {
        lane: offer.conclude()?,
        reader: None,
        early: VecDeque::new(),
        expects_call: false,
    }));
    let receiver = Receiver {
        _porter: Task::spawn(answer_bell(bell, Arc::clone(&shared))),
        shared: Arc::clone(&shared),
        patience: Patience::default(),
        busy_since: None,
    };
    let sender = Sender(shared);
    let send = Box::new(move |message| sender.send(message));
    Ok(Connection { send, incoming: Box::pin(receiver.fuse()) })
}

/// It is a task, so that a long message goes out even while the module waits for something else.
async fn answer_bell(bell: pipe::Receiver, shared: Arc<Mutex<Shared>>) {
    while bell.readable().await.is_ok() {
        bell.try_io(|| Err::<(), _>(io::ErrorKind::WouldBlock.into())).ok();
        let Shared { lane, reader, .. } = &mut *shared.lock();
        lane.hear();
        reader.take().into_iter().for_each(Waker::wake);
        if lane.has_hung_up() {
            return;
        }
    }
}

/// The next message of a kind that we know.
fn take(lane: &mut Lane) -> Option<Result<to_module::Kind, Fault>> {
    iter::from_fn(|| lane.take::<ToModule>().transpose())
        .find_map(|taken| taken.map(|message| message.kind).transpose())
}

struct Sender(Arc<Mutex<Shared>>);

impl Sender {
    fn send(&self, message: from_module::Kind) {
        let Shared { lane, early, expects_call, .. } = &mut *self.0.lock();
        match &message {
            from_module::Kind::Achieved(answer) => *expects_call = answer.hold.is_none(),
            from_module::Kind::Release(_) => *expects_call = true,
            // One that only uploads would otherwise never learn that its buffers are back.
            from_module::Kind::Uploads(_) => {
                lane.exchange();
                early.extend(iter::from_fn(|| take(lane)));
            }
            _ => {}
        }
        lane.send(FromModule { kind: Some(message) });
    }
}

impl Drop for Sender {
    fn drop(&mut self) {
        self.0.lock().lane.close();
    }
}

struct Receiver {
    shared: Arc<Mutex<Shared>>,
    patience: Patience,
    /// Since when the runtime has had no turn.
    busy_since: Option<Instant>,
    _porter: Task,
}

impl Stream for Receiver {
    type Item = to_module::Kind;

    fn poll_next(self: Pin<&mut Self>, task: &mut Context) -> Poll<Option<Self::Item>> {
        let (this, now) = (self.get_mut(), Instant::now());
        let polled = match now - *this.busy_since.get_or_insert(now) > SHARE_EVERY {
            true => pin!(tokio::task::yield_now()).poll(task).map(|()| None),
            false => this.receive(now, task),
        };
        this.busy_since.take_if(|_| polled.is_pending());
        polled
    }
}

impl Receiver {
    fn receive(&mut self, since: Instant, task: &Context) -> Poll<Option<to_module::Kind>> {
        let Shared { lane, reader, early, expects_call } = &mut *self.shared.lock();
        lane.send_news();
        let lingers = mem::take(expects_call) && lane.may_linger() && self.patience.lingers();
        let fault = loop {
            match early.pop_front().or_else(|| take(lane)) {
                Some(Ok(message)) => {
                    if lingers {
                        self.patience.reward();
                    }
                    *expects_call = true;
                    lane.stop_dozing();
                    return Poll::Ready(Some(message));
                }
                None if lane.exchange() => {}
                None if lane.has_hung_up() => return Poll::Ready(None),
                None if lingers && linger(since) => {}
                None if lane.doze() => {
                    if lingers {
                        self.patience.disappoint();
                    }
                    *reader = Some(task.waker().clone());
                    return Poll::Pending;
                }
                None => {}
                Some(Err(Fault::TooLong)) => break too_long(),
                Some(Err(Fault::Unreadable(error))) => {
                    break format!(
                        "it cannot read what is in shared memory: {error}. With --transport grpc, the run \
                         needs none."
                    );
                }
            }
        };
        lane.send(complaint(fault));
        Poll::Ready(None)
    }
}
