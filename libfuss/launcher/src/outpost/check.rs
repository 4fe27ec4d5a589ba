//! Whether this host has all that its modules need.

use std::collections::HashMap;
use std::path::Path;

use fuss_sdk::Result;

use crate::link::{Brief, FileHash, Recipe};
use crate::process::ProcessSpec;
use crate::program::Program;
use crate::scenario::find_command;

/// Gives how each module is started. `folder` is the scenario's.
pub fn against(
    brief: &Brief,
    program: &Program,
    folder: &Path,
) -> Result<HashMap<String, ProcessSpec>> {
    brief.files.iter().try_for_each(|theirs| theirs.check(&FileHash::of(folder, &theirs.path)))?;
    let spec = |(name, recipe): (&String, &Recipe)| {
        let (words, folder) = match recipe {
            Recipe::Kind(kind) if program.catalogue.maker(kind).is_err() => Err(format!(
                "its program has no kind `{kind}` for module `{name}`. Build that there anew, or give \
                 the host another `program`."
            ))?,
            Recipe::Kind(_) => (program.command_for_module(name)?, None),
            Recipe::Command(words) => {
                let found = find_command(words, folder);
                (found.map_err(|fault| format!("module `{name}`: {fault}"))?, Some(folder.into()))
            }
        };
        Ok((name.clone(), ProcessSpec { name: name.clone(), words, folder, ..Default::default() }))
    };
    brief.modules.iter().map(spec).collect()
}
