//! A module that fails a match in which a team is short of players.

use fuss_soccer_model::blocks::WORLD;
use fuss_soccer_model::{PlayMode, Side, phases};
use libfuss::{Cycle, Declaration, Module, Result};

use super::contestant::word;

#[derive(serde::Deserialize)]
pub struct Steward {
    /// Those who have been sent off still count.
    players: usize,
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
                let (side, time, needed) = (word(side), world.clock.time, self.players);
                return Err(format!(
                    "at cycle {time}, the {side} team has {count} of {needed} players."
                )
                .into());
            }
        }
        Ok(())
    }
}
