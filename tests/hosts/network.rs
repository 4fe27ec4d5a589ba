//! Four hosts, as network namespaces: the kernel's, and three with a link to it each.
#![allow(dead_code, reason = "the test and the benchmark each use their own part")]

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::{Process, Sandbox, built, eventually, is_alive};

/// The kernel's host. The others are 1, 2 and 3, and so are their links.
pub const HUB: usize = 0;

pub struct Hosts {
    pub sandbox: Sandbox,
    /// Each keeps a namespace alive.
    holders: Vec<Process>,
}

impl Hosts {
    /// In a user namespace, so that this needs no privilege.
    pub fn are_possible() -> bool {
        let trial =
            "--user --map-root-user --net ip link add one type veth peer name two".split(' ');
        Command::new("unshare").args(trial).output().is_ok_and(|output| output.status.success())
    }

    pub fn new(sandbox: Sandbox) -> Self {
        for (program, name) in [("fuss", "fuss"), ("examples/rig", "rig")] {
            std::os::unix::fs::symlink(built(program), sandbox.path().join(name)).unwrap();
        }
        let hub = sandbox.start(Path::new("unshare"), "--user --map-root-user --net sleep 3600");
        let mut hosts = Self { sandbox, holders: Vec::new() };
        hosts.add(hub);
        for host in 1..=3 {
            let pid = hosts.add(hosts.start(HUB, "unshare --net sleep 3600"));
            hosts.ip(
                HUB,
                &format!("link add link{host} type veth peer name link{host} netns {pid}"),
            );
            for (end, address) in [(HUB, Self::hub_address(host)), (host, format!("10.0.{host}.2"))]
            {
                hosts.ip(end, &format!("address add {address}/24 dev link{host}"));
                hosts.ip(end, &format!("link set link{host} up"));
            }
        }
        hosts
    }

    fn add(&mut self, holder: Process) -> u32 {
        let pid = holder.pid();
        eventually(|| {
            (fs::read_to_string(format!("/proc/{pid}/comm")).ok()? == "sleep\n").then_some(())
        });
        self.holders.push(holder);
        self.ip(self.holders.len() - 1, "link set lo up");
        pid
    }

    /// As this host reaches it.
    pub fn hub_address(host: usize) -> String {
        format!("10.0.{host}.1")
    }

    /// `./fuss` and `./rig` are the programs under test.
    pub fn start(&self, host: usize, command: &str) -> Process {
        let pid = self.holders[host].pid();
        let enter = format!("--target {pid} --user --net --preserve-credentials {command}");
        self.sandbox.start(Path::new("nsenter"), &enter)
    }

    /// The command lines of all that runs there.
    pub fn processes(&self, host: usize) -> Vec<String> {
        let network = |pid: u64| fs::read_link(format!("/proc/{pid}/ns/net")).ok();
        let (theirs, all) =
            (network(self.holders[host].pid().into()), fs::read_dir("/proc").unwrap());
        let pids = all.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
        let pids = pids.filter(|&pid| network(pid) == theirs && is_alive(pid));
        pids.flat_map(|pid| fs::read_to_string(format!("/proc/{pid}/cmdline"))).collect()
    }

    /// The TCP ports on which something listens there.
    pub fn open_ports(&self, host: usize) -> Vec<u16> {
        const LISTENING: &str = "0A";
        let table =
            |name| fs::read_to_string(format!("/proc/{}/net/{name}", self.holders[host].pid()));
        let port = |line: &str| match Vec::from_iter(line.split_whitespace())[..] {
            [_, local, _, LISTENING, ..] => u16::from_str_radix(local.split_once(':')?.1, 16).ok(),
            _ => None,
        };
        String::from_iter(["tcp", "tcp6"].into_iter().flat_map(table))
            .lines()
            .filter_map(port)
            .collect()
    }

    pub fn ip(&self, host: usize, arguments: &str) {
        self.start(host, &format!("ip {arguments}")).succeeds();
    }

    /// The bytes that have crossed this host's link, in both directions together.
    pub fn traffic(&self, host: usize) -> u64 {
        let table =
            fs::read_to_string(format!("/proc/{}/net/dev", self.holders[host].pid())).unwrap();
        let (_, line) = table.split_once(&format!("link{host}:")).unwrap();
        let counts: Vec<u64> =
            line.split_whitespace().take(10).map(|n| n.parse().unwrap()).collect();
        counts[0] + counts[8]
    }
}
