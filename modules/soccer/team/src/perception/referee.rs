//! What the referee's calls tell a player.

use fuss_soccer_model::{PlayMode, Side, Vec2};

use super::{Ball, World};

impl World {
    pub(crate) fn hear_referee(&mut self, call: &str) {
        let side_after = |prefix| Side::from_name(call.strip_prefix(prefix)?.get(..1)?);
        if let Some(mode) = PlayMode::from_name(call) {
            self.enter(mode);
        } else if let Some(scorer) = side_after("goal_") {
            let goals = call.rsplit('_').next().and_then(|count| count.parse().ok());
            self.goals[usize::from(scorer != self.id.side())] = goals.unwrap_or(0);
            self.enter(PlayMode::Goal(scorer));
        } else if let Some(catcher) = side_after("goalie_catch_ball_") {
            self.catcher = Some(catcher);
        } else if let Some(end) = side_after("penalty_onfield_") {
            self.shoot_out_end = end;
        }
    }

    fn enter(&mut self, mode: PlayMode) {
        (self.mode, self.mode_age) = (mode, 0);
        if !matches!(mode, PlayMode::FreeKick(_)) {
            self.catcher = None;
        }
        match mode {
            PlayMode::PlayOn | PlayMode::PenaltyTaken(_) => return,
            PlayMode::KickOff(_) | PlayMode::Goal(_) => self.ball = Ball::default(),
            PlayMode::PenaltySetup(taker) => self.prepare_penalty(taker),
            _ => (self.ball.vel, self.ball.receiver) = (Vec2::ZERO, None),
        }
        self.touch_ban = 0;
    }

    /// Both teams shoot at one goal. Turning the map lets takers and goalies play as in the match.
    fn prepare_penalty(&mut self, taker: Side) {
        let is_ours = taker == self.id.side();
        self.our_penalties += u32::from(is_ours);
        self.home = if is_ours { self.shoot_out_end.other() } else { self.shoot_out_end };
        self.forget();
    }
}
