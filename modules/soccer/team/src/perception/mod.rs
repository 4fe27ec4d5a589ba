//! One player's picture of the match. Whichever side it is on, it attacks towards positive x.

mod ball;
pub mod ball_error;
mod body;
mod disclosure;
mod map;
mod me;
mod memory;
mod others;
mod referee;
mod rules;
mod view;

use std::f64::consts::TAU;

use fuss_soccer_model::{PlayMode, PlayerId, REBOUND, Side, Vec2, ViewWidth, pitch, wrap};
use fuss_soccer_wire::percept::{Body, Seen, What};

pub use self::ball::Ball;
use self::map::Map;
pub use self::me::Me;
pub use self::others::{Other, Rumour, least};
pub use self::rules::Rules;
pub use self::view::{FEELING_RANGE, HALF_VIEW, direction, turned};
use crate::action::Action;
use crate::call::Call;

const SECTORS: usize = 24;
/// The age at which a sighting is worth nothing.
const STALE: u32 = 30;
/// Long enough for a set play to reach someone else.
const TOUCH_BAN: u32 = 20;
/// How far the ball may seem from one who kicks it, and be from one who has just tackled it.
const TOUCHED_BALL: f64 = 1.3;
const TACKLED_BALL: f64 = 5.0;

fn confidence(age: u32) -> f64 {
    1.0 - f64::from(age.min(STALE)) / f64::from(STALE)
}

/// What one player believes, from its senses alone. Lengths are in metres, and whichever side it is
/// on, it attacks towards positive x.
#[derive(Clone, Debug)]
pub struct World {
    /// Its side and number.
    pub id: PlayerId,
    /// The server's parameters.
    pub rules: Rules,
    /// The match's clock, in cycles.
    pub time: u32,
    /// What the referee called last.
    pub mode: PlayMode,
    /// Cycles since the play mode changed.
    pub mode_age: u32,
    /// Its own body.
    pub me: Me,
    /// The ball.
    pub ball: Ball,
    /// Those of both teams whom it has seen or heard of lately.
    pub others: Vec<Other>,
    /// The side whose goalie holds the ball.
    pub(crate) catcher: Option<Side>,
    /// Cycles for which we keep off the ball, as the taker of a set play may not touch it twice.
    pub(crate) touch_ban: u32,
    /// How many of our shoot-out kicks have been called.
    pub(crate) our_penalties: u32,
    #[doc(hidden)]
    pub view: ViewWidth,
    /// A teammate's number and its word, if that was heard in this cycle.
    #[doc(hidden)]
    pub heard: Option<(u32, u8)>,
    /// The teammate whom we listen to.
    pub(crate) attention: Option<u32>,
    /// Ours and theirs.
    goals: [u32; 2],
    pub(crate) team: String,
    shoot_out_end: Side,
    /// The side whose goal is at negative x.
    home: Side,
    /// For each direction, the cycles since we looked there.
    unseen: [u32; SECTORS],
}

impl World {
    /// Our goals less theirs.
    pub fn lead(&self) -> i32 {
        self.goals[0].wrapping_sub(self.goals[1]).cast_signed()
    }

    /// Whether the ball is within reach of a kick.
    pub fn can_kick(&self) -> bool {
        self.ball.age <= 1 && self.ball_distance() < self.kick_range() - 0.03
    }

    /// How far the ball is from us.
    pub fn ball_distance(&self) -> f64 {
        self.me.pos.distance(self.ball.pos)
    }

    /// The goalie is the first to join.
    pub fn is_goalie(&self) -> bool {
        self.id.number() == 1
    }

    /// The teammates among `others`.
    pub fn mates(&self) -> impl Iterator<Item = &Other> + Clone {
        self.others.iter().filter(|other| other.is_mate)
    }

    /// The rest of them.
    pub fn opponents(&self) -> impl Iterator<Item = &Other> + Clone {
        self.others.iter().filter(|other| !other.is_mate)
    }

    /// Where the ball is now, and in each cycle to come if nobody touches it.
    pub fn ball_path(&self) -> impl Iterator<Item = (u32, Vec2)> + use<> {
        self.ball.path(self.rules.ball_decay)
    }

    /// The x beyond which we would be offside.
    pub fn offside_line(&self) -> f64 {
        if !self.rules.use_offside {
            return pitch::HALF_LENGTH;
        }
        let defenders = self.opponents().filter(|other| !other.is_goalie && other.age < 20);
        defenders.map(|other| other.pos.x).fold(self.ball.pos.x.max(0.0), f64::max)
    }

    pub(crate) fn cycles_unseen(&self, direction: f64) -> u32 {
        self.unseen[sector(direction)]
    }

    /// The same for each sector, from that of `direction` on.
    pub(crate) fn cycles_unseen_from(&self, direction: f64) -> [u32; SECTORS] {
        let mut unseen = self.unseen;
        unseen.rotate_left(sector(direction));
        unseen
    }

    pub(crate) fn new(id: PlayerId, team: &str, rules: Rules) -> Self {
        Self {
            id,
            home: id.side(),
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
            view: ViewWidth::Normal,
            heard: None,
            attention: None,
            team: team.to_owned(),
            shoot_out_end: Side::Left,
            unseen: [0; SECTORS],
        }
    }

    /// Drops what has been seen.
    pub(crate) fn forget(&mut self) {
        self.me = Me::default();
        self.ball = Ball::default();
        self.others.clear();
        self.unseen = [0; SECTORS];
    }

    /// Moves everything on by a cycle, as best we can without looking.
    pub(crate) fn begin_cycle(&mut self, sense: &Body) {
        (self.time, self.view, self.heard) = (sense.time, sense.view, None);
        self.attention = sense.attention;
        self.me.feel(sense, self.player_type().player_decay);
        self.ball.roll(self.rules.ball_decay);
        if sense.has_hit_ball {
            self.ball.pos = self.ball.pos.onto_circle(self.me.pos, self.body_range());
            (self.ball.vel, self.ball.age) = (self.ball.vel * REBOUND, 2);
        }
        self.others.iter_mut().for_each(Other::run_on);
        for age in self.unseen.iter_mut().chain([&mut self.mode_age]) {
            *age = age.saturating_add(1);
        }
        self.touch_ban = self.touch_ban.saturating_sub(1);
    }

    pub(crate) fn see(&mut self, sight: &[Seen]) {
        let (map, mut view) =
            (Map { home: self.home, landmarks: self.rules.landmarks() }, self.me.view());
        if let Some(fix) = map.fix(sight, view.face) {
            let (before, decay) = (self.me.pos, self.player_type().player_decay);
            self.me.take_fix(fix, decay, &mut view);
            // To kick the ball, what counts is where it is from us.
            if self.ball.pos.distance(before) < FEELING_RANGE {
                self.ball.pos += self.me.pos - before;
            }
        }
        others::follow(&mut self.others, sight, &view);
        let ball = sight.iter().rfind(|seen| seen.what == What::Ball);
        self.ball.follow(ball, &view, self.rules.ball_decay);
        let may_roll = matches!(self.mode, PlayMode::PlayOn | PlayMode::GoalKick(_));
        if !may_roll && !self.mode.is_shoot_out() {
            self.ball.vel = Vec2::ZERO;
        }
        self.note_touch();
        for offset in [-0.7, -0.35, 0.0, 0.35, 0.7] {
            self.unseen[sector(self.me.facing() + offset * HALF_VIEW)] = 0;
        }
    }

    pub(crate) fn hear(&mut self, speaker: u32, words: &str) {
        let Some(call) = Call::read(words) else {
            self.heard = words.parse().ok().map(|word| (speaker, word));
            return;
        };
        // What is said before the kick-off must not make the match depend on the wait for it.
        if self.mode == PlayMode::BeforeKickOff || self.mode.is_shoot_out() {
            return;
        }
        if let Some(ball) = call.ball.filter(|_| self.mode_age > 1 || self.mode == PlayMode::PlayOn)
        {
            self.ball.hear(ball.pos, ball.vel, ball.receiver, &self.me);
        }
        let is_me = |it: &&Rumour| it.is_mate && it.number == Some(self.id.number());
        for &rumour in call.players.iter().flatten().filter(|it| !is_me(it)) {
            others::hear(&mut self.others, rumour);
        }
    }

    /// In doubt it is ours, since a goalie who catches a teammate's ball gives away a free kick.
    fn note_touch(&mut self) {
        let may_have_touched = |it: &&Other| {
            let reach = if it.has_just_tackled() { TACKLED_BALL } else { TOUCHED_BALL };
            (it.age == 0) & ((it.pos - self.ball.pos).length_squared() < reach * reach)
        };
        let are_mates = self.others.iter().filter(may_have_touched).map(|it| it.is_mate);
        self.ball.last_touch_ours = are_mates.max().unwrap_or(self.ball.last_touch_ours);
    }

    /// Notes those effects of a command that the next `sense_body` will not report.
    pub(crate) fn expect(&mut self, action: Action, receiver: Option<u32>) {
        self.ball.receiver = receiver.or(self.ball.receiver);
        match action {
            _ if self.me.down > 0 => {}
            Action::Turn { moment } => self.me.body = wrap(self.me.body + moment / self.inertia()),
            Action::Stride { left, right } => {
                let swing = (self.thrust(left) - self.thrust(right))
                    / (2.0 * self.player_type().player_size);
                self.me.body = wrap(self.me.body + swing);
            }
            Action::Kick { power, angle } if self.can_kick() => {
                let push = Vec2::polar(power * self.kick_rate(), self.me.body + angle);
                self.ball.vel = (self.ball.vel + push).at_most(self.rules.ball_speed_max);
                (self.ball.last_touch_ours, self.ball.vel_age) = (true, 0);
                if self.mode.taker().is_some() {
                    self.touch_ban = TOUCH_BAN;
                }
            }
            _ => {}
        }
    }
}

fn sector(direction: f64) -> usize {
    // Whole turns are added, since a remainder takes long and no direction is further below zero.
    ((direction / TAU + 4.0) * SECTORS as f64) as i32 as usize % SECTORS
}

#[cfg(test)]
impl World {
    /// The picture of one who stands on the centre spot and has had a sight in each cycle.
    fn after(sights: &[&str]) -> Self {
        let mut world = Self::new(PlayerId::default(), "Us", Rules::new());
        world.mode = PlayMode::PlayOn;
        for objects in sights {
            use fuss_soccer_wire::percept::Percept;
            let text = format!("(see 0 {objects})");
            let Some(Percept::Sight(sight)) = Percept::read(&text, "Us") else { panic!("{text}") };
            world.begin_cycle(&Body::default());
            world.see(&sight);
        }
        world
    }
}
