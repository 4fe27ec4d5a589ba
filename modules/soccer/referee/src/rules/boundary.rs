//! The ball over a line: goals, corners, goal kicks and kick-ins.

use fuss_soccer_model::pitch::{HALF_LENGTH, HALF_WIDTH, PITCH};
use fuss_soccer_model::{Play, PlayMode, Side, Vec2};

use crate::court::Court;
use crate::placing;

pub fn on_mode(court: &mut Court) {
    let (mode, notes) = (court.mode(), &mut court.notes.boundary);
    notes.last_player.take_if(|_| mode != PlayMode::PlayOn);
    if !matches!(mode, PlayMode::PlayOn | PlayMode::DropBall) {
        notes.indirect = matches!(mode, PlayMode::IndirectFreeKick(_));
        notes.indirect_taker = None;
    }
}

/// Of those who play the ball in one cycle, the hardest counts as the last.
pub fn played(court: &mut Court, play: &Play) {
    if court.ball_past_goal_line() {
        return;
    }
    let (mode, time, notes) = (court.mode(), court.world.clock.time, &mut court.notes.boundary);
    if mode == PlayMode::PlayOn && notes.indirect_taker.is_some_and(|taker| taker != play.player) {
        notes.indirect = false;
    }
    notes.indirect_taker = notes.indirect.then_some(play.player);
    if notes.last_time < time || notes.last_time == time && notes.last_force <= play.force {
        (notes.last_player, notes.last_time, notes.last_force) =
            (Some(play.player), time, play.force);
    }
}

pub fn review(court: &mut Court) {
    if matches!(court.mode(), PlayMode::Goal(_) | PlayMode::TimeOver) {
        return;
    }
    let ball = court.ball();
    let last_side = court.notes.boundary.last_player.map(|player| player.side());
    if court.ball_past_goal_line() {
        let defending = if ball.x > 0.0 { Side::Right } else { Side::Left };
        let carried_in = court.world.catcher.is_some_and(|goalie| goalie.side() != defending);
        if court.ball_entered_goal(defending) && !court.notes.boundary.indirect && !carried_in {
            goal(court, defending.other());
        } else if last_side == Some(defending) {
            let margin = court.server.ckick_margin;
            let (x, y) = (HALF_LENGTH - margin, HALF_WIDTH - margin);
            let corner = Vec2::new(x * -defending.forward(), y * placing::flank(ball));
            court.award(PlayMode::CornerKick(defending.other()), corner);
        } else if court.world.catcher.is_none() {
            court.award(PlayMode::GoalKick(defending), placing::goal_kick_spot(defending, ball));
        }
    } else if court.ball_past_touch_line() {
        match last_side {
            Some(side) => court.award(PlayMode::KickIn(side.other()), PITCH.clamp(ball)),
            None => court.drop_ball(),
        }
    }
}

fn goal(court: &mut Court, scorer: Side) {
    let team = &mut court.world[scorer];
    team.score = team.score.saturating_add(u32::from(!team.name.is_empty()));
    court.call(format!("goal_{scorer}_{}", court.world[scorer].score));
    court.place_ball(court.ball(), Some(scorer.other()));
    let server = court.server;
    let golden =
        server.golden_goal && server.half_cycles() >= 0 && court.time() >= server.normal_cycles();
    court.set_mode(if golden { PlayMode::TimeOver } else { PlayMode::Goal(scorer) });
}
