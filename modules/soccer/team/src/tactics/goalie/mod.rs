//! Keeping goal.

mod guarding;

use fuss_soccer_model::pitch::{self, HALF_LENGTH, PITCH};
use fuss_soccer_model::{PlayMode, Rect, Side, Vec2, bound};

use self::guarding::guard;
use super::{is_shot, on_ball, set_play};
use crate::action::Action;
use crate::agreement::Technique;
use crate::mind::Layer::*;
use crate::mind::Mind;
use crate::skills;

/// From where a caught ball is put back into play.
const THROW_SPOT: Vec2 = Vec2::new(-38.5, 0.0);

pub fn decide(mind: &Mind) -> Action {
    let is_live = matches!(mind.mode, PlayMode::PlayOn | PlayMode::PenaltyTaken(_));
    if mind.catcher == Some(mind.id.side()) && mind.touch_ban == 0 {
        return match mind.mode_age {
            15 => Action::Move(THROW_SPOT),
            _ => set_play::take(mind),
        };
    }
    mind.watch_ball();
    if !is_live || mind.touch_ban > 0 {
        guard(mind)
    } else if let Some(catch) = catch(mind) {
        mind.because(Aim, "Catch the ball");
        catch
    } else if let Some(kick) = mind.can_kick().then(|| on_ball::release(mind, 0.0)).flatten() {
        kick
    } else if let Some(tackle) = last_resort(mind) {
        mind.because(Aim, "Tackle, since the ball is out of my hands' reach");
        tackle
    } else if is_shot(mind) {
        save(mind)
    } else if wins_race(mind) {
        mind.because(Aim, "Come out for the ball");
        mind.because(Choice, "I am first to it");
        skills::intercept_within(mind, mind.rules.catchable_area_l, 0.0)
    } else {
        guard(mind)
    }
}

/// The penalty area, less what we may be wrong about our own place.
fn safe_area() -> Rect {
    let area = pitch::penalty_area(Side::Left);
    Rect { min: area.min + Vec2::new(-1.0, 0.3), max: area.max - Vec2::new(0.3, 0.3) }
}

fn catch(mind: &Mind) -> Option<Action> {
    let (rules, ball) = (&mind.rules, &mind.ball);
    let (distance, bearing) = (mind.ball_distance(), mind.me.bearing(ball.pos));
    let hands = Rect::across(0.0, rules.catchable_area_l - 0.02, rules.catchable_area_w - 0.04);
    let allowed =
        |it| bound(it, rules.min_catch_angle.to_radians(), rules.max_catch_angle.to_radians());
    // A miss bars the next try for some cycles. The corners of the hands reach furthest.
    let angle = if mind.duty.uses(Technique::Goalie) {
        let corner = hands.max.angle() - 0.02;
        let angles = [bearing, bearing - corner, bearing + corner].map(allowed);
        angles.into_iter().find(|it| hands.contains(Vec2::polar(distance, bearing - it)))?
    } else {
        (distance < hands.max.length()).then(|| allowed(bearing))?
    };
    let is_back_pass =
        ball.last_touch_ours && !mind.mode.is_shoot_out() && (mind.can_kick() || !is_shot(mind));
    let may_catch = ball.age == 0 && safe_area().contains(ball.pos) && !is_back_pass;
    may_catch.then_some(Action::Catch { angle })
}

fn save(mind: &Mind) -> Action {
    let (range, me) = (mind.rules.catchable_area_l, skills::drift(mind, 2));
    let path = mind.ball_path().skip(1).take(10).take_while(|&(_, it)| PITCH.contains(it));
    let nearest = path.min_by(|a, b| a.1.distance(me).total_cmp(&b.1.distance(me)));
    // For a slow ball there is time to go and fetch it.
    match nearest.filter(|&(cycles, _)| cycles < 10 && mind.duty.uses(Technique::Goalie)) {
        Some((cycles, point)) => {
            mind.because(Aim, format_args!("Save the shot at {}", mind.spot(point)));
            mind.because(Choice, "there its path is nearest to me");
            skills::meet(mind, point, cycles, range)
        }
        None => {
            mind.because(Aim, "Go for the ball");
            mind.because(Choice, "it is heading for the goal");
            skills::intercept_within(mind, range, 0.0)
        }
    }
}

fn last_resort(mind: &Mind) -> Option<Action> {
    let is_going_in = is_shot(mind) && mind.race().me.point.x < -HALF_LENGTH;
    let least = if is_going_in { 0.05 } else { 0.8 };
    let is_needed = is_going_in || mind.race().opponent.cycles <= 0.0;
    let angle = bound(mind.me.bearing(mind.me.pos + Vec2::new(1.0, 0.0)), -1.2, 1.2);
    (is_needed && skills::tackle_chance(mind) > least).then_some(Action::Tackle { angle })
}

/// A plain goalie leaves alone all that is outside the goal area.
fn wins_race(mind: &Mind) -> bool {
    let (race, is_bold) = (mind.race(), mind.duty.uses(Technique::Goalie));
    let lead = if safe_area().contains(race.me.point) { 0.0 } else { 3.0 };
    (is_bold || pitch::goal_area(Side::Left).contains(race.me.point))
        && race.me.cycles + lead < race.opponent.cycles
        && race.me.cycles < race.mate.cycles
}
