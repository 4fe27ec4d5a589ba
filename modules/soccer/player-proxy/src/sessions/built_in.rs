//! Seating the built-in teams that play inside the proxy.

use fuss_sdk::Result;
use fuss_soccer_model::news::answer::Kind as Answer;
use fuss_soccer_model::request::{Join, Kind, Substitute};
use fuss_soccer_model::{PlayerId, Request, Side};
use fuss_soccer_wire::agent::PROTOCOL;

use super::Sessions;
use crate::outbox::Line;

impl Sessions {
    /// Seats those who are on the pitch and have no client, and asks for the rest to be admitted.
    pub fn muster_built_in(&mut self) {
        let world = self.scene.world.clone();
        for side in Side::BOTH {
            let Some(name) = self.parameters.builtin.on(side) else { continue };
            let team = if world[side].name.is_empty() { name } else { &world[side].name }.clone();
            for player in world.squad(side).map(|player| player.id) {
                if !self.clients.values().any(|client| client.player() == Some(player)) {
                    self.seat_built_in(player);
                }
            }
            for index in world[side].size..PlayerId::PER_SIDE.into() {
                let join = Join {
                    team: team.clone(),
                    protocol: PROTOCOL,
                    goalie: index == 0,
                    side: Some(side),
                };
                self.request(Kind::Join(join), None);
            }
        }
    }

    /// Those of an earlier instance may not all have reached the kernel.
    pub(super) fn repeat_requests_of_built_in(&mut self) {
        let world = self.scene.world.clone();
        for player in world.on_pitch() {
            let wanted = self.line_up.get(player.id.number() as usize - 1);
            if self.parameters.builtin.on(player.id.side()).is_some()
                && wanted.is_some_and(|&wanted| wanted != player.player_type as usize)
            {
                self.choose_type(player.id);
            }
        }
        self.muster_built_in();
    }

    /// The request may be an earlier instance's, so one more than the team has room for is no fault.
    pub(super) fn settle_built_in(&mut self, request: &Request, answer: Option<&Answer>) -> Result {
        let Some(Kind::Join(Join { team, side: Some(side), .. })) = &request.kind else {
            return Ok(());
        };
        match answer.filter(|_| self.parameters.builtin.on(*side).is_some()) {
            Some(&Answer::Player(player)) => {
                self.seat_built_in(player);
                self.choose_type(player);
            }
            Some(Answer::Error(code)) if self.scene.world[*side].size == 0 => {
                return Err(format!(
                    "the built-in team {team} was refused: {code}. Give it another name."
                )
                .into());
            }
            _ => {}
        }
        Ok(())
    }

    /// As the team's coach would, by the same rules.
    fn choose_type(&mut self, player: PlayerId) {
        let (side, number) = (player.side(), player.number() as i32);
        let chosen =
            self.line_up.get(number as usize - 1).filter(|_| self.scene.world.clock.time == 0);
        if let Some(&chosen) = chosen {
            let player_type = Some(chosen as i32);
            let change = Substitute { side, number, player_type, by_trainer: false };
            self.request(Kind::Substitute(change), None);
        }
    }

    pub(super) fn seat_built_in(&mut self, player: PlayerId) -> Line {
        let line = self.new_line();
        self.vacancies.retain(|&vacant| vacant != player);
        self.seat_player(line, player, None, Some(PROTOCOL));
        line
    }
}
