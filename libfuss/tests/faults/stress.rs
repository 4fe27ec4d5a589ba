//! Kills, suspensions, signals and a full disk, at moments drawn from a seed, while a run records,
//! logs and checkpoints.

use std::fs::{self, File};
use std::process::Command;
use std::time::Duration;
use std::{env, io, thread};

use libfuss::Random;
use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use serde_json::Value;

use crate::faults::logs::whole_rows;
use crate::faults::stage::{AUDITED, module, result};
use crate::support::{Process, Sandbox, eventually, is_alive, skip};

/// Set this to the number of trials.
const TRIALS: &str = "FUSS_STRESS_TRIALS";
/// Set for this test's second process, which may mount a disk.
const IN_NAMESPACE: &str = "FUSS_STRESS_IN_NAMESPACE";
/// A trial mostly sleeps.
const AT_ONCE: u64 = 3;
const STEPS: u64 = 300;
/// Its journal gains columns all the time, and its script starts a process in another group.
const SCRIBE: &str = "modules.scribe.command = \"sh -c 'setsid sleep 600 & exec rig module'\"";
const MODULES: [&str; 5] = ["ann", "auditor", "bob", "counter", "scribe"];
const LOGGED: [&str; 3] = ["journal", "positions", "audit"];

#[test]
fn whatever_befalls_a_run_nothing_is_left_behind_damaged_or_lost() {
    if env::var_os(IN_NAMESPACE).is_none() {
        let unshare = || {
            let mut command = Command::new("unshare");
            command.args(["--map-root-user", "--mount"]).env(IN_NAMESPACE, "1");
            command
        };
        if !unshare().arg("true").status().is_ok_and(|status| status.success()) {
            return skip("`unshare`, with user namespaces");
        }
        let test = thread::current().name().unwrap().to_owned();
        let inner = unshare().arg(env::current_exe().unwrap()).args(["--exact", &test]).output();
        let inner = inner.unwrap();
        let printed = String::from_utf8_lossy(&inner.stdout);
        return assert!(inner.status.success() && printed.contains("1 passed"), "{printed}");
    }
    let whole = Trial::new(0);
    let report = whole.rig(&format!("run scenario.toml --seed 7 {}", options("disk"))).json();
    let expected = Expected { report, logs: whole.logs("disk") };
    let trials = env::var(TRIALS).map_or(6, |count| count.parse().unwrap());
    thread::scope(|scope| {
        for first in 0..AT_ONCE {
            let (seeds, expected) = ((first..trials).step_by(AT_ONCE as usize), &expected);
            scope.spawn(move || seeds.for_each(|seed| Trial::new(seed).run(expected)));
        }
    });
}

struct Expected {
    report: Value,
    logs: [String; 3],
}

fn options(folder: &str) -> String {
    let logs = LOGGED.map(|block| format!("--log {block}={folder}/{block}.csv")).join(" ");
    format!("--steps {STEPS} --json {logs}")
}

struct Trial {
    sandbox: Sandbox,
    random: Random,
    has_small_disk: bool,
    /// It is printed if the trial fails.
    story: String,
}

impl Trial {
    fn new(seed: u64) -> Self {
        let (sandbox, has_small_disk) = (Sandbox::new(&[AUDITED, SCRIBE].concat()), seed % 2 == 1);
        let mount = if has_small_disk { "mount -t tmpfs -o size=8m small disk" } else { "" };
        sandbox.shell(&format!("mkdir disk; {mount}")).succeeds();
        let (random, story) = (Random::new(seed, "mishaps", 0, 0), format!("trial {seed}\n"));
        Self { sandbox, random, has_small_disk, story }
    }

    fn rig(&self, arguments: &str) -> Process {
        self.sandbox.shell(&format!("exec rig {arguments}"))
    }

    fn logs(&self, folder: &str) -> [String; 3] {
        LOGGED.map(|block| self.sandbox.text(&format!("{folder}/{block}.csv")))
    }

    fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.below(choices.len())]
    }

    /// A run, and then one that goes on from it, are both disturbed.
    fn run(mut self, expected: &Expected) {
        let mut start = "scenario.toml --seed 7".to_owned();
        for recording in ["first.mcap", "second.mcap"] {
            let layout = self.one_of(&["", "", "--single-process"]);
            let pace = self.one_of(&["3", "10", "unpaced"]);
            let files = format!("--record disk/{recording} --checkpoint disk/saved");
            let run = self.rig(&format!(
                "run {start} {} {files} --checkpoint-every 20 --pace {pace} --run-dir run {layout}",
                options("disk")
            ));
            (0..=self.random.below(4)).for_each(|_| self.disturb(&run, layout.is_empty()));
            let finished = run.finish();
            self.story += &format!("{finished:?}\n");
            fs::remove_file(self.sandbox.path().join("disk/filler")).ok();
            eventually(|| self.processes().is_empty().then_some(()));
            if finished.status.success() {
                assert_eq!(
                    serde_json::from_str::<Value>(&finished.stdout).unwrap(),
                    expected.report
                );
                assert!(self.logs("disk") == expected.logs);
            } else if finished.status.code() == Some(1) {
                assert!(
                    finished.stdout.contains("unsaved") || finished.stderr.contains("cannot write")
                );
            }
            let usable = self.check_files(recording, expected);
            if usable.is_empty() {
                return;
            }
            start = format!("--restore disk/{}", self.one_of(&usable));
        }
    }

    fn disturb(&mut self, run: &Process, has_processes: bool) {
        thread::sleep(Duration::from_millis(self.random.below(1000).pow(2) as u64 / 2500));
        let launcher = Pid::from_raw(run.pid() as i32).unwrap();
        let name = if has_processes { self.one_of(&MODULES) } else { "scribe" };
        let ending = self.one_of(&[Signal::INT, Signal::TERM, Signal::HUP]);
        let (mishap, pause) = (self.random.below(10), self.random.below(400) as u64);
        let pause = || thread::sleep(Duration::from_millis(pause));
        self.story += &format!("mishap {mishap}, with {name} and {ending:?}\n");
        let pid = || Pid::from_raw(module(&self.status(), name)["pid"].as_i64()? as i32);
        match mishap {
            0 | 1 => _ = pid().map(|pid| kill_process(pid, Signal::KILL)),
            2 | 3 => {
                let Some(pid) = pid().filter(|&pid| kill_process(pid, Signal::STOP).is_ok()) else {
                    return;
                };
                eventually(|| self.explains_the_wait_for(name, run).then_some(()));
                if mishap == 2 {
                    kill_process(pid, Signal::CONT).ok();
                } else {
                    (0..2).for_each(|_| _ = kill_process(launcher, ending).map(|()| nap()));
                }
            }
            4 => {
                kill_process_group(launcher, Signal::STOP).map(|()| pause()).ok();
                kill_process_group(launcher, Signal::CONT).ok();
            }
            5 => _ = kill_process(launcher, Signal::KILL),
            6 => _ = kill_process_group(launcher, ending),
            _ if self.has_small_disk => self.fill_or_free_the_disk(),
            _ => _ = kill_process(launcher, if mishap == 7 { ending } else { Signal::KILL }),
        }
    }

    /// Null if there is no run.
    fn status(&self) -> Value {
        let printed = self.sandbox.tool("status --json").finish().stdout;
        serde_json::from_str(&printed).unwrap_or_default()
    }

    /// Or the run is over, or no longer has that process.
    fn explains_the_wait_for(&self, name: &str, run: &Process) -> bool {
        let (status, words) = (self.status(), format!("module `{name}`"));
        module(&status, name)["awaited_because"].is_string()
            || status["state"] == "ended" && run.stderr().contains(&words)
            || status["state"] == "running" && !is_suspended(&module(&status, name)["pid"])
            || !is_alive(run.pid().into())
    }

    fn fill_or_free_the_disk(&self) {
        let path = self.sandbox.path().join("disk/filler");
        if fs::remove_file(&path).is_err() {
            io::copy(&mut io::repeat(0), &mut File::create(path).unwrap()).unwrap_err();
        }
    }

    /// Those that were started in the sandbox.
    fn processes(&self) -> Vec<String> {
        let folder = self.sandbox.path().canonicalize().unwrap();
        let all = fs::read_dir("/proc").unwrap().map(|entry| entry.unwrap().path());
        let ours =
            all.filter(|process| process.join("cwd").read_link().is_ok_and(|cwd| cwd == folder));
        ours.map(|process| process.display().to_string()).collect()
    }

    /// Restores a copy of each file, and returns the names of those that are there to go on from.
    fn check_files<'a>(&self, recording: &'a str, expected: &Expected) -> Vec<&'a str> {
        for (log, whole) in self.logs("disk").iter().zip(&expected.logs) {
            assert!(whole_rows(whole).starts_with(&whole_rows(log)));
        }
        let is_usable = |file: &&str| {
            self.sandbox.shell("rm -rf copy; cp -R disk copy").succeeds();
            let restore = format!("run --restore copy/{file} --single-process {}", options("copy"));
            let restored = self.rig(&restore).finish();
            let never_began = ["before its run was set up", "holds nothing"];
            if !self.sandbox.has(&format!("copy/{file}"))
                || *file == recording && never_began.iter().any(|it| restored.stderr.contains(it))
            {
                return false;
            }
            assert!(
                restored.status.success() && !restored.stderr.contains("corrupt"),
                "{restored:?}"
            );
            let report = serde_json::from_str(&restored.stdout).unwrap();
            assert_eq!(result(&report), result(&expected.report));
            assert!(self.logs("copy") == expected.logs, "from {file}: {restored:?}");
            assert_eq!(self.sandbox.hidden_files("copy"), [""; 0]);
            true
        };
        ["saved", recording].into_iter().filter(is_usable).collect()
    }
}

impl Drop for Trial {
    fn drop(&mut self) {
        println!("{}", self.story);
        if self.has_small_disk {
            self.sandbox.shell("umount --lazy disk").finish();
        }
    }
}

/// Long enough for two signals not to count as one.
fn nap() {
    thread::sleep(Duration::from_millis(300));
}

fn is_suspended(pid: &Value) -> bool {
    fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| stat.contains(") T "))
}
