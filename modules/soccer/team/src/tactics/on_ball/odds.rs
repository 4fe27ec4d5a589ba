//! Rough chances: that a goal comes of having the ball somewhere, and that a lead holds.

use fuss_soccer_model::Vec2;
use fuss_soccer_model::pitch::HALF_LENGTH;

/// Of having the ball at our feet there, with nothing else known.
pub fn promise(ball: Vec2) -> f64 {
    let depth = HALF_LENGTH - ball.x;
    // From the goal line there is no angle to shoot from.
    let for_a_shot = Vec2::new((depth - 3.0).max(0.0), 1.1 * ball.y).length();
    let for_an_attack = Vec2::new(depth, 0.5 * ball.y).length();
    0.3 * decline(for_a_shot / 11.0) + 0.1 * decline(for_an_attack / 45.0)
}

/// Of their winning it there.
pub fn danger(ball: Vec2) -> f64 {
    promise(-ball)
}

/// The chance that normal noise does not undo a lead of so many deviations, near enough.
#[inline]
pub fn likelihood(lead: f64) -> f64 {
    let odds = growth(1.8 * lead.abs());
    (if lead > 0.0 { odds } else { 1.0 }) / (1.0 + odds)
}

fn decline(number: f64) -> f64 {
    1.0 / growth(number)
}

/// Near to the exponential of a positive number, and much quicker.
fn growth(number: f64) -> f64 {
    let squared = |it: f64| it * it;
    squared(squared(squared(1.0 + number.min(1e6) / 8.0)))
}
