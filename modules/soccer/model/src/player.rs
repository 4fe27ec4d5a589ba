//! What follows from one player's state.

use crate::orders::Point;
use crate::pitch::HALF_WIDTH;
use crate::settings::ServerOptions;
use crate::{
    Head, Incident, Play, Player, PlayerId, Settings, Side, Stamina, Vec2, ViewWidth, play, wrap,
};

impl Player {
    /// One who has not joined yet.
    pub fn new(id: PlayerId, settings: &Settings) -> Self {
        let mut player = Self { id, ..Self::default() };
        player.leave_pitch();
        player.recover(settings);
        player
    }

    pub fn side(&self) -> Side {
        self.id.side()
    }

    pub fn has(&self, event: u32) -> bool {
        self.events & event != 0
    }

    pub fn has_yellow_card(&self) -> bool {
        self.cards == 1
    }

    pub fn has_red_card(&self) -> bool {
        self.cards > 1
    }

    /// Still down from a tackle or a foul.
    pub fn is_down(&self) -> bool {
        self.tackle_cycles > 0 || self.foul_cycles > 0
    }

    /// Where the head faces.
    pub fn facing(&self) -> f64 {
        self.body + self.neck
    }

    /// The direction of a point, from that of the body.
    pub fn bearing(&self, point: Vec2) -> f64 {
        wrap((point - self.pos).angle() - self.body)
    }

    pub fn size(&self, settings: &Settings) -> f64 {
        settings.type_of(self).player_size
    }

    pub fn can_kick(&self, ball: Vec2, settings: &Settings) -> bool {
        let kind = settings.type_of(self);
        let reach = kind.player_size + settings.server.ball_size + kind.kickable_margin;
        (ball - self.pos).length_squared() <= reach * reach
    }

    /// Whether a goalie who holds the ball may `move` with it again.
    pub fn has_moves_left(&self, settings: &Settings) -> bool {
        let most = u32::try_from(settings.server.goalie_max_moves).unwrap_or(u32::MAX);
        self.moves_since_catch < most
    }

    /// Sets it down at rest.
    pub fn place(&mut self, pos: Vec2) {
        (self.pos, self.vel) = (pos, Vec2::ZERO);
    }

    /// Puts it in its place in the row beside the pitch.
    pub fn leave_pitch(&mut self) {
        let x = -3.0 * f64::from(self.id.number()) * self.side().forward();
        self.place(Vec2::new(x, -HALF_WIDTH - 3.0));
        (self.on_pitch, self.events) = (false, 0);
    }

    pub fn recover(&mut self, settings: &Settings) {
        self.stamina = Stamina {
            energy: settings.server.stamina_max,
            effort: settings.type_of(self).effort_max,
            recovery: 1.0,
            capacity: settings.server.stamina_capacity,
            regained: None,
        };
    }
}

impl Play {
    /// One that gave the ball no push.
    pub fn of(player: PlayerId, kind: play::Kind) -> Self {
        Self { player, kind: kind.into(), ..Self::default() }
    }
}

impl Incident {
    pub fn is_shot(&self) -> bool {
        use crate::incident::Kind::*;
        matches!(self.kind(), ShotWide | ShotBlocked | ShotSaved | ShotScored)
    }
}

impl Point {
    /// For how many cycles it keeps the arm from moving. Lowering it counts as having pointed for
    /// the whole duration.
    pub fn ban(&self, server: &ServerOptions) -> u32 {
        let served = if self.at.is_some() { 0 } else { server.point_to_duration.unsigned_abs() };
        server.point_to_ban.unsigned_abs().saturating_sub(served)
    }
}

impl Head {
    /// The whole angle that it sees.
    pub fn view_angle(&self, settings: &Settings) -> f64 {
        let share = match (self.view_width(), self.synchronised) {
            (ViewWidth::Narrow, false) => 0.5,
            (ViewWidth::Narrow, true) => 2.0 / 3.0,
            (ViewWidth::Normal, false) => 1.0,
            (ViewWidth::Normal, true) => 4.0 / 3.0,
            (ViewWidth::Wide, _) => 2.0,
        };
        settings.server.visible_angle.to_radians() * share
    }
}
