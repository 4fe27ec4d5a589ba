//! A run's past: every write to every block, from which any step can be seen again.

use std::collections::{BTreeMap, VecDeque};
use std::ops::RangeInclusive;

use fskernel_core::{Sample, Schema, Turn};
use fuss_proto::kernel::{BlockKind, Row};
use fuss_proto::{Payload, key_of};

/// Enough for some six soccer matches. Past it, the oldest steps are forgotten.
const MOST_BYTES: usize = 512 << 20;
/// What it takes to keep a write, beside its bytes, or a turn.
const OVERHEAD: usize = 160;

/// A place on the tape: the number of writes before it.
pub type Cursor = u64;

pub struct Tape {
    tracks: BTreeMap<String, Track>,
    /// One for each step after which anything was written or done.
    marks: VecDeque<Mark>,
    turns: VecDeque<Turn>,
    end: Cursor,
    /// Before this, writes may have been forgotten.
    start: Cursor,
    bytes: usize,
    most_bytes: usize,
    trim_at: usize,
}

/// The state after a step, and after the requests that followed it.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    pub step: u64,
    pub time_ns: u64,
    pub cursor: Cursor,
}

pub struct Track {
    pub kind: BlockKind,
    pub schema: Schema,
    /// By a table's keys. A value or a channel has only key zero.
    rows: BTreeMap<u64, VecDeque<Entry>>,
}

#[derive(Clone)]
pub struct Entry {
    /// Just after the write.
    pub mark: Mark,
    pub payload: Option<Payload>,
}

impl Default for Tape {
    fn default() -> Self {
        Self::with_room(MOST_BYTES)
    }
}

impl Tape {
    fn with_room(most_bytes: usize) -> Self {
        let (tracks, marks, turns, end, start, bytes) = Default::default();
        Self { tracks, marks, turns, end, start, bytes, most_bytes, trim_at: most_bytes }
    }

    pub fn add(&mut self, samples: Vec<Sample>, turns: Vec<Turn>) {
        for Sample { block, schema, kind, step, time_ns, rows, .. } in samples {
            let track = self.tracks.entry(block);
            let track = track.or_insert(Track { kind, schema, rows: BTreeMap::new() });
            for Row { key, payload } in rows {
                self.end += 1;
                // Only the bytes, which are smaller than a typed value and can be counted.
                let payload = payload.as_ref().map(Payload::untyped);
                let entry = Entry { mark: Mark { step, time_ns, cursor: self.end }, payload };
                self.bytes += entry.size();
                let key = if kind == BlockKind::Table { key } else { 0 };
                track.rows.entry(key).or_default().push_back(entry);
            }
            self.mark(Mark { step, time_ns, cursor: self.end });
        }
        self.bytes += turns.len() * OVERHEAD;
        for turn in turns {
            // Steps that write nothing must be forgotten too.
            if self.marks.back().is_none_or(|last| last.step + 1 < turn.step) {
                let time_ns = self.marks.back().map_or(0, |last| last.time_ns);
                self.mark(Mark { step: turn.step.saturating_sub(1), time_ns, cursor: self.end });
            }
            self.turns.push_back(turn);
        }
        if self.bytes > self.trim_at {
            self.forget_oldest();
        }
    }

    fn mark(&mut self, mark: Mark) {
        self.marks.pop_back_if(|last| last.step == mark.step);
        self.marks.push_back(mark);
    }

    /// An eighth at a time. What is still in force stays, however large it is.
    fn forget_oldest(&mut self) {
        self.marks.drain(..self.marks.len() / 8);
        let first = self.marks.front().copied().unwrap_or_default();
        let old_turns = self.turns.partition_point(|turn| turn.step < first.step);
        self.bytes -= self.turns.drain(..old_turns).count() * OVERHEAD;
        for track in self.tracks.values_mut() {
            track.rows.retain(|_, entries| {
                let past = count_until(entries, first.cursor);
                let in_force = track.kind != BlockKind::Channel
                    && past.checked_sub(1).is_some_and(|last| entries[last].payload.is_some());
                let forgotten = entries.drain(..past - usize::from(in_force));
                self.bytes -= forgotten.map(|entry| entry.size()).sum::<usize>();
                !entries.is_empty()
            });
        }
        self.start = first.cursor;
        self.trim_at = self.most_bytes.max(self.bytes + self.most_bytes / 16);
    }

    pub fn first_step(&self) -> u64 {
        self.marks.front().map_or(0, |mark| mark.step)
    }

    pub fn end(&self) -> Cursor {
        self.end
    }

    /// Whether what has changed since then can still be told.
    pub fn remembers(&self, cursor: Cursor) -> bool {
        (self.start..=self.end).contains(&cursor)
    }

    /// The last mark that is not after the step, or else the first.
    pub fn at(&self, step: u64) -> Mark {
        let after = self.marks.partition_point(|mark| mark.step <= step);
        self.marks.get(after.saturating_sub(1)).copied().unwrap_or_default()
    }

    pub fn track(&self, block: &str) -> Option<&Track> {
        self.tracks.get(block)
    }

    pub fn turns(&self, steps: RangeInclusive<u64>) -> impl DoubleEndedIterator<Item = &Turn> {
        let from = self.turns.partition_point(|turn| turn.step < *steps.start());
        let to = self.turns.partition_point(|turn| turn.step <= *steps.end());
        self.turns.range(from..to.max(from))
    }
}

impl Track {
    /// The rows that differ at `now` from what they were `then`, with no payload if they are gone.
    pub fn changes(&self, then: Option<Cursor>, now: Cursor) -> Vec<Row> {
        let change = |(&key, entries): (&u64, &VecDeque<Entry>)| {
            let count = count_until(entries, now);
            let payload = count.checked_sub(1).and_then(|last| entries[last].payload.clone());
            let differs =
                then.map_or(payload.is_some(), |then| count_until(entries, then) != count);
            differs.then_some(Row { key, payload })
        };
        self.rows.iter().filter_map(change).collect()
    }

    /// A row's key as the page has it.
    pub fn label(&self, key: u64) -> String {
        let known =
            self.rows.get(&key).into_iter().flatten().find_map(|entry| entry.payload.as_ref());
        known
            .map(Payload::name)
            .filter(|name| !name.is_empty())
            .map_or(key.to_string(), String::from)
    }

    /// The key that a path such as `car.7.speed` starts with, and the rest. A key may have dots too.
    pub fn split_key<'a>(&self, path: &'a str) -> Option<(u64, &'a str)> {
        let mut ends = path.match_indices('.').map(|(end, _)| end).chain([path.len()]).rev();
        ends.find_map(|end| {
            let mut keys =
                [Some(key_of(&path[..end])), path[..end].parse().ok()].into_iter().flatten();
            Some((keys.find(|key| self.rows.contains_key(key))?, &path[end..]))
        })
    }

    /// A channel's messages after `after`.
    pub fn messages(&self, after: Cursor) -> impl Iterator<Item = &Entry> {
        self.rows.values().flat_map(move |entries| entries.range(count_until(entries, after)..))
    }

    /// What a row was set to from one place to another, thinned out evenly to about `most`.
    pub fn history(&self, key: u64, cursors: RangeInclusive<Cursor>, most: usize) -> Vec<Entry> {
        let Some(entries) = self.rows.get(&key) else { return Vec::new() };
        let to = count_until(entries, *cursors.end());
        let from = count_until(entries, *cursors.start()).saturating_sub(1).min(to);
        // A power of two, so that a plot that grows does not flicker.
        let stride = (to - from).div_ceil(most).next_power_of_two();
        let chosen =
            (from..to).filter(|index| (index - from).is_multiple_of(stride) || index + 1 == to);
        chosen.map(|index| entries[index].clone()).collect()
    }
}

impl Entry {
    fn size(&self) -> usize {
        OVERHEAD + self.payload.as_ref().map_or(0, Payload::least_bytes)
    }
}

fn count_until(entries: &VecDeque<Entry>, cursor: Cursor) -> usize {
    entries.partition_point(|entry| entry.mark.cursor <= cursor)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Row 0 is written once. Row 1 changes in each step, and row 2 is there in odd steps only.
    fn tape(steps: u8, room: usize) -> Tape {
        let mut tape = Tape::with_room(room);
        let row = |key, value: Option<u8>| Row {
            key,
            payload: value.map(|v| Payload::from_bytes(vec![v])),
        };
        for step in 0..=steps {
            let mut rows = vec![row(1, Some(step)), row(2, (step % 2 == 1).then_some(step))];
            rows.extend((step == 0).then(|| row(0, Some(0))));
            let schema = fskernel_core::Schemas::default().get("fuss.data.v1.Blob").unwrap();
            let (block, kind) = ("table".into(), BlockKind::Table);
            tape.add(
                vec![Sample {
                    unit: String::new(),
                    removed_names: BTreeMap::new(),
                    block,
                    schema,
                    kind,
                    step: step.into(),
                    time_ns: 0,
                    rows,
                }],
                vec![],
            );
        }
        tape
    }

    fn changes(tape: &Tape, then: Option<u64>, now: u64) -> Vec<(u64, Option<u8>)> {
        let track = tape.track("table").unwrap();
        let rows = track.changes(then.map(|step| tape.at(step).cursor), tape.at(now).cursor);
        rows.into_iter().map(|row| (row.key, row.payload.map(|p| p.bytes()[0]))).collect()
    }

    #[test]
    fn a_step_is_told_whole_or_by_its_differences_from_another() {
        let tape = tape(9, MOST_BYTES);
        assert_eq!(changes(&tape, None, 4), [(0, Some(0)), (1, Some(4))]);
        assert_eq!(changes(&tape, Some(4), 7), [(1, Some(7)), (2, Some(7))]);
        assert_eq!(changes(&tape, Some(7), 2), [(1, Some(2)), (2, None)]);
        assert_eq!(changes(&tape, Some(9), 99), []);
    }

    #[test]
    fn a_full_tape_forgets_the_oldest_steps_and_keeps_what_is_in_force() {
        let tape = tape(255, 100 * OVERHEAD);
        let first = tape.first_step();
        assert!((200..220).contains(&first) && tape.bytes <= 107 * OVERHEAD, "{first}");
        assert_eq!(changes(&tape, None, 0)[..2], [(0, Some(0)), (1, Some(first as u8))]);
        assert!(!tape.remembers(3) && tape.remembers(tape.at(first).cursor));
    }

    #[test]
    fn a_thinned_history_keeps_both_ends() {
        let tape = tape(100, MOST_BYTES);
        let history = tape.track("table").unwrap().history(1, tape.at(10).cursor..=tape.end(), 4);
        assert_eq!(
            history.iter().map(|entry| entry.mark.step).collect::<Vec<_>>(),
            [10, 42, 74, 100]
        );
    }
}
