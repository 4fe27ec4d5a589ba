//! Threads for the modules of a one-process run.
//!
//! Waking a thread costs more than many phases do. So the thread that has just answered the kernel
//! goes on with the jobs that follow, one after another, and wakes a second only when it takes one
//! that is known to be long. If it is stuck in any other, a watchdog sends help.

use std::cell::Cell;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;
use std::{io, thread};

use parking_lot::{Condvar, Mutex, MutexGuard};

/// About what it takes to wake a thread and hear from it.
pub const LONG: Duration = Duration::from_micros(30);
/// How long jobs may wait behind one that was expected to be brief.
const LOOK_EVERY: Duration = Duration::from_millis(1);

pub trait Job: Send {
    fn run(self: Box<Self>);
}

thread_local! {
    /// The address of the pool at whose queue this thread is sure to look next.
    static SERVING: Cell<usize> = const { Cell::new(0) };
}

/// Its threads end when it is dropped.
pub struct Pool(Arc<Shared>);

#[derive(Default)]
struct Shared {
    queue: Mutex<Queue>,
    workers: Condvar,
    watchdog: Condvar,
}

#[derive(Default)]
struct Queue {
    /// Each with whether it is expected to be long.
    jobs: VecDeque<(Box<dyn Job>, bool)>,
    taken: u64,
    is_watched: bool,
    is_closed: bool,
}

impl Pool {
    /// With a thread for each module, all members of a phase can run at once.
    pub fn new(threads: usize) -> io::Result<Self> {
        let pool = Self(Arc::default());
        let spawn = |name: &str, work: fn(&Shared)| {
            let shared = Arc::clone(&pool.0);
            thread::Builder::new().name(name.into()).spawn(move || work(&shared))
        };
        spawn("watchdog", Shared::watch_for_stalls)?;
        (0..threads).try_for_each(|_| spawn("module", Shared::work).map(drop))?;
        Ok(pool)
    }

    pub fn submit(&self, job: Box<dyn Job>, is_long: bool) {
        self.0.queue.lock().jobs.push_back((job, is_long));
        if SERVING.get() != self.0.address() {
            self.0.workers.notify_one();
        }
    }

    /// Does `first`, and then the jobs that follow from it for as long as this thread `is_free`.
    pub fn work_here(&self, first: impl FnOnce(), mut is_free: impl FnMut() -> bool) {
        SERVING.set(self.0.address());
        first();
        let mut queue = self.0.queue.lock();
        while is_free() && self.0.run_next(&mut queue) {}
        SERVING.set(0);
        if !queue.jobs.is_empty() {
            self.0.workers.notify_one();
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.0.queue.lock().is_closed = true;
        self.0.workers.notify_all();
        self.0.watchdog.notify_one();
    }
}

impl Shared {
    fn address(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    /// Says whether there was a job.
    fn run_next(&self, queue: &mut MutexGuard<Queue>) -> bool {
        let Some((job, is_long)) = queue.jobs.pop_front() else { return false };
        queue.taken += 1;
        if !queue.jobs.is_empty() {
            if is_long {
                self.workers.notify_one();
            } else if !std::mem::replace(&mut queue.is_watched, true) {
                self.watchdog.notify_one();
            }
        }
        MutexGuard::unlocked(queue, || job.run());
        true
    }

    fn work(&self) {
        SERVING.set(self.address());
        let mut queue = self.queue.lock();
        while !queue.is_closed {
            if !self.run_next(&mut queue) {
                self.workers.wait(&mut queue);
            }
        }
    }

    /// It sleeps for good once the jobs stop coming, so an idle run costs nothing.
    fn watch_for_stalls(&self) {
        let mut queue = self.queue.lock();
        while !queue.is_closed {
            if !queue.is_watched {
                self.watchdog.wait(&mut queue);
                continue;
            }
            let taken = queue.taken;
            self.watchdog.wait_for(&mut queue, LOOK_EVERY);
            if queue.taken == taken {
                queue.is_watched = false;
                queue.jobs.iter().for_each(|_| _ = self.workers.notify_one());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Barrier, mpsc};

    use super::*;

    impl<F: FnOnce() + Send> Job for F {
        fn run(self: Box<Self>) {
            self();
        }
    }

    #[test]
    fn jobs_that_wait_for_each_other_all_run_whatever_was_expected_of_them() {
        for is_long in [false, true] {
            let (pool, (done, finished)) = (Arc::new(Pool::new(3).unwrap()), mpsc::channel());
            let (inner, meeting) = (Arc::clone(&pool), Arc::new(Barrier::new(3)));
            let meet = move || done.send(meeting.wait()).unwrap();
            let submit_three =
                move || (0..3).for_each(|_| inner.submit(Box::new(meet.clone()), is_long));
            pool.submit(Box::new(submit_three), false);
            for _ in 0..3 {
                finished.recv_timeout(Duration::from_secs(60)).unwrap();
            }
        }
    }
}
