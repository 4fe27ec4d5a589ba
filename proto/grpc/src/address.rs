//! Where a kernel listens, and how tools find it.

use std::fs::{self, DirBuilder};
use std::io::{self, ErrorKind};
use std::net::{SocketAddr, TcpStream, ToSocketAddrs};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;
use std::{env, fmt};

use socket2::{Domain, SockAddr, Socket, Type};
use uuid::Uuid;

/// The file in a run's folder that holds its kernel's address.
pub const ADDRESS_FILE: &str = "kernel";
/// A socket this old that nobody listens on was left by a run that was killed.
const STALE_AFTER: Duration = Duration::from_secs(10);
const CONNECT_PATIENCE: Duration = Duration::from_secs(2);
/// A socket's path may have 107 bytes, and its name takes 9.
const MOST_FOLDER_BYTES: usize = 98;
const UNLISTED: char = '.';

#[derive(Clone, Debug, PartialEq)]
pub enum Address {
    Unix(PathBuf),
    Tcp(SocketAddr),
}

impl Address {
    /// A new socket that only this user can open. It is not in the run's folder, because a
    /// socket's path may have only 107 bytes.
    pub fn private() -> Result<Self, String> {
        Self::named(&format!("{:08x}", Uuid::new_v4().as_fields().0))
    }

    /// The same for a socket that only modules are to find, and no tool.
    pub fn unlisted() -> Result<Self, String> {
        Self::named(&format!("{UNLISTED}{:07x}", Uuid::new_v4().as_fields().0 >> 4))
    }

    fn named(name: &str) -> Result<Self, String> {
        // Listing the runs also clears away the sockets of dead ones.
        local_runs()?;
        Ok(Self::Unix(socket_folder()?.join(name)))
    }

    pub fn of_run(run_dir: &Path) -> Result<Self, String> {
        let file = run_dir.join(ADDRESS_FILE);
        let text = fs::read_to_string(&file).map_err(|error| match error.kind() {
            ErrorKind::NotFound => format!("no run is using the folder {}", run_dir.display()),
            _ => format!("cannot read {}: {error}", file.display()),
        })?;
        match text.trim_end() {
            "" => Err(format!("no run is using the folder {}", run_dir.display())),
            address => address.parse(),
        }
    }

    /// Whether anybody listens there, even one who is suspended.
    pub fn answers(&self) -> bool {
        let knock = |path: &Path| {
            let socket = Socket::new(Domain::UNIX, Type::STREAM, None)?;
            socket.set_nonblocking(true)?;
            socket.connect(&SockAddr::unix(path)?)
        };
        match self {
            Self::Unix(path) => !knock(path).is_err_and(|error| {
                matches!(error.kind(), ErrorKind::ConnectionRefused | ErrorKind::NotFound)
            }),
            Self::Tcp(address) => TcpStream::connect_timeout(address, CONNECT_PATIENCE).is_ok(),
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
            let is_listed = !entry.file_name().to_string_lossy().starts_with(UNLISTED);
            runs.extend(is_listed.then_some(address));
        } else if matches!(age, Ok(Ok(age)) if age > STALE_AFTER) {
            fs::remove_file(entry.path()).ok();
        }
    }
    Ok(runs)
}

/// A folder that only this user can open: in `TMPDIR` if sockets can be there, and else in `/tmp`.
fn socket_folder() -> Result<PathBuf, String> {
    let name = format!("fuss-{}", rustix::process::getuid().as_raw());
    // gRPC libraries read an address as a URI.
    let fits = |text: &str| {
        text.len() <= MOST_FOLDER_BYTES
            && !text.contains(|c: char| c.is_control() || "?#%".contains(c))
    };
    let chosen = std::path::absolute(env::temp_dir().join(&name)).ok();
    let chosen = chosen.filter(|_| !env::temp_dir().as_os_str().is_empty());
    let chosen = chosen.filter(|folder| folder.to_str().is_some_and(fits));
    if let Some(folder) = chosen.filter(|folder| make_private(folder).is_ok()) {
        return Ok(folder);
    }
    let folder = Path::new("/tmp").join(name);
    make_private(&folder).map_err(|error| {
        format!(
            "cannot keep sockets in {}: {error}. Set TMPDIR to a folder with a short path.",
            folder.display()
        )
    })?;
    Ok(folder)
}

fn make_private(folder: &Path) -> io::Result<()> {
    DirBuilder::new().mode(0o700).recursive(true).create(folder)?;
    let found = fs::symlink_metadata(folder)?;
    let is_ours = found.is_dir() && found.uid() == rustix::process::getuid().as_raw();
    if !is_ours || found.mode() & 0o077 != 0 {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "others can open it"));
    }
    Ok(rustix::fs::access(folder, rustix::fs::Access::WRITE_OK)?)
}
