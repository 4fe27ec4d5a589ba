//! All that has been done to an instance, from which another can be brought to the same state.

use std::time::Duration;

use fuss_sdk::Result;
use serde::{Deserialize, Serialize};

use super::stepping::{Action, Move, Progress};

/// Of moves. A module's saved state may have 128 MiB, and has two snapshots too.
pub const MOST_BYTES: usize = 64 << 20;

/// A run of moves, in which one that is repeated stands once.
#[derive(Default, Deserialize, Serialize)]
pub struct Moves {
    #[serde(with = "bytes")]
    earlier: Vec<u8>,
    last: Option<(u64, Move)>,
}

impl Moves {
    fn push(&mut self, new: Move) -> Result {
        match &mut self.last {
            Some((count, last)) if *last == new => *count += 1,
            last => {
                if let Some(done) = last.replace((1, new)) {
                    self.earlier = postcard::to_extend(&done, std::mem::take(&mut self.earlier))?;
                }
            }
        }
        Ok(())
    }

    pub fn repeat(&self, mut make: impl FnMut(&Move) -> Result) -> Result {
        let (mut rest, mut repeat) = (&self.earlier[..], |(count, one): &(u64, Move)| {
            (0..*count).try_for_each(|_| make(one))
        });
        while !rest.is_empty() {
            let next;
            (next, rest) = postcard::take_from_bytes(rest)?;
            repeat(&next)?;
        }
        self.last.iter().try_for_each(repeat)
    }
}

/// The FMU's own saved state, with the moves that have followed it.
#[derive(Deserialize, Serialize)]
pub struct Leg {
    /// Only the last two legs keep theirs, and the first has none.
    pub snapshot: Option<Snapshot>,
    pub moves: Moves,
    /// In wall time.
    pub work: Duration,
}

#[derive(Deserialize, Serialize)]
pub struct Snapshot {
    #[serde(with = "bytes")]
    pub state: Vec<u8>,
    pub progress: Progress,
}

#[derive(Default, Deserialize, Serialize)]
pub struct History {
    /// Up to the end of initialisation.
    pub opening: Moves,
    pub legs: Vec<Leg>,
    /// Moves have been dropped for their size, so it cannot be repeated from its start.
    pub has_gap: bool,
}

impl History {
    pub fn push(&mut self, new: Move, work: Duration) -> Result {
        if matches!(new.action, Action::Offer | Action::Start) {
            return self.opening.push(new);
        } else if self.legs.is_empty() {
            self.begin_leg(None);
        }
        self.legs.last_mut().map_or(Ok(()), |leg| {
            leg.work += work;
            leg.moves.push(new)
        })
    }

    pub fn begin_leg(&mut self, snapshot: Option<Snapshot>) {
        self.legs.iter_mut().rev().nth(1).into_iter().for_each(|leg| leg.snapshot = None);
        self.legs.push(Leg { snapshot, moves: Moves::default(), work: Duration::ZERO });
    }

    /// The work and the bytes of the last leg.
    pub fn since_snapshot(&self) -> (Duration, usize) {
        self.legs.last().map(|leg| (leg.work, leg.moves.earlier.len())).unwrap_or_default()
    }

    /// The last two legs, if the first of them has a snapshot. So a whole leg checks that.
    pub fn shortcut(&self) -> Option<(&Snapshot, &[Leg])> {
        let legs = self.legs.last_chunk::<2>()?;
        Some((legs[0].snapshot.as_ref()?, legs))
    }

    /// Those of its moves.
    pub fn bytes(&self) -> usize {
        self.legs.iter().map(|leg| leg.moves.earlier.len()).sum()
    }

    /// Keeps to [`MOST_BYTES`]. Says whether there is still a way to repeat it.
    pub fn trim(&mut self) -> bool {
        if self.bytes() > MOST_BYTES {
            let kept = if self.shortcut().is_some() && self.legs.len() > 2 { 2 } else { 0 };
            self.legs.drain(..self.legs.len() - kept);
            self.has_gap = true;
        }
        !self.has_gap || self.shortcut().is_some()
    }
}

/// As one piece, where serde would take them one by one.
mod bytes {
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(bytes: &[u8], to: S) -> Result<S::Ok, S::Error> {
        to.serialize_bytes(bytes)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<u8>, D::Error> {
        <&[u8]>::deserialize(from).map(Vec::from)
    }
}
