//! The plain values of a team file. Each checks itself, so that a mistake has a line.

use fuss_soccer_model::{PlayMode, PlayerId, Side, Vec2};
use serde::Deserialize;

const LONGEST: f64 = 200.0;

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(try_from = "f64")]
pub struct Length(pub f64);

impl TryFrom<f64> for Length {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let length = Some(Self(number)).filter(|_| number.abs() <= LONGEST);
        length.ok_or_else(|| format!("give a number from -{LONGEST} to {LONGEST}"))
    }
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub struct Spot([Length; 2]);

impl From<Spot> for Vec2 {
    fn from(Spot([x, y]): Spot) -> Self {
        Self::new(x.0, y.0)
    }
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(try_from = "[Length; 2]")]
pub struct Span {
    pub low: f64,
    pub high: f64,
}

impl TryFrom<[Length; 2]> for Span {
    type Error = &'static str;

    fn try_from([Length(low), Length(high)]: [Length; 2]) -> Result<Self, Self::Error> {
        Some(Self { low, high }).filter(|_| low <= high).ok_or("give the lower end first")
    }
}

/// An outfield player's.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Ord, PartialEq, PartialOrd)]
#[serde(try_from = "String")]
pub struct Number(pub u32);

impl TryFrom<String> for Number {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let number = text.parse().ok().filter(|it| (2..=PlayerId::PER_SIDE.into()).contains(it));
        number
            .map(Self)
            .ok_or("give a player's number from 2 to 11. The goalie has no place to choose.")
    }
}

/// The published ones that a team file can switch on.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Ord, PartialEq, PartialOrd)]
#[serde(rename_all = "snake_case")]
pub enum Technique {
    Repulsion,
    PotentialField,
    PotentialFavoursCentre,
    SetPlayMarking,
    Goalie,
    MarkAnalyzer,
    BallErrorNetwork,
}

#[derive(Clone, Copy, Debug, Deserialize, Eq, Ord, PartialEq, PartialOrd)]
#[serde(rename_all = "kebab-case")]
pub enum Occasion {
    OurCorner,
    OurFreeKick,
    OurGoalKick,
    OurKickIn,
    TheirCorner,
    TheirFreeKick,
    TheirGoalKick,
    TheirKickIn,
}

impl Occasion {
    pub fn of(mode: PlayMode, we: Side) -> Option<Self> {
        let (taker, ours, theirs) = match mode {
            PlayMode::CornerKick(side) => (side, Self::OurCorner, Self::TheirCorner),
            PlayMode::GoalKick(side) => (side, Self::OurGoalKick, Self::TheirGoalKick),
            PlayMode::KickIn(side) => (side, Self::OurKickIn, Self::TheirKickIn),
            PlayMode::FreeKick(side) | PlayMode::IndirectFreeKick(side) => {
                (side, Self::OurFreeKick, Self::TheirFreeKick)
            }
            _ => return None,
        };
        Some(if taker == we { ours } else { theirs })
    }
}
