//! What a launcher and its outpost tell each other, beside the modules' own messages.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::process::Exit;

#[derive(Deserialize, Serialize)]
pub enum Note {
    /// The launcher's first, which the outpost answers with `Verdict`.
    Brief(Box<Brief>),
    /// The module of this name.
    Start(String),
    Kill(String),

    /// The error says why the host cannot serve.
    Verdict(Result<(), String>),
    /// A module has connected. Its parcels have this number for their line.
    Opened {
        line: u64,
        transport: i32,
    },
    Closed {
        line: u64,
    },
    /// The files that a module is about to declare, as they are on its host.
    Inputs {
        module: String,
        files: Vec<FileHash>,
    },
    Printed {
        module: String,
        text: String,
    },
    /// The error says why it could not be started.
    Ended {
        module: String,
        exit: Result<Exit, String>,
    },
}

/// All that an outpost has to know of a run. Paths start in the scenario's folder.
#[derive(Clone, Deserialize, Serialize)]
pub struct Brief {
    /// How long the launcher may be silent.
    pub timeout: Duration,
    pub only_grpc: bool,
    /// The scenario's, on the launcher's machine.
    pub folder: String,
    /// That of the launcher, in which the program's own modules run.
    pub working_folder: String,
    /// All that may come to run there.
    pub modules: BTreeMap<String, Recipe>,
    pub files: Vec<FileHash>,
    /// Python classes that have no file of their own, in base64 and by the path that commands give.
    pub pickles: BTreeMap<String, String>,
}

#[derive(Clone, Deserialize, Serialize)]
pub enum Recipe {
    /// One of the program's own.
    Kind(String),
    Command(Vec<String>),
}

#[derive(Clone, Deserialize, Serialize)]
pub struct FileHash {
    pub path: String,
    /// `None` if it cannot be read.
    pub hash: Option<String>,
}

impl FileHash {
    pub fn of(folder: &Path, path: &str) -> Self {
        let (file, mut hash) = (folder.join(path), Xxh3::new());
        // Reading a pipe would take away what is meant for the module.
        let file = file.is_file().then(|| File::open(file).ok()).flatten();
        let read = file.and_then(|mut file| io::copy(&mut file, &mut hash).ok());
        Self { path: path.into(), hash: read.map(|_| format!("{:032x}", hash.digest128())) }
    }

    /// This is the launcher's. The error is about the host that has the other.
    pub fn check(&self, there: &Self) -> Result<(), String> {
        let path = &self.path;
        match (&self.hash, &there.hash) {
            (Some(_), None) => Err(format!("the file {path} cannot be read there. Copy it there.")),
            (Some(one), Some(other)) if one != other => {
                Err(format!("the file {path} is not the same there. Copy it there again."))
            }
            _ => Ok(()),
        }
    }
}

pub fn garbled() -> io::Error {
    io::Error::other("the link is garbled. A launch command must pass all bytes on unchanged.")
}
