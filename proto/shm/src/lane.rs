//! One end of a lane. Nothing here waits: its owner calls it when the socket has news, or sooner.

use std::io;
use std::os::unix::net::UnixStream;

use fuss_proto::wire;
use prost::Message;

use crate::bell::Bell;
use crate::buffer::Demand;
use crate::frames::{Frame, Frames, TooLong};
use crate::loans::{Ledger, Notes};
use crate::payloads::Carrier;
use crate::ring::{HEADER_BYTES, Ring};
use crate::segment::Segment;

/// Each side says it with its segment. Any change to what is in a segment needs another version, and
/// processes that differ in that use gRPC. A server of HTTP/2 has read enough of it to hang up.
const GREETING: &[u8; 24] = b"FUSS lane, version 1    ";
const CAPACITY: usize = 64 << 10;

/// Whether a connection that starts with this byte asks for a lane. HTTP/2 starts with another.
pub fn is_offer(first_byte: u8) -> bool {
    first_byte == GREETING[0]
}

/// A lane of which the other side's half has yet to come.
pub struct Offer {
    bell: Bell,
    ours: Segment,
}

pub struct Lane {
    ring: Ring,
    bell: Bell,
    ledger: Ledger,
    /// What the ring has had no room for.
    outgoing: Frames,
    incoming: Frames,
    is_closing: bool,
    _demand: Demand,
}

pub enum Fault {
    /// A message has more than `MAX_MESSAGE_BYTES`.
    TooLong,
    Unreadable(io::Error),
}

impl Offer {
    /// A module's first step.
    pub fn new(socket: UnixStream) -> io::Result<Self> {
        Self::with(Bell::new(socket, false))
    }

    fn with(bell: Bell) -> io::Result<Self> {
        let mut ours = Segment::create(HEADER_BYTES + CAPACITY)?;
        ours.descriptor().into_iter().try_for_each(|it| bell.hand_over(GREETING, it))?;
        ours.close_descriptor();
        Ok(Self { bell, ours })
    }

    pub fn socket(&self) -> &UnixStream {
        &self.bell.socket
    }

    /// Its second, once the socket can be read.
    pub fn conclude(mut self) -> io::Result<Lane> {
        let theirs = take_greeting(&mut self.bell)?;
        Ok(self.join(theirs))
    }

    fn join(self, theirs: Segment) -> Lane {
        Lane {
            ring: Ring::new(self.ours, theirs, CAPACITY),
            bell: self.bell,
            ledger: Ledger::new(),
            outgoing: Frames::default(),
            incoming: Frames::default(),
            is_closing: false,
            _demand: Demand::new(),
        }
    }
}

fn take_greeting(bell: &mut Bell) -> io::Result<Segment> {
    let mut words = [0; GREETING.len()];
    bell.listen(&mut words);
    if words != *GREETING {
        return Err(io::Error::other("the other side has no lanes, or others"));
    }
    let mut theirs = bell.take_segment()?;
    theirs.close_descriptor();
    match theirs.length() == HEADER_BYTES + CAPACITY {
        true => Ok(theirs),
        false => Err(io::Error::other("the other side's segment has the wrong size")),
    }
}

impl Lane {
    /// The kernel's answer to an offer, once the socket can be read.
    pub fn accept(socket: UnixStream) -> io::Result<Self> {
        let mut bell = Bell::new(socket, true);
        let theirs = take_greeting(&mut bell)?;
        Ok(Offer::with(bell)?.join(theirs))
    }

    /// When it can be read, call [`Self::hear`].
    pub fn socket(&self) -> &UnixStream {
        &self.bell.socket
    }

    pub fn send(&mut self, mut message: impl Carrier) {
        let notes = self.ledger.lend(&mut message, &self.bell);
        self.outgoing.push(|bytes| notes.encode_raw(bytes), |bytes| wire::encode(message, bytes));
        self.flush();
    }

    /// Returns what has been let go of. It is for a side that may not send a message for long.
    pub fn send_news(&mut self) {
        let notes = self.ledger.news();
        if notes != Notes::default() && !self.is_closing {
            self.outgoing.push(|bytes| notes.encode_raw(bytes), |_| ());
            self.flush();
        }
    }

    /// How many bytes wait for room.
    pub fn backlog(&self) -> usize {
        self.outgoing.unused().len()
    }

    /// Moves what it can in both directions, and says whether there was anything.
    pub fn exchange(&mut self) -> bool {
        let has_read = self.ring.read(self.incoming.end()) > 0;
        self.flush() || has_read
    }

    fn flush(&mut self) -> bool {
        let count = self.ring.write(self.outgoing.unused());
        self.outgoing.use_up(count);
        if self.ring.take_bell() {
            self.bell.ring();
        }
        if self.is_closing && self.backlog() == 0 {
            self.bell.hang_up();
        }
        count > 0
    }

    /// The next of the messages that exchanges have brought. One that came only for its notes is empty.
    pub fn take<M: Carrier>(&mut self) -> Result<Option<M>, Fault> {
        let frame = self.incoming.pop().map_err(|TooLong| Fault::TooLong)?;
        let Some(Frame { notes, mut body }) = frame else { return Ok(None) };
        let unreadable = |error| Fault::Unreadable(io::Error::other(error));
        let mut message = wire::decode(&mut body).map_err(unreadable)?;
        if !notes.is_empty() {
            let notes = Notes::decode(notes).map_err(unreadable)?;
            self.ledger.settle(notes, &mut message, &mut self.bell).map_err(Fault::Unreadable)?;
            // The bell for room may have been taken with a descriptor.
            self.flush();
        }
        Ok(Some(message))
    }

    pub fn hear(&mut self) {
        self.bell.empty();
        self.flush();
    }

    /// Then the next exchange brings the last that they have sent.
    pub fn has_hung_up(&self) -> bool {
        self.bell.has_hung_up
    }

    /// Says whether an owner that has taken all messages may now wait for the socket.
    pub fn doze(&mut self) -> bool {
        self.ring.doze() && !self.has_hung_up()
    }

    pub fn stop_dozing(&mut self) {
        self.ring.stop_dozing();
    }

    pub fn allow_lingering(&mut self, is_allowed: bool) {
        self.ring.allow_lingering(is_allowed);
    }

    pub fn may_linger(&self) -> bool {
        self.ring.may_linger()
    }

    /// Hangs up once all has been sent.
    pub fn close(&mut self) {
        self.is_closing = true;
        self.flush();
    }
}
