//! An episode that follows a game log. Its players stand where the log has them, and sense that as in play:
//! with their own necks, and with their own team's calls.

use std::sync::Arc;

use fuss_soccer_model::events::{CATCH, FOULED, TACKLE, TACKLE_FAULT};
use fuss_soccer_model::news::Kind as News;
use fuss_soccer_model::{PlayMode, Side, World};
use fuss_soccer_wire::agent::Agent;

use super::{Client, Episode};
use crate::command::Command;
use crate::template::Template;

impl Episode {
    pub fn at_frame(template: &Arc<Template>, seed: u64, frame: &World) -> Self {
        let mut episode = Self::blank(template, seed);
        episode.seat_clients(true);
        episode.watch(&[], frame);
        episode
    }

    /// `commands` are those that the agents gave before this frame.
    pub fn watch(&mut self, commands: &[Command], frame: &World) {
        let (speech, mut next) = (self.decide(commands), frame.clone());
        self.spread(&speech);
        for player in &mut next.players {
            player.tackle_cycles = player.has(TACKLE | TACKLE_FAULT | FOULED).into();
        }
        for Client { seat, brain, .. } in &mut self.clients {
            let (turn, before) = (seat.hand_in(&self.world).0.turn_neck, &self.world[seat.id]);
            let (Some(brain), player) = (brain, &mut next[seat.id]) else { continue };
            (player.head, player.neck) =
                (seat.head, before.neck + turn.unwrap_or(0.0).to_radians());
            if player.player_type != before.player_type {
                brain.learn(&format!(
                    "(change_player_type {} {})",
                    seat.id.number(),
                    player.player_type
                ));
            }
        }
        let calls = calls_between(&self.world, &next);
        self.world = next;
        self.tell(&Vec::from_iter(calls.into_iter().map(News::Call)), &speech);
    }
}

/// What the referee must have called.
fn calls_between(before: &World, after: &World) -> Vec<String> {
    let scorers = Side::BOTH.into_iter().filter(|&side| after[side].score != before[side].score);
    let mut calls =
        Vec::from_iter(scorers.map(|side| format!("goal_{side}_{}", after[side].score)));
    if after.mode != before.mode && !matches!(after.mode, PlayMode::Goal(_)) {
        let catchers = after.players.iter().filter(|it| it.has(CATCH));
        calls.extend(catchers.map(|it| format!("goalie_catch_ball_{}", it.side())));
        calls.push(after.mode.name().into());
    }
    calls
}
