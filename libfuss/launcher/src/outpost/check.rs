//! Whether this host has all that its modules need.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use fuss_sdk::Result;

use crate::link::{Brief, FileHash, Recipe};
use crate::process::ProcessSpec;
use crate::program::Program;
use crate::scenario::find_command;

/// Gives how each module is started. `folder` is the scenario's, and `scratch` gets what was sent along.
pub fn against(
    brief: &Brief,
    program: &Program,
    folder: &Path,
    scratch: &Path,
) -> Result<HashMap<String, ProcessSpec>> {
    brief.files.iter().try_for_each(|theirs| theirs.check(&FileHash::of(folder, &theirs.path)))?;
    let mut unpacked = HashMap::new();
    for (index, (path, content)) in brief.pickles.iter().enumerate() {
        let file = scratch.join(format!("{index}.pickle"));
        fs::write(&file, BASE64_STANDARD.decode(content)?)?;
        unpacked.insert(path.as_str(), file);
    }
    let follow = |word: &String| {
        let class =
            word.rsplit_once(':').and_then(|(path, class)| Some((unpacked.get(path)?, class)));
        class.map_or_else(|| word.clone(), |(file, class)| format!("{}:{class}", file.display()))
    };
    let spec = |(name, recipe): (&String, &Recipe)| {
        let (words, folder) = match recipe {
            Recipe::Kind(kind) if program.catalogue.maker(kind).is_err() => Err(format!(
                "its program has no kind `{kind}` for module `{name}`. Build that there anew, or give \
                 the host another `program`."
            ))?,
            Recipe::Kind(_) => (program.command_for_module(name)?, None),
            Recipe::Command(words) => {
                let found = find_command(&Vec::from_iter(words.iter().map(follow)), folder);
                (found.map_err(|fault| format!("module `{name}`: {fault}"))?, Some(folder.into()))
            }
        };
        Ok((name.clone(), ProcessSpec { name: name.clone(), words, folder, ..Default::default() }))
    };
    brief.modules.iter().map(spec).collect()
}
