//! The part of a batch that one of several machines plays.

use std::str::FromStr;

use crate::plan::Fixture;

/// Such as 2/4.
#[derive(Clone, Copy)]
pub struct Shard {
    part: u32,
    parts: u32,
}

impl Shard {
    pub const WHOLE: Self = Self { part: 1, parts: 1 };

    /// Rounds go in twos, so that each shard has both sides.
    pub fn has(self, fixture: Fixture) -> bool {
        (fixture.round - 1) / 2 % self.parts == self.part - 1
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').and_then(|(k, n)| k.parse().ok().zip(n.parse().ok()));
        match numbers {
            Some((part @ 1.., parts)) if part <= parts => Ok(Self { part, parts }),
            _ => Err("give a shard and the number of shards, from 1/4 to 4/4"),
        }
    }
}
