//! The parts of a scenario that all rescue runs have in common.

use fuss_rescue_city::City;
use libfuss::Result;
use toml::{Table, toml};

/// Every run has these, with no parameters.
const SIMULATORS: [&str; 9] = [
    "perception",
    "civilians",
    "dispatch",
    "injury",
    "traffic",
    "clearing",
    "radio",
    "collapse",
    "score",
];

/// All modules but the agents. `fire` may have the number of ignitions.
pub fn world(city: City, fire: Option<Option<u32>>) -> Result<Table> {
    let mut modules = Table::from_iter(SIMULATORS.map(|name| (name.into(), Table::new().into())));
    modules.insert("city".into(), with(Table::try_from(city)?));
    if let Some(count) = fire {
        let ignitions = count.map(|count| ("ignitions".into(), count.into()));
        modules.insert("fire".into(), with(ignitions.into_iter().collect()));
    }
    Ok(modules)
}

pub fn with(parameters: Table) -> toml::Value {
    toml! { parameters = parameters }.into()
}
