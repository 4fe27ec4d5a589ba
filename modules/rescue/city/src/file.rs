//! Reading one of a map's files as text.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use fuss_sdk::Result;

/// Some thirty times the league's largest map.
const MOST_BYTES: u64 = 256 << 20;

pub fn read(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|error| format!("cannot read {}: {error}", path.display()))? as u64 > MOST_BYTES
    {
        return Err(
            format!("{} is larger than a map's file may be, 256 MiB", path.display()).into()
        );
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}
