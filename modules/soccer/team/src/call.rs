//! The say protocol: the ball and one player, or three players, in the ten characters that the
//! rules allow. A call is one number, whose digits in mixed bases are its fields.

use fuss_soccer_model::Vec2;

use crate::perception::Rumour;

const DIGITS: &[u8; 64] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz+-";
const VALUES: [Option<u8>; 256] = {
    let (mut values, mut value) = ([None; 256], 0);
    while value < DIGITS.len() {
        values[DIGITS[value] as usize] = Some(value as u8);
        value += 1;
    }
    values
};
const LENGTH: usize = 10;
/// Nobody, or a number.
const NUMBERS: u64 = 12;

/// The largest x and y, and the steps from minus those to them.
struct Grid([(f64, u64); 2]);

const BALL_PLACES: Grid = Grid([(55.0, 1101), (36.0, 721)]);
const BALL_VELOCITIES: Grid = Grid([(3.0, 201), (3.0, 201)]);
const PLAYER_PLACES: Grid = Grid([(55.0, 221), (36.0, 145)]);

/// The ball as it will be in the next cycle, when the call is heard.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BallNews {
    pub pos: Vec2,
    pub vel: Vec2,
    /// For whom the speaker has just kicked it.
    pub receiver: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Call {
    pub ball: Option<BallNews>,
    /// Those for whom there is no room are left out.
    pub players: [Option<Rumour>; 3],
}

impl Call {
    pub fn words(&self) -> String {
        let mut packed = Packed(0);
        for index in (0..room(self.ball.is_some())).rev() {
            let player = self.players[index];
            packed.push_vector(player.map_or(Vec2::ZERO, |it| it.pos), &PLAYER_PLACES);
            // A teammate with no number stands for nobody.
            packed.push(player.and_then(|it| it.number).unwrap_or(0).into(), NUMBERS);
            packed.push(player.is_none_or(|it| it.is_mate).into(), 2);
        }
        if let Some(BallNews { pos, vel, receiver }) = self.ball {
            packed.push(receiver.unwrap_or(0).into(), NUMBERS);
            packed.push_vector(vel, &BALL_VELOCITIES);
            packed.push_vector(pos, &BALL_PLACES);
        }
        packed.push(self.ball.is_some().into(), 2);
        (0..LENGTH).map(|_| char::from(DIGITS[packed.pop(64) as usize])).collect()
    }

    pub fn read(words: &str) -> Option<Self> {
        let mut packed = Packed(0);
        for digit in Some(words).filter(|it| it.len() == LENGTH)?.bytes().rev() {
            packed.push(VALUES[usize::from(digit)]?.into(), 64);
        }
        let ball = (packed.pop(2) == 1).then(|| BallNews {
            pos: packed.pop_vector(&BALL_PLACES),
            vel: packed.pop_vector(&BALL_VELOCITIES),
            receiver: packed.pop_number(),
        });
        let mut players = [None; 3];
        for player in &mut players[..room(ball.is_some())] {
            let (is_mate, number) = (packed.pop(2) == 1, packed.pop_number());
            let pos = packed.pop_vector(&PLAYER_PLACES);
            *player = (!is_mate || number.is_some()).then_some(Rumour { pos, is_mate, number });
        }
        Some(Self { ball, players })
    }
}

fn room(has_ball: bool) -> usize {
    if has_ball { 1 } else { 3 }
}

/// A stack of digits.
struct Packed(u64);

impl Packed {
    fn push(&mut self, digit: u64, base: u64) {
        self.0 = self.0 * base + digit.min(base - 1);
    }

    fn pop(&mut self, base: u64) -> u64 {
        let digit = self.0 % base;
        self.0 /= base;
        digit
    }

    fn pop_number(&mut self) -> Option<u32> {
        Some(self.pop(NUMBERS) as u32).filter(|&number| number > 0)
    }

    fn push_vector(&mut self, vector: Vec2, Grid([x, y]): &Grid) {
        for (value, &(size, steps)) in [(vector.y, y), (vector.x, x)] {
            self.push(((value / size + 1.0) / 2.0 * (steps - 1) as f64 + 0.5) as u64, steps);
        }
    }

    fn pop_vector(&mut self, Grid(axes): &Grid) -> Vec2 {
        let [x, y] = axes
            .map(|(size, steps)| (self.pop(steps) as f64 / (steps - 1) as f64 * 2.0 - 1.0) * size);
        Vec2::new(x, y)
    }
}

#[test]
fn a_call_keeps_what_it_has_room_for() {
    let player = |is_mate, number| Rumour { pos: Vec2::new(55.0, 36.0), is_mate, number };
    let (pos, vel) = (Vec2::new(55.0, -36.0), Vec2::new(3.0, 0.0));
    let players = [player(true, Some(11)), player(false, None), player(true, Some(11))].map(Some);
    let of_players = Call { ball: None, players };
    let of_ball =
        Call { ball: Some(BallNews { pos, vel, receiver: Some(11) }), ..of_players.clone() };
    for (call, kept) in [(of_players, 3), (of_ball, 1), (Call::default(), 0)] {
        let heard = Call::read(&call.words()).unwrap();
        let players = std::array::from_fn(|index| call.players[index].filter(|_| index < kept));
        assert_eq!(heard, Call { players, ..call });
    }
    assert_eq!(["", "b123", "b12345678?"].map(Call::read), [None, None, None]);
}
