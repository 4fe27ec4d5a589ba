//! What a host's links have carried, and how long an answer takes.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use parking_lot::Mutex;

/// A ping may queue behind a large block, so the shortest of several is the delay.
const ROUND_TRIPS_KEPT: usize = 8;

pub struct Meter {
    since: Instant,
    sent: AtomicU64,
    received: AtomicU64,
    round_trips_ns: Mutex<VecDeque<u64>>,
}

struct Counting<'a, R>(R, &'a AtomicU64);

impl Meter {
    pub fn new() -> Self {
        let (sent, received, round_trips_ns) = Default::default();
        Self { since: Instant::now(), sent, received, round_trips_ns }
    }

    pub fn sent(&self) -> u64 {
        self.sent.load(Relaxed)
    }

    pub fn received(&self) -> u64 {
        self.received.load(Relaxed)
    }

    pub fn round_trip_ns(&self) -> Option<u64> {
        self.round_trips_ns.lock().iter().copied().min()
    }

    pub(super) fn count_sent(&self, bytes: usize) {
        self.sent.fetch_add(bytes as u64, Relaxed);
    }

    /// Bytes count as they come, so that a long frame on a slow link is no silence.
    pub(super) fn counting(&self, input: impl Read) -> impl Read {
        Counting(input, &self.received)
    }

    pub(super) fn clock(&self) -> u64 {
        self.since.elapsed().as_nanos() as u64
    }

    pub(super) fn note_round_trip(&self, began: u64) {
        let mut kept = self.round_trips_ns.lock();
        kept.truncate(ROUND_TRIPS_KEPT - 1);
        kept.push_front(self.clock().saturating_sub(began));
    }
}

impl<R: Read> Read for Counting<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&count| _ = self.1.fetch_add(count as u64, Relaxed))
    }
}
