//! Locks by which a run keeps other runs and tools off its files. They end with its process.

use std::fs::{self, File, Metadata, OpenOptions, TryLockError};
use std::io::{self, Write};
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use xxhash_rust::xxh3::xxh3_64;

/// What the names of our hidden files start with. One that nobody has locked is of no use.
pub const HIDDEN: &str = ".fuss-";
pub const IN_USE: &str = "a run is using that file, as an input or an output";
/// In a checkpoint's name, stands for the number of its step.
pub const STEP_BLANK: &str = "{step}";
/// Whoever only looks at a lock holds it for a moment.
const ATTEMPTS: usize = 4;
const PAUSE: Duration = Duration::from_millis(5);

/// Opens the file, which is made if need be, and locks it. `None` if another has locked it.
pub fn lock(path: &Path) -> io::Result<Option<File>> {
    let mut options = OpenOptions::new();
    options.read(true).write(true).create(true).truncate(false);
    for _ in 0..ATTEMPTS {
        let file = options.open(path)?;
        // Its last holder may have removed it just as we opened it.
        if take_lock(&file) && is_at(&file, path) {
            return Ok(Some(file));
        }
        thread::sleep(PAUSE);
    }
    Ok(None)
}

/// Says whether nobody else has it. A file system with no locks must not stop a run.
pub fn take_lock(file: &File) -> bool {
    !matches!(file.try_lock(), Err(TryLockError::WouldBlock))
}

pub fn is_locked(path: &Path) -> bool {
    path.is_file() && File::open(path).is_ok_and(|file| !take_lock(&file))
}

/// Opens a file that no output is to replace while it is being read.
pub fn open_shared(path: &Path) -> io::Result<File> {
    if path.metadata().is_ok_and(|file| file.file_type().is_fifo()) {
        return Err(io::Error::other("it is a pipe. Save what it gives in a file first"));
    }
    File::open(path).inspect(|file| _ = file.try_lock_shared())
}

/// The same for all names of one file.
pub fn identity(file: io::Result<Metadata>) -> Option<(u64, u64)> {
    file.ok().map(|file| (file.dev(), file.ino()))
}

pub fn is_at(file: &File, path: &Path) -> bool {
    identity(file.metadata()) == identity(path.metadata())
}

/// Where a path leads, whether or not a file is there yet.
pub fn target_of(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    path.canonicalize().or_else(|_| {
        let folder = folder_of(&path).canonicalize().map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => io::Error::other("its folder does not exist"),
            _ => error,
        })?;
        Ok(folder.join(path.file_name().unwrap_or_default()))
    })
}

pub fn folder_of(target: &Path) -> &Path {
    target.parent().unwrap_or(target)
}

/// An ordinary file for a recording or a log. If this is dropped unused, the path is as it was.
pub struct Claim {
    pub target: PathBuf,
    file: File,
    is_new: bool,
}

impl Claim {
    pub fn new(path: &Path) -> io::Result<Self> {
        let is_new = path.symlink_metadata().is_err();
        let file = lock(path)?.ok_or(io::Error::other(IN_USE))?;
        let claim = Self { target: target_of(path)?, file, is_new };
        match Reservation::holder(&claim.target) {
            Some(_) => Err(io::Error::other(IN_USE)),
            None => Ok(claim),
        }
    }

    /// The lock goes with it.
    pub fn into_file(mut self) -> io::Result<File> {
        self.is_new = false;
        self.file.try_clone()
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        if self.is_new {
            fs::remove_file(&self.target).ok();
        }
    }
}

/// The name of a run's checkpoints. Each replaces the file, so the lock is on another beside it.
pub struct Reservation {
    path: PathBuf,
    _file: File,
}

impl Reservation {
    pub fn new(target: &Path) -> io::Result<Self> {
        let path = Self::path_for(target);
        let mut file = lock(&path)?.ok_or(io::Error::other(IN_USE))?;
        // On a full disk, the lock still holds.
        file.set_len(0).and_then(|()| write!(file, "{}", std::process::id())).ok();
        Ok(Self { path, _file: file })
    }

    /// The id of the process that has reserved it, or 0 if that is not known.
    pub fn holder(target: &Path) -> Option<u32> {
        let patterns = patterns_of(target.file_name()?.to_str().unwrap_or_default());
        let names = patterns.map(|pattern| target.with_file_name(pattern)).chain([target.into()]);
        let path = names.map(|name| Self::path_for(&name)).find(|path| is_locked(path))?;
        Some(fs::read_to_string(path).ok()?.parse().unwrap_or(0))
    }

    fn path_for(target: &Path) -> PathBuf {
        let name = xxh3_64(target.file_name().unwrap_or_default().as_encoded_bytes());
        target.with_file_name(format!("{HIDDEN}lock-{name:016x}"))
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        fs::remove_file(&self.path).ok();
    }
}

/// The names with a blank for the step that could give this one.
fn patterns_of(name: &str) -> impl Iterator<Item = String> {
    let numbers = name.match_indices(|c: char| c.is_ascii_digit()).flat_map(|(start, _)| {
        let digits = name[start..].bytes().take_while(u8::is_ascii_digit).count();
        (1..=digits).map(move |length| start..start + length)
    });
    numbers.map(|at| [&name[..at.start], STEP_BLANK, &name[at.end..]].concat())
}
