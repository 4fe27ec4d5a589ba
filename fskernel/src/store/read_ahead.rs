//! A file's entries, read by a thread of their own so that the kernel never waits for a disk.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use fskernel_core::Script;
use fuss_proto::recording::entry;

const BATCH_BYTES: usize = 64 << 10;
const MOST_BATCHES: usize = 4;

struct ReadAhead<F> {
    batches: Receiver<VecDeque<entry::Kind>>,
    batch: VecDeque<entry::Kind>,
    supply: Arc<Supply>,
    at_end: Option<F>,
}

#[derive(Default)]
struct Supply {
    ready: AtomicUsize,
    is_all: AtomicBool,
}

/// `at_end` is called when the last entry has been taken.
pub fn read_ahead(
    mut entries: Script,
    at_end: impl FnOnce() + Send + 'static,
) -> Result<Script, String> {
    let ((sender, batches), supply) = (mpsc::sync_channel(MOST_BATCHES), Arc::<Supply>::default());
    let shared = Arc::clone(&supply);
    let read = move || {
        loop {
            let (mut batch, mut bytes) = (VecDeque::new(), 0);
            while (bytes < BATCH_BYTES || batch.len() < 2)
                && let Some(entry) = entries.next()
            {
                bytes += entry.encoded_len();
                batch.push_back(entry);
            }
            shared.ready.fetch_add(batch.len(), Ordering::AcqRel);
            if batch.is_empty() || sender.send(batch).is_err() {
                break;
            }
        }
        shared.is_all.store(true, Ordering::Release);
    };
    let started = thread::Builder::new().name("reader".into()).spawn(read);
    started.map_err(|error| format!("cannot start a thread: {error}"))?;
    Ok(Box::new(ReadAhead { batches, batch: VecDeque::new(), supply, at_end: Some(at_end) }))
}

impl<F: FnOnce()> Iterator for ReadAhead<F> {
    type Item = entry::Kind;

    fn next(&mut self) -> Option<entry::Kind> {
        if self.batch.is_empty() {
            self.batch = self.batches.recv().unwrap_or_default();
        }
        let next = self.batch.pop_front();
        self.supply.ready.fetch_sub(usize::from(next.is_some()), Ordering::AcqRel);
        if matches!(next, None | Some(entry::Kind::End(_))) {
            self.at_end.take().into_iter().for_each(|at_end| at_end());
        }
        next
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let is_all = self.supply.is_all.load(Ordering::Acquire);
        let ready = self.supply.ready.load(Ordering::Acquire);
        (ready, is_all.then_some(ready))
    }
}
