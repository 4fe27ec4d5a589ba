//! `--set` and `sweep`.

mod measures;
mod mishaps;
mod overrides;
mod tables;

use std::collections::BTreeMap;

use crate::support::Sandbox;

const TANK: &str = "\
until = '4s'
[modules.tank]
parameters = { area = 1.0, noise = 0.0 } # in metres
[blocks]
level = 10.0
";

type Row = BTreeMap<String, String>;

fn rows(sandbox: &Sandbox, file: &str) -> Vec<Row> {
    csv::Reader::from_path(sandbox.path().join(file))
        .unwrap()
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

fn column(sandbox: &Sandbox, folder: &str, name: &str) -> Vec<String> {
    rows(sandbox, &format!("{folder}/results.csv")).iter().map(|row| row[name].clone()).collect()
}
