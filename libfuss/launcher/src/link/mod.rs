//! One stream of bytes between a launcher and its outpost on another host, which carries all that
//! passes between them. Both ends are alike.

mod meter;
mod note;
mod parcel;

use std::io::{self, BufWriter, Read, Write};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use fuss_proto::EDITION;
use prost::Message;
use prost::bytes::Bytes;
use xxhash_rust::xxh3::xxh3_64;

pub use self::meter::Meter;
pub use self::note::{Brief, FileHash, Note, Recipe, garbled};
pub use self::parcel::{Ledger, Parcel, Shelf};

/// The first line of an outpost has this, and then its [`version`].
pub const GREETING: &str = "FUSS outpost ";
/// It goes up with any change to the frames, the notes or the parcels.
const FORMAT: u32 = 1;
/// A message that is too long is for its module to refuse. This only tells a length from garbage.
const MOST_FRAME_BYTES: u64 = 1 << 40;
const BUFFER_BYTES: usize = 64 << 10;

/// Both ends must have the same. An outpost would drop the parts of a message that it does not know.
pub fn version() -> String {
    let protocol = xxh3_64(fuss_proto::kernel::DESCRIPTORS) as u32;
    format!("{} (protocol {FORMAT}.{EDITION}.{protocol:08x})", env!("CARGO_PKG_VERSION"))
}

#[derive(prost::Oneof)]
enum Frame {
    /// As JSON.
    #[prost(bytes, tag = "1")]
    Note(Vec<u8>),
    #[prost(message, tag = "2")]
    Parcel(Parcel),
    /// A reading of the sender's clock, which the answer brings back.
    #[prost(uint64, tag = "3")]
    Ping(u64),
    #[prost(uint64, tag = "4")]
    Pong(u64),
}

#[derive(prost::Message)]
struct Envelope {
    #[prost(oneof = "Frame", tags = "1, 2, 3, 4")]
    frame: Option<Frame>,
}

pub enum Arrival {
    Note(Note),
    Parcel(Parcel),
}

/// A frame is made by the thread that writes it, so that the kernel's lock is not held for that.
type Draft = Box<dyn FnOnce() -> Frame + Send>;

/// Sending never waits. If the stream is broken, whoever listens finds that out.
#[derive(Clone)]
pub struct Link {
    drafts: mpsc::Sender<Draft>,
    state: Arc<State>,
}

struct State {
    meter: Arc<Meter>,
    unsent: AtomicUsize,
    /// The listener is at work on what has come, and so does not hear what follows.
    is_busy: AtomicBool,
}

impl Link {
    pub fn open(output: impl Write + Send + 'static, meter: Arc<Meter>) -> io::Result<Self> {
        let (drafts, to_write) = mpsc::channel();
        let state = Arc::new(State { meter, unsent: 0.into(), is_busy: false.into() });
        let writer = Arc::clone(&state);
        thread::Builder::new()
            .name("link".into())
            .spawn(move || writer.write(&to_write, output))?;
        Ok(Self { drafts, state })
    }

    pub fn tell(&self, note: Note) {
        self.queue(move || Frame::Note(serde_json::to_vec(&note).unwrap_or_default()));
    }

    /// Parcels are packed one at a time, and arrive in that order.
    pub fn post(&self, pack: impl FnOnce() -> Parcel + Send + 'static) {
        self.queue(|| Frame::Parcel(pack()));
    }

    fn queue(&self, draft: impl FnOnce() -> Frame + Send + 'static) {
        self.state.unsent.fetch_add(1, Relaxed);
        self.drafts.send(Box::new(draft)).ok();
    }

    /// How many frames wait.
    pub fn backlog(&self) -> usize {
        self.state.unsent.load(Relaxed)
    }

    /// Until the stream ends, or something in it is wrong.
    pub fn listen(
        &self,
        input: impl Read,
        mut take: impl FnMut(Arrival) -> io::Result<()>,
    ) -> io::Result<()> {
        let State { meter, is_busy, .. } = &*self.state;
        let mut input = io::BufReader::with_capacity(BUFFER_BYTES, meter.counting(input));
        loop {
            let frame = read_frame(&mut input)?;
            is_busy.store(true, Relaxed);
            match frame {
                Frame::Note(json) => take(Arrival::Note(serde_json::from_slice(&json)?))?,
                Frame::Parcel(parcel) => take(Arrival::Parcel(parcel))?,
                Frame::Ping(sent) => self.queue(move || Frame::Pong(sent)),
                Frame::Pong(sent) => meter.note_round_trip(sent),
            }
            is_busy.store(false, Relaxed);
        }
    }

    /// Pings the other end until `has_ended` within the time that it is given, or else until that end has
    /// been silent for the timeout. Says whether it was. Time in which this process is suspended does not count.
    pub fn falls_silent(
        &self,
        timeout: Duration,
        mut has_ended: impl FnMut(Duration) -> bool,
    ) -> bool {
        let (beat, mut silence, mut heard) = (beat_for(timeout), Duration::ZERO, 0);
        while silence < timeout {
            let meter = Arc::clone(&self.state.meter);
            self.queue(move || Frame::Ping(meter.clock()));
            if has_ended(beat) {
                return false;
            }
            let before = std::mem::replace(&mut heard, self.state.meter.received());
            let is_alive = heard > before || self.state.is_busy.load(Relaxed);
            silence = if is_alive { Duration::ZERO } else { silence + beat };
        }
        true
    }
}

/// How often each end shows that it is there.
pub fn beat_for(timeout: Duration) -> Duration {
    (timeout / 5).min(Duration::from_secs(1))
}

impl State {
    /// All that waits goes out together, as the calls of one phase do.
    fn write(&self, drafts: &mpsc::Receiver<Draft>, output: impl Write) -> io::Result<()> {
        let mut output = BufWriter::with_capacity(BUFFER_BYTES, output);
        while let Ok(first) = drafts.recv() {
            for draft in std::iter::once(first).chain(drafts.try_iter()) {
                let bytes = Envelope { frame: Some(draft()) }.encode_to_vec();
                let length = (bytes.len() as u64).to_le_bytes();
                self.meter.count_sent(length.len() + bytes.len());
                output.write_all(&length).and_then(|()| output.write_all(&bytes))?;
                self.unsent.fetch_sub(1, Relaxed);
            }
            output.flush()?;
        }
        Ok(())
    }
}

fn read_frame(input: &mut impl Read) -> io::Result<Frame> {
    let mut length = [0; 8];
    input.read_exact(&mut length)?;
    let length = Some(u64::from_le_bytes(length)).filter(|&it| it <= MOST_FRAME_BYTES);
    let (length, mut bytes) = (length.ok_or_else(garbled)?, Vec::new());
    bytes.try_reserve_exact(length as usize)?;
    if (input.take(length).read_to_end(&mut bytes)? as u64) < length {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Envelope::decode(Bytes::from(bytes)).ok().and_then(|it| it.frame).ok_or_else(garbled)
}
