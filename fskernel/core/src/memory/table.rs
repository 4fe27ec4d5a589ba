//! Rows by key. Reading costs what changed, not what the table holds, and writing costs nothing for
//! the readers that do not look.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use fuss_proto::Payload;

use super::Reader;

/// The log is tidied no more often than after this many writes.
const LEAST_ROOM: usize = 1024;

#[derive(Default)]
pub struct Table {
    /// Whoever needs an order sorts them.
    rows: HashMap<u64, Payload>,
    readers: BTreeMap<Reader, Interest>,
    /// Those that want only some rows, under each of those keys.
    by_key: BTreeMap<u64, Vec<Reader>>,
    /// For the others: the version and the key of each change, in order.
    log: Vec<(u64, u64)>,
    version: u64,
}

struct Interest {
    /// Empty for all rows.
    wanted: BTreeSet<u64>,
    /// How far it has read the log, if it wants all rows.
    version: Option<u64>,
    /// Besides those in the log. They are in any order and with repeats, until they are tidied.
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
        self.unsubscribe(reader);
        let wanted = BTreeSet::from_iter(keys.iter().copied());
        wanted.iter().for_each(|&key| self.by_key.entry(key).or_default().push(reader));
        let version = wanted.is_empty().then_some(self.version);
        self.readers.insert(reader, Interest { wanted, version, unseen: Vec::new() });
        self.resend(reader);
    }

    pub fn unsubscribe(&mut self, reader: Reader) {
        for key in self.readers.remove(&reader).into_iter().flat_map(|interest| interest.wanted) {
            self.by_key.entry(key).or_default().retain(|&other| other != reader);
        }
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
        match row {
            Some(row) => _ = self.rows.insert(key, row),
            None if self.rows.remove(&key).is_none() => return,
            None => {}
        }
        for reader in self.by_key.get(&key).into_iter().flatten() {
            self.readers.get_mut(reader).into_iter().for_each(|interest| interest.note(key));
        }
        if self.log.len() == self.log.capacity() {
            self.tidy_log();
        }
        self.version += 1;
        self.log.push((self.version, key));
    }

    /// Drops the changes that all readers have seen and, if many are left, all but each row's last.
    fn tidy_log(&mut self) {
        let oldest = self.readers.values().filter_map(|interest| interest.version).min();
        self.log.retain(|&(version, _)| oldest.is_some_and(|oldest| version > oldest));
        if self.log.len() > self.rows.len() {
            self.log.sort_unstable_by_key(|&(version, key)| (key, Reverse(version)));
            self.log.dedup_by_key(|&mut (_, key)| key);
            self.log.sort_unstable();
        }
        self.log.reserve(self.log.len().max(self.readers.len()).max(LEAST_ROOM));
    }

    /// The rows that changed since the reader last asked, with `None` for those removed.
    pub fn unseen(&mut self, reader: Reader) -> impl Iterator<Item = (u64, Option<Payload>)> {
        let keys = self.readers.get_mut(&reader).map(|interest| {
            if let Some(seen) = &mut interest.version {
                let since = self.log.iter().rev().take_while(|(version, _)| version > seen);
                interest.unseen.extend(since.map(|&(_, key)| key));
                *seen = self.version;
            }
            interest.tidy();
            interest.unseen.drain(..)
        });
        keys.into_iter().flatten().map(|key| (key, self.rows.get(&key).cloned()))
    }

    pub fn row(&self, key: u64) -> Option<&Payload> {
        self.rows.get(&key)
    }

    /// In any order.
    pub fn keys(&self) -> impl Iterator<Item = u64> {
        self.rows.keys().copied()
    }

    /// In the order of their keys.
    pub fn rows(&self) -> impl Iterator<Item = (u64, &Payload)> {
        let mut rows = Vec::from_iter(self.rows.iter().map(|(&key, row)| (key, row)));
        rows.sort_unstable_by_key(|&(key, _)| key);
        rows.into_iter()
    }
}

#[test]
fn each_reader_gets_the_changes_to_its_rows_however_seldom_it_looks() {
    let mut table = Table::default();
    let mut readers = [(7, &[][..]), (3001, &[]), (11, &[2, 5]), (2500, &[5, 900])]
        .map(|(period, keys)| (period, keys, BTreeSet::new()));
    let reader = |slot| Reader { module: crate::module_id::ModuleId(0), slot };
    readers.iter().for_each(|&(period, keys, _)| table.subscribe(reader(period), keys));
    for count in 1..20_000 {
        let key = u64::from(count).pow(2) % (1 + u64::from(count) / 10);
        let row = (count % 3 > 0).then(Payload::default);
        let changes = row.is_some() || table.row(key).is_some();
        table.write(key, row);
        for (period, keys, owed) in &mut readers {
            owed.extend((changes && (keys.is_empty() || keys.contains(&key))).then_some(key));
            if count % *period == 0 {
                let got = table.unseen(reader(*period)).map(|(key, _)| key);
                assert!(got.eq(std::mem::take(owed)), "at {count}");
            }
        }
    }
    assert!(table.log.capacity() < 8000);
}
