//! A run's folder, in which tools find its kernel's address.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use fuss_grpc::{ADDRESS_FILE, Address};

use super::claim::lock;

/// Notes the address in the folder. That is the run's for as long as the file is open.
pub fn announce(address: &Address, run_dir: &Path) -> Result<(PathBuf, File), String> {
    let (path, folder) = (run_dir.join(ADDRESS_FILE), run_dir.display());
    let write = || {
        fs::create_dir_all(run_dir)?;
        let Some(mut file) = lock(&path)? else { return Ok(None) };
        let before = io::read_to_string(Read::take(&file, 1 << 10)).ok();
        if !before.is_some_and(|text| text.is_empty() || text.starts_with("unix:")) {
            return Err(io::Error::other(format!("its file `{ADDRESS_FILE}` is not a run's")));
        }
        // A file system may have no locks.
        if Address::of_run(run_dir).is_ok_and(|other| other != *address && other.answers()) {
            return Ok(None);
        }
        file.set_len(0)?;
        file.rewind()?;
        file.write_all(format!("{address}\n").as_bytes()).map(|()| Some(file))
    };
    match write() {
        Ok(Some(file)) => Ok((path, file)),
        Ok(None) => Err(format!("another run is using {folder}. Choose another --run-dir.")),
        Err(error) => Err(format!("cannot write in {folder}: {error}. Choose another --run-dir.")),
    }
}
