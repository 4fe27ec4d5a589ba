//! What is particular to `fuss soccer batch` and `league`.

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::process::Command;

use fuss_batch::{Entrant, Game, Plan};
use fuss_soccer_model::settings::ServerOptions;
use fuss_soccer_referee::steward::TOO_LATE;
use fuss_soccer_wire::agent::team_name;
use libfuss::Result;

use crate::configuration::Configuration;
use crate::drill::{CYCLES, Drill};
use crate::r#match::refuse_start_commands;
use crate::team_file::{self, BUILT_IN};

/// A match's own parameters come after these. The command log is as large again, and seldom read.
const LOGGING: [&str; 2] = ["server::game_log_compression=1", "server::text_logging=off"];
const NEED_PLAYERS: &str = "--need-players";
const SYNCH_WAIT: &str = "--synch-wait";
const RECORD: &str = "--record";

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Soccer {
    /// A match is invalid if a team has fewer players than this [default: 11]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=11))]
    need_players: Option<u8>,
    /// How long a cycle waits for an outside team's (done) [default: 5s]
    #[arg(long, value_name = "TIME|forever", value_parser = crate::setup::time_or_forever)]
    synch_wait: Option<String>,
    /// Add the modules of this scenario that a match does not have, such as one more referee
    #[arg(long, value_name = "FILE")]
    with: Option<String>,
    #[command(flatten)]
    drill: Drill,
    /// Keep a recording of each match, as match.mcap in its folder
    #[arg(long)]
    record: bool,
    /// rcssserver's options, such as server::half_time=60
    #[arg(value_name = "GROUP::NAME=VALUE", allow_negative_numbers = true)]
    parameters: Vec<String>,
}

impl Game for Soccer {
    const NAME: &str = "soccer";
    const MATCHES: u32 = 10;
    const VERSIONS: &[&str] = &[BUILT_IN];
    const OPPONENTS: &[&str] = &[BUILT_IN];

    fn is_no_show(error: &str) -> bool {
        error.lines().next().is_some_and(|line| line.contains(TOO_LATE))
    }

    fn check_name(name: &str) -> Result {
        Ok(team_name(name).map(drop)?)
    }

    fn settle(&self, plan: &mut Plan, teams: &[&String]) -> Result {
        plan.set(NEED_PLAYERS, self.need_players, "11");
        plan.set(SYNCH_WAIT, self.synch_wait.as_ref(), "5s");
        if let Some(file) = &self.with {
            crate::setup::add_ons(file.as_ref())?;
            plan.options.insert("--with".into(), file.clone());
        }
        if let Some(moment) = self.drill.moment()? {
            plan.options.insert("--from".into(), serde_json::to_string(&moment)?);
            plan.set("--cycles", self.drill.cycles, &CYCLES.to_string());
            // The sides of a moment are not alike. In a league, each team must get both.
            plan.swap &= plan.is_league();
        }
        if self.record {
            plan.options.insert(RECORD.into(), "on".into());
        }
        if !self.parameters.is_empty() {
            plan.parameters.clone_from(&self.parameters);
        }
        for &team in teams.iter().filter(|&&team| team != BUILT_IN) {
            plan.team_files.extend(team_file::of(team)?.map(|text| (team.clone(), text)));
        }
        let mut configuration = Configuration::default();
        configuration.options.server.auto_mode = true;
        configuration.read_arguments(&plan.parameters)?;
        if configuration.help.is_some() {
            return Err("for the parameters, see `fuss soccer match server::help`".into());
        }
        let server = &configuration.options.server;
        refuse_start_commands(server)?;
        // It is no error, since a team's command may start a trainer as well.
        if let Some(cause) = why_endless(server) {
            let warning = format!("with {cause}, a match goes on until a trainer ends it");
            writeln!(io::stderr(), "warning: {warning}")?;
        }
        Ok(())
    }

    fn prepare(plan: &Plan, teams: [Entrant; 2], folder: &Path, command: &mut Command) -> Result {
        let mut has_outsider = false;
        for (side, Entrant { team, name }) in ["left", "right"].into_iter().zip(teams) {
            let copy = folder.join(format!("{side}-team.toml"));
            command.args([format!("--{side}-name={name}"), format!("--{side}")]);
            match plan.team_files.get(team) {
                Some(text) => fs::write(&copy, text).map(|()| command.arg(&copy))?,
                None => command.arg(team),
            };
            has_outsider |= team != BUILT_IN && !plan.team_files.contains_key(team);
        }
        for (name, value) in &plan.options {
            match name.as_str() {
                SYNCH_WAIT if !has_outsider => {}
                RECORD => _ = command.arg(RECORD).arg(folder.join("match.mcap")),
                _ => _ = command.arg(format!("{name}={value}")),
            }
        }
        command.args(LOGGING).args(&plan.parameters);
        Ok(())
    }
}

fn why_endless(server: &ServerOptions) -> Option<&str> {
    let causes = [
        (server.coach && !server.coach_w_referee, "server::coach=on"),
        (!server.auto_mode, "server::auto_mode=off"),
        (server.half_time <= 0, "a server::half_time of 0 or less"),
    ];
    causes.into_iter().find_map(|(holds, cause)| holds.then_some(cause))
}
