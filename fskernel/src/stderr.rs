//! Standard error, written by a thread of its own so that a pipe that nobody reads stops no run.

use std::io::{self, Write};
use std::sync::OnceLock;
use std::time::Duration;
use std::{mem, thread};

use fuss_text::printable;
use parking_lot::{Condvar, Mutex};

use crate::interrupt;

/// How long a message is waited for, so that it keeps its place among what else is printed.
const PATIENCE: Duration = Duration::from_millis(100);
/// Of messages that wait. Later ones are counted.
const MOST_BYTES: usize = 1 << 20;

struct Queue {
    text: String,
    dropped: u64,
    is_writing: bool,
    /// A message has been waited for in vain, and not all have been written since.
    is_stuck: bool,
}

static QUEUE: Mutex<Queue> =
    Mutex::new(Queue { text: String::new(), dropped: 0, is_writing: false, is_stuck: false });
static FILLED: Condvar = Condvar::new();
static EMPTIED: Condvar = Condvar::new();

/// It is printed when it is dropped, with nothing in it that a terminal would obey.
#[derive(Default)]
pub struct Message(Vec<u8>);

impl Write for Message {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Message {
    fn drop(&mut self) {
        static HAS_THREAD: OnceLock<bool> = OnceLock::new();
        let text = printable(&String::from_utf8_lossy(&self.0));
        let start = || thread::Builder::new().name("messages".into()).spawn(write_all).is_ok();
        if !HAS_THREAD.get_or_init(start) {
            return drop(io::stderr().write_all(text.as_bytes()));
        }
        let mut queue = QUEUE.lock();
        if queue.text.len() > MOST_BYTES {
            return queue.dropped += 1;
        }
        queue.text += &text;
        FILLED.notify_one();
        if !queue.is_stuck {
            let waited = EMPTIED.wait_while_for(&mut queue, |queue| queue.is_busy(), PATIENCE);
            queue.is_stuck = waited.timed_out() && queue.is_busy();
        }
    }
}

impl Queue {
    fn is_busy(&self) -> bool {
        self.is_writing || !self.text.is_empty()
    }
}

/// Waits for the reader, unless there has been a Ctrl-C.
pub fn flush() {
    let mut queue = QUEUE.lock();
    while EMPTIED.wait_while_for(&mut queue, |queue| queue.is_busy(), 5 * PATIENCE).timed_out()
        && !interrupt::has_come()
    {}
}

fn write_all() {
    loop {
        let mut queue = QUEUE.lock();
        queue.is_writing = false;
        if queue.text.is_empty() {
            queue.is_stuck = false;
            EMPTIED.notify_all();
            FILLED.wait_while(&mut queue, |queue| queue.text.is_empty());
        }
        queue.is_writing = true;
        let (text, dropped) = (mem::take(&mut queue.text), mem::take(&mut queue.dropped));
        drop(queue);
        io::stderr().write_all(text.as_bytes()).ok();
        if dropped > 0 {
            tracing::warn!("{dropped} messages were dropped, since nobody was reading them");
        }
    }
}
