//! OpenSSH's server on each host but the kernel's.
#![allow(dead_code, reason = "the test and the benchmark each use their own part")]

use std::path::Path;

use super::network::{HUB, Hosts};
use crate::support::{Process, Sandbox, eventually};

const SSHD: &str = "/usr/sbin/sshd";
pub const PORT: u16 = 2222;

/// As a user other than root, for whom the server needs no privilege. That user exists only there.
const SERVE: &str = r#"
echo "guest:x:1000:1000::$PWD:/bin/sh" > "passwd-$$-$1"
mount --bind "passwd-$$-$1" /etc/passwd
unshare --user --map-user=1000 --map-group=1000 "$2" -D -e -f /dev/null -h "$PWD/key" \
    -o "ListenAddress 10.0.$1.2:$3" -o "AuthorizedKeysFile key.pub" -o "StrictModes no" -o "PidFile none" \
    -o "PasswordAuthentication no" -o "KbdInteractiveAuthentication no" -o "SetEnv \"TMPDIR=$PWD\"" &
wait
"#;

pub struct Servers {
    /// Each is the first process of its host, and takes all the others with it.
    inits: [Option<Process>; 3],
    pub hosts: Hosts,
}

impl Servers {
    pub fn are_possible() -> bool {
        Hosts::are_possible() && Path::new(SSHD).exists()
    }

    /// The scenario gets the hosts `h1`, `h2` and `h3`, each with these further keys.
    pub fn new(scenario: &str, keys: &str) -> Self {
        let section =
            |it| format!("\n[hosts.h{it}]\nlaunch = 'ssh -F ssh_config 10.0.{it}.2'\n{keys}");
        let hosts =
            Hosts::new(Sandbox::new(&format!("{scenario}{}", [1, 2, 3].map(section).concat())));
        hosts.sandbox.shell("ssh-keygen -q -t ed25519 -N '' -f key").succeeds();
        let (sandbox, key) = (&hosts.sandbox, hosts.sandbox.text("key.pub"));
        sandbox.write("known_hosts", format!("* {key}"));
        let client =
            "User guest\nIdentityFile key\nIdentityAgent none\nUserKnownHostsFile known_hosts";
        sandbox.write("ssh_config", format!("{client}\nPort {PORT}"));
        sandbox.write("serve.sh", SERVE);
        let init = "unshare --mount --pid --fork --kill-child --mount-proc sh serve.sh";
        let inits =
            [1, 2, 3].map(|it| Some(hosts.start(it, &format!("{init} {it} {SSHD} {PORT}"))));
        (1..=3).for_each(|host| eventually(|| (hosts.open_ports(host) == [PORT]).then_some(())));
        Self { inits, hosts }
    }

    /// On the kernel's host.
    pub fn run(&self, program: &str, options: &str) -> Process {
        self.hosts
            .start(HUB, &format!("./{program} run scenario.toml --json --run-dir run {options}"))
    }

    pub fn kill_everything_on(&mut self, host: usize) {
        self.inits[host - 1] = None;
    }

    /// Those that runs have started there.
    pub fn visitors(&self, host: usize) -> Vec<String> {
        let is_resident = |it: &String| it.contains("sshd") || it.starts_with("sleep");
        self.hosts.processes(host).into_iter().filter(|it| !is_resident(it)).collect()
    }
}
