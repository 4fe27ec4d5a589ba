//! Modules whose start is kept from run to run of a sweep.
//!
//! A module that finds a path in its environment may, before it joins, leave a copy of itself that
//! listens there. For each connection, that copy reads a kernel's address, forks a process to join
//! it, and sends that one's id, and later its status, a line each. Python's `connect` does this.

use std::fs::Permissions;
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::sync::Arc;
use std::time::Duration;

use fskernel::temporary_folder;
use fuss_grpc::Address;
use tempfile::TempDir;
use tokio::io::AsyncReadExt;
use xxhash_rust::xxh3::xxh3_64;

use crate::guard::Guard;

pub const WARM_VARIABLE: &str = "FUSS_WARM";
/// A socket's path may have 107 bytes.
const MOST_FOLDER_BYTES: usize = 70;
const FORK_PATIENCE: Duration = Duration::from_secs(10);

/// Dropping it ends the copies.
pub struct Warmth {
    pub guard: Arc<Guard>,
    folder: TempDir,
}

impl Warmth {
    pub fn new() -> io::Result<Self> {
        let above = Some(temporary_folder()).filter(|it| it.as_os_str().len() <= MOST_FOLDER_BYTES);
        let folder = tempfile::Builder::new()
            .permissions(Permissions::from_mode(0o700))
            .tempdir_in(above.unwrap_or("/tmp".into()))?;
        Ok(Self { guard: Arc::new(Guard::new()?), folder })
    }

    /// `start` tells one module's way of starting from all others.
    pub fn socket_for(&self, start: &str) -> PathBuf {
        self.folder.path().join(format!("{:016x}", xxh3_64(start.as_bytes())))
    }
}

/// A process that a warm copy has made. It leads a group of its own.
pub struct Forked {
    pub pid: u32,
    socket: tokio::net::UnixStream,
    said: Vec<u8>,
}

impl Forked {
    pub fn ask(socket: &Path, kernel: &Address) -> io::Result<Self> {
        let mut socket = UnixStream::connect(socket)?;
        socket.set_read_timeout(Some(FORK_PATIENCE))?;
        socket.write_all(format!("{kernel}\n").as_bytes())?;
        let (mut reader, mut pid) = (BufReader::new(socket), String::new());
        reader.read_line(&mut pid)?;
        let (said, socket) = (reader.buffer().into(), reader.into_inner());
        socket.set_nonblocking(true)?;
        let pid = pid.trim().parse().map_err(io::Error::other)?;
        Ok(Self { pid, socket: tokio::net::UnixStream::from_std(socket)?, said })
    }

    /// If the copy itself has died, this one counts as killed.
    pub async fn wait(&mut self) -> ExitStatus {
        while self.socket.read_buf(&mut self.said).await.is_ok_and(|count| count > 0) {}
        ExitStatus::from_raw(
            String::from_utf8_lossy(&self.said).trim().parse().unwrap_or(libc::SIGKILL),
        )
    }
}
