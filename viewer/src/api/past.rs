//! Reading the tape. The kernel writes to it under its own lock, so each answer only picks what it
//! needs while it has the tape, and makes JSON of that afterwards.

use std::sync::Arc;

use fuss_proto::kernel::{BlockKind, Row};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{Answer, nanoseconds, seconds};
use crate::parting::Parting;
use crate::run::Run;
use crate::shown::Shown;
use crate::tape::{Cursor, Mark, Tape, to_json};

const MOST_MESSAGES: usize = 2000;
const MOST_TURNS: usize = 2000;

#[derive(Deserialize)]
pub struct Frame {
    step: u64,
    /// With commas between them.
    blocks: String,
    /// The cursor of a frame of the same blocks that the page has.
    since: Option<Cursor>,
}

/// Values and rows that have changed, and the messages of that one step.
pub fn frame(run: &Run, Frame { step, blocks, since }: Frame) -> Value {
    let tape = run.tape.lock();
    let (mark, since) = (tape.at(step), since.filter(|&since| tape.remembers(since)));
    let pick = |name| {
        let track = tape.track(name)?;
        let rows = match track.kind {
            BlockKind::Channel => messages_of(&tape, name, step),
            _ => track.changes(since, mark.cursor),
        };
        let labels = Vec::from_iter(rows.iter().map(|row| track.label(row.key)));
        Some((name, track.kind, track.schema.clone(), rows, labels))
    };
    let picked: Vec<_> = blocks.split(',').filter_map(pick).collect();
    drop(tape);
    let (mut whole, mut rows) = (Map::new(), Map::new());
    for (name, kind, schema, changes, labels) in picked {
        let json = |row: &Row| to_json(&schema, row.payload.as_ref());
        match (kind, changes.first()) {
            (BlockKind::Table, _) => {
                rows.insert(name.into(), labels.into_iter().zip(changes.iter().map(json)).collect())
            }
            (BlockKind::Channel, _) => {
                whole.insert(name.into(), changes.iter().map(json).collect())
            }
            (_, value) => value.and_then(|value| whole.insert(name.into(), json(value))),
        };
    }
    json!({
        "time": seconds(mark.time_ns), "cursor": mark.cursor, "isChange": since.is_some(),
        "blocks": whole, "rows": rows,
    })
}

fn messages_of(tape: &Tape, channel: &str, step: u64) -> Vec<Row> {
    let after =
        step.checked_sub(1).filter(|_| step > tape.first().step).map_or(0, |s| tape.at(s).cursor);
    let later = tape.track(channel).into_iter().flat_map(|track| track.writes(0, after));
    let of_step = later.take_while(|entry| entry.mark.step <= step).take(MOST_MESSAGES);
    of_step.map(|entry| Row { key: 0, payload: entry.payload.clone() }).collect()
}

#[derive(Deserialize)]
pub struct Messages {
    block: String,
    after: Cursor,
}

pub fn messages(run: &Run, Messages { block, after }: Messages) -> Value {
    let found = run.tape.lock().find(&block).filter(|it| it.1.kind == BlockKind::Channel).map(
        |(part, track)| (part, Vec::from_iter(track.writes(0, after).take(MOST_MESSAGES).cloned())),
    );
    let points =
        found.iter().flat_map(|(part, all)| all.iter().map(|it| point(it.mark, part.json(it))));
    let points = Vec::from_iter(points);
    json!({ "hasMore": points.len() == MOST_MESSAGES, "points": points })
}

pub fn point(Mark { step, time_ns, cursor }: Mark, value: Value) -> Value {
    json!({ "step": step, "time": seconds(time_ns), "cursor": cursor, "value": value })
}

#[derive(Deserialize)]
pub struct Time {
    time: f64,
}

pub fn step(run: &Run, Time { time }: Time) -> Value {
    run.tape.lock().step_at(nanoseconds(time)).into()
}

#[derive(Deserialize)]
pub struct Beside {
    beside: String,
}

/// Ask when both runs are over, since it holds their tapes for long.
pub fn parting(shown: &Shown, run: &Run, Beside { beside }: Beside) -> Answer {
    let other = shown.run(&beside)?;
    if Arc::ptr_eq(&run.tape, &other.tape) {
        return Err("Choose two runs to compare.".into());
    }
    // One at a time, so that two pages cannot lock each other out.
    static COMPARING: Mutex<()> = Mutex::new(());
    let _turn = COMPARING.lock();
    Ok(json!(Parting::of([&run.tape.lock(), &other.tape.lock()])))
}

#[derive(Deserialize)]
pub struct Steps {
    from: u64,
    to: u64,
}

/// The last of them, if there are too many.
pub fn turns(run: &Run, Steps { from, to }: Steps) -> Value {
    let turns: Vec<_> = run.tape.lock().turns(from..=to).rev().take(MOST_TURNS).cloned().collect();
    let json = turns.into_iter().rev().map(|turn| {
        json!({
            "step": turn.step, "time": seconds(turn.time_ns), "module": turn.module, "phase": turn.phase,
            "loop": turn.round.as_ref().map(|(name, _)| name), "round": turn.round.as_ref().map(|(_, it)| it),
            "began": turn.began.as_secs_f64(), "ended": turn.ended.map(|at| at.as_secs_f64()),
        })
    });
    json.collect()
}
