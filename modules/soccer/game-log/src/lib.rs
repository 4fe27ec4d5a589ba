//! Playing a game log as if it were a match, for `view`.
//!
//! This crate is internal to FUSS, and any release may change it.
#![doc(hidden)]

mod opening;

use std::path::PathBuf;
use std::time::Duration;

use fuss_sdk::{Cycle, Declaration, Module, Phase, Result, Value};
use fuss_soccer_model::blocks::*;
use fuss_soccer_model::{PlayMode, Settings, Vec2, World, news, phases};

use self::opening::Log;
pub use self::opening::{is_recording, open, read_commands};

/// Where the module says what is wrong with its log.
pub const FLAW: Value<String> = Value::new("file-flaw").transient();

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
                let before = log.world.mode;
                let has_more = log.next_frame();
                let call = unlogged_call(before, &log.world, &log.settings);
                log.news.extend(call.map(|it| log.world.news(news::Kind::Call(it.into()))));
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

/// A log keeps the play modes alone, from which these calls of the referee can be told.
fn unlogged_call(before: PlayMode, world: &World, settings: &Settings) -> Option<&'static str> {
    use PlayMode::{BeforeKickOff, Goal, KickOff, PlayOn};
    let server = &settings.server;
    let is_normal_time_up = i64::from(world.clock.time) / server.half_cycles().max(1)
        == i64::from(server.nr_normal_halfs);
    match (before, world.mode) {
        (BeforeKickOff | KickOff(_) | Goal(_), BeforeKickOff | KickOff(_)) => None,
        (_, BeforeKickOff | KickOff(_)) if is_normal_time_up => Some("time_extended"),
        (_, BeforeKickOff | KickOff(_)) => Some("half_time"),
        (_, PlayOn) if before.taker().is_some() && world.ball.vel == Vec2::ZERO => {
            Some("drop_ball")
        }
        _ => None,
    }
}
