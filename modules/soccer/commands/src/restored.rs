//! The options of a match that goes on from a checkpoint or a recording.

use fuss_soccer_field::Field;
use fuss_soccer_model::settings::Options;
use libfuss::Result;
use libfuss::launch::Scenario;

#[derive(Default, serde::Deserialize)]
#[serde(default)]
struct Parameters {
    /// The field's.
    disable: Vec<String>,
    /// The player proxy's.
    team_files: toml::Table,
}

/// Where a match is served and logged is up to whoever restores it.
fn is_local(parameter: &str) -> bool {
    ["port", "_logging", "_log_dir"].iter().any(|ending| parameter.ends_with(ending))
}

/// Returns the saved match's options with the local ones of `here`, and its disabled players.
pub fn options(scenario: &Scenario, here: &Options) -> Result<(Options, Vec<String>)> {
    let field: Field = scenario.parameters_of("field")?.ok_or(
        "the file of --restore is not of a soccer match. Go on with it by `fuss run --restore`.",
    )?;
    let saved = field.options().changed();
    let saved = saved.into_iter().filter(|(name, _)| !is_local(name));
    let local = here.changed().into_iter().filter(|(name, _)| is_local(name));
    let mut options = Options::default();
    saved.chain(local).try_for_each(|(name, value)| options.set(&name, &value))?;
    Ok((options, scenario.parameters_of::<Parameters>("field")?.unwrap_or_default().disable))
}

/// Those of the saved match's built-in teams, by side.
pub fn team_files(scenario: &Scenario) -> Result<toml::Table> {
    Ok(scenario.parameters_of::<Parameters>("player-proxy")?.unwrap_or_default().team_files)
}
