//! Replacing a file whole or not at all.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::claim::{HIDDEN, folder_of, is_at, take_lock, target_of};

/// A hidden file that is to take another's place. It is removed when dropped, or else by
/// [`remove_leftovers`].
pub struct Draft {
    file: NamedTempFile,
    target: PathBuf,
}

impl Draft {
    pub fn new(path: &Path) -> io::Result<Self> {
        let target = target_of(path)?;
        let old = target.metadata().ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        let (mut builder, prefix) = (tempfile::Builder::new(), format!("{HIDDEN}draft-"));
        let permissions = old.map_or(Permissions::from_mode(0o666), |old| old.permissions());
        builder.prefix(&prefix).permissions(permissions);
        loop {
            // Its own error would name the new file, which means nothing to the user.
            let file = builder.tempfile_in(folder_of(&target)).map_err(|error| error.kind())?;
            // It may have been taken for a leftover before it was locked.
            if take_lock(file.as_file()) && is_at(file.as_file(), file.path()) {
                return Ok(Self { file, target });
            }
        }
    }

    pub fn file(&self) -> &File {
        self.file.as_file()
    }

    /// The lock stays with the file that is returned.
    pub fn publish(self) -> io::Result<File> {
        self.file().sync_all()?;
        let file = self.file.persist(&self.target)?;
        sync_folder_of(&self.target);
        Ok(file)
    }
}

/// So that the name lasts too. Some file systems cannot do this.
pub fn sync_folder_of(target: &Path) {
    File::open(folder_of(target)).and_then(|folder| folder.sync_all()).ok();
}

/// The file at `path` stays as it was unless all goes well.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&File) -> io::Result<()>,
) -> io::Result<()> {
    let draft = Draft::new(path)?;
    write(draft.file())?;
    draft.publish().map(drop)
}

/// Removes the hidden files that killed runs have left in a folder.
pub fn remove_leftovers(folder: &Path) {
    let is_ours = |entry: &fs::DirEntry| {
        let name = entry.file_name();
        let kind = name.to_str().and_then(|name| name.strip_prefix(HIDDEN));
        kind.is_some_and(|kind| kind.starts_with("draft-") || kind.starts_with("lock-"))
            && entry.file_type().is_ok_and(|kind| kind.is_file())
    };
    for entry in fs::read_dir(folder).into_iter().flatten().flatten().filter(is_ours) {
        let path = entry.path();
        if let Ok(file) = File::open(&path)
            && file.try_lock().is_ok()
            && is_at(&file, &path)
        {
            fs::remove_file(path).ok();
        }
    }
}

/// Where files of no lasting use can be made, whatever `TMPDIR` says.
pub fn temporary_folder() -> PathBuf {
    let is_usable = |folder: &PathBuf| folder.is_dir() && tempfile::tempfile_in(folder).is_ok();
    Some(std::env::temp_dir()).filter(is_usable).unwrap_or("/tmp".into())
}
