//! Keeping goal.

use fuss_soccer_model::pitch::{self, HALF_LENGTH};
use fuss_soccer_model::{PlayMode, Rect, Side, Vec2, bound};

use super::race::Runner;
use super::{OUR_GOAL, on_ball};
use crate::action::Action;
use crate::mind::{Layer::*, Mind};
use crate::skills::{self, FULL_POWER};

/// From where a caught ball is put back into play.
const THROW_SPOT: Vec2 = Vec2::new(-39.0, 0.0);

pub fn decide(mind: &Mind) -> Action {
    let is_live = matches!(mind.mode, PlayMode::PlayOn | PlayMode::PenaltyTaken(_));
    if mind.catcher == Some(mind.id.side()) && mind.touch_ban == 0 {
        match mind.mode_age {
            10 => Action::Move(THROW_SPOT),
            _ => super::take_set_play(mind),
        }
    } else if !is_live || mind.touch_ban > 0 {
        guard(mind)
    } else if let Some(catch) = catch(mind) {
        mind.because(Aim, "Catch the ball");
        catch
    } else if mind.can_kick() {
        on_ball::clear(mind)
    } else if is_shot(mind) || wins_race(mind) {
        mind.because(Aim, "Go for the ball");
        mind.because(
            Choice,
            if is_shot(mind) {
                "it is heading for the goal"
            } else {
                "I am first to it, inside the area"
            },
        );
        skills::intercept(mind, mind.rules.catchable_area_l)
    } else {
        guard(mind)
    }
}

/// The penalty area, less what we may be wrong about our own place.
fn safe_area() -> Rect {
    let area = pitch::penalty_area(Side::Left);
    Rect { min: area.min + Vec2::new(-1.0, 0.5), max: area.max - Vec2::new(0.5, 0.5) }
}

fn catch(mind: &Mind) -> Option<Action> {
    let (rules, ball) = (&mind.rules, &mind.ball);
    let bearing = mind.me.bearing(ball.pos);
    let angle =
        bound(bearing, rules.min_catch_angle.to_radians(), rules.max_catch_angle.to_radians());
    let offset = Vec2::polar(mind.ball_distance(), bearing - angle);
    let hands = Rect::across(0.0, rules.catchable_area_l, rules.catchable_area_w);
    let is_back_pass = ball.last_touch_ours && !mind.mode.is_shoot_out() && mind.can_kick();
    let may_catch = ball.age == 0 && safe_area().contains(ball.pos) && !is_back_pass;
    (may_catch && hands.contains(offset)).then_some(Action::Catch { angle })
}

fn is_shot(mind: &Mind) -> bool {
    let mut path = mind.ball.path(mind.rules.ball_decay).take(25);
    let crossing = path.find(|(_, ball)| ball.x < -HALF_LENGTH);
    crossing.is_some_and(|(_, ball)| ball.y.abs() < mind.rules.goal_width / 2.0 + 2.0)
}

/// Whether we would be first to the ball, and inside the area.
fn wins_race(mind: &Mind) -> bool {
    let cycles = |pos| Runner::new(pos, mind.kick_range(), 1.0).cycles_to_ball(mind);
    let mine = cycles(mind.me.pos);
    let meeting = mind.ball.path(mind.rules.ball_decay).nth(mine.ceil() as usize);
    meeting.is_some_and(|(_, ball)| safe_area().contains(ball))
        && mind.others.iter().all(|other| cycles(other.pos) > mine)
}

/// Stands between the ball and the goal, facing the ball.
fn guard(mind: &Mind) -> Action {
    // Aiming from behind the goal line covers the near post against a ball out wide.
    let origin = OUR_GOAL - Vec2::new(4.0, 0.0);
    // A lone attacker cannot pass, so coming out to narrow the angle costs nothing.
    let radius = if mind.mode.is_shoot_out() { 13.0 } else { 8.0 };
    let spot = mind.ball.pos.onto_circle(origin, radius);
    let post = mind.rules.goal_width / 2.0;
    let spot = Vec2::new(spot.x.max(1.0 - HALF_LENGTH), bound(spot.y, -post, post));
    mind.because(Aim, format_args!("Guard the goal from {}", mind.spot(spot)));
    let distance = mind.me.pos.distance(spot);
    if distance > 3.5 {
        skills::run_to(mind, spot, 1.0, FULL_POWER)
    } else if distance < 0.4 || mind.me.bearing(mind.ball.pos).abs() > 0.5 {
        skills::turn_to(mind, mind.ball.pos)
    } else {
        skills::step_to(mind, spot, 2)
    }
}
