//! Rows by key. Reading costs what changed, not what the table holds.

use std::collections::{BTreeMap, BTreeSet};

use fuss_proto::Payload;

use super::Reader;

#[derive(Default)]
pub struct Table {
    rows: BTreeMap<u64, Payload>,
    readers: BTreeMap<Reader, Interest>,
}

struct Interest {
    /// Empty for all rows.
    wanted: BTreeSet<u64>,
    /// In any order and with repeats, until it is tidied.
    unseen: Vec<u64>,
}

impl Interest {
    fn note(&mut self, key: u64) {
        if self.wanted.is_empty() || self.wanted.contains(&key) {
            if self.unseen.len() == self.unseen.capacity() {
                self.tidy();
                self.unseen.reserve(self.unseen.len());
            }
            self.unseen.push(key);
        }
    }

    fn tidy(&mut self) {
        self.unseen.sort_unstable();
        self.unseen.dedup();
    }
}

impl Table {
    pub fn subscribe(&mut self, reader: Reader, keys: &[u64]) {
        let mut interest = Interest { wanted: keys.iter().copied().collect(), unseen: [].into() };
        self.rows.keys().for_each(|&key| interest.note(key));
        self.readers.insert(reader, interest);
    }

    pub fn unsubscribe(&mut self, reader: Reader) {
        self.readers.remove(&reader);
    }

    /// The reader is to get every row again.
    pub fn resend(&mut self, reader: Reader) {
        if let Some(interest) = self.readers.get_mut(&reader) {
            self.rows.keys().for_each(|&key| interest.note(key));
        }
    }

    pub fn resend_row(&mut self, reader: Reader, key: u64) {
        self.readers.get_mut(&reader).into_iter().for_each(|interest| interest.note(key));
    }

    pub fn write(&mut self, key: u64, row: Option<Payload>) {
        let changed = match row {
            Some(row) => {
                self.rows.insert(key, row);
                true
            }
            None => self.rows.remove(&key).is_some(),
        };
        if changed {
            self.readers.values_mut().for_each(|interest| interest.note(key));
        }
    }

    /// The rows that changed since the reader last asked, with `None` for those removed.
    pub fn unseen(&mut self, reader: Reader) -> impl Iterator<Item = (u64, Option<Payload>)> {
        let keys = self.readers.get_mut(&reader).map(|interest| {
            interest.tidy();
            interest.unseen.drain(..)
        });
        keys.into_iter().flatten().map(|key| (key, self.rows.get(&key).cloned()))
    }

    pub fn row(&self, key: u64) -> Option<&Payload> {
        self.rows.get(&key)
    }

    pub fn rows(&self) -> impl Iterator<Item = (u64, &Payload)> {
        self.rows.iter().map(|(&key, row)| (key, row))
    }
}
