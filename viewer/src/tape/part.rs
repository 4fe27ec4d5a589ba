//! Finding a part of a block on the tape by its name.

use fskernel_core::Schema;
use fuss_proto::kernel::BlockKind;
use fuss_proto::{Payload, key_of};
use serde_json::Value;

use super::{Cursor, Entry, Tape, Track, count_until};

/// What a name such as `cars.blue.speed` stands for: a block, a row, and a place within it.
pub struct Part {
    block: String,
    key: u64,
    pointer: String,
    pub schema: Schema,
}

impl Part {
    /// Null if it is absent from that write.
    pub fn json(&self, entry: &Entry) -> Value {
        let (payload, field) = (entry.payload.as_ref(), self.pointer.split('/').nth(1));
        let narrowed = payload.zip(field).and_then(|(all, field)| self.schema.narrowed(all, field));
        let mut whole = to_json(&self.schema, narrowed.as_ref().or(payload));
        whole.pointer_mut(&self.pointer).map(Value::take).unwrap_or_default()
    }
}

/// What cannot be decoded shows as the reason why.
pub fn to_json(schema: &Schema, payload: Option<&Payload>) -> Value {
    payload.map_or(Value::Null, |payload| {
        schema.to_json(payload).unwrap_or_else(|it| it.to_string().into())
    })
}

impl Tape {
    /// Both a block's name and a key may have dots, so the longest that fits is taken.
    pub fn find(&self, name: &str) -> Option<(Part, &Track)> {
        splits(name).find_map(|(block, path)| {
            let track = self.tracks.get(block)?;
            let (key, within) =
                if track.kind == BlockKind::Table { track.split_key(path)? } else { (0, path) };
            let pointer = within.split_terminator('.').flat_map(|part| ["/", part]).collect();
            Some((Part { block: block.into(), key, pointer, schema: track.schema.clone() }, track))
        })
    }

    /// Those to a part's row after a place.
    pub fn writes(&self, part: &Part, after: Cursor) -> impl Iterator<Item = &Entry> {
        self.track(&part.block).into_iter().flat_map(move |track| track.writes(part.key, after))
    }

    /// The last write to a part's row up to a place.
    pub fn in_force(&self, part: &Part, at: Cursor) -> Option<&Entry> {
        let entries = self.track(&part.block)?.rows.get(&part.key)?;
        entries.get(count_until(entries, at).checked_sub(1)?)
    }
}

impl Track {
    /// The key that a path such as `blue.speed` starts with, and the rest.
    fn split_key<'a>(&self, path: &'a str) -> Option<(u64, &'a str)> {
        splits(path).find_map(|(label, rest)| {
            let mut keys = [Some(key_of(label)), label.parse().ok()].into_iter().flatten();
            Some((keys.find(|key| self.rows.contains_key(key))?, rest))
        })
    }
}

/// What stands before and after each dot, from the whole name down.
fn splits(name: &str) -> impl Iterator<Item = (&str, &str)> {
    let at_dots = name.rmatch_indices('.').map(|(dot, _)| (&name[..dot], &name[dot + 1..]));
    [(name, "")].into_iter().chain(at_dots)
}
