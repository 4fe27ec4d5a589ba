//! `status`: where a run is.

use std::fmt::Write;
use std::time::Duration;

use fuss_client::Target;
use fuss_client::dial::answer;
use fuss_proto::kernel::status::{PhaseTime, State};
use fuss_proto::kernel::{GetStatusRequest, Status};
use fuss_sdk::Result;
use serde_json::{Value, json};

use crate::Output;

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
        let status = answer(self.target.connect().await?.get_status(GetStatusRequest {})).await?;
        let mut text = summary(&status) + "\nmodules:\n";
        let width = status.modules.iter().map(|module| module.name.len()).max().unwrap_or(0);
        for module in &status.modules {
            match module.pid {
                0 => writeln!(text, "  {:width$}  not connected", module.name)?,
                pid => writeln!(text, "  {:width$}  pid {pid} on {}", module.name, module.host)?,
            }
            let phases =
                || module.phases.iter().filter(|time| time.calls + time.missed_deadlines > 0);
            let width = phases().map(|time| time.phase.len()).max().unwrap_or(0);
            for time in phases() {
                writeln!(text, "    {:width$}  {}", time.phase, figures(time))?;
            }
        }
        write!(text, "blocks: {}", status.blocks.join(", "))?;
        Output::new(self.json)?.result(&as_json(&status), text)
    }
}

fn figures(time: &PhaseTime) -> String {
    let [total, longest] = [time.total_ns, time.longest_ns].map(Duration::from_nanos);
    let mean = Duration::from_nanos(time.total_ns / time.calls.max(1));
    let figures =
        format!("{} calls, mean {mean:.1?}, longest {longest:.1?}, total {total:.1?}", time.calls);
    match time.missed_deadlines {
        0 => figures,
        missed => format!("{figures}, {missed} deadlines missed"),
    }
}

pub fn summary(status: &Status) -> String {
    let time = humantime::format_duration(Duration::from_nanos(status.time_ns));
    let head =
        format!("{} at step {}, time {time}, seed {}", state(status), status.step, status.seed);
    let waits = status.waiting_for.iter();
    waits.fold(head, |text, wait| {
        let waited = Duration::from_nanos(wait.waited_ns);
        format!("{text}\nwaiting for {}, which {} ({waited:.1?})", wait.module, wait.reason)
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
            "host": Some(&module.host).filter(|host| !host.is_empty()),
            "features": module.features,
            "awaited_because": wait.map(|wait| &wait.reason),
            "awaited_for": wait.map(|wait| seconds(wait.waited_ns)),
            "phases": module.phases.iter().map(times_as_json).collect::<Value>(),
        })
    });
    json!({
        "state": state(status),
        "seed": status.seed,
        "step": status.step,
        "time": seconds(status.time_ns),
        "pid": status.pid,
        "phase": Some(&status.phase).filter(|phase| !phase.is_empty()),
        "waiting_for": status.waiting_for.iter().map(|wait| &wait.module).collect::<Vec<_>>(),
        "modules": modules.collect::<Vec<_>>(),
        "blocks": status.blocks,
    })
}

fn times_as_json(time: &PhaseTime) -> (&str, Value) {
    let figures = json!({
        "calls": time.calls,
        "total": seconds(time.total_ns),
        "longest": seconds(time.longest_ns),
        "missed_deadlines": time.missed_deadlines,
    });
    (&time.phase, figures)
}

fn seconds(nanoseconds: u64) -> f64 {
    Duration::from_nanos(nanoseconds).as_secs_f64()
}
