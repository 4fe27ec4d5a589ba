//! The zlib framing that `(compression LEVEL)` turns on.
//!
//! Each datagram is a stream of its own, which ends in a sync flush and has no trailer.

use flate2::{Compress, Compression, Decompress, FlushCompress, FlushDecompress};

use crate::MAX_DATAGRAM;

/// `bytes` includes the closing NUL. Levels above 9 count as 9.
pub fn compress(level: u32, bytes: &[u8]) -> Vec<u8> {
    // Even noise grows by less than this, so one call does it all.
    let mut datagram = Vec::with_capacity(bytes.len() + bytes.len() / 4 + 128);
    let mut stream = Compress::new(Compression::new(level.min(9)), true);
    match stream.compress_vec(bytes, &mut datagram, FlushCompress::Sync) {
        Ok(_) => datagram,
        Err(_) => Vec::new(),
    }
}

/// Keeps zlib's window, which is costly to make, from one datagram to the next.
#[derive(Debug, Default)]
pub struct Inflater(Option<Decompress>);

impl Inflater {
    /// `None` if the datagram is not zlib's, or is empty. What exceeds [`MAX_DATAGRAM`] is cut off.
    pub fn inflate(&mut self, datagram: &[u8]) -> Option<Vec<u8>> {
        let stream = self.0.get_or_insert_with(|| Decompress::new(true));
        stream.reset(true);
        let mut bytes = [0; MAX_DATAGRAM];
        stream.decompress(datagram, &mut bytes, FlushDecompress::Sync).ok()?;
        let length = stream.total_out() as usize;
        (length > 0).then(|| bytes[..length].to_vec())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_datagram_stands_alone() {
        let mut inflater = Inflater::default();
        for level in 0..=10 {
            let datagram = compress(level, b"(dash 100)\0");
            assert!(datagram.ends_with(&[0, 0, 0xff, 0xff]));
            assert_eq!(inflater.inflate(b"(not zlib)"), None);
            assert_eq!(inflater.inflate(&datagram).as_deref(), Some(&b"(dash 100)\0"[..]));
        }
    }

    #[test]
    fn noise_comes_back_whole() {
        let mut random = fuss_sdk::Random::new(1, "noise", 0, 0);
        let noise: Vec<u8> = (0..MAX_DATAGRAM).map(|_| random.uniform(0.0, 256.0) as u8).collect();
        for level in 0..=9 {
            assert_eq!(Inflater::default().inflate(&compress(level, &noise)), Some(noise.clone()));
        }
    }

    #[test]
    fn a_small_datagram_cannot_become_a_huge_message() {
        let inflated = Inflater::default().inflate(&compress(9, &[b' '; 1 << 20]));
        assert_eq!(inflated.map(|bytes| bytes.len()), Some(MAX_DATAGRAM));
    }
}
