//! One player's picture of the match. Whichever side it is on, it attacks towards positive x.

mod disclosure;
mod map;
mod memory;
mod referee;
mod senses;
mod tracking;

use std::f64::consts::{FRAC_PI_6, PI, TAU};

use fuss_soccer_model::settings::ServerOptions;
use fuss_soccer_model::{PlayMode, PlayerId, Side, Vec2, wrap};

use self::map::Map;
pub use self::senses::{BodySense, Sight};
pub use self::tracking::{Ball, Other};
use crate::action::Action;

/// Half the width of the narrow view.
pub const HALF_VIEW: f64 = FRAC_PI_6;
const SECTORS: usize = 24;
/// Long enough for a set play to reach someone else.
const TOUCH_BAN: u32 = 20;

#[derive(Clone, Copy, prost::Message)]
pub struct Me {
    #[prost(message, required, tag = 1)]
    pub pos: Vec2,
    #[prost(message, required, tag = 2)]
    pub vel: Vec2,
    #[prost(double, required, tag = 3)]
    pub body: f64,
    /// From the body to the head.
    #[prost(double, required, tag = 4)]
    pub neck: f64,
    #[prost(double, required, tag = 5)]
    pub stamina: f64,
    #[prost(double, required, tag = 6)]
    pub effort: f64,
    /// The share that is left of all the stamina that we can regain in this half.
    #[prost(double, required, tag = 7)]
    pub capacity: f64,
}

impl Me {
    pub fn face(&self) -> f64 {
        self.body + self.neck
    }

    /// The angle from the body to a point.
    pub fn bearing(&self, point: Vec2) -> f64 {
        wrap((point - self.pos).angle() - self.body)
    }
}

pub struct World {
    pub id: PlayerId,
    pub rules: ServerOptions,
    pub time: u32,
    /// Ours and theirs.
    goals: [u32; 2],
    pub mode: PlayMode,
    /// Cycles since the play mode changed.
    pub mode_age: u32,
    pub me: Me,
    pub ball: Ball,
    pub others: Vec<Other>,
    /// The side whose goalie holds the ball.
    pub catcher: Option<Side>,
    /// Cycles for which we keep off the ball, as the taker of a set play may not touch it twice.
    pub touch_ban: u32,
    /// How many of our shoot-out kicks have been called.
    pub our_penalties: u32,
    pub has_narrow_view: bool,
    team: String,
    shoot_out_end: Side,
    map: Map,
    /// For each direction, the cycles since we looked there.
    unseen: [u32; SECTORS],
}

impl World {
    pub fn new(id: PlayerId, team: &str) -> Self {
        let rules = ServerOptions::default();
        Self {
            id,
            map: Map::new(id.side(), rules.goal_width),
            rules,
            time: 0,
            goals: [0; 2],
            mode: PlayMode::default(),
            mode_age: 0,
            me: Me::default(),
            ball: Ball::default(),
            others: Vec::new(),
            catcher: None,
            touch_ban: 0,
            our_penalties: 0,
            has_narrow_view: false,
            team: team.to_owned(),
            shoot_out_end: Side::Left,
            unseen: [0; SECTORS],
        }
    }

    pub fn learn_rules(&mut self, rules: ServerOptions) {
        self.map = Map::new(self.map.home, rules.goal_width);
        self.rules = rules;
    }

    /// Drops what has been seen.
    pub fn forget(&mut self) {
        self.me = Me::default();
        self.ball = Ball::default();
        self.others.clear();
        self.unseen = [0; SECTORS];
    }

    /// Moves everything on by a cycle, as best we can without looking.
    pub fn begin_cycle(&mut self, sense: &BodySense) {
        (self.time, self.has_narrow_view) = (sense.time, sense.has_narrow_view);
        let me = &mut self.me;
        (me.neck, me.stamina, me.effort) = (sense.neck, sense.stamina, sense.effort);
        let full_capacity = self.rules.stamina_capacity;
        me.capacity = if full_capacity > 0.0 { sense.capacity / full_capacity } else { 1.0 };
        me.vel = sense.vel.rotated(me.face());
        // The speed that we feel has already decayed.
        me.pos += me.vel / self.rules.player_decay.max(0.1);
        self.ball.roll(self.rules.ball_decay);

        let ages = self.others.iter_mut().map(|other| &mut other.age);
        for age in ages.chain(&mut self.unseen).chain([&mut self.mode_age]) {
            *age = age.saturating_add(1);
        }
        self.touch_ban = self.touch_ban.saturating_sub(1);
    }

    pub fn see(&mut self, sight: &Sight) {
        let me = &mut self.me;
        if let Some(face) = self.map.face(sight) {
            me.vel = me.vel.rotated(face - me.face());
            me.body = wrap(face - me.neck);
        }
        if let Some(pos) = self.map.position(sight, me.face()) {
            // To kick the ball, what counts is where it is from us.
            if self.ball.pos.distance(me.pos) < tracking::FEELING_RANGE {
                self.ball.pos += pos - me.pos;
            }
            me.pos = pos;
        }
        tracking::follow_players(&mut self.others, &sight.players, me, &self.team);
        self.ball.follow(sight.ball.as_ref(), me, self.rules.ball_decay);
        self.note_touch();
        for offset in [-0.7, -0.35, 0.0, 0.35, 0.7] {
            self.unseen[sector(self.me.face() + offset * HALF_VIEW)] = 0;
        }
    }

    /// What a teammate says of the ball counts unless we are near enough to know better.
    pub fn hear_of_ball(&mut self, pos: Vec2, vel: Vec2) {
        if self.me.pos.distance(pos) > tracking::FEELING_RANGE {
            (self.ball.pos, self.ball.vel, self.ball.age) = (pos, vel, 1);
        }
    }

    pub fn lead(&self) -> i32 {
        self.goals[0].wrapping_sub(self.goals[1]).cast_signed()
    }

    fn note_touch(&mut self) {
        let distance = |other: &Other| other.pos.distance(self.ball.pos);
        let near = self.others.iter().filter(|other| other.age == 0 && distance(other) < 1.5);
        if let Some(nearest) = near.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            self.ball.last_touch_ours = nearest.is_mate;
        }
    }

    /// Notes those effects of a command that the next `sense_body` will not report.
    pub fn expect(&mut self, action: Action) {
        match action {
            Action::Turn { moment } => self.me.body = wrap(self.me.body + moment / self.inertia()),
            Action::Kick { power, angle } => {
                self.ball.vel += Vec2::polar(power * self.kick_rate(), self.me.body + angle);
                self.ball.last_touch_ours = true;
                if self.mode.taker().is_some() {
                    self.touch_ban = TOUCH_BAN;
                }
            }
            _ => {}
        }
    }

    /// By how much our speed divides a turn.
    pub fn inertia(&self) -> f64 {
        1.0 + self.rules.inertia_moment * self.me.vel.length()
    }

    /// The ball's acceleration for each unit of power, which is best close in front.
    pub fn kick_rate(&self) -> f64 {
        let rules = &self.rules;
        let gap = self.ball_distance() - rules.player_size - rules.ball_size;
        let askew = self.me.bearing(self.ball.pos).abs() / PI;
        rules.kick_power_rate * (1.0 - 0.25 * askew - 0.25 * gap / rules.kickable_margin)
    }

    pub fn kick_range(&self) -> f64 {
        self.rules.player_size + self.rules.ball_size + self.rules.kickable_margin
    }

    pub fn can_kick(&self) -> bool {
        self.ball.age <= 1 && self.ball_distance() < self.kick_range() - 0.04
    }

    pub fn ball_distance(&self) -> f64 {
        self.me.pos.distance(self.ball.pos)
    }

    /// The goalie is the first to join.
    pub fn is_goalie(&self) -> bool {
        self.id.number() == 1
    }

    pub fn cycles_unseen(&self, direction: f64) -> u32 {
        self.unseen[sector(direction)]
    }

    pub fn mates(&self) -> impl Iterator<Item = &Other> {
        self.others.iter().filter(|other| other.is_mate)
    }

    pub fn opponents(&self) -> impl Iterator<Item = &Other> {
        self.others.iter().filter(|other| !other.is_mate)
    }
}

fn sector(direction: f64) -> usize {
    (direction.rem_euclid(TAU) / TAU * SECTORS as f64) as usize % SECTORS
}
