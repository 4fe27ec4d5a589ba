//! Whose work is being done in a phase: the module's, or that of one of its instances.

use std::collections::{BTreeMap, BTreeSet};

use fuss_proto::{Payload, key_of};
use xxhash_rust::xxh3::xxh3_64_with_seed;

pub struct Instance {
    pub name: Box<str>,
    /// That of its row in a table.
    pub key: u64,
    /// A hash of its name and its module's, which makes its chance its own.
    salt: u64,
    /// By slot, where it reads only some rows of a table.
    pub wanted: BTreeMap<u32, BTreeSet<u64>>,
}

impl Instance {
    pub fn new(module: &str, name: &str) -> Self {
        let salt = xxh3_64_with_seed(name.as_bytes(), key_of(module));
        Self { name: name.into(), key: key_of(name), salt, wanted: BTreeMap::new() }
    }

    pub fn seed(&self, of_run: u64) -> u64 {
        xxh3_64_with_seed(&of_run.to_le_bytes(), self.salt)
    }
}

#[derive(Clone, Copy)]
pub struct Turn<'a> {
    pub module: &'a str,
    /// Among the module's instances. Zero if it has none.
    pub index: usize,
    pub instance: Option<&'a Instance>,
    pub saved_state: Option<&'a Payload>,
}
