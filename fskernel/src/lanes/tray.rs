//! What any thread leaves for the one that serves the lanes.

use std::{io, mem};

use fuss_proto::kernel::to_module;
use fuss_shm::Lane;
use mio::{Poll, Token, Waker};
use parking_lot::Mutex;

pub enum Item {
    /// With the id of the module's process.
    Arrival(Box<Lane>, Option<u32>),
    /// For the line with this index.
    Mail(usize, to_module::Kind),
    End,
}

pub struct Tray {
    content: Mutex<Content>,
    waker: Waker,
}

#[derive(Default)]
struct Content {
    items: Vec<Item>,
    is_unwatched: bool,
}

impl Tray {
    /// Its events have a token that is no line's index.
    pub fn new(poll: &Poll) -> io::Result<Self> {
        let waker = Waker::new(poll.registry(), Token(usize::MAX))?;
        Ok(Self { content: Mutex::default(), waker })
    }

    pub fn put(&self, item: Item) {
        let mut content = self.content.lock();
        content.items.push(item);
        if mem::take(&mut content.is_unwatched) {
            drop(content);
            self.waker.wake().ok();
        }
    }

    /// In exchange for an empty list, whose memory is used again.
    pub fn take(&self, items: &mut Vec<Item>) {
        let mut content = self.content.lock();
        content.is_unwatched = false;
        mem::swap(&mut content.items, items);
    }

    /// Says whether it is empty. Then the next item wakes the poll.
    pub fn look_away(&self) -> bool {
        let mut content = self.content.lock();
        content.is_unwatched = content.items.is_empty();
        content.is_unwatched
    }
}
