//! A study's folder, whose files are whole or absent whenever it is killed.

use std::fs;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use fskernel::{Result, remove_leftovers, write_atomically};
use serde::de::DeserializeOwned;
use serde_json::Value;

/// With no path, the first of `KIND-1`, `KIND-2` and so on that is not there yet.
pub fn make(path: Option<&Path>, kind: &str) -> Result<PathBuf> {
    let made = match path {
        Some(path) => fs::create_dir_all(path).map(|()| path.into()),
        None => make_numbered(kind),
    };
    let path = made.map_err(|error| {
        format!("cannot make the {kind}'s folder: {error}. Give another --run-dir.")
    })?;
    remove_leftovers(&path);
    Ok(path)
}

fn make_numbered(kind: &str) -> io::Result<PathBuf> {
    let mut number = 1;
    loop {
        let path = PathBuf::from(format!("{kind}-{number}"));
        match fs::create_dir(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            made => return made.map(|()| path),
        }
    }
}

pub fn write(path: &Path, content: impl FnOnce(&mut dyn Write) -> Result) -> Result {
    let written = write_atomically(path, |file| {
        let mut file = BufWriter::new(file);
        content(&mut file).map_err(io::Error::other)?;
        file.flush()
    });
    Ok(written.map_err(|error| format!("cannot write {}: {error}", path.display()))?)
}

/// A JSON file whose `format` is `newest` or earlier. The inner error is that of one that is damaged.
pub fn load<T: DeserializeOwned>(
    path: &Path,
    newest: u32,
) -> Result<Option<std::result::Result<T, String>>> {
    let unreadable =
        |error: &dyn std::fmt::Display| format!("cannot read {}: {error}", path.display());
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        read => read.map_err(|error| unreadable(&error))?,
    };
    let json = serde_json::from_slice::<Value>(&bytes);
    let format = json.as_ref().ok().and_then(|json| json["format"].as_u64());
    if let Some(format) = format.filter(|&format| format > newest.into()) {
        let name = path.display();
        return Err(format!(
            "{name} has format {format}, and this release reads up to {newest}. Use a later one."
        )
        .into());
    }
    Ok(Some(json.and_then(T::deserialize).map_err(|error| unreadable(&error))))
}

/// `options` are names, each with whether it is the same in the study at `path`.
pub fn check_same<'a>(
    kind: &str,
    path: &Path,
    options: impl IntoIterator<Item = (&'a str, bool)>,
) -> Result {
    let Some((option, _)) = options.into_iter().find(|(_, is_same)| !is_same) else {
        return Ok(());
    };
    let advice = format!("Its {kind}.json has its options; another {kind} needs another folder.");
    Err(format!("{} holds another {kind}, which differs in {option}. {advice}", path.display())
        .into())
}
