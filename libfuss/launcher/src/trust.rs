//! The commands in a recording or a checkpoint, which may have come from a stranger.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use fskernel::load_scenario;
use fskernel_core::Scenario;
use fuss_sdk::Result;
use fuss_text::printable_line;

use crate::environment::HANDED_OVER_IN;
use crate::program::Program;

/// Those that a run of it starts, as they would be typed, but for any that the user has swapped in.
pub fn commands_of(program: &Program, scenario: &Scenario) -> Vec<String> {
    let started = scenario.modules.values().filter(|spec| !spec.elsewhere && spec.folder.is_none());
    let of_modules = started.filter_map(|spec| spec.command.as_ref());
    let is_used = |host: &String| scenario.modules.values().any(|spec| spec.hosts.contains(host));
    let hosts = scenario.hosts.iter().filter(|(name, _)| is_used(name));
    let typed = |words: &Vec<String>| {
        shlex::try_join(words.iter().map(String::as_str)).unwrap_or_else(|_| words.join(" "))
    };
    let of_hosts = hosts.map(|(_, host)| {
        let program = host.program.as_ref().or(scenario.program.as_ref());
        let words = Vec::from_iter(host.launch.iter().chain(program).map(typed)).join(" ");
        host.folder.iter().fold(words, |words, folder| format!("{words}  # there in {folder}"))
    });
    let in_parameters = scenario.modules.values().flat_map(|spec| {
        let starters = program.starters.iter().filter(|(kind, _)| *kind == spec.kind);
        let keys = starters.flat_map(|(_, keys)| *keys);
        keys.filter_map(|&key| Some(spec.parameters.get(key)?.as_str()?.to_owned()))
    });
    let programs = program.other_for(scenario).into_iter().chain(of_modules).map(typed);
    programs.chain(of_hosts).chain(in_parameters).collect()
}

/// Call this before anything of the scenario's is started.
pub fn confirm(program: &Program, scenario: &Scenario, is_trusted: bool) -> Result {
    let (Some(file), commands) = (&scenario.stored_in, commands_of(program, scenario)) else {
        return Ok(());
    };
    // The program that handed the scenario over has asked.
    if std::env::var_os(HANDED_OVER_IN).is_some() {
        return Ok(());
    }
    let is_the_users_own = || {
        let mut beside = load_scenario(Path::new(&scenario.origin)).ok()?;
        beside.modules.values_mut().for_each(|spec| spec.elsewhere = false);
        let own = commands_of(program, &beside);
        Some(commands.iter().all(|command| own.contains(command)))
    };
    let is_trusted = is_trusted || commands.is_empty() || is_the_users_own() == Some(true);
    confirm_commands(file, &commands, scenario.folder(), is_trusted).map_err(|refusal| {
        format!("{refusal} For another folder or other commands, give a scenario of your own.")
            .into()
    })
}

/// Shows the commands, and asks first if there is somebody to ask.
pub fn confirm_commands(
    file: &Path,
    commands: &[String],
    folder: &Path,
    is_trusted: bool,
) -> Result {
    if commands.is_empty() {
        return Ok(());
    }
    let (name, folder) = (file.display(), std::path::absolute(folder)?);
    tracing::info!("{name} starts these commands in {}:{}", folder.display(), listed(commands));
    if is_trusted || !can_ask() {
        return Ok(());
    }
    write!(io::stderr(), "Start them? [y/N] ")?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    match &*answer.trim().to_lowercase() {
        "y" | "yes" => Ok(()),
        _ => Err("nothing was started. With --trust, nothing is asked.".into()),
    }
}

pub fn can_ask() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

pub fn listed(commands: &[String]) -> String {
    commands.iter().map(|command| format!("\n  {}", printable_line(command))).collect()
}
