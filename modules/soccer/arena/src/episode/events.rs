//! What each player has done in a step, for rewards.

use fuss_soccer_model::play::Kind;
use fuss_soccer_model::{Notebook, Play, PlayMode, PlayerId, World};

/// In the order of [`Event`].
pub const EVENTS: [&str; 7] = ["kick", "pass", "tackle", "catch", "foul", "card", "offside"];

enum Event {
    Kick,
    /// Its kick has reached a teammate.
    Pass,
    Tackle,
    Catch,
    Foul,
    Card,
    Offside,
}

#[derive(Clone, Default)]
pub struct Events {
    pub of_players: [[bool; EVENTS.len()]; PlayerId::COUNT],
    pub last_touch: Option<PlayerId>,
    /// That was a kick, and play has not stopped since.
    pub is_pass_under_way: bool,
    /// These three are as they were before the referee's last verdict.
    cards: [u32; PlayerId::COUNT],
    mode: PlayMode,
    nearest_offside: Option<PlayerId>,
}

impl Events {
    pub fn begin_cycle(&mut self, world: &World) {
        (self.of_players, self.mode) = (Default::default(), world.mode);
        self.cards = std::array::from_fn(|index| world.players[index].cards);
    }

    /// Before the referee hears of them.
    pub fn note_plays(&mut self, plays: &[Play], world: &World, notes: &Notebook) {
        for &Play { player, kind, .. } in plays {
            let kind = Kind::try_from(kind).unwrap_or(Kind::MissedKick);
            match kind {
                Kind::Kick => self.mark(player, Event::Kick),
                Kind::Tackle => self.mark(player, Event::Tackle),
                Kind::Catch => self.mark(player, Event::Catch),
                Kind::Touch | Kind::Parry => {}
                _ => continue,
            }
            let is_mate = |last: &PlayerId| *last != player && last.side() == player.side();
            if let Some(passer) = self.last_touch.filter(|it| self.is_pass_under_way && is_mate(it))
            {
                self.mark(passer, Event::Pass);
            }
            (self.last_touch, self.is_pass_under_way) = (Some(player), kind == Kind::Kick);
        }
        let distance = |id: &PlayerId| world[*id].pos.distance(world.ball.pos);
        let offside = notes.offside.marks.iter().map(|mark| mark.player);
        self.nearest_offside = offside.min_by(|a, b| distance(a).total_cmp(&distance(b)));
    }

    pub fn note_verdict(&mut self, world: &World) {
        for (player, cards) in world.players.iter().zip(&mut self.cards) {
            let is_booked = std::mem::replace(cards, player.cards) < player.cards;
            self.of_players[player.id.index()][Event::Card as usize] |= is_booked;
        }
        if std::mem::replace(&mut self.mode, world.mode) == world.mode {
            return;
        }
        self.is_pass_under_way &= world.mode == PlayMode::PlayOn;
        match world.mode {
            PlayMode::Offside(_) => {
                self.nearest_offside.into_iter().for_each(|it| self.mark(it, Event::Offside))
            }
            PlayMode::FoulCharge(side) => {
                let has_tackled =
                    |id: &PlayerId| self.of_players[id.index()][Event::Tackle as usize];
                let offender = PlayerId::all().filter(|id| id.side() == side).find(has_tackled);
                offender.into_iter().for_each(|it| self.note_foul(it));
            }
            _ => {}
        }
    }

    pub fn note_foul(&mut self, offender: PlayerId) {
        self.mark(offender, Event::Foul);
    }

    fn mark(&mut self, player: PlayerId, event: Event) {
        self.of_players[player.index()][event as usize] = true;
    }
}
