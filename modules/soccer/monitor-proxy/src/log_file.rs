//! One log on disk: its folder, its name during the match and after it, and its compression.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{iter, thread};

use flate2::Compression;
use flate2::write::GzEncoder;
use fuss_sdk::Result;
use fuss_soccer_wire::config::expand_tilde;

/// The options that each kind of log has.
pub struct Naming<'a> {
    /// What their names start with, such as `game_log`.
    pub option: &'a str,
    pub extension: &'a str,
    pub folder: &'a str,
    pub fixed_name: Option<&'a str>,
    /// What the final name starts with.
    pub date: &'a str,
    pub compression: i32,
}

pub struct LogFile {
    /// What the next [`Self::write`] writes.
    pub text: String,
    path: PathBuf,
    /// What goes before and after the result in the final name, unless the name is fixed.
    final_name: Option<(String, String)>,
    /// Or why a write has failed.
    sink: std::result::Result<Sink, String>,
}

enum Sink {
    Plain(File),
    Zipped(GzEncoder<File>),
}

impl LogFile {
    /// If the match is `resumed`, a file that is in the way has its earlier part, and is kept.
    pub fn create(naming: &Naming, resumed: bool) -> Result<Self> {
        let Naming { option, extension, fixed_name, .. } = *naming;
        let level = u32::try_from(naming.compression).ok().filter(|&level| level > 0);
        let ending = format!(".{extension}{}", if level.is_some() { ".gz" } else { "" });
        let folder = expand_tilde(naming.folder.as_ref());
        let stem = fixed_name.unwrap_or("incomplete");
        let path = folder.join(format!("{stem}{ending}"));
        let pause = || thread::sleep(Duration::from_millis(25));
        let open = || match fixed_name {
            // An instance that has just been replaced may still have it.
            Some(_) if resumed => claim(iter::repeat_n(path.clone(), 20).inspect(|_| pause())),
            Some(_) => claim(iter::once(path.clone())),
            None => claim(numbered(&folder, stem, &ending)),
        };
        let create = || {
            fs::create_dir_all(&folder)?;
            let (path, file) = open()?;
            match file.metadata()?.len() {
                0 => Ok((path, file)),
                _ if resumed => set_aside(&path).and_then(|()| open()),
                _ => file.set_len(0).map(|()| (path, file)),
            }
        };
        let (path, file) = create().map_err(|error| {
            let (path, folder) = (path.display(), folder.display());
            format!(
                "cannot write {path}: {error}. Make the folder {folder} writable, or name another \
                 with server::{option}_dir=FOLDER."
            )
        })?;
        let sink = match level {
            Some(level) => Sink::Zipped(GzEncoder::new(file, Compression::new(level))),
            None => Sink::Plain(file),
        };
        let final_name = fixed_name.is_none().then(|| (naming.date.into(), ending));
        Ok(Self { text: String::new(), path, final_name, sink: Ok(sink) })
    }

    /// A failure ends this log, and not the match.
    pub fn write(&mut self) {
        let written = match &mut self.sink {
            _ if self.text.is_empty() => return,
            Ok(Sink::Plain(file)) => file.write_all(self.text.as_bytes()),
            Ok(Sink::Zipped(zip)) => zip.write_all(self.text.as_bytes()),
            Err(_) => Ok(()),
        };
        self.text.clear();
        if let Err(error) = written {
            self.give_up(&error);
        }
    }

    /// Closes the log and gives it its final name. One that has failed stays `incomplete`.
    pub fn finish(mut self, result: &str) -> std::result::Result<(), String> {
        self.write();
        if let Ok(Sink::Zipped(zip)) = &mut self.sink
            && let Err(error) = zip.try_finish()
        {
            self.give_up(&error);
        }
        let _still_locked = self.sink?;
        let Some((date, ending)) = &self.final_name else { return Ok(()) };
        let (folder, stem) = (self.path.with_file_name(""), format!("{date}{result}"));
        let renamed = reserve(numbered(&folder, &stem, ending));
        renamed.and_then(|new| fs::rename(&self.path, new)).map_err(|error| {
            format!("cannot rename {} to {stem}{ending}: {error}.", self.path.display())
        })
    }

    fn give_up(&mut self, error: &io::Error) {
        let failure = format!("cannot write {}: {error}.", self.path.display());
        tracing::error!("{failure} That log ends here.");
        self.sink = Err(failure);
    }
}

/// `STEM.rcg`, `STEM-2.rcg` and so on, for matches that share a folder.
fn numbered(folder: &Path, stem: &str, ending: &str) -> impl Iterator<Item = PathBuf> {
    (1..u32::MAX).map(move |number| match number {
        1 => folder.join(format!("{stem}{ending}")),
        _ => folder.join(format!("{stem}-{number}{ending}")),
    })
}

fn open_intact(path: &Path) -> io::Result<File> {
    File::options().append(true).create(true).open(path)
}

/// Opens and locks the first that no running match has locked.
fn claim(paths: impl Iterator<Item = PathBuf>) -> io::Result<(PathBuf, File)> {
    for path in paths {
        let file = open_intact(&path)?;
        let is_shared = !file.metadata()?.is_file();
        if is_shared || !matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return Ok((path, file));
        }
    }
    Err(io::Error::other("a run is using it"))
}

/// Creates the first that does not exist.
fn reserve(paths: impl Iterator<Item = PathBuf>) -> io::Result<PathBuf> {
    for path in paths {
        match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            created => return created.map(|_| path),
        }
    }
    Err(io::ErrorKind::AlreadyExists.into())
}

fn set_aside(path: &Path) -> io::Result<()> {
    let names = (1..u32::MAX).map(|part| path.with_added_extension(format!("part{part}")));
    let free = reserve(names)?;
    fs::rename(path, &free)?;
    tracing::warn!("the log begins anew. What it held so far is in {}.", free.display());
    Ok(())
}

#[cfg(test)]
mod tests {
    use flate2::read::GzDecoder;

    use super::*;

    fn naming(folder: &Path) -> Naming<'_> {
        Naming {
            option: "game_log",
            extension: "rcg",
            folder: folder.to_str().unwrap(),
            fixed_name: None,
            date: "2026-",
            compression: 0,
        }
    }

    fn log_with(text: &str, naming: &Naming, resumed: bool) -> LogFile {
        let mut log = LogFile::create(naming, resumed).unwrap();
        log.text.push_str(text);
        log.write();
        log
    }

    #[test]
    fn a_log_is_incomplete_until_the_end() {
        let home = tempfile::tempdir().unwrap();
        let folder = home.path().join("new/folder");
        let log = log_with("ULG6\n", &Naming { compression: 6, ..naming(&folder) }, false);
        assert!(folder.join("incomplete.rcg.gz").exists());
        log.finish("A_1-vs-B_0").unwrap();
        let file = File::open(folder.join("2026-A_1-vs-B_0.rcg.gz")).unwrap();
        assert_eq!(io::read_to_string(GzDecoder::new(file)).unwrap(), "ULG6\n");
    }

    #[test]
    fn a_restart_spoils_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let naming = Naming { fixed_name: Some("final"), ..naming(folder.path()) };
        drop(log_with("first", &naming, false));
        log_with("second", &naming, true).finish("ignored").unwrap();
        let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
        assert_eq!([read("final.rcg.part1"), read("final.rcg")], ["first", "second"]);
    }

    #[test]
    fn matches_that_share_a_folder_and_a_result_keep_their_own_logs() {
        let folder = tempfile::tempdir().unwrap();
        let naming = naming(folder.path());
        drop(log_with("left by a crash", &naming, false));
        let logs = ["first", "second"].map(|text| log_with(text, &naming, false));
        logs.into_iter().for_each(|log| log.finish("A_1-vs-B_0").unwrap());
        let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
        assert_eq!(["2026-A_1-vs-B_0.rcg", "2026-A_1-vs-B_0-2.rcg"].map(read), ["first", "second"]);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }

    #[test]
    fn the_log_of_a_match_under_way_is_not_replaced_by_one_with_its_fixed_name() {
        let folder = tempfile::tempdir().unwrap();
        let naming = Naming { fixed_name: Some("final"), ..naming(folder.path()) };
        let _under_way = log_with("first", &naming, false);
        let refusal = LogFile::create(&naming, false).err().unwrap().to_string();
        assert!(refusal.contains("a run is using it"), "{refusal}");
        assert_eq!(fs::read_to_string(folder.path().join("final.rcg")).unwrap(), "first");
    }

    #[test]
    fn a_bad_folder_is_named_with_its_option() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let error = LogFile::create(&naming(file.path()), false).err().unwrap().to_string();
        assert!(error.contains(file.path().to_str().unwrap()), "{error}");
        assert!(error.contains("server::game_log_dir"), "{error}");
    }

    #[test]
    fn a_log_that_has_failed_keeps_its_name() {
        let folder = tempfile::tempdir().unwrap();
        let mut log = log_with("first", &naming(folder.path()), false);
        let read_only = File::open(&log.path).unwrap();
        (log.sink, log.text) = (Ok(Sink::Plain(read_only)), "lost".into());
        assert!(log.finish("A_1-vs-B_0").unwrap_err().contains("incomplete.rcg"));
        assert_eq!(fs::read_to_string(folder.path().join("incomplete.rcg")).unwrap(), "first");
    }
}
