//! What every rule works on, and the calls that several of them make.

use fuss_sdk::Random;
use fuss_soccer_model::pitch::{HALF_LENGTH, HALF_WIDTH, PITCH, POST_RADIUS, penalty_area};
use fuss_soccer_model::settings::ServerOptions;
use fuss_soccer_model::{
    Clock, News, Notebook, PlayMode, PlayerId, Settings, Side, Vec2, World, news,
};

use crate::placing;

pub struct Court<'a> {
    pub world: World,
    pub notes: Notebook,
    pub settings: &'a Settings,
    pub server: &'a ServerOptions,
    pub random: Random,
    pub news: Vec<News>,
    /// Set if a half has begun.
    pub kick_off: Option<Clock>,
    /// The referee has set the ball down, which voids the attempts that follow.
    pub ball_placed: bool,
    pub match_is_over: bool,
    /// Tells the rules, which may well change it again.
    on_mode_change: fn(&mut Court),
}

impl<'a> Court<'a> {
    pub(crate) fn new(
        world: World,
        notes: Notebook,
        settings: &'a Settings,
        phase: &str,
        on_mode_change: fn(&mut Court),
    ) -> Self {
        Self {
            random: world.random(settings, phase, None),
            world,
            notes,
            settings,
            server: &settings.server,
            news: Vec::new(),
            kick_off: None,
            ball_placed: false,
            match_is_over: false,
            on_mode_change,
        }
    }

    pub fn outcome(&self) -> Option<String> {
        let World { left, right, .. } = &self.world;
        let result = || format!("{} {} - {} {}", left.name, left.score, right.score, right.name);
        self.match_is_over.then(|| result().trim().into())
    }

    pub fn mode(&self) -> PlayMode {
        self.world.mode
    }

    pub fn time(&self) -> i64 {
        self.world.clock.time.into()
    }

    pub fn ball(&self) -> Vec2 {
        self.world.ball.pos
    }

    /// The ball counts as inside while any of it is.
    pub fn ball_in_penalty_area(&self, side: Side) -> bool {
        penalty_area(side).grown(self.server.ball_size).contains(self.ball())
    }

    pub fn ball_past_goal_line(&self) -> bool {
        self.ball().x.abs() > HALF_LENGTH + self.server.ball_size
    }

    pub fn ball_past_touch_line(&self) -> bool {
        self.ball().y.abs() > HALF_WIDTH + self.server.ball_size
    }

    /// Whether the last step took the ball into this side's goal from the front.
    pub fn ball_entered_goal(&self, side: Side) -> bool {
        let (from, to) = (self.notes.last_ball, self.ball());
        let line = (HALF_LENGTH + self.server.ball_size) * -side.forward();
        let half_mouth = self.server.goal_width / 2.0 + POST_RADIUS;
        let crossed = from.x.abs() <= line.abs() && self.ball_past_goal_line() && to.x * line > 0.0;
        let from_beside = from.y.abs() > half_mouth && from.x.abs() > HALF_LENGTH;
        let crossing = || from.y + (to.y - from.y) * (line - from.x) / (to.x - from.x);
        crossed && !from_beside && crossing().abs() <= half_mouth
    }

    pub fn tell(&mut self, kind: news::Kind) {
        self.news.push(self.world.news(kind));
    }

    pub fn call(&mut self, words: impl Into<String>) {
        self.tell(news::Kind::Call(words.into()));
    }

    pub fn set_mode(&mut self, mode: PlayMode) {
        self.world.mode = mode;
        (self.on_mode_change)(self);
        match mode {
            PlayMode::DropBall => self.world.restarting = None,
            PlayMode::PlayOn => self.world.playing_since = self.world.clock.time,
            _ => self.world.restarting = mode.taker().or(self.world.restarting),
        }
        // A goal has been called already, with the score.
        if !matches!(mode, PlayMode::Goal(_)) {
            self.call(mode.name());
        }
    }

    pub fn place_ball(&mut self, pos: Vec2, for_side: Option<Side>) {
        self.world.place_ball(pos);
        self.world.restarting = for_side;
        self.ball_placed = true;
    }

    /// Calls a set play or an offence, with the ball at `pos`.
    pub fn award(&mut self, mode: PlayMode, pos: Vec2) {
        self.place_ball(pos, mode.restarter());
        self.set_mode(mode);
    }

    pub fn award_free_kick(&mut self, side: Side, pos: Vec2) {
        self.award(PlayMode::FreeKick(side), placing::outside_penalty_area(side.other(), pos));
    }

    /// Drops the ball where it lies, unless that is in a penalty area.
    /// A set play has waited one more cycle for its taker.
    pub fn lose_patience(&mut self) {
        match &mut self.notes.set_play.patience {
            Some(..=1) => self.drop_ball(),
            Some(cycles) => *cycles -= 1,
            None => {}
        }
    }

    pub fn drop_ball(&mut self) {
        let outside = |pos, side| placing::outside_penalty_area(side, pos);
        self.drop_ball_at(Side::BOTH.into_iter().fold(self.ball(), outside));
    }

    pub fn drop_ball_at(&mut self, pos: Vec2) {
        self.place_ball(PITCH.clamp(pos), None);
        if !self.mode().is_shoot_out() {
            self.set_mode(PlayMode::DropBall);
            placing::within_margins(&mut self.world);
            self.set_mode(PlayMode::PlayOn);
        }
    }

    /// A second yellow card is a red one too.
    pub fn show_card(&mut self, player: PlayerId, red: bool) {
        let show = |court: &mut Self, colour: &str, cards| {
            court.call(format!("{colour}_card_{}_{}", player.side(), player.number()));
            court.world[player].cards = cards;
        };
        let sent_off = red || self.world[player].has_yellow_card();
        if !red {
            show(self, "yellow", 1);
        }
        if sent_off {
            show(self, "red", 2);
            self.world.take_off(player);
        }
    }
}
