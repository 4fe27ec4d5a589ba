//! The options of a match that goes on from a checkpoint or a recording.

use std::path::Path;

use fuss_soccer_model::settings::Options;
use libfuss::Result;
use libfuss::internal::Archive;
use serde::Deserialize;

/// Where a match is served and logged is up to whoever restores it.
fn is_local(parameter: &str) -> bool {
    ["port", "_logging", "_log_dir"].iter().any(|ending| parameter.ends_with(ending))
}

/// Returns the saved match's options with the local ones of `here`, and its disabled players.
pub fn options(file: &Path, here: &Options) -> Result<(Options, Vec<String>)> {
    let scenario = Archive::open(file)?.scenario()?;
    let field =
        scenario.modules.values().find(|module| module.kind == "field").ok_or_else(|| {
            format!(
                "{} is not of a soccer match. Go on with it by `fuss run --restore`.",
                file.display()
            )
        })?;
    let saved = fuss_soccer_field::Field::deserialize(&field.parameters)?.options().changed();
    let saved = saved.into_iter().filter(|(name, _)| !is_local(name));
    let local = here.changed().into_iter().filter(|(name, _)| is_local(name));
    let mut options = Options::default();
    saved.chain(local).try_for_each(|(name, value)| options.set(&name, &value))?;
    let disabled = field.parameters.get("disable").map(Vec::deserialize).transpose()?;
    Ok((options, disabled.unwrap_or_default()))
}

/// Those of the saved match's built-in teams, by side.
pub fn team_files(file: &Path) -> Result<toml::Table> {
    let scenario = Archive::open(file)?.scenario()?;
    let files = scenario.modules.values().find_map(|module| module.parameters.get("team_files"));
    Ok(files.map(toml::Table::deserialize).transpose()?.unwrap_or_default())
}
