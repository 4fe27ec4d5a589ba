//! The end of what a process has printed into a file.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

const MOST_BYTES: u64 = 2000;
const MOST_LINES: usize = 15;

pub fn last_lines(output: &File) -> io::Result<Vec<String>> {
    let start = output.metadata()?.len().saturating_sub(MOST_BYTES);
    let mut bytes = [0; MOST_BYTES as usize];
    let length = output.read_at(&mut bytes, start)?;
    let text = String::from_utf8_lossy(&bytes[..length]);
    let lines = text.lines().skip(text.lines().count().saturating_sub(MOST_LINES));
    Ok(lines.map(|line| line.replace(char::is_control, " ")).collect())
}
