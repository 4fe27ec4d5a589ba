//! The numbers in blocks, each by a name such as `cars.blue.speed`.

use fuss_proto::Payload;
use fuss_proto::kernel::BlockKind;
use fuss_text::natural_order;
use serde::Deserialize;
use serde_json::{Value, json};

use super::past::point;
use super::{nanoseconds, seconds};
use crate::line::thinned;
use crate::run::Run;
use crate::tape::{Track, to_json};

const MOST_PIXELS: u32 = 4000;
/// Those of a picture's series, which has up to five from each slice.
const MOST_POINTS: usize = 600;
/// What is suggested: plots in all, plots of one block, and rows in a plot.
const SUGGESTED: usize = 8;
const SUGGESTED_OF_BLOCK: usize = 4;
const SUGGESTED_ROWS: usize = 4;
/// No more of a block's rows, or of its writes, are looked at for a suggestion.
const LOOKED_AT: usize = 1000;

#[derive(Deserialize)]
pub struct Figures {
    /// With tabs between them.
    names: String,
    /// One of the two.
    step: Option<u64>,
    time: Option<f64>,
}

/// A channel has one only in a step with a message.
pub fn figures(run: &Run, Figures { names, step, time }: Figures) -> Value {
    let (tape, time_ns) = (run.tape.lock(), time.map(nanoseconds).unwrap_or_default());
    let step = step.unwrap_or_else(|| tape.step_at(time_ns));
    let find = |name| {
        let (part, track) = tape.find(name).filter(|_| time_ns <= tape.last().time_ns)?;
        let entry = tape.in_force(&part, tape.at(step).cursor)?;
        let is_held = track.kind != BlockKind::Channel && entry.mark.step < step;
        (is_held || entry.mark.step == step).then(|| (part, entry.clone()))
    };
    let found = Vec::from_iter(names.split('\t').map(find));
    drop(tape);
    found.into_iter().map(|it| it.map(|(part, entry)| part.json(&entry))).collect()
}

#[derive(Deserialize)]
pub struct Line {
    name: String,
    /// In seconds.
    from: f64,
    to: f64,
    pixels: u32,
}

/// For a plot: pairs of a time and a number, which is null in a gap.
pub fn line(run: &Run, Line { name, from, to, pixels }: Line) -> Value {
    let found = run.tape.lock().find(&name).map(|(part, it)| (part, it.kind, it.unit.clone()));
    let Some((part, kind, unit)) = found else { return json!({ "points": [] }) };
    let (mut lines, span) = (run.lines.lock(), nanoseconds(from)..=nanoseconds(to));
    let points = thinned(lines.get(&name, &part, &run.tape), span, pixels.min(MOST_PIXELS));
    let points = Vec::from_iter(points.iter().map(|it| (seconds(it.mark.time_ns), it.number)));
    json!({ "points": points, "unit": unit, "isOfMessages": kind == BlockKind::Channel })
}

#[derive(Deserialize)]
pub struct Series {
    name: String,
    from: u64,
    to: u64,
    /// What was in force at this step is never thinned away.
    at: u64,
}

/// For a picture. The part need be no number.
pub fn series(run: &Run, Series { name, from, to, at }: Series) -> Value {
    let tape = run.tape.lock();
    let Some((part, _)) = tape.find(&name) else { return json!([]) };
    let [from, to, at] = [from, to, at.max(from).min(to)].map(|step| tape.at(step));
    let later = tape.writes(&part, from.cursor).map(|it| it.mark.cursor);
    let mut cursors = Vec::from_iter(later.take_while(|&it| it <= to.cursor).take(MOST_POINTS));
    drop(tape);
    if cursors.len() == MOST_POINTS {
        let (mut lines, slices) = (run.lines.lock(), MOST_POINTS as u32 / 5 - 1);
        let points = thinned(lines.get(&name, &part, &run.tape), from.time_ns..=to.time_ns, slices);
        cursors = points.iter().map(|it| it.mark.cursor.max(from.cursor).min(to.cursor)).collect();
    }
    cursors.extend([from.cursor, at.cursor]);
    cursors.sort_unstable();
    let tape = run.tape.lock();
    let mut entries =
        Vec::from_iter(cursors.iter().flat_map(|&it| tape.in_force(&part, it)).cloned());
    drop(tape);
    entries.dedup_by_key(|it| it.mark.cursor);
    entries.iter().map(|it| point(it.mark, part.json(it))).collect()
}

/// The plots to begin with, each a list of names. Every block that changes gets its turn, and the
/// modules' events come last.
pub fn suggestions(run: &Run) -> Value {
    let tape = run.tape.lock();
    let mut tracks = Vec::from_iter(tape.tracks().filter(|it| it.1.kind != BlockKind::Channel));
    tracks.sort_by_cached_key(|(_, track)| !varies(track));
    let of_blocks =
        Vec::from_iter(tracks.iter().take(4 * SUGGESTED).map(|it| plots_of(it.0, it.1)));
    let in_turn =
        (0..SUGGESTED_OF_BLOCK).flat_map(|turn| of_blocks.iter().flat_map(move |it| it.get(turn)));
    let mut chosen = Vec::from_iter(in_turn.take(SUGGESTED).cloned());
    chosen.sort_by(|one, other| natural_order(&one[0], &other[0]));
    let events = tape.tracks().map(|it| it.0).filter(|name| name.starts_with("events of "));
    chosen.push(events.take(SUGGESTED).map(String::from).collect());
    chosen.into_iter().filter(|names| !names.is_empty()).collect()
}

fn varies(track: &Track) -> bool {
    track.keys().take(SUGGESTED_ROWS).any(|key| {
        let mut writes = track.writes(key, 0).map(|it| it.payload.as_ref().map(Payload::bytes));
        let last = writes.next_back();
        writes.take(LOOKED_AT).any(|bytes| Some(bytes) != last)
    })
}

/// One for each number in its first row, with the same number of the next rows.
fn plots_of(block: &str, track: &Track) -> Vec<Vec<String>> {
    let mut rows = Vec::from_iter(track.keys().take(LOOKED_AT).map(|key| (track.label(key), key)));
    rows.sort_by(|one, other| natural_order(&one.0, &other.0));
    rows.truncate(SUGGESTED_ROWS);
    let latest =
        rows.first().and_then(|it| track.writes(it.1, 0).rev().find_map(|it| it.payload.as_ref()));
    let name = |label: &str, path: &str| match track.kind {
        BlockKind::Table => format!("{block}.{label}{path}"),
        _ => format!("{block}{path}"),
    };
    let paths = paths_to_numbers(&to_json(&track.schema, latest));
    paths.iter().map(|path| rows.iter().map(|it| name(&it.0, path)).collect()).collect()
}

/// The first few, each with a dot before it.
fn paths_to_numbers(json: &Value) -> Vec<String> {
    let within = |(key, json): (String, &Value)| {
        paths_to_numbers(json).into_iter().map(move |path| format!(".{key}{path}"))
    };
    let children: Vec<_> = match json {
        Value::Object(fields) => fields.iter().map(|(name, it)| (name.clone(), it)).collect(),
        Value::Array(items) => {
            (0..SUGGESTED_OF_BLOCK).map(|it| it.to_string()).zip(items).collect()
        }
        leaf => return Vec::from_iter(leaf.is_number().then(String::new)),
    };
    children.into_iter().flat_map(within).take(SUGGESTED_OF_BLOCK).collect()
}
