//! What a loop's modules are given in place of what is written only after them. The loop has settled
//! when those guesses have come true.

use std::collections::BTreeMap;
use std::mem;

use fuss_proto::Payload;
use fuss_proto::kernel::BlockKind;

use super::anderson::Anderson;
use super::draft::{Draft, Entry};
use crate::error::BlockError;
use crate::memory::{BlockId, Memory, RowId};
use crate::numbers::{take_apart, with_floats};

/// Large numbers cannot be told apart more finely than this, whatever the tolerance.
const ROUNDING: f64 = 8.0 * f64::EPSILON;

#[derive(Default)]
pub struct Guesses {
    /// A row that is not here is guessed to stay as it is in shared memory.
    rows: Draft,
    anderson: Anderson,
    /// The rows whose floats that was last given, and how many of each.
    layout: Vec<(RowId, usize)>,
    /// By block, the largest change in any round.
    scales: BTreeMap<BlockId, f64>,
}

/// A round's writes, beside the guesses that it began with.
#[derive(Default)]
pub struct Comparison {
    pub changes: BTreeMap<BlockId, Change>,
    layout: Vec<(RowId, usize)>,
    guessed: Vec<f64>,
    written: Vec<f64>,
}

/// How far a block was from its guess.
#[derive(Clone, Copy, Default)]
pub struct Change {
    pub largest: f64,
    /// In its rows, or in what is no float.
    pub is_otherwise: bool,
    pub is_not_finite: bool,
    is_beyond_tolerance: bool,
}

impl Comparison {
    pub fn is_settled(&self) -> bool {
        !self.changes.values().any(|change| change.is_otherwise || change.is_beyond_tolerance)
    }
}

impl Guesses {
    pub fn rows(&self) -> &Draft {
        &self.rows
    }

    /// Adds the rows that an earlier round wrote and this one has left alone, and earlier writers.
    pub fn complete(&self, round: &mut Draft, memory: &Memory) {
        for (&row, earlier) in &self.rows {
            let unwritten = || Entry { payload: memory.row(row).cloned(), ..earlier.clone() };
            round.entry(row).or_insert_with(unwritten).writers.extend(&earlier.writers);
        }
    }

    pub fn compare<'a>(
        &self,
        written: impl Iterator<Item = (&'a RowId, &'a Entry)>,
        tolerance: f64,
        memory: &Memory,
    ) -> Result<Comparison, BlockError> {
        let (mut comparison, blank) = (Comparison::default(), Payload::default());
        for (&row, entry) in written {
            let (schema, change) =
                (memory.schema(row.0)?, comparison.changes.entry(row.0).or_default());
            let guess = self.rows.get(&row).map_or(memory.row(row), |guess| guess.payload.as_ref());
            let blank = (memory.kind(row.0) == BlockKind::Value).then_some(&blank);
            let parts = |payload: Option<_>| {
                payload.or(blank).map(|it| take_apart(&schema, it)).transpose()
            };
            let (guess, written) = (parts(guess)?, parts(entry.payload.as_ref())?);
            change.is_not_finite |= written.iter().any(|it| !are_finite(&it.floats));
            change.is_otherwise |=
                guess.as_ref().map(|it| &it.rest) != written.as_ref().map(|it| &it.rest);
            let Some((guess, written)) = guess.zip(written) else { continue };
            if guess.floats.len() != written.floats.len() || !are_finite(&guess.floats) {
                change.is_otherwise = true;
                continue;
            }
            for (guess, written) in guess.floats.iter().zip(&written.floats) {
                let distance = (written - guess).abs();
                change.largest = change.largest.max(distance);
                change.is_beyond_tolerance |=
                    distance >= tolerance && distance > ROUNDING * written.abs();
            }
            comparison.layout.push((row, written.floats.len()));
            comparison.guessed.extend(guess.floats);
            comparison.written.extend(written.floats);
        }
        Ok(comparison)
    }

    /// The next round gets what this one wrote.
    pub fn follow(&mut self, round: Draft) {
        self.rows = round;
    }

    /// Then the floats that it has been compared by are replaced with better ones. If a module has
    /// `asked` for the round, it may answer otherwise from now on.
    pub fn accelerate(
        &mut self,
        last: Comparison,
        asked: bool,
        memory: &Memory,
    ) -> Result<(), BlockError> {
        let Comparison { changes, layout, guessed, written } = last;
        if mem::replace(&mut self.layout, layout) != self.layout {
            self.anderson = Anderson::default();
        } else if asked || changes.values().any(|change| change.is_otherwise) {
            self.anderson.forget_best();
        }
        let mut weights = Vec::new();
        for &((block, _), count) in &self.layout {
            let scale = self.scales.entry(block).or_default();
            *scale = scale.max(changes[&block].largest);
            // A block that has never moved has no scale, and nothing to add.
            weights
                .resize(weights.len() + count, if scale.is_normal() { scale.recip() } else { 0.0 });
        }
        let next = self.anderson.next(guessed, &written, &weights);
        let mut rest = if are_finite(&next) { &next[..] } else { &written };
        for &(row, count) in &self.layout {
            let (floats, schema) =
                (rest.split_off(..count).unwrap_or_default(), memory.schema(row.0)?);
            if let Some(Entry { payload, .. }) = self.rows.get_mut(&row).filter(|_| count > 0) {
                *payload = Some(with_floats(&schema, &payload.take().unwrap_or_default(), floats)?);
            }
        }
        Ok(())
    }
}

fn are_finite(floats: &[f64]) -> bool {
    floats.iter().all(|float| float.is_finite())
}
