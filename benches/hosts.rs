//! What a run on several hosts costs: the traffic on each link, and the time of a step when the links
//! are slow. `cargo bench --bench hosts` prints both, after `cargo build --release -p libfuss --example rig`.
#![allow(clippy::unwrap_used, reason = "a panic is the way to fail")]

#[path = "../tests/hosts/network.rs"]
mod network;
#[path = "../tests/hosts/scenarios.rs"]
mod scenarios;
#[path = "../tests/hosts/sshd.rs"]
mod sshd;
#[path = "../libfuss/tests/support/mod.rs"]
mod support;

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{env, thread};

use network::Hosts;
use scenarios::{proxy_for_each, soccer, twenty_readers};
use sshd::Servers;
use support::{Process, eventually};

const LISTENING: &str = "--kernel 0.0.0.0:7400 --credentials keys";
const BY_HAND: &str = "elsewhere = true";
const ONE_PROXY: &str = "[modules.player-proxy]
    parameters = { listen = '0.0.0.0', expect_players = 22, synch_wait = 'forever' }";
const SIDES: [(usize, &str); 2] = [(1, "left"), (2, "right")];

/// A scenario, and the modules in it that are to be started by hand, with their hosts.
struct Case {
    title: &'static str,
    program: &'static str,
    scenario: String,
    by_hand: Vec<(usize, String)>,
    steps: u64,
}

fn main() {
    if let [_, mode, delay, command @ ..] = &Vec::from_iter(env::args())[..]
        && mode == "delayed"
    {
        return launch_delayed(Duration::from_millis(delay.parse().unwrap()), command);
    }
    let of_match = |title, proxies: &str, by_hand| Case {
        title,
        program: "fuss",
        scenario: soccer(150, proxies),
        by_hand,
        steps: 300,
    };
    let of_readers = |title, readers, by_hand| Case {
        title,
        program: "rig",
        scenario: twenty_readers("", readers),
        by_hand,
        steps: 100,
    };
    let sides = SIDES.map(|(host, side)| (host, side.into())).into();
    let readers = (1..=20).map(|it| (1, format!("r{it}"))).collect();
    let cases = [
        of_match("a match, through ssh", &proxy_for_each(["host = 'h1'", "host = 'h2'"]), vec![]),
        of_match("a match, by hand with TLS", &proxy_for_each([BY_HAND; 2]), sides),
        of_readers("20 readers of 1 MiB, through ssh", "host = 'h1'", vec![]),
        of_readers("20 readers of 1 MiB, by hand with TLS", BY_HAND, readers),
    ];
    println!("A step: its time as the median and range of five runs, and the first link's bytes");
    for case in &cases {
        let delays: &[u64] = if case.by_hand.is_empty() { &[0, 1, 10] } else { &[0] };
        for &delay in delays {
            let mut runs = [(); 5].map(|()| measure(case, delay));
            runs.sort();
            let ([(least, _), _, (median, bytes), _, (most, _)], title) = (runs, case.title);
            println!(
                "  {title}, {delay} ms each way: {median:.2?} ({least:.2?} to {most:.2?}), {bytes}"
            );
        }
    }
    println!("  a match, with one proxy here and UDP to the teams: {}", traffic_of_udp());
}

fn prepare(scenario: &str) -> Servers {
    let servers = Servers::new(scenario, "");
    servers.hosts.sandbox.fuss("credentials keys").succeeds();
    servers
}

/// The time and the bytes of a step.
fn measure(case: &Case, delay: u64) -> (Duration, u64) {
    let servers = prepare(&case.scenario);
    let Servers { hosts, .. } = &servers;
    if delay > 0 {
        let slow = format!("launch = '{} delayed {delay} ", env::current_exe().unwrap().display());
        let scenario = hosts.sandbox.text("scenario.toml").replace("launch = '", &slow);
        hosts.sandbox.write("scenario.toml", scenario);
    }
    let _run = servers.run(case.program, &format!("--paused {LISTENING}"));
    let start = |(host, module): &(usize, String)| {
        let kernel = format!("--kernel {}:7400 --credentials keys", Hosts::hub_address(*host));
        hosts.start(*host, &format!("./{} module {module} {kernel}", case.program))
    };
    let _modules = Vec::from_iter(case.by_hand.iter().map(start));
    hosts.sandbox.status_when("--run-dir run", |status| status["state"] == "paused");
    let step = |count| hosts.sandbox.fuss(&format!("step {count} --run-dir run")).succeeds();
    step(10);
    let (began, before) = (Instant::now(), hosts.traffic(1));
    step(case.steps);
    (began.elapsed() / case.steps as u32, (hosts.traffic(1) - before) / case.steps)
}

fn traffic_of_udp() -> u64 {
    let servers = prepare(&soccer(15, ONE_PROXY));
    let run = servers.run("fuss", "");
    let start = |(host, side)| -> Process {
        eventually(|| (side == "left" || run.stderr().contains("(left 11)")).then_some(()));
        let server = Hosts::hub_address(host);
        servers.hosts.start(host, &format!("./fuss soccer team --name {side} --host {server}"))
    };
    let _teams = SIDES.map(start);
    let steps = run.json()["steps"].as_u64().unwrap();
    servers.hosts.traffic(1) / steps
}

/// As a launch command that holds everything back, since not every system has netem.
fn launch_delayed(delay: Duration, words: &[String]) {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let (to_host, from_host) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    thread::spawn(move || hold_back(io::stdin(), to_host, delay));
    hold_back(from_host, File::from(io::stdout().as_fd().try_clone_to_owned().unwrap()), delay);
    child.wait().unwrap();
}

fn hold_back(mut from: impl Read + Send + 'static, mut to: impl Write, delay: Duration) {
    let (line, arrivals) = mpsc::channel();
    thread::spawn(move || {
        let mut buffer = vec![0; 1 << 20];
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            line.send((Instant::now() + delay, buffer[..length].to_vec())).ok();
        }
    });
    for (due, bytes) in arrivals {
        thread::sleep(due.saturating_duration_since(Instant::now()));
        to.write_all(&bytes).ok();
    }
}
