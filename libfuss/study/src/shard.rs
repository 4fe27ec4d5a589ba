//! The part of a study that one of several machines does.

use std::fmt;
use std::str::FromStr;

/// Such as 2/4.
#[derive(Clone, Copy)]
pub struct Shard {
    part: u32,
    parts: u32,
}

impl Shard {
    pub const WHOLE: Self = Self { part: 1, parts: 1 };

    /// Lots are dealt out in turn, from zero.
    pub fn has(self, lot: u64) -> bool {
        lot % u64::from(self.parts) == u64::from(self.part - 1)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-of-{}", self.part, self.parts)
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
