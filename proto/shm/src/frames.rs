//! Messages in a stream of bytes. Each is the lengths of its notes and its body, and then those.

use fuss_proto::MAX_MESSAGE_BYTES;

const LENGTH_BYTES: usize = 8;
/// After a larger message, the memory that it took is given back.
const KEPT_BYTES: usize = 4 << 20;

/// Bytes that are added at the end, and used up from the start.
#[derive(Default)]
pub struct Frames {
    bytes: Vec<u8>,
    used: usize,
}

pub struct Frame<'a> {
    pub notes: &'a [u8],
    pub body: &'a [u8],
}

pub struct TooLong;

impl Frames {
    pub fn push(&mut self, notes: impl FnOnce(&mut Vec<u8>), body: impl FnOnce(&mut Vec<u8>)) {
        let bytes = self.end();
        let start = bytes.len();
        bytes.extend([0; 2 * LENGTH_BYTES]);
        notes(bytes);
        let middle = bytes.len();
        body(bytes);
        let lengths = [middle - start - 2 * LENGTH_BYTES, bytes.len() - middle];
        let lengths = lengths.map(|length| (length as u64).to_le_bytes());
        bytes[start..start + 2 * LENGTH_BYTES].copy_from_slice(lengths.as_flattened());
    }

    /// `None` until all of it is there.
    pub fn pop(&mut self) -> Result<Option<Frame<'_>>, TooLong> {
        let rest = &self.bytes[self.used..];
        let Some(&lengths) = rest.as_chunks().0.first_chunk() else { return Ok(None) };
        let [notes, body] = lengths.map(u64::from_le_bytes);
        if notes.max(body) > MAX_MESSAGE_BYTES as u64 {
            self.used = self.bytes.len();
            return Err(TooLong);
        }
        let Some(both) = rest[2 * LENGTH_BYTES..].get(..(notes + body) as usize) else {
            return Ok(None);
        };
        self.used += 2 * LENGTH_BYTES + both.len();
        let (notes, body) = both.split_at(notes as usize);
        Ok(Some(Frame { notes, body }))
    }

    pub fn unused(&self) -> &[u8] {
        &self.bytes[self.used..]
    }

    pub fn use_up(&mut self, count: usize) {
        self.used += count;
    }

    /// For adding bytes.
    pub fn end(&mut self) -> &mut Vec<u8> {
        if self.used > self.bytes.len() / 2 {
            self.bytes.drain(..self.used);
            self.bytes.shrink_to(KEPT_BYTES);
            self.used = 0;
        }
        &mut self.bytes
    }
}
