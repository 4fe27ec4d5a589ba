//! A file's text with one kind of line end, so that lines can be counted, and a limit to a row.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

/// A header with a million columns fits.
const MOST_ROW_BYTES: usize = 32 << 20;

pub struct Lines {
    text: DecodeReaderBytes<File, Vec<u8>>,
    last: u8,
    bytes_of_row: usize,
}

impl Lines {
    pub fn open(path: &Path) -> io::Result<Self> {
        let mut decoding = DecodeReaderBytesBuilder::new();
        let text = decoding.utf8_passthru(true).strip_bom(true).build(File::open(path)?);
        Ok(Self { text, last: b'\n', bytes_of_row: 0 })
    }

    pub fn begin_row(&mut self) {
        self.bytes_of_row = 0;
    }
}

impl Read for Lines {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.bytes_of_row > MOST_ROW_BYTES {
            let fault = format!(
                "this row is longer than {} MiB. Is a quote left open?",
                MOST_ROW_BYTES >> 20
            );
            return Err(io::Error::new(ErrorKind::InvalidData, fault));
        }
        let mut kept = 0;
        while kept == 0 && !buffer.is_empty() {
            let count = self.text.read(buffer)?;
            if count == 0 {
                buffer[0] = b'\n';
                return Ok(usize::from(
                    !b"\r\n".contains(&std::mem::replace(&mut self.last, b'\n')),
                ));
            }
            for index in 0..count {
                let byte = buffer[index];
                buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += usize::from((self.last, byte) != (b'\r', b'\n'));
                self.last = byte;
            }
        }
        self.bytes_of_row += kept;
        Ok(kept)
    }
}
