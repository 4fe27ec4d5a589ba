//! Keeping goal.

use fuss_soccer_model::pitch::{self, HALF_LENGTH};
use fuss_soccer_model::{PlayMode, Rect, Side, Vec2, bound};

use super::race::Runner;
use super::{OUR_GOAL, on_ball};
use crate::action::Action;
use crate::perception::World;
use crate::skills::{self, FULL_POWER};

/// From where a caught ball is put back into play.
const THROW_SPOT: Vec2 = Vec2::new(-39.0, 0.0);

pub fn decide(world: &World) -> Action {
    let is_live = matches!(world.mode, PlayMode::PlayOn | PlayMode::PenaltyTaken(_));
    if world.catcher == Some(world.id.side()) && world.touch_ban == 0 {
        match world.mode_age {
            10 => Action::Move(THROW_SPOT),
            _ => super::take_set_play(world),
        }
    } else if !is_live || world.touch_ban > 0 {
        guard(world)
    } else if let Some(catch) = catch(world) {
        catch
    } else if world.can_kick() {
        on_ball::clear(world)
    } else if is_shot(world) || wins_race(world) {
        skills::intercept(world, world.rules.catchable_area_l)
    } else {
        guard(world)
    }
}

/// The penalty area, less what we may be wrong about our own place.
fn safe_area() -> Rect {
    let area = pitch::penalty_area(Side::Left);
    Rect { min: area.min + Vec2::new(-1.0, 0.5), max: area.max - Vec2::new(0.5, 0.5) }
}

fn catch(world: &World) -> Option<Action> {
    let (rules, ball) = (&world.rules, &world.ball);
    let bearing = world.me.bearing(ball.pos);
    let angle =
        bound(bearing, rules.min_catch_angle.to_radians(), rules.max_catch_angle.to_radians());
    let offset = Vec2::polar(world.ball_distance(), bearing - angle);
    let hands = Rect::across(0.0, rules.catchable_area_l, rules.catchable_area_w);
    let is_back_pass = ball.last_touch_ours && !world.mode.is_shoot_out() && world.can_kick();
    let may_catch = ball.age == 0 && safe_area().contains(ball.pos) && !is_back_pass;
    (may_catch && hands.contains(offset)).then_some(Action::Catch { angle })
}

fn is_shot(world: &World) -> bool {
    let mut path = world.ball.path(world.rules.ball_decay).take(25);
    let crossing = path.find(|(_, ball)| ball.x < -HALF_LENGTH);
    crossing.is_some_and(|(_, ball)| ball.y.abs() < world.rules.goal_width / 2.0 + 2.0)
}

/// Whether we would be first to the ball, and inside the area.
fn wins_race(world: &World) -> bool {
    let cycles = |pos| Runner::new(pos, world.kick_range(), 1.0).cycles_to_ball(world);
    let mine = cycles(world.me.pos);
    let meeting = world.ball.path(world.rules.ball_decay).nth(mine.ceil() as usize);
    meeting.is_some_and(|(_, ball)| safe_area().contains(ball))
        && world.others.iter().all(|other| cycles(other.pos) > mine)
}

/// Stands between the ball and the goal, facing the ball.
fn guard(world: &World) -> Action {
    // Aiming from behind the goal line covers the near post against a ball out wide.
    let origin = OUR_GOAL - Vec2::new(4.0, 0.0);
    // A lone attacker cannot pass, so coming out to narrow the angle costs nothing.
    let radius = if world.mode.is_shoot_out() { 13.0 } else { 8.0 };
    let spot = world.ball.pos.onto_circle(origin, radius);
    let post = world.rules.goal_width / 2.0;
    let spot = Vec2::new(spot.x.max(1.0 - HALF_LENGTH), bound(spot.y, -post, post));
    let distance = world.me.pos.distance(spot);
    if distance > 3.5 {
        skills::run_to(world, spot, 1.0, FULL_POWER)
    } else if distance < 0.4 || world.me.bearing(world.ball.pos).abs() > 0.5 {
        skills::turn_to(world, world.ball.pos)
    } else {
        skills::step_to(world, spot, 2)
    }
}
