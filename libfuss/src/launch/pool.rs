//! Threads for the modules of a one-process run.
//!
//! Handing a phase to another thread costs more than many phases do. So a thread that has just
//! answered the kernel takes on one of the jobs that follow, and the others go to the pool.

use std::cell::RefCell;
use std::{io, thread};

use crossbeam_channel::Sender;

type Job = Box<dyn FnOnce() + Send>;

enum Hand {
    /// This thread takes no job.
    Closed,
    Open,
    Holding(Job, Pool),
}

thread_local! {
    static HAND: RefCell<Hand> = const { RefCell::new(Hand::Closed) };
}

/// Its threads end when the last clone is dropped.
#[derive(Clone)]
pub struct Pool(Sender<Job>);

impl Pool {
    /// With a thread for each module, all members of a phase can run at once.
    pub fn new(threads: usize) -> io::Result<Self> {
        let (sender, receiver) = crossbeam_channel::unbounded::<Job>();
        for _ in 0..threads {
            let jobs = receiver.clone();
            let work = move || jobs.iter().for_each(|job| lend_a_hand(job, || true));
            thread::Builder::new().name("module".into()).spawn(work)?;
        }
        Ok(Self(sender))
    }

    pub fn submit(&self, job: impl FnOnce() + Send + 'static) {
        HAND.with_borrow_mut(|hand| match hand {
            Hand::Open => *hand = Hand::Holding(Box::new(job), self.clone()),
            _ => _ = self.0.send(Box::new(job)),
        });
    }
}

/// Does `first`, then a job that it submitted, then one that that submitted, for as long as this
/// thread `is_free`.
pub fn lend_a_hand(first: impl FnOnce(), mut is_free: impl FnMut() -> bool) {
    HAND.set(Hand::Open);
    first();
    while let Hand::Holding(job, pool) = HAND.replace(Hand::Open) {
        if is_free() {
            job();
        } else {
            pool.0.send(job).ok();
        }
    }
    HAND.set(Hand::Closed);
}
