//! What follows from one player's state.

use crate::pitch::HALF_WIDTH;
use crate::{Head, Player, PlayerId, Settings, Side, Stamina, Vec2, ViewWidth, wrap};

impl Player {
    /// One who has not joined yet.
    #[doc(hidden)]
    pub fn new(id: PlayerId, settings: &Settings) -> Self {
        let mut player = Self { id, ..Self::default() };
        player.leave_pitch();
        player.recover(settings);
        player
    }

    /// The side that it plays on.
    pub fn side(&self) -> Side {
        self.id.side()
    }

    /// Whether one of the [`events`](crate::events) happened to it in the last cycle.
    pub fn has(&self, event: u32) -> bool {
        self.events & event != 0
    }

    /// Whether it has been booked, and not sent off.
    pub fn has_yellow_card(&self) -> bool {
        self.cards == 1
    }

    /// Whether it has been sent off.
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

    /// Its radius.
    pub fn size(&self, settings: &Settings) -> f64 {
        settings.type_of(self).player_size
    }

    /// Whether a ball at this place is within its reach.
    pub fn can_kick(&self, ball: Vec2, settings: &Settings) -> bool {
        let kind = settings.type_of(self);
        let reach = kind.player_size + settings.server.ball_size + kind.kickable_margin;
        (ball - self.pos).length_squared() <= reach * reach
    }

    /// Whether a goalie who holds the ball may `move` with it again.
    #[doc(hidden)]
    pub fn has_moves_left(&self, settings: &Settings) -> bool {
        let most = u32::try_from(settings.server.goalie_max_moves).unwrap_or(u32::MAX);
        self.moves_since_catch < most
    }

    /// Sets it down at rest.
    pub fn place(&mut self, pos: Vec2) {
        (self.pos, self.vel) = (pos, Vec2::ZERO);
    }

    /// Puts it in its place in the row beside the pitch.
    #[doc(hidden)]
    pub fn leave_pitch(&mut self) {
        let x = -3.0 * f64::from(self.id.number()) * self.side().forward();
        self.place(Vec2::new(x, -HALF_WIDTH - 3.0));
        (self.on_pitch, self.events) = (false, 0);
    }

    /// Gives it full stamina.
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
