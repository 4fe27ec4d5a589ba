//! Stands in for `../src/segment.rs`, with memory whose every use loom sees.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use loom::cell::Cell;
use loom::sync::atomic::AtomicU64;
pub use loom::sync::atomic::fence;

use crate::ring::HEADER_BYTES;

#[derive(Clone)]
pub struct Segment {
    words: Arc<[AtomicU64]>,
    bytes: Arc<[Cell<u8>]>,
}

// SAFETY: loom runs one thread at a time, and checks that their uses of a cell are ordered.
unsafe impl Send for Segment {}

impl Segment {
    pub fn new(capacity: usize) -> Self {
        let words = (0..HEADER_BYTES / 8).map(|_| AtomicU64::new(0)).collect();
        Self { words, bytes: (0..capacity).map(|_| Cell::new(0)).collect() }
    }

    pub fn write(&mut self, at: usize, bytes: &[u8]) {
        self.bytes[at - HEADER_BYTES..].iter().zip(bytes).for_each(|(cell, &byte)| cell.set(byte));
    }

    pub fn read(&self, range: Range<usize>, into: &mut Vec<u8>) {
        into.extend(range.map(|at| self.bytes[at - HEADER_BYTES].get()));
    }

    pub fn load(&self, word: usize) -> u64 {
        self.words[word].load(Relaxed)
    }

    pub fn store(&mut self, word: usize, number: u64) {
        self.words[word].store(number, Relaxed);
    }
}
