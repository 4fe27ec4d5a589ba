//! `status`: where a run is.

use std::fmt::Write;
use std::time::Duration;

use fuss_proto::kernel::status::State;
use fuss_proto::kernel::{GetStatusRequest, Status};
use serde_json::{Value, json};

use crate::Result;
use crate::launch::Output;
use crate::launch::target::{Target, answer};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    target: Target,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub async fn execute(self) -> Result {
        let status = answer(self.target.connect().await?.get_status(GetStatusRequest {}).await)?;
        let mut text = summary(&status) + "\nmodules:\n";
        let width = status.modules.iter().map(|module| module.name.len()).max().unwrap_or(0);
        for module in &status.modules {
            match module.pid {
                0 => writeln!(text, "  {:width$}  not connected", module.name)?,
                pid => writeln!(text, "  {:width$}  pid {pid}", module.name)?,
            }
        }
        write!(text, "blocks: {}", status.blocks.join(", "))?;
        Output::new(self.json)?.result(&as_json(&status), text)
    }
}

pub fn summary(status: &Status) -> String {
    let time = humantime::format_duration(Duration::from_nanos(status.time_ns));
    let head =
        format!("{} at step {}, time {time}, seed {}", state(status), status.step, status.seed);
    let waits = status.waiting_for.iter();
    waits.fold(head, |text, wait| {
        format!("{text}\nwaiting for {}, which {}", wait.module, wait.reason)
    })
}

fn state(status: &Status) -> &'static str {
    match status.state() {
        State::Gathering => "gathering",
        State::Running | State::Unspecified => "running",
        State::Paused => "paused",
        State::Ended => "ended",
    }
}

fn as_json(status: &Status) -> Value {
    let modules = status.modules.iter().map(|module| {
        let wait = status.waiting_for.iter().find(|wait| wait.module == module.name);
        json!({
            "name": module.name,
            "pid": Some(module.pid).filter(|&pid| pid != 0),
            "instance": Some(&module.instance).filter(|instance| !instance.is_empty()),
            "awaited_because": wait.map(|wait| &wait.reason),
        })
    });
    json!({
        "state": state(status),
        "seed": status.seed,
        "step": status.step,
        "time": Duration::from_nanos(status.time_ns).as_secs_f64(),
        "phase": Some(&status.phase).filter(|phase| !phase.is_empty()),
        "waiting_for": status.waiting_for.iter().map(|wait| &wait.module).collect::<Vec<_>>(),
        "modules": modules.collect::<Vec<_>>(),
        "blocks": status.blocks,
    })
}
