//! An output that is no file of the run's own: a pipe, a device, or where the program prints.

use std::fs::File;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::{FileTypeExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use super::claim::is_at;
use crate::interrupt;

const RETRY: Duration = Duration::from_millis(2);
/// After Ctrl-C, how long a reader may take nothing.
const PATIENCE: Duration = Duration::from_secs(2);

/// It waits for its reader, but not so that Ctrl-C would hang.
pub struct Pipe {
    path: PathBuf,
    /// `None` until a named pipe has a reader.
    file: Option<File>,
}

impl Pipe {
    /// `None` if the path is for an ordinary file.
    pub fn open(path: &Path) -> io::Result<Option<Self>> {
        let Ok(found) = path.metadata() else { return Ok(None) };
        let mut pipe = Self { path: path.into(), file: None };
        if found.is_file() {
            // Only through the same descriptor do our lines and the result not overwrite each other.
            let (stdout, stderr) = (io::stdout(), io::stderr());
            let printed = [stdout.as_fd(), stderr.as_fd()].map(|fd| fd.try_clone_to_owned());
            pipe.file = printed.into_iter().flatten().map(File::from).find(|f| is_at(f, path));
            return Ok(pipe.file.is_some().then_some(pipe));
        }
        // Opening a named pipe only to look would end its reader's input.
        if !found.file_type().is_fifo() {
            pipe.file()?;
        }
        Ok(Some(pipe))
    }

    pub fn is_terminal(&self) -> bool {
        self.file.as_ref().is_some_and(File::is_terminal)
    }

    fn file(&mut self) -> io::Result<&File> {
        let open = || File::options().write(true).custom_flags(libc::O_NONBLOCK).open(&self.path);
        let file = self.file.take().map_or_else(open, Ok)?;
        Ok(self.file.insert(file))
    }
}

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let must_wait = |error: &io::Error| {
            error.kind() == ErrorKind::WouldBlock || error.raw_os_error() == Some(libc::ENXIO)
        };
        let mut waited = Duration::ZERO;
        while waited < PATIENCE {
            match self.file().and_then(|mut file| file.write(bytes)) {
                Err(error) if must_wait(&error) => thread::sleep(RETRY),
                written => return written,
            }
            waited += if interrupt::has_come() { RETRY } else { Duration::ZERO };
        }
        Err(io::Error::other("nobody was reading it"))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
