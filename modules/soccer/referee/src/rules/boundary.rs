//! The ball over a line: goals, corners, goal kicks and kick-ins.

use fuss_soccer_model::pitch::{HALF_LENGTH, HALF_WIDTH, PITCH};
use fuss_soccer_model::{Play, PlayMode, Side, Vec2};

use super::indirect;
use crate::court::Court;
use crate::placing;

pub fn on_mode(court: &mut Court) {
    court.notes.boundary.last_player.take_if(|_| court.world.mode != PlayMode::PlayOn);
}

/// The last to play the ball is the latest, and of those in one cycle the hardest.
pub fn played(court: &mut Court, play: &Play) {
    let (this, is_in) = ((court.world.clock.time, play.force), !court.ball_past_goal_line());
    let notes = &mut court.notes.boundary;
    if is_in && this >= (notes.last_time, notes.last_force) {
        (notes.last_player, (notes.last_time, notes.last_force)) = (Some(play.player), this);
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
        if court.ball_entered_goal(defending) && indirect::allows_a_goal(court) && !carried_in {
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
