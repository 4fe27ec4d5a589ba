//! What these tests do to a run, in few words.

use std::fs;

use fuss_grpc::Address;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::support::{LAYOUTS, Process, Sandbox, eventually};

/// Chance, every kind of block, a channel with a backlog, and private state.
pub const AUDITED: &str = "
modules.counter = {}
modules.auditor = {}
modules.ann = { kind = 'walker', parameters = { row = 1 } }
modules.bob = { kind = 'walker', parameters = { row = 2 } }
";

/// An edge that holds each step and answers ahead, with the module that serves its requests.
pub const ASKING: &str = "
modules.asker = {}
modules.doubler = {}
";

impl Sandbox {
    pub fn read(&self, file: &str) -> Vec<u8> {
        fs::read(self.path().join(file)).unwrap()
    }

    /// Those of the run's own that are in this folder.
    pub fn hidden_files(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path().join(folder)).unwrap();
        let names = entries.map(|entry| entry.unwrap().file_name().display().to_string());
        names.filter(|name| name.starts_with(".fuss")).collect()
    }

    pub fn has(&self, file: &str) -> bool {
        self.path().join(file).exists()
    }

    /// The report of a whole run with seed 7.
    #[track_caller]
    pub fn run(&self, options: &str) -> Value {
        self.rig(&format!("run scenario.toml --seed 7 --json {options}")).json()
    }

    /// A run with seed 7 that tools can find.
    pub fn launch(&self, options: &str) -> Process {
        self.rig(&format!("run scenario.toml --seed 7 --json --run-dir run {options}"))
    }

    /// The same, at rest before its first step.
    #[track_caller]
    pub fn paused(&self, options: &str) -> Process {
        let run = self.launch(&format!("--paused {options}"));
        self.when(|status| status["state"] == "paused");
        run
    }

    pub fn tool(&self, command: &str) -> Process {
        self.rig(&format!("{command} --run-dir run"))
    }

    pub fn address(&self) -> Address {
        Address::of_run(&self.path().join("run")).unwrap()
    }

    #[track_caller]
    pub fn when(&self, wanted: impl Fn(&Value) -> bool) -> Value {
        self.status_when("--run-dir run", wanted)
    }

    /// Lets a paused run go on to its end, and returns its report.
    #[track_caller]
    pub fn resume(&self, run: Process) -> Value {
        self.tool("resume").succeeds();
        run.json()
    }

    #[track_caller]
    pub fn pid_of(&self, name: &str) -> u64 {
        let status = self.when(|status| module(status, name)["pid"].is_u64());
        module(&status, name)["pid"].as_u64().unwrap()
    }

    /// Kills the module's process once it has one, and waits for the kernel to know.
    #[track_caller]
    pub fn kill(&self, name: &str) {
        let pid = self.pid_of(name);
        kill(pid);
        eventually(|| {
            let status = serde_json::from_str(&self.tool("status --json").finish().stdout);
            (module(&status.unwrap_or_default(), name)["pid"] != pid).then_some(())
        });
    }

    /// Checks that `run.mcap` replays to the `report` of its run, in both layouts.
    #[track_caller]
    pub fn verifies(&self, report: &Value) {
        for layout in LAYOUTS {
            let replay = self.rig(&format!("replay run.mcap --verify --json {layout}")).json();
            assert_eq!(result(&replay), result(report));
            assert!(replay["difference"].is_null() && replay["truncated"] == false, "{replay}");
        }
    }

    #[track_caller]
    pub fn restore(&self, file_and_options: &str) -> Value {
        self.rig(&format!("run --json --restore {file_and_options}")).json()
    }
}

impl Process {
    /// Waits for a line with these words on standard error.
    #[track_caller]
    pub fn says(&self, words: &str) -> String {
        eventually(|| {
            let printed = self.stderr();
            let mut lines = printed.split_inclusive('\n');
            lines.find(|line| line.contains(words) && line.ends_with('\n')).map(String::from)
        })
    }
}

/// The part of a report that two equal runs share.
pub fn result(report: &Value) -> [&Value; 4] {
    ["seed", "steps", "time", "digest"].map(|key| &report[key])
}

/// Null if the status has no such module.
pub fn module<'a>(status: &'a Value, name: &str) -> &'a Value {
    let mut modules = status["modules"].as_array().into_iter().flatten();
    modules.find(|module| module["name"] == name).unwrap_or(&Value::Null)
}

pub fn kill(pid: impl Into<u64>) {
    send(pid, Signal::KILL);
}

pub fn send(pid: impl Into<u64>, signal: Signal) {
    kill_process(Pid::from_raw(pid.into() as i32).unwrap(), signal).unwrap();
}
