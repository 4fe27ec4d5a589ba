//! A team that is started by a command: starting it, and noticing when it lets the match down.

use std::fs::File;
use std::io;
use std::net::IpAddr;
use std::os::unix::fs::FileExt;
use std::path::Path;

use fuss_soccer_model::settings::ServerOptions;
use fuss_soccer_model::{PlayMode, Roster, Side, World};
use fuss_soccer_wire::agent::team_name;
use libfuss::Result;
use libfuss::internal::temporary_folder;

use super::team_process::TeamProcess;

pub const TOO_LATE: &str = "did not join in time";
const MOST_BYTES_SHOWN: u64 = 2000;
const MOST_LINES_SHOWN: usize = 15;

/// Dropping this stops the team.
pub struct Contestant {
    pub side: Side,
    name: String,
    command: String,
    output: File,
    /// With the time and the play mode at which it was started.
    process: Option<(TeamProcess, (u32, PlayMode))>,
}

impl Contestant {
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
            output: output_file(side, run_dir)?,
            process: None,
        })
    }

    /// Does nothing after the first time. In a restored match, the team gets the name that it had.
    pub fn start(&mut self, world: &World) -> Result {
        if self.process.is_none() {
            let known = Some(&world[self.side].name).filter(|name| !name.is_empty());
            self.command = self.command.replace("{name}", &team_name(known.unwrap_or(&self.name))?);
            let process = TeamProcess::start(&self.command, Some(&self.output))?;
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
        let output = end_of(&self.output).unwrap_or_else(|error| error.to_string());
        let heading = if output.is_empty() { "It printed nothing." } else { "Its output ends:" };
        format!("The {} team's command was: {}\n{heading}{output}", word(self.side), self.command)
    }
}

pub fn word(side: Side) -> &'static str {
    side.pick("left", "right")
}

fn output_file(side: Side, run_dir: Option<&Path>) -> Result<File> {
    let Some(path) = run_dir.map(|folder| folder.join(format!("{}-team.log", word(side)))) else {
        let refusal = |error| format!("cannot make a temporary file: {error}. Give a --run-dir.");
        return Ok(tempfile::tempfile_in(temporary_folder()).map_err(refusal)?);
    };
    let file = File::options().read(true).write(true).create(true).truncate(true).open(&path);
    Ok(file.map_err(|e| format!("cannot write {}: {e}. Give another --run-dir.", path.display()))?)
}

/// The last lines, each indented after a line break.
fn end_of(output: &File) -> io::Result<String> {
    let start = output.metadata()?.len().saturating_sub(MOST_BYTES_SHOWN);
    let mut bytes = [0; MOST_BYTES_SHOWN as usize];
    let length = output.read_at(&mut bytes, start)?;
    let text = String::from_utf8_lossy(&bytes[..length]);
    let skipped = text.lines().count().saturating_sub(MOST_LINES_SHOWN);
    let shown = |line: &str| format!("\n  {}", line.replace(char::is_control, " "));
    Ok(text.lines().skip(skipped).map(shown).collect())
}
