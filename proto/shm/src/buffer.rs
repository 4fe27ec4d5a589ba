//! The shared memory of one large payload. Its maker uses it again once every reader has let go of it,
//! since the system has to map and clear each fresh page.

use std::os::fd::AsRawFd;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Once, mpsc};
use std::time::{Duration, Instant};
use std::{hint, process};

use fuss_proto::flat::Storage;
use parking_lot::Mutex;
use rustix::process::{Resource, getrlimit};

use crate::segment::Segment;

/// A smaller payload is sooner copied than lent.
pub const LEAST_BYTES: usize = 32 << 10;
/// Of one process. Each takes a descriptor there, and a mapping in every reader.
const MOST_BUFFERS: usize = 256;
const MOST_SPARE_BYTES: usize = 512 << 20;
/// A spare that has not been wanted for this long is of a size, or a number, that is no longer needed.
const SPARE_FOR: Duration = Duration::from_secs(30);

static POOL: Mutex<Pool> = Mutex::new(Pool { lanes: 0, in_use: 0, spares: Vec::new() });

struct Pool {
    /// With none, nobody could be lent a buffer.
    lanes: usize,
    in_use: usize,
    /// The latest last.
    spares: Vec<Spare>,
}

struct Spare {
    segment: Segment,
    /// A forked child must not write to its parent's.
    process: u32,
    since: Instant,
}

/// This process makes buffers for as long as it has one of these.
pub struct Demand(());

impl Demand {
    pub fn new() -> Self {
        POOL.lock().lanes += 1;
        Self(())
    }
}

impl Drop for Demand {
    fn drop(&mut self) {
        let mut pool = POOL.lock();
        pool.lanes -= 1;
        if pool.lanes == 0 {
            pool.spares.clear();
        }
    }
}

pub struct Buffer {
    origin: Origin,
    length: usize,
    /// Somebody may still be reading it who will never say when they have finished.
    is_retired: AtomicBool,
}

enum Origin {
    /// The segment is there until the buffer is dropped.
    Pool {
        process: u32,
        segment: Option<Segment>,
    },
    Loan {
        segment: Arc<Segment>,
        lender_s_id: u64,
        returns: mpsc::Sender<Return>,
    },
}

pub struct Return {
    pub lender_s_id: u64,
    pub is_retired: bool,
}

impl Buffer {
    /// It holds anything. There is none if it would gain nothing, or the system will not have it.
    pub fn new(length: usize) -> Option<Self> {
        let room = length.checked_next_power_of_two().filter(|_| length >= LEAST_BYTES)?;
        let (mut pool, process) = (POOL.lock(), process::id());
        if pool.lanes == 0 || pool.in_use >= MOST_BUFFERS {
            return None;
        }
        pool.spares.retain(|spare| spare.process == process && spare.since.elapsed() < SPARE_FOR);
        let segment = match pool.spares.iter().rposition(|spare| spare.segment.length() == room) {
            Some(index) => pool.spares.remove(index).segment,
            None => Segment::create(room).ok().filter(may_keep_descriptor)?,
        };
        pool.in_use += 1;
        pool.trim();
        Some(Self::of(Origin::Pool { process, segment: Some(segment) }, length))
    }

    /// The segment has at least `length` bytes.
    pub(crate) fn borrowed(
        segment: Arc<Segment>,
        length: usize,
        lender_s_id: u64,
        returns: mpsc::Sender<Return>,
    ) -> Self {
        Self::of(Origin::Loan { segment, lender_s_id, returns }, length)
    }

    fn of(origin: Origin, length: usize) -> Self {
        static FIRST: Once = Once::new();
        FIRST.call_once(keep_freed_memory);
        Self { origin, length, is_retired: false.into() }
    }

    /// Empty in one that is borrowed.
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        match &mut self.origin {
            Origin::Pool { segment: Some(segment), .. } => segment.bytes_mut(0..self.length),
            _ => &mut [],
        }
    }

    pub(crate) fn segment(&self) -> Option<&Segment> {
        match &self.origin {
            Origin::Pool { segment, .. } => segment.as_ref(),
            Origin::Loan { segment, .. } => Some(segment),
        }
    }

    /// Its memory will never be written again.
    pub(crate) fn retire(&self) {
        self.is_retired.store(true, Ordering::Relaxed);
    }
}

impl Storage for Buffer {
    fn bytes(&self) -> &[u8] {
        self.segment().map_or(&[], |segment| segment.bytes(0..self.length))
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        let is_retired = *self.is_retired.get_mut();
        match &mut self.origin {
            Origin::Pool { process, segment } => {
                let mut pool = POOL.lock();
                pool.in_use -= 1;
                if !is_retired && pool.lanes > 0 {
                    let spare =
                        |segment| Spare { segment, process: *process, since: Instant::now() };
                    pool.spares.extend(segment.take().map(spare));
                    pool.trim();
                }
            }
            Origin::Loan { lender_s_id, returns, .. } => {
                returns.send(Return { lender_s_id: *lender_s_id, is_retired }).ok();
            }
        }
    }
}

impl Pool {
    fn trim(&mut self) {
        let mut bytes: usize = self.spares.iter().map(|spare| spare.segment.length()).sum();
        while bytes > MOST_SPARE_BYTES || self.in_use + self.spares.len() > MOST_BUFFERS {
            bytes -= self.spares.remove(0).segment.length();
        }
    }
}

/// A process with large payloads is likely to make and drop large vectors in each step. glibc gives their
/// pages back to the system every time, unless it has once freed a block of twice their size. This is about
/// the largest that it heeds. See "dynamic mmap threshold" in mallopt(3).
fn keep_freed_memory() {
    let mut block = Vec::<u8>::new();
    block.try_reserve_exact(31 << 20).ok();
    hint::black_box(block);
}

/// Three quarters of the descriptors are left for other uses. The lowest free number is given out, so
/// that tells how many are open.
pub fn may_keep_descriptor(segment: &Segment) -> bool {
    let most = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX) / 4;
    segment.descriptor().is_some_and(|descriptor| (descriptor.as_raw_fd() as u64) < most)
}
