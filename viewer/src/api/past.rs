//! Reading the tape. The kernel writes to it under its own lock, so each answer only picks what it
//! needs while it has the tape, and makes JSON of that afterwards.

use axum::Json;
use axum::extract::Query;
use fskernel_core::Schema;
use fuss_proto::Payload;
use fuss_proto::kernel::{BlockKind, Row};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{State, seconds};
use crate::tape::{Cursor, Entry, Mark, Tape};

const MOST_MESSAGES: usize = 2000;
const MOST_POINTS: usize = 600;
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
pub async fn frame(
    shown: State,
    Query(Frame { step, blocks, since }): Query<Frame>,
) -> Json<Value> {
    let tape = shown.tape.lock();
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
    Json(json!({
        "time": seconds(mark.time_ns), "cursor": mark.cursor, "isChange": since.is_some(),
        "blocks": whole, "rows": rows,
    }))
}

fn messages_of(tape: &Tape, channel: &str, step: u64) -> Vec<Row> {
    let after =
        step.checked_sub(1).filter(|_| step > tape.first_step()).map_or(0, |s| tape.at(s).cursor);
    let later = tape.track(channel).into_iter().flat_map(|track| track.messages(after));
    let of_step = later.take_while(|entry| entry.mark.step <= step).take(MOST_MESSAGES);
    of_step.map(|entry| Row { key: 0, payload: entry.payload.clone() }).collect()
}

#[derive(Deserialize)]
pub struct Messages {
    block: String,
    after: Cursor,
}

pub async fn messages(
    shown: State,
    Query(Messages { block, after }): Query<Messages>,
) -> Json<Value> {
    let found =
        shown.tape.lock().track(&block).filter(|t| t.kind == BlockKind::Channel).map(|track| {
            (track.schema.clone(), track.messages(after).take(MOST_MESSAGES).cloned().collect())
        });
    let points = points(found, Some);
    Json(json!({ "hasMore": points.len() == MOST_MESSAGES, "points": points }))
}

#[derive(Deserialize)]
pub struct Series {
    block: String,
    /// Such as `ball.pos.x`. That of a table starts with a key.
    path: String,
    from: u64,
    to: u64,
}

pub async fn series(
    shown: State,
    Query(Series { block, path, from, to }): Query<Series>,
) -> Json<Value> {
    let mut within = &*path;
    let tape = shown.tape.lock();
    let found = tape.track(&block).and_then(|track| {
        let key;
        (key, within) =
            if track.kind == BlockKind::Table { track.split_key(&path)? } else { (0, &*path) };
        let cursors = tape.at(from).cursor..=tape.at(to).cursor;
        Some((track.schema.clone(), track.history(key, cursors, MOST_POINTS)))
    });
    drop(tape);
    let pointer: String =
        within.split('.').filter(|part| !part.is_empty()).flat_map(|part| ["/", part]).collect();
    Json(points(found, |mut json| json.pointer_mut(&pointer).map(Value::take)).into())
}

fn points(
    found: Option<(Schema, Vec<Entry>)>,
    part: impl Fn(Value) -> Option<Value>,
) -> Vec<Value> {
    let Some((schema, entries)) = found else { return Vec::new() };
    let point = |Entry { mark: Mark { step, time_ns, cursor }, payload }: &Entry| {
        let value = part(to_json(&schema, payload.as_ref()));
        json!({ "step": step, "time": seconds(*time_ns), "cursor": cursor, "value": value })
    };
    entries.iter().map(point).collect()
}

#[derive(Deserialize)]
pub struct Steps {
    from: u64,
    to: u64,
}

/// The last of them, if there are too many.
pub async fn turns(shown: State, Query(Steps { from, to }): Query<Steps>) -> Json<Value> {
    let turns: Vec<_> =
        shown.tape.lock().turns(from..=to).rev().take(MOST_TURNS).cloned().collect();
    let json = turns.into_iter().rev().map(|turn| {
        json!({
            "step": turn.step, "time": seconds(turn.time_ns), "module": turn.module, "phase": turn.phase,
            "loop": turn.round.as_ref().map(|(name, _)| name), "round": turn.round.as_ref().map(|(_, it)| it),
            "began": turn.began.as_secs_f64(), "ended": turn.ended.map(|at| at.as_secs_f64()),
        })
    });
    Json(json.collect())
}

/// What cannot be decoded shows as the reason why.
fn to_json(schema: &Schema, payload: Option<&Payload>) -> Value {
    payload.map_or(Value::Null, |payload| {
        schema.to_json(payload).unwrap_or_else(|it| it.to_string().into())
    })
}
