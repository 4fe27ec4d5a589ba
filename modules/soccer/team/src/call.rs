//! What a player says: where the ball will be in the next cycle and how it will move, in the ten
//! characters that the rules allow.

use fuss_soccer_model::Vec2;

const DIGITS: &[u8; 64] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz+-";
/// It names the kind of call, so that there can be others.
const BALL: char = 'b';
const LENGTH: usize = 9;
/// The largest size and the bits of the place's x and y, and then the velocity's.
const FIELDS: [(f64, u32); 4] = [(60.0, 14), (60.0, 14), (3.0, 13), (3.0, 13)];

pub fn of_ball(pos: Vec2, vel: Vec2) -> String {
    let packed = [pos.x, pos.y, vel.x, vel.y].into_iter().zip(FIELDS).fold(
        0,
        |packed, (value, (size, bits))| {
            let top = (1u64 << bits) - 1;
            packed << bits | (((value / size + 1.0) / 2.0 * top as f64).round() as u64).min(top)
        },
    );
    let digits =
        (0..LENGTH).rev().map(|place| char::from(DIGITS[(packed >> (6 * place)) as usize % 64]));
    [BALL].into_iter().chain(digits).collect()
}

/// The place and the velocity.
pub fn ball_in(text: &str) -> Option<(Vec2, Vec2)> {
    let mut digits = text.strip_prefix(BALL).filter(|it| it.len() == LENGTH)?.bytes();
    let value_of = |digit| DIGITS.iter().position(|&known| known == digit);
    let packed = digits.try_fold(0, |packed, digit| Some(packed << 6 | value_of(digit)? as u64))?;
    let mut below = 6 * LENGTH as u32;
    let [x, y, vx, vy] = FIELDS.map(|(size, bits)| {
        below -= bits;
        let top = (1u64 << bits) - 1;
        ((packed >> below & top) as f64 / top as f64 * 2.0 - 1.0) * size
    });
    Some((Vec2::new(x, y), Vec2::new(vx, vy)))
}

#[test]
fn a_call_keeps_the_ball_to_a_centimetre() {
    for (pos, vel) in
        [(Vec2::new(-52.5, 34.0), Vec2::new(3.0, -3.0)), (Vec2::new(0.1, -7.77), Vec2::ZERO)]
    {
        let (heard_pos, heard_vel) = ball_in(&of_ball(pos, vel)).unwrap();
        assert!(heard_pos.distance(pos) < 0.01 && heard_vel.distance(vel) < 0.001);
    }
    assert_eq!(["", "b123", "b12345678?", "x123456789"].map(ball_in), [None; 4]);
}
