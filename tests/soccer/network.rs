//! Three hosts, as network namespaces: the kernel's, and two with a link to it each.
#![allow(dead_code, reason = "the test and the benchmark each use their own part")]

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::{Process, Sandbox, eventually};

/// The kernel's host. The others are 1 and 2, and so are their links.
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
        let hub = sandbox.start(Path::new("unshare"), "--user --map-root-user --net sleep 3600");
        let mut hosts = Self { sandbox, holders: Vec::new() };
        hosts.add(hub);
        for host in [1, 2] {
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

    /// `./fuss` is the program under test.
    pub fn start(&self, host: usize, command: &str) -> Process {
        std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_fuss"), self.sandbox.path().join("fuss"))
            .ok();
        let pid = self.holders[host].pid();
        let enter = format!("--target {pid} --user --net --preserve-credentials {command}");
        self.sandbox.start(Path::new("nsenter"), &enter)
    }

    pub fn ip(&self, host: usize, arguments: &str) {
        self.start(host, &format!("ip {arguments}")).succeeds();
    }

    /// The bytes and packets that have crossed this host's link, in both directions together.
    pub fn traffic(&self, host: usize) -> [u64; 2] {
        let table =
            fs::read_to_string(format!("/proc/{}/net/dev", self.holders[host].pid())).unwrap();
        let (_, line) = table.split_once(&format!("link{host}:")).unwrap();
        let counts: Vec<u64> =
            line.split_whitespace().take(10).map(|n| n.parse().unwrap()).collect();
        [counts[0] + counts[8], counts[1] + counts[9]]
    }
}

/// A short match, with these sections for its player proxies.
pub fn scenario(half_time: u32, proxies: &str) -> String {
    format!(
        "seed = 7
         [modules.referee]
         [modules.coach]
         [modules.field.parameters.server]
         synch_mode = true
         auto_mode = true
         half_time = {half_time}
         nr_extra_halfs = 0
         penalty_shoot_outs = false
         kick_off_wait = 5
         game_over_wait = 5
         {proxies}"
    )
}

/// A proxy with its built-in team for each of the other hosts. They are named by their sides.
pub const PROXY_FOR_EACH: &str = "
    [modules.left]
    kind = 'player-proxy'
    elsewhere = true
    parameters = { side = 'left', builtin.left = 'Left', expect_players = 22, quiet = true }
    [modules.right]
    kind = 'player-proxy'
    elsewhere = true
    parameters = { side = 'right', builtin.right = 'Right', expect_players = 22, quiet = true, port = 7000 }";
