//! The run as it is now, and its controls.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use fskernel::Hub;
use fskernel_core::{Ending, Kernel, Pace};
use fuss_proto::kernel::control_request::{Action, Pause, Resume};
use fuss_proto::kernel::status::{self, Link, Module, Wait};
use serde::Deserialize;
use serde_json::{Value, json};

use super::seconds;
use crate::run::Run;
use crate::shown::{SECOND, Shown};

/// All that never changes.
pub fn subject(shown: &Shown, run: &Run) -> Value {
    let mut subject = json!(run.subject);
    subject["picture"] = run.subject.picture.iter().map(|&(name, _)| name).collect();
    subject["hasKernel"] = run.hub.is_some().into();
    subject["study"] = json!(shown.study);
    subject
}

pub fn state(shown: &Shown, run: &Run) -> Value {
    let mut state = run.hub.as_deref().map_or(json!({ "stage": "ended", "waits": [] }), of_kernel);
    let tape = run.tape.lock();
    // The step in which a run has failed is worth a look too.
    let last = state["last"].as_u64().filter(|_| state["stage"] != "failed");
    let (first, last) = (tape.first(), last.unwrap_or(tape.last().step));
    (state["first"], state["last"], state["cursor"]) =
        (first.step.into(), last.into(), tape.end().into());
    state["span"] = json!([first.time_ns, tape.at(last).time_ns].map(seconds));
    state["warnings"] = json!(*shown.warnings.lock());
    state["second"] = shown.second.get().map(|_| SECOND).into();
    state
}

fn of_kernel(hub: &Hub) -> Value {
    let (status, ending, pace, beat) =
        hub.look(|k| (k.status(), k.ending().cloned(), k.pace(), k.shortest_interval()));
    let wait = |Wait { module, reason, waited_ns }| {
        let seconds = seconds(waited_ns);
        json!({ "module": module, "reason": reason, "seconds": seconds })
    };
    json!({
        "stage": match (status.state(), &ending) {
            (_, Some(Ending::Failed(_))) => "failed",
            (status::State::Ended, _) => "ended",
            (status::State::Paused, _) => "paused",
            (status::State::Running, _) => "running",
            _ => "gathering",
        },
        "outcome": ending.map(|ending| ending.to_string()),
        "last": status.step,
        "stepsPerSecond": match pace {
            Pace::Times(factor) => Some(factor / beat.as_secs_f64()),
            Pace::Unpaced => None,
        },
        "waits": status.waiting_for.into_iter().map(wait).collect::<Vec<_>>(),
    })
}

/// Beside the kernel's blocks, the tape has those of logs, and figures of loops and events.
pub fn outline(run: &Run) -> Value {
    let mut outline = run.hub.as_deref().map_or(json!({ "blocks": [] }), outline_of_kernel);
    let tape = run.tape.lock();
    let tracks = tape.tracks().filter(|(name, _)| run.hub.is_none() || name.contains(' '));
    if let Some(blocks) = outline["blocks"].as_array_mut() {
        blocks.extend(tracks.map(|(name, track)| {
            let kind = track.kind.as_str_name().replace("BLOCK_KIND_", "").to_lowercase();
            json!({ "name": name, "kind": kind, "holds": track.schema.to_string() })
        }));
    }
    outline
}

fn outline_of_kernel(hub: &Hub) -> Value {
    let (status, outline) = (hub.status(), hub.look(Kernel::outline));
    let module = |module: Module| {
        let transport = module.transport().name();
        let Module { name, host, pid, instance, phases, .. } = module;
        let (calls, total_ns) = phases.iter().fold((0, 0), |(calls, total_ns), phase| {
            (calls + phase.calls, phase.total_ns.saturating_add(total_ns))
        });
        json!({
            "name": name, "host": host, "pid": pid, "connected": !instance.is_empty(),
            "transport": transport, "calls": calls, "seconds": seconds(total_ns),
        })
    };
    let link = |Link { host, connected, sent_bytes, received_bytes, round_trip_ns, losses }| {
        json!({
            "host": host, "connected": connected, "sent": sent_bytes, "received": received_bytes,
            "roundTrip": seconds(round_trip_ns), "losses": losses,
        })
    };
    let bottleneck = json!(status.bottleneck());
    let links: Vec<_> = status.links.into_iter().map(link).collect();
    let modules: Vec<_> = status.modules.into_iter().map(module).collect();
    json!({
        "wiring": outline.wiring, "modules": modules, "sequences": outline.sequences, "blocks": outline.blocks, "loops": outline.loops,
        "couplings": outline.couplings, "links": links, "bottleneck": bottleneck, "steps": status.step,
    })
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "lowercase")]
pub enum Control {
    Pause,
    Resume,
    Step {
        steps: u64,
    },
    /// How often a second the fastest timer is to fire, if the run is to be paced.
    Pace {
        rate: Option<f64>,
    },
    Upload {
        block: String,
        content: Value,
    },
}

pub async fn control(
    shown: State<Arc<Shown>>,
    Json(control): Json<Control>,
) -> (StatusCode, String) {
    let applied = match shown.first.hub.as_ref().filter(|_| shown.first.subject.is_live) {
        Some(hub) => hub.act(|kernel| control.apply(kernel)),
        None => Err("a run that is read from a file cannot be controlled".into()),
    };
    applied.map_or_else(|fault| (StatusCode::CONFLICT, fault), |()| (StatusCode::OK, String::new()))
}

impl Control {
    fn apply(self, kernel: &mut Kernel) -> Result<(), String> {
        match self {
            Self::Pause => kernel.control(Action::Pause(Pause {})),
            Self::Resume => kernel.control(Action::Resume(Resume {})),
            Self::Step { steps } => kernel.control(Action::Step(steps)),
            Self::Pace { rate: None } => kernel.set_pace(Pace::Unpaced),
            Self::Pace { rate: Some(rate @ 0.01..=1e9) } => {
                kernel.set_pace(Pace::Times(rate * kernel.shortest_interval().as_secs_f64()));
            }
            Self::Pace { .. } => return Err("the rate must be from 0.01 to 1e9 a second".into()),
            Self::Upload { block, content } => {
                kernel.upload_json(&block, &content).map_err(|it| it.to_string())?
            }
        }
        Ok(())
    }
}
