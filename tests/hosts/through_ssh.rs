//! One command starts a run on all its hosts, and heals it.

use serde_json::Value;

use super::network::HUB;
use super::scenarios::{proxy_for_each, soccer, twenty_readers};
use super::sshd::{PORT, Servers};
use crate::support::{Process, eventually, skip};

const RESCUE: &str = "
    seed = 7
    steps = 40
    [modules]
    city.parameters.buildings = 50
    ambulance = { kind = 'agents', parameters.services = ['ambulance'], host = ['h1', 'h2'] }
    fire = { kind = 'agents', parameters.services = ['fire'], host = 'h2' }
    police = { kind = 'agents', parameters.services = ['police'], host = 'h3' }
    civilians = {}
    clearing = {}
    collapse = {}
    dispatch = {}
    injury = {}
    perception = {}
    radio = {}
    score = {}
    traffic = {}";

fn servers(scenario: &str, keys: &str) -> Option<Servers> {
    if !Servers::are_possible() {
        skip("`unshare`, `ip`, user namespaces and OpenSSH's server");
        return None;
    }
    Some(Servers::new(scenario, keys))
}

impl Servers {
    /// At rest after this many steps.
    fn run_to(&self, program: &str, step: u64) -> Process {
        let run = self.run(program, "--history --paused");
        self.when(|status| status["state"] == "paused");
        self.ask(&format!("step {step}"));
        run
    }

    fn ask(&self, command: &str) {
        self.hosts.sandbox.fuss(&format!("{command} --run-dir run")).succeeds();
    }

    #[track_caller]
    fn when(&self, wanted: impl Fn(&Value) -> bool) -> Value {
        self.hosts.sandbox.status_when("--run-dir run", wanted)
    }

    #[track_caller]
    fn is_left_by_all(&self, host: usize) {
        eventually(|| self.visitors(host).is_empty().then_some(()));
    }
}

fn is_on(status: &Value, module: &str, host: &str) -> bool {
    let mut modules = status["modules"].as_array().into_iter().flatten();
    modules
        .any(|it| it["name"] == module && it["host"] == host && it["transport"] == "shared-memory")
}

#[test]
fn a_match_is_that_of_one_process_though_a_team_s_host_is_killed() {
    let proxies = proxy_for_each(["host = ['h1', 'h3']", "host = 'h2'"]);
    let Some(mut servers) = servers(&soccer(15, &proxies), "timeout = '2s'") else { return };
    let in_one_process = servers.run("fuss", "--history --single-process").json();

    let run = servers.run_to("fuss", 100);
    let status = servers.when(|_| true);
    assert!(is_on(&status, "left", "h1") && is_on(&status, "right", "h2"), "{status}");
    let ports = [HUB, 1, 2].map(|host| servers.hosts.open_ports(host));
    assert_eq!(ports, [vec![], vec![PORT], vec![PORT]]);

    servers.kill_everything_on(1);
    servers.ask("step 1");
    servers.when(|status| is_on(status, "left", "h3"));
    servers.ask("resume");
    assert_eq!(run.json(), in_one_process);
    assert_eq!([servers.visitors(2), servers.visitors(3)].concat(), [""; 0]);
}

#[test]
fn rescue_is_that_of_one_process_though_a_host_is_cut_off_and_comes_back() {
    let Some(servers) = servers(RESCUE, "timeout = '2s'") else { return };
    let in_one_process = servers.run("fuss", "--history --single-process").json();

    let run = servers.run_to("fuss", 15);
    let status = servers.when(|_| true);
    let places = [("ambulance", "h1"), ("fire", "h2"), ("police", "h3")];
    assert!(places.iter().all(|(module, host)| is_on(&status, module, host)), "{status}");

    servers.hosts.ip(HUB, "link set link1 down");
    servers.ask("step 5");
    servers.is_left_by_all(1);
    servers.hosts.ip(HUB, "link set link1 up");
    let status = servers.when(|status| status["links"][0]["connected"] == true);
    assert!(is_on(&status, "ambulance", "h2") && status["links"][0]["losses"] == 1, "{status}");
    servers.ask("resume");
    assert_eq!(run.json(), in_one_process);
}

#[test]
fn a_launcher_that_is_killed_leaves_no_process() {
    let Some(servers) = servers(RESCUE, "timeout = '1h'") else { return };
    let run = servers.run_to("fuss", 1);
    assert!((1..=3).all(|host| servers.visitors(host).len() >= 2));
    drop(run);
    (HUB..=3).for_each(|host| servers.is_left_by_all(host));
}

#[test]
fn a_block_crosses_once_for_twenty_readers_wherever_it_is_written() {
    const STEPS: u64 = 10;
    for writer in ["", "host = 'h1'"] {
        let Some(servers) = servers(&twenty_readers(writer, "host = 'h1'"), "") else { return };
        let report = servers.run("rig", &format!("--steps {STEPS}")).json();
        assert_eq!(report, servers.run("rig", &format!("--steps {STEPS} --single-process")).json());
        let mebibytes = servers.hosts.traffic(1) as f64 / (STEPS << 20) as f64;
        assert!((1.0..1.1).contains(&mebibytes), "{mebibytes} MiB a step");
    }
}

#[test]
fn what_is_wrong_with_a_host_takes_one_line() {
    let scenario = "steps = 1\nmodules.weather = { data = 'weather.csv', host = 'h1' }";
    let Some(servers) = servers(scenario, "") else { return };
    let sandbox = &servers.hosts.sandbox;
    sandbox.write("weather.csv", "time,wind\n0,1");
    let prepare = "mkdir copy && echo time,wind > copy/weather.csv && ssh-keygen -q -t ed25519 -N '' -f other";
    sandbox.shell(prepare).succeeds();
    let scenario = sandbox.text("scenario.toml");
    for (right, wrong, words) in [
        ("10.0.1.2", "h1.invalid", "Could not resolve hostname h1.invalid"),
        ("10.0.1.2", "-p 9 10.0.1.2", "Connection refused"),
        (
            "-F ssh_config",
            "-F /dev/null -p 2222 -l guest -o UserKnownHostsFile=known_hosts -i other",
            "Permission denied (publickey)",
        ),
        (
            "-F ssh_config",
            "-F ssh_config -o UserKnownHostsFile=/dev/null",
            "Host key verification failed",
        ),
        ("-F ssh_config", "-n -F ssh_config", "pass standard input on"),
        ("[hosts.h1]", "[hosts.h1]\nprogram = 'no-fuss'", "it has no program `no-fuss`"),
        ("[hosts.h1]", "[hosts.h1]\nfolder = '~/gone'", "it has no folder ~/gone"),
        (
            "[hosts.h1]",
            "[hosts.h1]\nfolder = '~/copy'",
            "the file weather.csv is not the same there",
        ),
    ] {
        sandbox.write("scenario.toml", scenario.replace(right, wrong));
        let said = servers.run("fuss", "").finish();
        let lines =
            Vec::from_iter(said.stderr.lines().filter(|it| !it.contains("the run has waited")));
        assert!(said.status.code() == Some(1) && lines.len() == 1, "{said:?}");
        assert!(lines[0].starts_with("error: host `h1`: ") && lines[0].contains(words), "{said:?}");
    }
}
