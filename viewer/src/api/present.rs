//! The run as it is now, and its controls.

use axum::Json;
use axum::http::StatusCode;
use fskernel_core::{Ending, Kernel, Pace};
use fuss_proto::kernel::control_request::{Action, Pause, Resume};
use fuss_proto::kernel::status::{self, Link, Module, Wait};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{State, seconds};

pub async fn state(shown: State) -> Json<Value> {
    let (status, ending, pace, beat) =
        shown.hub.look(|k| (k.status(), k.ending().cloned(), k.pace(), k.shortest_interval()));
    let (first, cursor) = {
        let tape = shown.tape.lock();
        (tape.first_step(), tape.end())
    };
    let wait = |Wait { module, reason, waited_ns }| {
        let seconds = seconds(waited_ns);
        json!({ "module": module, "reason": reason, "seconds": seconds })
    };
    Json(json!({
        "title": shown.subject.title,
        "picture": shown.subject.picture.iter().map(|(name, _)| name).collect::<Vec<_>>(),
        "fromFile": !shown.subject.is_live,
        "stage": match (status.state(), &ending) {
            (_, Some(Ending::Failed(_))) => "failed",
            (status::State::Ended, _) => "ended",
            (status::State::Paused, _) => "paused",
            (status::State::Running, _) => "running",
            _ => "gathering",
        },
        "outcome": ending.map(|ending| ending.to_string()),
        "warning": shown.warning.get(),
        "first": first,
        "last": status.step,
        "cursor": cursor,
        "stepsPerSecond": match pace {
            Pace::Times(factor) => Some(factor / beat.as_secs_f64()),
            Pace::Unpaced => None,
        },
        "waits": status.waiting_for.into_iter().map(wait).collect::<Vec<_>>(),
    }))
}

pub async fn outline(shown: State) -> Json<Value> {
    let (status, outline) = (shown.hub.status(), shown.hub.look(Kernel::outline));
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
    Json(json!({
        "modules": modules, "sequences": outline.sequences, "blocks": outline.blocks, "loops": outline.loops,
        "couplings": outline.couplings, "links": links, "bottleneck": bottleneck, "steps": status.step,
    }))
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

pub async fn control(shown: State, Json(control): Json<Control>) -> (StatusCode, String) {
    let applied = match shown.subject.is_live {
        true => shown.hub.act(|kernel| control.apply(kernel)),
        false => Err("a run that is read from a file cannot be controlled".into()),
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
