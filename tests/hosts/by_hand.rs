//! A match on three hosts, with modules that the user starts.

use super::network::{HUB, Hosts};
use super::scenarios::{proxy_for_each, soccer};
use crate::support::{Sandbox, eventually, skip};

#[test]
fn three_hosts_play_the_match_of_one_through_a_link_that_is_cut_and_mended() {
    if !Hosts::are_possible() {
        return skip("`unshare`, `ip` and user namespaces");
    }
    let hosts = Hosts::new(Sandbox::new(&soccer(15, &proxy_for_each(["elsewhere = true"; 2]))));
    let ask = |command: &str| hosts.sandbox.fuss(command);
    let on_one_host = ask("soccer match --json --seed 7 server::half_time=15").json();

    ask("credentials keys").succeeds();
    let options = "--json --paused --run-dir run --kernel 0.0.0.0:7400 --credentials keys";
    let run = hosts.start(HUB, &format!("./fuss run scenario.toml {options}"));
    let proxies = [(1, "left"), (2, "right")].map(|(host, name)| {
        let kernel = Hosts::hub_address(host);
        hosts
            .start(host, &format!("./fuss module {name} --kernel {kernel}:7400 --credentials keys"))
    });
    hosts.sandbox.status_when("--run-dir run", |status| status["state"] == "paused");
    ask("step 100 --run-dir run").succeeds();

    hosts.ip(HUB, "link set link2 down");
    ask("resume --run-dir run").succeeds();
    eventually(|| run.stderr().contains("s for module `right`, which").then_some(()));
    assert!(ask("status --json --run-dir run").json()["step"].as_u64() <= Some(101));
    hosts.ip(HUB, "link set link2 up");

    let on_three = run.json();
    assert_eq!(
        (&on_three["digest"], &on_three["steps"]),
        (&on_one_host["digest"], &on_one_host["steps"])
    );
    proxies.into_iter().for_each(|proxy| drop(proxy.succeeds()));
}
