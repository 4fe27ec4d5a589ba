//! Where a kernel listens, and how tools find it.

use std::fs::{self, DirBuilder};
use std::io::{self, ErrorKind};
use std::net::{SocketAddr, ToSocketAddrs};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;
use std::{env, fmt};

use uuid::Uuid;

/// The file in a run's folder that holds its kernel's address.
const ADDRESS_FILE: &str = "kernel";
/// A socket this old that nobody listens on was left by a run that was killed.
const STALE_AFTER: Duration = Duration::from_secs(10);

#[derive(Clone, Debug, PartialEq)]
pub enum Address {
    Unix(PathBuf),
    Tcp(SocketAddr),
}

impl Address {
    /// A new socket that only this user can open. It is not in the run's folder, because a
    /// socket's path may have only 107 bytes.
    pub fn private() -> Result<Self, String> {
        // Listing the runs also clears away the sockets of dead ones.
        local_runs()?;
        Ok(Self::Unix(socket_folder()?.join(format!("{:08x}", Uuid::new_v4().as_fields().0))))
    }

    pub fn of_run(run_dir: &Path) -> Result<Self, String> {
        let file = run_dir.join(ADDRESS_FILE);
        let text = fs::read_to_string(&file).map_err(|error| match error.kind() {
            ErrorKind::NotFound => format!("no run is using the folder {}", run_dir.display()),
            _ => format!("cannot read {}: {error}", file.display()),
        })?;
        text.trim_end().parse()
    }

    /// Notes this address in a run's folder, and returns the file that holds it.
    pub fn announce_in(&self, run_dir: &Path) -> Result<PathBuf, String> {
        let folder = run_dir.display();
        if Self::of_run(run_dir).is_ok_and(|other| other != *self && other.answers()) {
            return Err(format!("another run is using {folder}. Choose another --run-dir."));
        }
        let file = run_dir.join(ADDRESS_FILE);
        let written =
            fs::create_dir_all(run_dir).and_then(|()| fs::write(&file, format!("{self}\n")));
        written.map_err(|e| format!("cannot write in {folder}: {e}. Choose another --run-dir."))?;
        Ok(file)
    }

    pub fn answers(&self) -> bool {
        match self {
            Self::Unix(path) => UnixStream::connect(path).is_ok(),
            Self::Tcp(address) => std::net::TcpStream::connect(address).is_ok(),
        }
    }

    /// The form that gRPC libraries dial.
    pub fn uri(&self) -> String {
        match self {
            Self::Unix(_) => self.to_string(),
            Self::Tcp(address) => format!("http://{address}"),
        }
    }
}

impl FromStr for Address {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let address = match text.strip_prefix("unix:") {
            Some(path) => std::path::absolute(path).ok().map(Self::Unix),
            None => text.to_socket_addrs().ok().and_then(Iterator::min).map(Self::Tcp),
        };
        address.ok_or_else(|| format!("{text:?} is no address. Give unix:PATH or HOST:PORT."))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unix(path) => write!(f, "unix:{}", path.display()),
            Self::Tcp(address) => address.fmt(f),
        }
    }
}

/// This user's runs on private sockets.
pub fn local_runs() -> Result<Vec<Address>, String> {
    let mut runs = Vec::new();
    for entry in fs::read_dir(socket_folder()?).into_iter().flatten().flatten() {
        let age = entry.metadata().and_then(|file| file.modified()).map(|time| time.elapsed());
        let address = Address::Unix(entry.path());
        if address.answers() {
            runs.push(address);
        } else if matches!(age, Ok(Ok(age)) if age > STALE_AFTER) {
            fs::remove_file(entry.path()).ok();
        }
    }
    Ok(runs)
}

fn socket_folder() -> Result<PathBuf, String> {
    let user = rustix::process::getuid().as_raw();
    let folder = env::temp_dir().join(format!("fuss-{user}"));
    let made = DirBuilder::new().mode(0o700).recursive(true).create(&folder);
    let checked = made.and_then(|()| fs::symlink_metadata(&folder)).and_then(|found| {
        if found.is_dir() && found.uid() == user && found.mode() & 0o077 == 0 {
            Ok(())
        } else {
            Err(io::Error::new(ErrorKind::PermissionDenied, "others can open it"))
        }
    });
    checked.map_err(|error| {
        format!(
            "cannot keep sockets in {}: {error}. Set TMPDIR to another folder.",
            folder.display()
        )
    })?;
    Ok(folder)
}
