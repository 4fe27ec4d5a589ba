//! A match's random numbers. How long the first kick-off is waited for must change nothing after it.

use fuss_sdk::Random;

use crate::{Player, PlayerId, Settings, World};

impl World {
    /// The random numbers of this cycle. While the clock stands at 0, they go by the count of
    /// commands, and not of cycles.
    pub fn random(&self, settings: &Settings, purpose: &str, player: Option<PlayerId>) -> Random {
        let commands = || if settings.edition == 0 { 0 } else { self.commands_of(player) };
        self.stream(settings, purpose, player, commands)
    }

    /// The same for a player's senses. They change nothing, and so are new in every cycle.
    #[doc(hidden)]
    pub fn sensory_noise(&self, settings: &Settings, purpose: &str, player: PlayerId) -> Random {
        self.stream(settings, purpose, Some(player), || self.clock.stoppage)
    }

    /// A trainer has moved a player or the ball.
    #[doc(hidden)]
    pub fn count_move_by_hand(&mut self, settings: &Settings) {
        if self.is_waiting_to_begin() && settings.edition > 0 {
            self.early_moves_by_hand = Some(self.early_moves_by_hand().wrapping_add(1));
        }
    }

    fn stream(
        &self,
        settings: &Settings,
        purpose: &str,
        player: Option<PlayerId>,
        moment_of_the_wait: impl FnOnce() -> u32,
    ) -> Random {
        let moment = match self.clock.time {
            0 if self.is_waiting_to_begin() => moment_of_the_wait().into(),
            0 => 0,
            time => u64::from(time) << 32 | u64::from(self.clock.stoppage),
        };
        Random::new(settings.seed, purpose, player.map_or(0, |id| id.index() as u64 + 1), moment)
    }

    fn is_waiting_to_begin(&self) -> bool {
        self.clock.time == 0 && self.mode.stops_clock()
    }

    /// Those of all players, if none is named.
    fn commands_of(&self, player: Option<PlayerId>) -> u32 {
        let players = self.players.iter().filter(|it| player.is_none_or(|id| id == it.id));
        let counts = players
            .flat_map(|Player { counts: it, .. }| [it.dashes, it.turns, it.moves, it.tackles]);
        counts.fold(self.early_moves_by_hand(), u32::wrapping_add)
    }
}
