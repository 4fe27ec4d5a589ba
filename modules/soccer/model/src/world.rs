//! The state of a match, and the changes to it that more than one module makes.

use std::ops::{Index, IndexMut};

use crate::events::{FOULED, TACKLE, TACKLE_FAULT};
use crate::{Ball, Clock, News, Player, PlayerId, Settings, Side, Team, Vec2, World, news};

impl Clock {
    /// The next cycle, in which time has moved.
    #[doc(hidden)]
    pub fn ticked(self) -> Self {
        Self { time: self.time.saturating_add(1), stoppage: 0 }
    }

    /// The next cycle, in which time has stood still.
    #[doc(hidden)]
    pub fn stalled(self) -> Self {
        Self { stoppage: self.stoppage.saturating_add(1), ..self }
    }
}

impl World {
    /// An empty pitch before kick-off.
    pub fn new(settings: &Settings) -> Self {
        let team = |goals: i32| Team { score: goals.unsigned_abs(), ..Team::default() };
        Self {
            players: PlayerId::all().map(|id| Player::new(id, settings)).collect(),
            left: team(settings.server.start_goal_l),
            right: team(settings.server.start_goal_r),
            restarting: Some(Side::Left),
            ..Self::default()
        }
    }

    /// The players who are in the match, by index.
    pub fn on_pitch(&self) -> impl Iterator<Item = &Player> + Clone {
        self.players.iter().filter(|player| player.on_pitch)
    }

    /// Like [`Self::on_pitch`], to change them.
    pub fn on_pitch_mut(&mut self) -> impl Iterator<Item = &mut Player> {
        self.players.iter_mut().filter(|player| player.on_pitch)
    }

    /// A side's players on the pitch.
    pub fn squad(&self, side: Side) -> impl Iterator<Item = &Player> + Clone {
        self.on_pitch().filter(move |player| player.side() == side)
    }

    /// Like [`Self::squad`], to change them.
    pub fn squad_mut(&mut self, side: Side) -> impl Iterator<Item = &mut Player> {
        self.on_pitch_mut().filter(move |player| player.side() == side)
    }

    /// The side of the team with this name.
    pub fn side_named(&self, team: &str) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| !team.is_empty() && self[side].name == team)
    }

    /// A player who has joined, whether or not it is still there.
    #[doc(hidden)]
    pub fn member(&self, side: Side, number: i32) -> Option<PlayerId> {
        PlayerId::new(side, number).filter(|id| id.number() <= self[side].size)
    }

    /// Whether the scores are level, leaving a shoot-out aside.
    pub fn is_drawn(&self) -> bool {
        self.left.score == self.right.score
    }

    /// News of this cycle.
    #[doc(hidden)]
    pub fn news(&self, kind: news::Kind) -> News {
        News { clock: self.clock, kind: Some(kind) }
    }

    /// The answer to the request being served.
    #[doc(hidden)]
    pub fn answer(&self, kind: news::answer::Kind) -> News {
        self.news(news::Kind::Answer(news::Answer { kind: Some(kind) }))
    }

    /// Sets the ball down at rest, out of any goalie's hands.
    pub fn place_ball(&mut self, pos: Vec2) {
        self.ball = Ball { pos, ..Ball::default() };
        self.catcher = None;
    }

    /// Takes a player out of the match, and the ball out of its hands.
    pub fn take_off(&mut self, player: PlayerId) {
        self[player].leave_pitch();
        self.catcher.take_if(|catcher| *catcher == player);
    }

    #[doc(hidden)]
    pub fn recover_players(&mut self, settings: &Settings) {
        self.on_pitch_mut().for_each(|player| player.recover(settings));
    }

    /// Forgets the events of the last step, which monitors have been shown. Whoever is first to
    /// change the world between two steps calls this.
    #[doc(hidden)]
    pub fn begin_cycle(&mut self) {
        if std::mem::take(&mut self.events_are_old) {
            for player in &mut self.players {
                let tackling = if player.tackle_cycles > 0 { TACKLE | TACKLE_FAULT } else { 0 };
                let fouled = if player.foul_cycles > 0 { FOULED } else { 0 };
                player.events &= tackling | fouled;
            }
        }
    }
}

impl Index<PlayerId> for World {
    type Output = Player;

    fn index(&self, id: PlayerId) -> &Player {
        &self.players[id.index()]
    }
}

impl IndexMut<PlayerId> for World {
    fn index_mut(&mut self, id: PlayerId) -> &mut Player {
        &mut self.players[id.index()]
    }
}

impl Index<Side> for World {
    type Output = Team;

    fn index(&self, side: Side) -> &Team {
        side.pick(&self.left, &self.right)
    }
}

impl IndexMut<Side> for World {
    fn index_mut(&mut self, side: Side) -> &mut Team {
        side.pick(&mut self.left, &mut self.right)
    }
}
