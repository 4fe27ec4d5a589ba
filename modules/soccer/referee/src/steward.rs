//! A module that fails a match in which a team is short of players.

use fuss_sdk::{Cycle, Declaration, Module, Result};
use fuss_soccer_model::blocks::WORLD;
use fuss_soccer_model::{PlayMode, Side, phases};

pub const TOO_LATE: &str = "did not join in time";

#[derive(serde::Deserialize)]
pub struct Steward {
    /// Those who have been sent off still count.
    players: usize,
}

/// Leaves out where in the run our error arose. The user gave an option, and knows of no module.
pub fn in_own_words(error: String) -> String {
    let ours = error.strip_prefix("module `steward`: in phase ").and_then(|it| it.split_once(": "));
    ours.map_or(error.clone(), |(_, words)| words.into())
}

impl Module for Steward {
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(phases::placed(phases::PUBLISH)).reads(WORLD);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let world = cycle.download(WORLD)?;
        if matches!(world.mode, PlayMode::BeforeKickOff | PlayMode::TimeOver) {
            return Ok(());
        }
        for side in Side::BOTH {
            let team = world.players.iter().filter(|player| player.side() == side);
            let count = team.filter(|player| player.on_pitch || player.has_red_card()).count();
            if count < self.players {
                let (team, time, needed) =
                    (side.pick("left", "right"), world.clock.time, self.players);
                let state = format!("has {count} of {needed} players.");
                return Err(match (world[side].size as usize) < needed {
                    true => format!("the {team} team {TOO_LATE}, and {state}"),
                    false => format!("at cycle {time}, the {team} team {state}"),
                }
                .into());
            }
        }
        Ok(())
    }
}
