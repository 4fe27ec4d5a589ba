//! Reading a game log back, frame by frame: text of versions 4 to 6, or JSON.

mod commands;
mod json;
mod record;
mod text;

use std::io::{self, BufRead, Read};

use fuss_soccer_model::settings::Options;
use fuss_soccer_model::{News, PlayMode, Settings, Speech, World};

pub use self::commands::Received;
use self::record::Record;

/// The longest records, the parameters and a frame in JSON, have under 20 kB.
pub const LONGEST_RECORD: u64 = 1 << 20;
const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

/// Why a file is not read.
#[derive(Debug, PartialEq)]
pub enum OtherFile {
    /// A game log of version 2 or 3.
    BinaryLog,
    CommandLog,
    Unknown,
}

enum Syntax {
    Text { line_end: u8 },
    Json,
}

pub struct LogReader<R> {
    source: R,
    syntax: Syntax,
    buffer: Vec<u8>,
    /// As of the last frame.
    pub world: World,
    pub settings: Settings,
    /// With all the parameters and player types that the log has, whatever their units were then.
    pub told: Settings,
    /// What has been said, until it is taken from here.
    pub news: Vec<News>,
    pub speech: Vec<Speech>,
    frames: u64,
    /// How many records could not be read, and the time before the first of them.
    skipped: Option<(u64, u32)>,
    /// Why it could not be read to its end.
    failure: Option<io::Error>,
}

impl<R: BufRead> LogReader<R> {
    /// `start` is the first bytes of `source`, a hundred or more if it has so many.
    pub fn new(start: &[u8], mut source: R) -> Result<Self, OtherFile> {
        let text = start.strip_prefix(BYTE_ORDER_MARK).unwrap_or(start).trim_ascii_start();
        let (syntax, rest) = match text {
            [b'U', b'L', b'G', b'4'..=b'6', rest @ ..] => {
                (Syntax::Text { line_end: text::line_end(rest) }, rest)
            }
            [b'U', b'L', b'G', ..] => return Err(OtherFile::BinaryLog),
            // Before release 19, a line with this word comes first.
            [b'J', b'S', b'O', b'N', rest @ ..] => (Syntax::Json, rest),
            [b'[', rest @ ..] if json::starts_a_log(rest) => (Syntax::Json, rest),
            [b'0'..=b'9', ..] if text::is_command(text) => return Err(OtherFile::CommandLog),
            _ => return Err(OtherFile::Unknown),
        };
        source.read_exact(&mut start[rest.len()..].to_vec()).map_err(|_| OtherFile::Unknown)?;
        let settings = Settings::new(Options::default(), 0);
        let (buffer, news, speech, frames, skipped, failure) = Default::default();
        let (world, told) = (World::new(&settings), Settings::default());
        Ok(Self {
            source,
            syntax,
            buffer,
            world,
            settings,
            told,
            news,
            speech,
            frames,
            skipped,
            failure,
        })
    }

    /// Moves `world` on to the next frame, and says whether there was one.
    pub fn next_frame(&mut self) -> bool {
        while self.failure.is_none() {
            let mut source = (&mut self.source).take(LONGEST_RECORD);
            let read = match self.syntax {
                Syntax::Json => json::read(&mut source, &mut self.buffer),
                Syntax::Text { line_end } => text::read(&mut source, line_end, &mut self.buffer),
            };
            let is_too_long = source.limit() == 0;
            match read {
                Ok(Some(Record::Show(show))) if show.time < self.world.clock.time => {
                    self.failure = Some(io::Error::other("its time goes back, as in joined logs"));
                }
                Ok(Some(Record::Show(show))) => {
                    self.show(show);
                    return true;
                }
                Ok(Some(record)) => self.note(record),
                Ok(None) if !is_too_long => break,
                Ok(None) | Err(_) if is_too_long => {
                    self.failure = Some(io::Error::other("a record is longer than 1 MiB"));
                }
                failed => self.failure = failed.err(),
            }
        }
        false
    }

    /// What is wrong with the log, once it has been read. It completes a sentence about the file.
    pub fn flaw(&self) -> Option<String> {
        let place = match self.frames {
            0 => "before its first frame".into(),
            _ => format!("after cycle {}", self.world.clock.time),
        };
        let end = match &self.failure {
            Some(error) if error.kind() != io::ErrorKind::UnexpectedEof => {
                Some(format!("is damaged {place}: {error}"))
            }
            Some(_) => Some(format!("is cut off {place}")),
            None if self.world.mode == PlayMode::TimeOver => None,
            None => Some(format!("is cut off {place}, or its match was stopped there")),
        };
        let skipped = self.skipped.map(|(count, time)| {
            format!("has unreadable records, {count} in all, the first after cycle {time}")
        });
        skipped.into_iter().chain(end).reduce(|one, other| format!("{one}, and {other}"))
    }
}

#[cfg(test)]
mod tests;
