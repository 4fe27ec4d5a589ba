//! The market, as whole runs.

use fuss_market::{ACCOUNTS, EFFICIENCY};
use libfuss::Trial;
use serde_json::Value;

use crate::support::{Sandbox, eventually};

const EXAMPLE: &str = include_str!("../examples/market/scenario.toml");

/// Half of them buy. `times` gives more parameters for each id.
fn market(seed: u64, traders: u32, closes: &str, times: impl Fn(u32) -> String) -> String {
    let trader = |id: u32| {
        let (role, every) =
            (["buyer", "seller"][id as usize % 2], [200, 300, 500][id as usize % 3]);
        let parameters = format!("id = {id}, role = '{role}', every = '{every}ms'{}", times(id));
        format!("t{id} = {{ kind = 'trader', parameters = {{ {parameters} }} }}\n")
    };
    let traders: String = (1..=traders).map(trader).collect();
    format!("seed = {seed}\n[modules]\nexchange.parameters.closes = '{closes}'\n{traders}")
}

const PACES: [&str; 2] = ["", ", irregular = true"];

#[test]
fn random_traders_who_avoid_losses_make_nearly_all_the_possible_surplus() {
    for pace in PACES {
        let efficiencies = Vec::from_iter((1..=20).map(|seed| {
            let scenario = market(seed, 12, "2m", |_| pace.into());
            let trial = Trial::start(&fuss_sim::program(), &scenario).unwrap();
            trial.step(u32::MAX.into()).unwrap();
            trial.download(EFFICIENCY).unwrap()
        }));
        let mean = efficiencies.iter().sum::<f64>() / 20.0;
        let least = efficiencies.iter().copied().fold(1.0, f64::min);
        println!("mean {mean:.3}, least {least:.3}{pace}");
        assert!(mean > 0.9 && efficiencies.iter().all(|&it| it <= 1.0), "{efficiencies:?}");
    }
}

#[test]
fn traders_come_and_go_at_their_times() {
    for pace in PACES {
        let present_at = |time: &str| {
            let scenario = EXAMPLE.replace(PACES[1], pace).replace("10m", time);
            let trial = Trial::start(&fuss_sim::program(), &scenario).unwrap();
            trial.step(u32::MAX.into()).unwrap();
            let accounts = trial.download(ACCOUNTS).unwrap().into_values();
            Vec::from_iter(accounts.filter(|it| !it.has_left).map(|it| it.trader))
        };
        assert_eq!(present_at("4s 900ms"), [1, 2, 3, 5, 6, 7]);
        assert_eq!(present_at("3m 59s"), [1, 2, 3, 4, 5, 6, 7, 8]);
        assert_eq!(present_at("6m 100ms"), [1, 2, 4, 5, 7, 8]);
    }
}

#[test]
fn two_hundred_traders_give_one_digest_in_any_layout() {
    let times = |id: u32| {
        format!(
            ", arrives = '{}s', leaves = '{}s'{}",
            id % 5,
            6 + id % 7,
            PACES[id as usize / 100 % 2]
        )
    };
    let sandbox = Sandbox::new(&market(1, 200, "10s", times));
    let together = sandbox.fuss("run scenario.toml --json --single-process").json();
    assert!(!together["outcome"].as_str().unwrap().starts_with("0 "), "{together}");
    assert_eq!(sandbox.fuss("run scenario.toml --json").json(), together);
}

#[test]
fn a_trader_that_the_scenario_does_not_name_can_join_trade_and_be_killed() {
    let sandbox = Sandbox::new(&market(1, 1, "10h", |_| ", units = 50".into()));
    let run = sandbox.fuss("run scenario.toml --run-dir run --pace 100 --record run.mcap");
    sandbox.status_when("--run-dir run", |status| status["step"].as_u64() > Some(1));
    let guest = sandbox.fuss("module trader --run-dir run");
    let accounts = || {
        serde_json::from_str::<Value>(&sandbox.fuss("get market.accounts --run-dir run").succeeds())
            .unwrap()
    };
    eventually(|| (accounts()["0"]["goods"].as_u64() > Some(0)).then_some(()));
    drop(guest);
    sandbox.status_when("--run-dir run", |status| status["modules"].as_array().unwrap().len() == 2);
    let held = accounts();
    assert_eq!(held["0"]["goods"].as_u64().unwrap() + held["1"]["goods"].as_u64().unwrap(), 50);
    run.ctrl_c();
    run.finish();
    sandbox.fuss("replay run.mcap --verify").succeeds();
}

#[test]
fn mistakes_are_named() {
    for (old, new, words) in [
        ("id = 5", "id = 1", "a buyer and a seller both have the id 1"),
        ("exchange.parameters", "# ", "no exchange has opened this trader's account. Add one"),
        ("\"700ms\"", "\"0s\"", "give at least"),
    ] {
        Sandbox::new(&EXAMPLE.replace(old, new)).fuss("run scenario.toml").fails_with(words);
    }
}
