//! Opening a game log or a command log, or saying what else the file is.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use flate2::read::MultiGzDecoder;
use fuss_sdk::Result;
use fuss_soccer_wire::logs::reading::{LONGEST_RECORD, LogReader, OtherFile, Received};
use lzma_rust2::XzReader;

/// Enough to tell what a file is.
const START_BYTES: u64 = 512;
/// Four times what `xz -9` needs.
const MOST_XZ_KIB: u32 = 256 << 10;
const RECORDING_MARK: &[u8] = b"\x89MCAP";

type Source = Box<dyn Read + Send>;
pub type Log = LogReader<Box<dyn BufRead + Send>>;

/// Plain, or packed by gzip or xz, whatever its name says.
pub fn open(path: &Path) -> Result<Log> {
    let (name, (start, text)) = (path.display(), unpack(path).map_err(cannot_read(path))?);
    let log = LogReader::new(&start, Box::new(BufReader::with_capacity(1 << 16, text)) as _);
    Ok(log.map_err(|other| format!("{name} {}", describe(&other, &start)))?)
}

/// Gives `take` what players have sent, from a command log. One that is cut off ends early.
pub fn read_commands(path: &Path, mut take: impl FnMut(Received)) -> Result {
    let (mut source, mut line) =
        (BufReader::new(unpack(path).map_err(cannot_read(path))?.1), Vec::new());
    while source.by_ref().take(LONGEST_RECORD).read_until(b'\n', &mut line).is_ok_and(|it| it > 0) {
        String::from_utf8_lossy(&line).split('\r').filter_map(Received::read).for_each(&mut take);
        line.clear();
    }
    Ok(())
}

/// Or a checkpoint.
pub fn is_recording(path: &Path) -> bool {
    let peeked = File::open(path).and_then(|file| peek(Box::new(file)));
    peeked.is_ok_and(|(start, _)| start.starts_with(RECORDING_MARK))
}

fn cannot_read(path: &Path) -> impl Fn(io::Error) -> String {
    move |error| format!("cannot read {}: {error}", path.display())
}

fn unpack(path: &Path) -> io::Result<(Vec<u8>, Source)> {
    let (start, file) = peek(Box::new(File::open(path)?))?;
    peek(match infer::get(&start).map(|kind| kind.extension()) {
        Some("gz") => Box::new(MultiGzDecoder::new(file)),
        Some("xz") => Box::new(XzReader::new_mem_limit(BufReader::new(file), true, MOST_XZ_KIB)),
        _ => file,
    })
}

/// The first bytes, and a source that still has them.
fn peek(mut source: Source) -> io::Result<(Vec<u8>, Source)> {
    let mut start = Vec::new();
    source.by_ref().take(START_BYTES).read_to_end(&mut start)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(source))))
}

fn describe(other: &OtherFile, start: &[u8]) -> String {
    let kind = match (other, infer::get(start)) {
        (OtherFile::BinaryLog, _) => {
            return "is a game log of a version other than 4 to 6. Convert it, as with librcsc's \
                    rcgverconv."
                .into();
        }
        (OtherFile::CommandLog, _) => return "is a command log. Give the .rcg beside it.".into(),
        _ if start.is_empty() => "empty".into(),
        _ if start.starts_with(RECORDING_MARK) => {
            return "is a recording or a checkpoint. Give the .rcg that a match writes into its \
                    --run-dir."
                .into();
        }
        (_, Some(kind)) => format!("a {} file", kind.extension().to_uppercase()),
        _ if start.contains(&0) => "binary data".into(),
        _ => "text of another kind".into(),
    };
    format!("is {kind}, and no game log. Give an .rcg file, which may be packed by gzip or xz.")
}
