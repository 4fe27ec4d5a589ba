//! Telling a team file from a start command, and reading one.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use fuss_soccer_team::Agreement;
use libfuss::Result;

pub const BUILT_IN: &str = "builtin";
const MOST_BYTES: u64 = 64 << 10;

/// The text of a built-in team's file, which for `builtin` is empty. A start command has none.
pub fn of(team: &str) -> Result<Option<String>> {
    let is_command = team.contains(char::is_whitespace) && !Path::new(team).is_file();
    match team {
        BUILT_IN => Ok(Some(String::new())),
        _ if team.to_lowercase().ends_with(".toml") && !is_command => {
            Ok(Some(read(team.as_ref())?.0))
        }
        _ => Ok(None),
    }
}

pub fn read(path: &Path) -> Result<(String, Agreement)> {
    let (name, mut text) = (path.display().to_string(), String::new());
    let read =
        File::open(path).and_then(|file| file.take(MOST_BYTES + 1).read_to_string(&mut text));
    if read.map_err(|error| format!("cannot read the team file {name}: {error}"))? as u64
        > MOST_BYTES
    {
        return Err(format!("{name} is larger than a team file may be, 64 KiB").into());
    }
    let agreement = Agreement::read(&name, &text)?;
    Ok((text, agreement))
}
