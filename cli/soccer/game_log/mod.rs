//! Playing a game log as if it were a match, for `view`.

mod opening;

use std::path::{Path, PathBuf};
use std::time::Duration;

use fuss_soccer_model::blocks::*;
use fuss_soccer_model::phases;
use libfuss::internal::{FLAW, Scenario};
use libfuss::{Cycle, Declaration, Module, Phase, Result};

use self::opening::Log;
pub use self::opening::open;

pub const KIND: &str = "game-log";

pub fn scenario(path: &Path) -> Result<Scenario> {
    if path.exists() && !path.is_file() {
        return Err(format!("{} is a folder or a pipe. Give a file.", path.display()).into());
    }
    open(path)?;
    let path = path.to_str().ok_or("the file's name must be UTF-8")?;
    let scenario = toml::toml! { modules.game-log.parameters.path = path };
    Ok(Scenario::parse(Path::new("the log's scenario"), &toml::to_string(&scenario)?)?)
}

/// Stands in for the field and the referee: each step is a frame.
#[derive(serde::Deserialize)]
pub struct GameLog {
    path: PathBuf,
    /// It is always one frame ahead, so as to know the last when it comes.
    #[serde(skip)]
    log: Option<Log>,
}

impl Module for GameLog {
    fn declare(&self, me: &mut Declaration) {
        me.private_state();
        me.join_phase(Phase::named(Phase::SETUP)).writes(SETTINGS).writes(WORLD).writes(FLAW);
        let step = me.join_phase(Phase::timer(phases::FIELD, Duration::from_millis(100)));
        step.writes(WORLD).writes(NEWS).writes(SPEECH).writes(FLAW);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let (log, has_more) = match &mut self.log {
            Some(log) => {
                cycle.upload(WORLD, log.world.clone())?;
                log.news.drain(..).try_for_each(|news| cycle.upload(NEWS, news))?;
                log.speech.drain(..).try_for_each(|speech| cycle.upload(SPEECH, speech))?;
                let has_more = log.next_frame();
                (log, has_more)
            }
            None => {
                let log = self.log.insert(open(&self.path)?);
                let has_more = log.next_frame();
                cycle.upload(SETTINGS, log.settings.clone())?;
                cycle.upload(WORLD, log.world.clone())?;
                (log, has_more)
            }
        };
        if !has_more {
            if let Some(flaw) = log.flaw() {
                cycle.upload(FLAW, format!("{} {flaw}.", self.path.display()))?;
            }
            cycle.end_run("the log has been read");
        }
        Ok(())
    }
}
