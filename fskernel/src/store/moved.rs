//! Finding a stored scenario's files, after its project has been moved, copied or sent elsewhere.

use std::fs;
use std::path::{Path, PathBuf};

use fskernel_core::Scenario;
use fuss_proto::recording::Start;

use super::claim::folder_of;

/// How many folders up from a stored file its scenario is looked for, and how many down from there.
const REACH: usize = 3;

/// What was in or near one folder is now as near to another.
struct Move<'a> {
    from: &'a Path,
    to: PathBuf,
}

impl Move<'_> {
    fn apply(&self, old: &Path) -> Option<PathBuf> {
        let mut common = self.from.ancestors().zip(self.to.ancestors());
        common.find_map(|(then, now)| Some(now.join(old.strip_prefix(then).ok()?)))
    }

    /// The new name of what an absolute path names, if that has come along.
    fn follow(&self, text: &str) -> Option<String> {
        let old = Some(Path::new(text)).filter(|old| old.is_absolute())?;
        let is_further_up = self.from.parent().is_some_and(|above| above.starts_with(old));
        let new = self.apply(old).filter(|new| !is_further_up && new != old && new.exists())?;
        new.into_os_string().into_string().ok()
    }

    fn follow_command(&self, command: &str) -> Option<String> {
        let words = shlex::split(command)?;
        let follow = |word: &String| self.follow(word).unwrap_or_else(|| word.clone());
        let moved: Vec<_> = words.iter().map(follow).collect();
        shlex::try_join(moved.iter().map(String::as_str)).ok().filter(|_| moved != words)
    }

    /// Says whether anything was changed.
    fn rewrite(&self, key: &str, value: &mut toml::Value) -> bool {
        match value {
            toml::Value::String(text) => {
                let is_command = ["command", "program"].contains(&key);
                let new = if is_command { self.follow_command(text) } else { self.follow(text) };
                new.map(|new| *text = new).is_some()
            }
            toml::Value::Array(items) => {
                items.iter_mut().fold(false, |any, item| self.rewrite("", item) | any)
            }
            toml::Value::Table(table) => {
                // Initial values are state, and not names of files.
                let parts = table.iter_mut().filter(|(key, _)| *key != "blocks");
                parts.fold(false, |any, (key, part)| self.rewrite(key, part) | any)
            }
            _ => false,
        }
    }

    /// The scenario's text, with its absolute paths following the move.
    fn rewritten(&self, text: &str) -> Option<String> {
        let mut document: toml::Table = toml::from_str(text).ok()?;
        // Other hosts have not moved.
        let parts = document.iter_mut().filter(|(key, _)| *key != "blocks" && *key != "hosts");
        let has_changed = parts.fold(false, |any, (key, part)| self.rewrite(key, part) | any);
        has_changed.then(|| toml::to_string(&document).ok())?
    }
}

pub fn scenario_of(start: &Start, file: &Path) -> crate::Result<Scenario> {
    let old = Path::new(&start.scenario_path);
    let mut scenario = Scenario::parse(old, &start.scenario)?;
    let here = file.canonicalize().map(|file| folder_of(&file).to_owned()).unwrap_or_default();
    if let Some(moved) = find_move(start, &scenario, here) {
        // A scenario that a command has made has a name, and no path.
        let path = moved.apply(old).filter(|_| old.is_absolute()).unwrap_or(old.into());
        let text = moved.rewritten(&start.scenario);
        scenario = Scenario::parse(&path, text.as_ref().unwrap_or(&start.scenario))?;
    }
    scenario.stored_in = Some(file.into());
    Ok(scenario)
}

fn find_move<'a>(start: &'a Start, stored: &Scenario, here: PathBuf) -> Option<Move<'a>> {
    let (old, written_in) = (Path::new(&start.scenario_path), Path::new(&start.folder));
    let with_file = written_in.is_absolute().then(|| Move { from: written_in, to: here.clone() });
    if !old.is_absolute() {
        return with_file;
    }
    let of_scenario = |new: &Path| Move { from: folder_of(old), to: folder_of(new).into() };
    let likely = with_file.as_ref().and_then(|moved| moved.apply(old));
    if likely.as_ref().is_some_and(|path| has_project(path, stored)) {
        return with_file;
    }
    let beside = here.join(old.file_name()?);
    let found = search(old, &start.scenario, &here);
    // Files that do not say where they were written were most likely beside their scenario.
    let is_beside = with_file.is_none() && beside.is_file();
    match found.or(is_beside.then(|| beside.clone())) {
        Some(new) => Some(of_scenario(&new)),
        None if folder_of(old).is_dir() => None,
        None => {
            if stored.program.is_some() || stored.modules.values().any(|it| it.command.is_some()) {
                tracing::warn!(
                    "the scenario's folder {} is gone. If its commands fail, give the scenario \
                     where it is now: to `replay` with --scenario, or to `run` before --restore.",
                    folder_of(old).display()
                );
            }
            Some(of_scenario(&likely.filter(|new| folder_of(new).is_dir()).unwrap_or(beside)))
        }
    }
}

/// Whether the scenario is at `path`, or some of what its commands name is in that folder.
fn has_project(path: &Path, stored: &Scenario) -> bool {
    let commands = stored.modules.values().map(|spec| &spec.command).chain([&stored.program]);
    let mut words = commands.flatten().flatten().map(Path::new).filter(|word| word.is_relative());
    path.is_file() || words.any(|word| folder_of(path).join(word).is_file())
}

/// The nearest file to `here` that has the scenario's name and text.
fn search(old: &Path, text: &str, here: &Path) -> Option<PathBuf> {
    let ends = || old.ancestors().skip(1).take(REACH).flat_map(|up| old.strip_prefix(up));
    let places = here.ancestors().take(REACH + 1).flat_map(|up| ends().map(|end| up.join(end)));
    let is_as_long = |path: &PathBuf| path.metadata().is_ok_and(|f| f.len() == text.len() as u64);
    places.filter(is_as_long).find(|path| fs::read(path).is_ok_and(|read| read == text.as_bytes()))
}
