//! A stream of bytes each way, with no lock. Each side writes only to its own segment, so one that dies
//! at any moment leaves the other with whole counters, and with every byte that those count.
//!
//! A side that would sleep takes a ticket and looks once more. The other rings once for each ticket. With
//! a full fence on both sides, at least one of them sees what the other has done. `../loom` checks that.

use std::mem;
use std::sync::atomic::Ordering::{Acquire, Release, SeqCst};

use crate::segment::{Segment, fence};

/// The words at the start of a segment. Those that change at different times are in different cache lines.
const WRITTEN: usize = 0;
const MAY_LINGER: usize = 1;
const READ: usize = 8;
const NEWS_TICKET: usize = 16;
const ROOM_TICKET: usize = 17;
pub const HEADER_BYTES: usize = 192;
const NO_TICKET: u64 = 0;

pub struct Ring {
    ours: Segment,
    theirs: Segment,
    /// Of each direction. It is a power of two.
    capacity: usize,
    written: u64,
    /// How much of that they had read, when we last looked.
    taken: u64,
    read: u64,
    /// How much of that they have been told of.
    told: u64,
    last_ticket: u64,
    is_dozing: bool,
    /// Their last tickets that we have rung for.
    rung_for_news: u64,
    rung_for_room: u64,
    owes_bell: bool,
}

impl Ring {
    /// Each segment has the header and then `capacity` bytes.
    pub fn new(ours: Segment, theirs: Segment, capacity: usize) -> Self {
        let (written, taken, read, told, last_ticket) = Default::default();
        let (is_dozing, rung_for_news, rung_for_room, owes_bell) = Default::default();
        Self {
            ours,
            theirs,
            capacity,
            written,
            taken,
            read,
            told,
            last_ticket,
            is_dozing,
            rung_for_news,
            rung_for_room,
            owes_bell,
        }
    }

    /// Says how many there was room for. If that is not all, they will ring when there is more.
    pub fn write(&mut self, bytes: &[u8]) -> usize {
        if self.room() < bytes.len() {
            self.look_for_room();
        }
        if self.room() < bytes.len() {
            self.take_ticket(ROOM_TICKET);
            self.look_for_room();
        }
        let count = self.room().min(bytes.len());
        if count > 0 {
            let (at, before_end) = self.place_of(self.written, count);
            self.ours.write(at, &bytes[..before_end]);
            self.ours.write(HEADER_BYTES, &bytes[before_end..count]);
            self.written += count as u64;
            let ticket = self.publish(WRITTEN, self.written, NEWS_TICKET);
            self.owes_bell |= is_new(ticket, &mut self.rung_for_news);
        }
        count
    }

    /// Adds all that has come, and says how much that is.
    pub fn read(&mut self, into: &mut Vec<u8>) -> usize {
        // Whatever they claim, we stay inside the segment.
        let count = self.theirs.load(WRITTEN).wrapping_sub(self.read).min(self.capacity as u64);
        if count == 0 {
            return 0;
        }
        fence(Acquire);
        let (at, before_end) = self.place_of(self.read, count as usize);
        self.theirs.read(at..at + before_end, into);
        self.theirs.read(HEADER_BYTES..HEADER_BYTES + count as usize - before_end, into);
        self.read += count;
        // They run out of room only after much more than this, so most reads need not be told.
        if self.read - self.told > self.capacity as u64 / 4 {
            self.told = self.read;
            let ticket = self.publish(READ, self.read, ROOM_TICKET);
            self.owes_bell |= is_new(ticket, &mut self.rung_for_room);
        }
        count as usize
    }

    /// Says whether there is nothing to read. Then they will ring when there is.
    pub fn doze(&mut self) -> bool {
        self.is_dozing = true;
        self.take_ticket(NEWS_TICKET);
        self.theirs.load(WRITTEN) == self.read
    }

    /// Saves them ringing for one who is awake.
    pub fn stop_dozing(&mut self) {
        if mem::take(&mut self.is_dozing) {
            self.ours.store(NEWS_TICKET, NO_TICKET);
        }
    }

    /// Whether they must be woken for what has been written or read since this was last asked.
    pub fn take_bell(&mut self) -> bool {
        mem::take(&mut self.owes_bell)
    }

    pub fn allow_lingering(&mut self, is_allowed: bool) {
        self.ours.store(MAY_LINGER, is_allowed.into());
    }

    pub fn may_linger(&self) -> bool {
        self.theirs.load(MAY_LINGER) != 0
    }

    fn room(&self) -> usize {
        (self.capacity as u64).saturating_sub(self.written.wrapping_sub(self.taken)) as usize
    }

    fn look_for_room(&mut self) {
        self.taken = self.theirs.load(READ);
        fence(Acquire);
    }

    fn take_ticket(&mut self, word: usize) {
        self.last_ticket += 1;
        self.ours.store(word, self.last_ticket);
        fence(SeqCst);
    }

    /// Returns the ticket with which they may be waiting for this.
    fn publish(&mut self, counter: usize, count: u64, ticket: usize) -> u64 {
        fence(Release);
        self.ours.store(counter, count);
        fence(SeqCst);
        self.theirs.load(ticket)
    }

    /// Where a stretch of the stream starts in a segment, and how much of it is before the end.
    fn place_of(&self, position: u64, count: usize) -> (usize, usize) {
        let offset = position as usize & (self.capacity - 1);
        (HEADER_BYTES + offset, count.min(self.capacity - offset))
    }
}

fn is_new(ticket: u64, last: &mut u64) -> bool {
    ticket != NO_TICKET && mem::replace(last, ticket) != ticket
}
