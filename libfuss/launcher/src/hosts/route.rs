//! How an outpost is started on a host.
//!
//! ssh hands its arguments to a shell, and other launch commands do not. So the only argument is `sh`,
//! which needs no quoting, and that shell reads the rest from its standard input.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use fskernel_core::{HostSpec, Scenario};
use fuss_sdk::Result;

use crate::program::Program;
use crate::scenario::resolve;

/// The lines by which the script tells how far it has got.
pub const REACHED: &str = "FUSS: reached";
pub const NO_FOLDER: &str = "FUSS: no folder";
pub const NO_PROGRAM: &str = "FUSS: no program";

pub struct Route {
    pub launch: Vec<OsString>,
    /// As the scenario has it.
    pub typed: String,
    /// The scenario's folder here, in which the launch command runs.
    pub here: PathBuf,
    /// The way from that to the launcher's own.
    pub working_folder: String,
    /// The first of these that the host has is the scenario's folder there.
    pub folders: Vec<String>,
    /// The same for the program.
    pub programs: Vec<Vec<String>>,
    /// Then the launch command is none of the user's.
    pub is_in_cluster: bool,
}

impl Route {
    pub fn to(
        host: &str,
        spec: &HostSpec,
        scenario: &Scenario,
        program: &Program,
        is_in_cluster: bool,
    ) -> Result<Self> {
        let (here, working) = (fs::canonicalize(scenario.folder())?, env::current_dir()?);
        let way = |from, to| text(pathdiff::diff_paths(to, from).unwrap_or_default().join("."));
        let mut folders = vec![spec.folder.clone().unwrap_or_else(|| text(&here))];
        if is_in_cluster {
            // A node starts in its copy of the working folder, if it has been given one.
            folders.extend([way(&working, &here), ".".into()]);
        }
        let own = Vec::from_iter(program.own_command()?.iter().map(text));
        let by_name = scenario.program.clone().unwrap_or_else(|| vec![program.name()]);
        let words = spec.launch.as_deref().unwrap_or_default();
        Ok(Self {
            launch: resolve(scenario, scenario.folder(), words, &["hosts", host, "launch"])?,
            typed: words.join(" "),
            working_folder: way(&here, &working),
            programs: spec.program.clone().map_or(vec![own, by_name], |given| vec![given]),
            folders,
            here,
            is_in_cluster,
        })
    }

    /// One command, so that the shell has read all of it before the outpost takes its input over.
    pub fn script(&self) -> String {
        let enter = self.folders.iter().map(|it| format!("cd -- {} 2>/dev/null || ", quoted(it)));
        let start = self.programs.iter().map(|words| {
            let words = Vec::from_iter(words.iter().map(|word| quoted(word)));
            format!("command -v {} >/dev/null && exec {} outpost; ", words[0], words.join(" "))
        });
        let (enter, start) = (String::from_iter(enter), String::from_iter(start));
        format!(
            "{{ echo; echo {REACHED}; {enter}{{ echo {NO_FOLDER}; exit; }}; {start}echo {NO_PROGRAM}; exit; }}\n"
        )
    }
}

fn text(path: impl AsRef<Path>) -> String {
    path.as_ref().to_string_lossy().into()
}

/// All of it is text to the shell, but for a `~` at its start, which is the home folder there.
fn quoted(word: &str) -> String {
    match word.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with('/')) {
        Some(rest) => format!("\"$HOME\"{}", quoted(rest)),
        None => shlex::try_quote(&word.replace('\0', "")).unwrap_or_default().into(),
    }
}
