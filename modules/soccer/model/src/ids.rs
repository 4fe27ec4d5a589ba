//! The two sides and their players.

use crate::named::travels_by_name;

/// A team, by the end that it defends. Teams do not change ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    /// It attacks towards positive x.
    #[default]
    Left,
    /// It attacks towards negative x.
    Right,
}

impl Side {
    /// Left, then right.
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// The opponents.
    pub fn other(self) -> Self {
        self.pick(Self::Right, Self::Left)
    }

    /// The direction along x in which this side attacks.
    pub fn forward(self) -> f64 {
        self.pick(1.0, -1.0)
    }

    /// Whichever of two values is this side's.
    pub fn pick<T>(self, left: T, right: T) -> T {
        match self {
            Self::Left => left,
            Self::Right => right,
        }
    }

    /// `l` or `r`.
    pub fn name(self) -> &'static str {
        self.pick("l", "r")
    }

    /// The reverse of [`Self::name`].
    pub fn from_name(name: &str) -> Option<Self> {
        Self::BOTH.into_iter().find(|side| side.name() == name)
    }
}

/// A side and a uniform number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlayerId(u8);

impl PlayerId {
    /// The players of a team.
    pub const PER_SIDE: u8 = 11;
    /// The players of both teams.
    pub const COUNT: usize = 2 * Self::PER_SIDE as usize;

    const NAMES: [&str; Self::COUNT] = [
        "l1", "l2", "l3", "l4", "l5", "l6", "l7", "l8", "l9", "l10", "l11", "r1", "r2", "r3", "r4",
        "r5", "r6", "r7", "r8", "r9", "r10", "r11",
    ];

    /// `None` unless the number is 1 to 11.
    pub fn new(side: Side, number: impl TryInto<u8>) -> Option<Self> {
        let number = number.try_into().ok().filter(|n| (1..=Self::PER_SIDE).contains(n))?;
        Some(Self(side.pick(0, Self::PER_SIDE) + number - 1))
    }

    /// In the order of their indexes.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..Self::COUNT as u8).map(Self)
    }

    /// The side that it plays on.
    pub fn side(self) -> Side {
        if self.0 < Self::PER_SIDE { Side::Left } else { Side::Right }
    }

    /// Its uniform number, from 1 to 11.
    pub fn number(self) -> u32 {
        u32::from(self.0 % Self::PER_SIDE) + 1
    }

    /// 0 to 10 on the left, and 11 to 21 on the right.
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// Such as `l7`.
    pub fn name(self) -> &'static str {
        Self::NAMES[self.index()]
    }

    /// The reverse of [`Self::name`].
    pub fn from_name(name: &str) -> Option<Self> {
        let (side, number) = name.split_at_checked(1)?;
        Self::new(Side::from_name(side)?, number.parse::<u8>().ok()?)
    }
}

travels_by_name!(Side);
travels_by_name!(PlayerId);
