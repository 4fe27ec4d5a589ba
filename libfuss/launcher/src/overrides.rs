//! The option `--set`.

use fskernel_core::{Override, Scenario};
use fuss_sdk::Result;

#[derive(Clone, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Overrides {
    /// Change a parameter or an initial value, as in tank.area=2 or level=0.5; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    pub set: Vec<Override>,
}

/// `is_restored` if the run goes on from a stored one.
pub fn apply(scenario: Scenario, overrides: &[Override], is_restored: bool) -> Result<Scenario> {
    for change in overrides.iter().filter(|_| is_restored) {
        if scenario.target_of(&change.name)?.keys.first().is_some_and(|key| key == "blocks") {
            return Err(format!(
                "{change}: a run that goes on from a checkpoint takes its blocks from there, so an \
                 initial value would change nothing. Change a parameter, as in MODULE.PARAMETER."
            )
            .into());
        }
    }
    Ok(scenario.with(overrides)?)
}
