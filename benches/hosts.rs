//! What a match on three hosts costs: the traffic on each link, and the time of a step when the
//! links are slow. `cargo bench --bench hosts` prints both.
#![allow(clippy::unwrap_used, reason = "a panic is the way to fail")]

#[path = "../tests/soccer/network.rs"]
mod network;
#[path = "../libfuss/tests/support/mod.rs"]
mod support;

use std::io::{Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use network::{HUB, Hosts, PROXY_FOR_EACH, scenario};
use serde_json::Value;
use support::{Process, Sandbox, eventually};

const HALF_TIME: u32 = 60;
const KERNEL: &str = "./fuss run scenario.toml --json --kernel 0.0.0.0:7400 --credentials keys";
const ONE_PROXY: &str = "[modules.player-proxy]
    parameters = { listen = '0.0.0.0', expect_players = 22, synch_wait = 'forever' }";
const SIDES: [(usize, &str); 2] = [(1, "left"), (2, "right")];

fn main() {
    println!("Traffic in a step, both ways together");
    traffic("a proxy on each team's host", PROXY_FOR_EACH, |hosts, _, (host, side)| {
        let kernel = Hosts::hub_address(host);
        hosts
            .start(host, &format!("./fuss module {side} --kernel {kernel}:7400 --credentials keys"))
    });
    traffic("one proxy on the kernel's host", ONE_PROXY, |hosts, run, (host, side)| {
        eventually(|| (side == "left" || run.stderr().contains("(left 11)")).then_some(()));
        hosts.start(
            host,
            &format!("./fuss soccer team --name {side} --host {}", Hosts::hub_address(host)),
        )
    });
    println!("Time of a step, by the delay each way: the median and range of five matches");
    for delay in [0, 1, 10].map(Duration::from_millis) {
        let mut times: Vec<_> = (0..5).map(|_| step_time(delay)).collect();
        times.sort();
        println!("  {delay:4?}: {:.2?} ({:.2?} to {:.2?})", times[2], times[0], times[4]);
    }
}

fn steps(result: &Value) -> u64 {
    result["steps"].as_u64().unwrap()
}

fn traffic(
    layout: &str,
    proxies: &str,
    start: impl Fn(&Hosts, &Process, (usize, &str)) -> Process,
) {
    let hosts = Hosts::new(Sandbox::new(&scenario(HALF_TIME, proxies)));
    hosts.start(HUB, "./fuss credentials keys").succeeds();
    let run = hosts.start(HUB, KERNEL);
    let _others = SIDES.map(|side| start(&hosts, &run, side));
    let steps = steps(&run.json()) as f64;
    for (host, side) in SIDES {
        let [bytes, packets] = hosts.traffic(host).map(|count| count as f64 / steps);
        println!("  {layout}, {side} link: {bytes:.0} bytes, {packets:.1} packets");
    }
}

/// On loopback, through a relay that holds everything back, since not every system has netem.
fn step_time(delay: Duration) -> Duration {
    let sandbox = Sandbox::new(&scenario(
        HALF_TIME / 4,
        &PROXY_FOR_EACH.replace("'left',", "'left', port = 7010,"),
    ));
    let fuss = |arguments: &str| sandbox.start(Path::new(env!("CARGO_BIN_EXE_fuss")), arguments);
    let free_port = || TcpListener::bind("127.0.0.1:0").unwrap();
    let kernel = free_port().local_addr().unwrap();
    fuss("credentials keys").succeeds();
    let run =
        fuss(&format!("run scenario.toml --json --paused --kernel {kernel} --credentials keys"));
    eventually(|| run.stderr().contains("start module").then_some(()));
    let _proxies = SIDES.map(|(_, side)| {
        let relay = free_port();
        let address = relay.local_addr().unwrap();
        thread::spawn(move || relay_one(&relay, kernel, delay));
        fuss(&format!("module {side} --kernel {address} --credentials keys"))
    });
    eventually(|| fuss("step").finish().status.success().then_some(()));
    let start = Instant::now();
    fuss("step 300").succeeds();
    start.elapsed() / 300
}

fn relay_one(listener: &TcpListener, kernel: SocketAddr, delay: Duration) {
    let (near, far) = (listener.accept().unwrap().0, TcpStream::connect(kernel).unwrap());
    for (from, to) in [(&near, &far), (&far, &near)] {
        let (mut from, mut to) = (from.try_clone().unwrap(), to.try_clone().unwrap());
        to.set_nodelay(true).unwrap();
        let (line, arrivals) = mpsc::channel();
        thread::spawn(move || {
            let mut buffer = [0; 1 << 16];
            while let Ok(length @ 1..) = from.read(&mut buffer) {
                line.send((Instant::now() + delay, buffer[..length].to_vec())).ok();
            }
        });
        thread::spawn(move || {
            for (due, bytes) in arrivals {
                thread::sleep(due.saturating_duration_since(Instant::now()));
                to.write_all(&bytes).ok();
            }
            to.shutdown(Shutdown::Write).ok();
        });
    }
}
