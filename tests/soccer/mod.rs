//! The soccer commands, as real processes with real UDP clients.

mod analysis;
mod arena;
mod batch;
mod beliefs;
mod charging;
mod client;
mod conformance;
mod crashes;
mod drill;
mod leagues;
mod matches;
mod moments;
mod proxies;
mod saving;
mod scripts;
mod server;
mod skills;
mod techniques;
mod trainers;

use std::fs;
use std::net::UdpSocket;
use std::path::Path;
use std::sync::atomic::{AtomicU16, Ordering};

use serde_json::Value;

use crate::support::{Process, Sandbox, eventually};

const FUSS: &str = env!("CARGO_BIN_EXE_fuss");

/// The first of three free ports, below those that `match` and the conformance kit choose from.
fn free_ports() -> u16 {
    static NEXT: AtomicU16 = AtomicU16::new(0);
    let base = 7000 + (std::process::id() % 20) as u16 * 120;
    let is_free = |port| UdpSocket::bind(("127.0.0.1", port)).is_ok();
    eventually(|| {
        Some(base + NEXT.fetch_add(3, Ordering::Relaxed)).filter(|&p| (p..p + 3).all(is_free))
    })
}

/// `fuss soccer server` in synch mode, with its run in the folder `run`.
struct Server {
    process: Process,
    port: u16,
    sandbox: Sandbox,
}

impl Server {
    fn start(options: &str) -> Self {
        let (sandbox, port) = (Sandbox::new(""), free_ports());
        let process = sandbox.fuss(&Self::arguments(port, options));
        eventually(|| process.stdout().contains("Hit CTRL-C to exit").then_some(()));
        Self { process, port, sandbox }
    }

    fn arguments(port: u16, options: &str) -> String {
        let ports = format!(
            "port={port} server::coach_port={} server::olcoach_port={}",
            port + 1,
            port + 2
        );
        format!(
            "soccer server --run-dir run server::{ports} server::synch_mode=on server::coach_w_referee=on {options}"
        )
    }

    fn ask(&self, command: &str) -> Process {
        self.sandbox.fuss(&format!("{command} --run-dir run"))
    }

    fn status(&self) -> Value {
        self.ask("status --json").json()
    }
}

/// The name and text of the only file with this extension.
fn log(folder: &Path, extension: &str) -> (String, String) {
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let found: Vec<_> =
        files.filter(|path| path.extension().is_some_and(|e| e == extension)).collect();
    assert_eq!(found.len(), 1, "{found:?}");
    (found[0].file_name().unwrap().to_string_lossy().into(), fs::read_to_string(&found[0]).unwrap())
}
