//! The options with which a match starts from a moment of a log or a recording.

use std::path::{Path, PathBuf};

use fuss_soccer_model::World;
use fuss_soccer_model::blocks::WORLD;
use fuss_soccer_referee::drill::Moment;
use libfuss::{Program, Result, Trial};

pub const CYCLES: u32 = 200;

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Drill {
    /// Start from this moment of a game log or a recording, as in game.rcg@1500
    #[arg(long, value_name = "LOG@CYCLE")]
    from: Option<String>,
    /// End that many cycles after it, or at a goal [default: 200]
    #[arg(long, value_name = "N", requires = "from", value_parser = clap::value_parser!(u32).range(1..))]
    pub cycles: Option<u32>,
    /// Give the left team the part that the right team had in that moment
    #[arg(long, requires = "from")]
    mirror: bool,
}

impl Drill {
    /// So that the match writes nothing over it.
    pub fn file(&self) -> Option<PathBuf> {
        Some(self.from.as_ref()?.rsplit_once('@')?.0.into())
    }

    pub fn moment(&self) -> Result<Option<Moment>> {
        let Some(from) = &self.from else { return Ok(None) };
        // A batch keeps the moment itself, and hands it to its matches.
        if let Ok(moment) = serde_json::from_str(from) {
            return Ok(Some(moment));
        }
        let parts = from
            .rsplit_once('@')
            .and_then(|(path, cycle)| Some((path, cycle.trim().parse().ok()?)));
        let (path, cycle) = parts.ok_or("give --from a file and a cycle, as in game.rcg@1500")?;
        let world = world_at(path.as_ref(), cycle)?;
        let stopped = || {
            format!(
                "in cycle {cycle} of {path} play is stopped, by {}. Give another cycle.",
                world.mode.name()
            )
        };
        Ok(Some(Moment::of(&world, self.mirror).ok_or_else(stopped)?))
    }
}

/// The last frame of that cycle, since the clock stands during a stoppage.
fn world_at(path: &Path, cycle: u32) -> Result<World> {
    let (mut found, mut last) = (None, 0);
    let mut is_more_needed = |world: &World| {
        last = world.clock.time;
        found = (last == cycle).then(|| world.clone()).or(found.take());
        last <= cycle
    };
    if fuss_soccer_game_log::is_recording(path) {
        let replay = Trial::replay(&crate::modules::add_modules(Program::new()), path)?;
        while is_more_needed(&replay.download(WORLD)?) && !replay.has_ended() {
            replay.step(1)?;
        }
    } else {
        let mut log = fuss_soccer_game_log::open(path)?;
        while log.next_frame() && is_more_needed(&log.world) {}
    }
    let reach = if last < cycle { format!(": it ends at {last}") } else { String::new() };
    Ok(found
        .ok_or_else(|| format!("{} has no cycle {cycle}{reach}. Give another.", path.display()))?)
}
