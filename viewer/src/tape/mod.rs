//! A run's past: every write to every block, from which any step can be seen again.

mod part;

use std::collections::{BTreeMap, VecDeque};
use std::ops::RangeInclusive;

use fskernel_core::{Sample, Schema, Turn};
use fuss_proto::Payload;
use fuss_proto::kernel::{BlockKind, Row};

pub use self::part::{Part, to_json};

/// Enough for some six soccer matches. Past it, the oldest steps are forgotten.
const MOST_BYTES: usize = 512 << 20;
/// What it takes to keep a write, beside its bytes, and to keep a step.
const OVERHEAD: usize = 96;
const STEP_BYTES: usize = 32;
const MOST_TURNS: usize = 400_000;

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
    pub unit: String,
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
        let mut turns = turns.into_iter().peekable();
        for sample in samples {
            while let Some(turn) = turns.next_if(|turn| turn.step <= sample.step) {
                self.add_turn(turn);
            }
            self.add_sample(sample);
        }
        turns.for_each(|turn| self.add_turn(turn));
        if self.bytes + self.marks.len() * STEP_BYTES > self.trim_at {
            self.forget_oldest();
        }
    }

    fn add_sample(
        &mut self,
        Sample { block, schema, unit, kind, step, time_ns, rows, .. }: Sample,
    ) {
        let track = self.tracks.entry(block);
        let track = track.or_insert(Track { kind, schema, unit, rows: BTreeMap::new() });
        for Row { key, payload } in rows {
            self.end += 1;
            // Only the bytes, which are smaller than a typed value and can be counted.
            let payload = payload.as_ref().map(Payload::untyped);
            let entry = Entry { mark: Mark { step, time_ns, cursor: self.end }, payload };
            self.bytes += entry.size();
            let key = if kind == BlockKind::Table { key } else { 0 };
            track.rows.entry(key).or_default().push_back(entry);
        }
        self.mark(step, time_ns);
    }

    /// A step that writes nothing has its time too.
    fn add_turn(&mut self, turn: Turn) {
        if self.marks.is_empty() {
            self.mark(turn.step.saturating_sub(1), turn.time_ns);
        }
        self.mark(turn.step, turn.time_ns);
        self.turns.drain(..self.turns.len().saturating_sub(MOST_TURNS));
        self.turns.push_back(turn);
    }

    /// The turn that serves a request has the next step's number, and its writes have the last one's.
    fn mark(&mut self, step: u64, time_ns: u64) {
        while self.marks.pop_back_if(|last| last.step >= step).is_some() {}
        self.marks.push_back(Mark { step, time_ns, cursor: self.end });
    }

    /// An eighth at a time. What is still in force stays, however large it is.
    fn forget_oldest(&mut self) {
        self.marks.drain(..self.marks.len() / 8);
        let first = self.first();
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
        self.trim_at =
            self.most_bytes.max(self.bytes + self.marks.len() * STEP_BYTES + self.most_bytes / 16);
    }

    pub fn first(&self) -> Mark {
        self.marks.front().copied().unwrap_or_default()
    }

    pub fn last(&self) -> Mark {
        self.marks.back().copied().unwrap_or_default()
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

    /// Those in which anything was written or done.
    pub fn steps(&self) -> impl Iterator<Item = u64> {
        self.marks.iter().map(|mark| mark.step)
    }

    pub fn tracks(&self) -> impl Iterator<Item = (&str, &Track)> {
        self.tracks.iter().map(|(name, track)| (&**name, track))
    }

    /// The last step that is not after a time, or else the first.
    pub fn step_at(&self, time_ns: u64) -> u64 {
        let after = self.marks.partition_point(|mark| mark.time_ns <= time_ns);
        self.marks.get(after.saturating_sub(1)).map_or(0, |mark| mark.step)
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

    pub fn keys(&self) -> impl ExactSizeIterator<Item = u64> {
        self.rows.keys().copied()
    }

    /// Those to a row after a place. Of a channel they are its messages.
    pub fn writes(&self, key: u64, after: Cursor) -> impl DoubleEndedIterator<Item = &Entry> {
        self.rows.get(&key).into_iter().flat_map(move |it| it.range(count_until(it, after)..))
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
        let first = tape.first().step;
        assert!((205..225).contains(&first) && tape.bytes <= 107 * OVERHEAD, "{first}");
        assert_eq!(changes(&tape, None, 0)[..2], [(0, Some(0)), (1, Some(first as u8))]);
        assert!(!tape.remembers(3) && tape.remembers(tape.at(first).cursor));
    }
}
