//! `fuss soccer server`, which stands in for rcssserver.

use std::io::{self, Write};
use std::net::Ipv4Addr;
use std::process::ExitCode;
use std::time::Duration;

use fuss_soccer_model::Side;
use fuss_soccer_model::blocks::WORLD;
use fuss_soccer_model::settings::ServerOptions;
use fuss_soccer_wire::VERSION;
use libfuss::launch::{Run, ShellCommand};
use libfuss::{Program, Result};

use crate::configuration::Configuration;
use crate::restored;
use crate::result::MatchResult;
use crate::setup::Setup;

const POLL: Duration = Duration::from_millis(10);

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Arguments {
    #[command(flatten)]
    setup: Setup,
}

impl Arguments {
    pub fn execute(self, program: &Program, as_rcssserver: bool) -> Result<ExitCode> {
        let Self { mut setup } = self;
        let home = Configuration::of_rcssserver()?;
        let Some(options) = setup.options::<Self>("fuss soccer server", home)? else {
            return Ok(ExitCode::SUCCESS);
        };
        if as_rcssserver {
            setup.proxy.listen.get_or_insert(Ipv4Addr::UNSPECIFIED.into());
        }
        if let Some(scenario) = setup.run.restored()? {
            let (saved, _) = restored::options(&scenario, &options)?;
            let stored = [saved.server.team_l_start, saved.server.team_r_start];
            let started = [&options.server.team_l_start, &options.server.team_r_start];
            let is_started = |command: &String| !command.is_empty() && started.contains(&command);
            let commands = Vec::from_iter(stored.into_iter().filter(is_started));
            setup.run.confirm_restored(&commands)?;
        }
        // Scripts start rcssserver with `&`, which ignores this signal, and end it with just that.
        setup.run.always_heed_ctrl_c();
        let scenario = setup.scenario(&options)?;

        let output = setup.run.output()?;
        let version = env!("CARGO_PKG_VERSION");
        writeln!(io::stdout(), "fuss-{version}, in place of rcssserver-{VERSION}").ok();
        if let Some(seed) = setup.run.settle_seed(&scenario) {
            writeln!(io::stdout(), "Simulator Random Seed: {seed}").ok();
        }
        let run = Run::start(program, scenario, &setup.run)?;
        let mut teams = watch_over_teams(&run, &options.server)?;
        let result = MatchResult::wait_for(&run)?;
        teams.iter_mut().for_each(ShellCommand::interrupt);
        output.result(&result, &result.report)?;
        // To rcssserver, Ctrl-C is an ordinary way to end.
        Ok(if result.report.unsaved().is_some() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}

/// Starts them, and says if one fails, until the run ends.
fn watch_over_teams(run: &Run, options: &ServerOptions) -> Result<Vec<ShellCommand>> {
    let commands = [(Side::Left, &options.team_l_start), (Side::Right, &options.team_r_start)];
    let mut due = commands.into_iter().filter(|(_, command)| !command.is_empty()).peekable();
    let (mut teams, mut unreported) = (Vec::new(), Vec::new());
    // The first team to join plays on the left, so the right one has to wait for it.
    let left_has_joined = || run.download(WORLD).is_ok_and(|world| !world.left.name.is_empty());
    let may_start = |&(side, _): &_| run.is_set_up() && (side == Side::Left || left_has_joined());
    while (due.peek().is_some() || !unreported.is_empty()) && !run.has_ended(POLL) {
        if let Some((side, command)) = due.next_if(may_start) {
            writeln!(io::stdout(), "Starting \"/bin/sh -c {command}\"").ok();
            unreported.push((side, command, teams.len()));
            teams.push(ShellCommand::start(command)?);
        }
        unreported.retain(|&(side, command, index)| {
            let ending = teams[index].ending();
            if let Some(Err(how)) = &ending {
                tracing::warn!("server::team_{side}_start has failed: {command:?} {how}");
            }
            ending.is_none()
        });
    }
    Ok(teams)
}
