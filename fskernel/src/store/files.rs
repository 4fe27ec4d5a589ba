//! Writing files so that neither a failure nor another run spoils one.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tokio::signal::unix::{SignalKind, signal};

const CLAIMED: &str = "a run is recording into it";

/// Makes a file at its size limit an error, as on a full disk, and not the end of the process.
/// Call this within a runtime.
pub fn survive_the_file_size_limit() -> io::Result<()> {
    signal(SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw())).map(drop)
}

/// The file at `path` stays as it was unless all goes well.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&File) -> io::Result<()>,
) -> Result<(), String> {
    let replaced = stage(path).and_then(|(staged, target)| {
        write(staged.as_file())?;
        staged.as_file().sync_all()?;
        staged.persist(&target)?;
        File::open(target.parent().unwrap_or(&target))?.sync_all()
    });
    replaced.map_err(|error| {
        let solace = if path.is_file() { " The one that was there is unchanged." } else { "" };
        format!("cannot write the checkpoint {}: {error}.{solace}", path.display())
    })
}

/// A file for a recording or a log, which no other run or checkpoint replaces while it is open.
/// If this is dropped unused, the path is as it was.
pub struct Claim {
    pub path: PathBuf,
    file: File,
    is_new: bool,
}

impl Claim {
    pub fn new(path: PathBuf) -> io::Result<Self> {
        let is_new = path.symlink_metadata().is_err();
        let file = File::options().write(true).create(true).truncate(false).open(&path)?;
        if file.metadata()?.is_file() && is_claimed(&file) {
            return Err(io::Error::other(CLAIMED));
        }
        Ok(Self { path, file, is_new })
    }

    pub fn into_empty_file(mut self) -> io::Result<File> {
        self.is_new = false;
        if self.file.metadata()?.is_file() {
            self.file.set_len(0)?;
        }
        self.file.try_clone()
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        if self.is_new {
            fs::remove_file(&self.path).ok();
        }
    }
}

/// If not, it is from now until it is closed.
fn is_claimed(file: &File) -> bool {
    matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock))
}

/// Where a path leads, whether or not a file is there yet.
pub fn target_of(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|_| std::path::absolute(path))
}

/// A new file beside the one that `path` leads to, and that one's path.
pub fn stage(path: &Path) -> io::Result<(tempfile::NamedTempFile, PathBuf)> {
    let target = target_of(path)?;
    if target.exists() && !target.is_file() {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    if File::open(&target).is_ok_and(|file| is_claimed(&file)) {
        return Err(io::Error::other(CLAIMED));
    }
    let mut builder = tempfile::Builder::new();
    builder.prefix(".checkpoint-").permissions(Permissions::from_mode(0o666));
    let staged = builder.tempfile_in(target.parent().unwrap_or(&target));
    // Its own error would name the new file, which means nothing to the user.
    let staged = staged.map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => io::Error::other("its folder does not exist"),
        kind => kind.into(),
    });
    Ok((staged?, target))
}
