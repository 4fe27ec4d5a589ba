//! Kick-offs, kick-ins, corners, goal kicks and free kicks.

use fuss_soccer_model::{PlayMode, Side, Vec2, pitch};

use super::{off_ball, on_ball};
use crate::action::Action;
use crate::mind::Layer::*;
use crate::mind::Mind;
use crate::skills::{self, FULL_POWER};

pub fn ours(mind: &Mind) -> Action {
    let (ball, is_kick_off) = (mind.ball.pos, matches!(mind.mode, PlayMode::KickOff(_)));
    let is_rolling = mind.ball.vel.length() > 0.3;
    if is_kick_off && mind.ball_distance() > 4.0 {
        skills::turn_to(mind, ball)
    } else if is_rolling
        && mind.touch_ban == 0
        && !pitch::penalty_area(Side::Left).contains(mind.race().me.point)
    {
        off_ball::decide(mind)
    } else if mind.catcher.is_some() || mind.touch_ban > 0 || is_rolling || !mind.is_first_to_ball()
    {
        off_ball::support(mind)
    } else if mind.ball_distance() > 2.0 {
        mind.because(Aim, "Go to take the set play");
        mind.watch_ball();
        skills::run_to(mind, ball, 0.5, if mind.mode_age > 30 { FULL_POWER } else { 70.0 })
    } else if mind.ball_distance() > mind.body_range() + 0.25 {
        skills::step_to(mind, mind.me.pos.onto_circle(ball, mind.body_range() + 0.1), 2)
    } else {
        take(mind)
    }
}

pub fn take(mind: &Mind) -> Action {
    let (pause, has_ball) = (mind.duty.set_play_pause, mind.can_kick() && !mind.mode.stops_clock());
    // The longer we have waited for a pass that may arrive, the less we ask of it.
    let waited = f64::from(mind.mode_age) - f64::from(pause);
    let least = 0.3 - 0.008 * waited;
    let is_facing = mind.me.bearing(mind.ball.pos).abs() < 0.3;
    let kick = (has_ball && waited > 0.0 && is_facing).then(|| on_ball::release(mind, least));
    kick.flatten().unwrap_or_else(|| {
        mind.because(Aim, "Take the set play, once someone is free");
        // The neck alone does not reach all round.
        let is_scanning = mind.mode_age % 12 < 5 && mind.catcher.is_none();
        skills::turn_to(
            mind,
            if is_scanning || mind.catcher.is_some() {
                Vec2::new(mind.ball.pos.x + 5.0, 0.0)
            } else {
                mind.ball.pos
            },
        )
    })
}

pub fn theirs(mind: &Mind) -> Action {
    match mind.mode {
        PlayMode::KickOff(_) => skills::turn_to(mind, mind.ball.pos),
        _ => off_ball::defend(mind, None),
    }
}
