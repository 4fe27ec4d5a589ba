//! Hashing what shared memory holds.

use fuss_proto::kernel::Row;
use xxhash_rust::xxh3::Xxh3;

use super::Memory;

impl Memory {
    /// The hash of all state, as `docs/concepts.md` specifies it.
    pub fn digest(&self) -> String {
        let mut hash = Xxh3::new();
        for (name, &id) in self.ids.iter().filter(|(_, id)| !self.blocks[id.0].shape.transient) {
            for Row { key, payload } in self.rows(id) {
                let payload = payload.unwrap_or_default();
                hash_parts(&mut hash, [name.as_bytes(), &key.to_le_bytes(), payload.bytes()]);
            }
        }
        format!("{:032x}", hash.digest128())
    }
}

/// Each with its length before it, so that no two lists give the same bytes.
pub fn hash_parts<const N: usize>(hash: &mut Xxh3, parts: [&[u8]; N]) {
    for part in parts {
        hash.update(&(part.len() as u64).to_le_bytes());
        hash.update(part);
    }
}
