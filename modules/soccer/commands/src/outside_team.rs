//! A team that is started by a command: starting it, and noticing when it lets the match down.

use std::net::IpAddr;
use std::path::{Path, PathBuf};

use fuss_soccer_model::settings::ServerOptions;
use fuss_soccer_model::{PlayMode, Roster, Side, World};
use fuss_soccer_referee::steward::TOO_LATE;
use fuss_soccer_wire::agent::team_name;
use libfuss::Result;
use libfuss::launch::ShellCommand;

/// Dropping this stops the team.
pub struct OutsideTeam {
    pub side: Side,
    name: String,
    command: String,
    log: Option<PathBuf>,
    /// With the time and the play mode at which it was started.
    process: Option<(ShellCommand, (u32, PlayMode))>,
}

impl OutsideTeam {
    /// `command` has blanks to fill in.
    pub fn new(
        side: Side,
        command: &str,
        name: &str,
        host: IpAddr,
        server: &ServerOptions,
        run_dir: Option<&Path>,
    ) -> Result<Self> {
        if server.port == 0 || server.olcoach_port == 0 {
            return Err("a team cannot be told of port 0. Leave the ports to the match.".into());
        }
        let command = command
            .replace("{host}", &host.to_string())
            .replace("{port}", &server.port.to_string())
            .replace("{coach_port}", &server.olcoach_port.to_string());
        Ok(Self {
            side,
            name: name.into(),
            command,
            log: run_dir.map(|folder| folder.join(format!("{}-team.log", word(side)))),
            process: None,
        })
    }

    /// Does nothing after the first time. In a restored match, the team gets the name that it had.
    pub fn start(&mut self, world: &World) -> Result {
        if self.process.is_none() {
            let known = Some(&world[self.side].name).filter(|name| !name.is_empty());
            self.command = self.command.replace("{name}", &team_name(known.unwrap_or(&self.name))?);
            let process = ShellCommand::start_logged(&self.command, self.log.as_deref())?;
            self.process = Some((process, (world.clock.time, world.mode)));
        }
        Ok(())
    }

    /// Fails if the team is absent, and can no longer come.
    pub fn check(&self, world: &World, roster: &Roster) -> Result {
        let vacancies = roster.vacancies.iter().filter(|player| player.side() == self.side).count();
        let is_absent = world[self.side].size == 0
            || vacancies > 0 && vacancies == world.squad(self.side).count();
        let is_early = (world.clock.time, world.mode) == (0, PlayMode::BeforeKickOff);
        let has_left = is_early && world[self.side].size > 0 && world.squad(self.side).count() == 0;
        let what = match &self.process {
            Some((process, _)) if is_absent && process.ending().is_some_and(|it| it.is_err()) => {
                "did not join, since its command failed."
            }
            Some((_, start)) if is_absent && *start != (world.clock.time, world.mode) => &format!(
                "{TOO_LATE}. Its command must pass on {{host}}, {{port}} and {{name}}; if it is \
                     just slow, raise server::connect_wait."
            ),
            Some(_) if has_left => "has left before kick-off.",
            _ => return Ok(()),
        };
        Err(format!("the {} team {what}\n{}", word(self.side), self.evidence()).into())
    }

    pub fn interrupt(&mut self) {
        self.process.iter_mut().for_each(|(process, _)| process.interrupt());
    }

    /// Its command, and the end of its output.
    pub fn evidence(&self) -> String {
        let lines = self.process.iter().flat_map(|(process, _)| {
            process.last_lines().unwrap_or_else(|error| vec![error.to_string()])
        });
        let output: String = lines.map(|line| format!("\n  {line}")).collect();
        let heading = if output.is_empty() { "It printed nothing." } else { "Its output ends:" };
        format!("The {} team's command was: {}\n{heading}{output}", word(self.side), self.command)
    }
}

pub fn word(side: Side) -> &'static str {
    side.pick("left", "right")
}
