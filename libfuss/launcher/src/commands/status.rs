//! `status`: where a run is.

use std::fmt::Write;
use std::time::Duration;

use fuss_client::Target;
use fuss_client::dial::answer;
use fuss_proto::kernel::status::{Link, Loop, PhaseTime, State};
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
            let place = match module.pid {
                0 => "not connected".into(),
                pid => format!("pid {pid} on {}", module.host),
            };
            let due = module.due_ns.map(|time_ns| format!(", due at {}", virtual_time(time_ns)));
            let place = if module.instances > 0 {
                format!("{} instances, {place}", module.instances)
            } else {
                place
            };
            let by = module.transport().name().map(|it| format!(", {it}")).unwrap_or_default();
            writeln!(text, "  {:width$}  {place}{by}{}", module.name, due.unwrap_or_default())?;
            let phases =
                || module.phases.iter().filter(|time| time.calls + time.missed_deadlines > 0);
            let width = phases().map(|time| time.phase.len()).max().unwrap_or(0);
            for time in phases() {
                writeln!(text, "    {:width$}  {}", time.phase, figures(time))?;
            }
        }
        if let Some((module, share)) = status.bottleneck() {
            let percent = 100.0 * share;
            writeln!(text, "the run waits most for {module}: {percent:.0}% of all its waiting")?;
        }
        for link in &status.links {
            writeln!(text, "link to {}: {}", link.host, traffic(link, status.step))?;
        }
        status
            .loops
            .iter()
            .try_for_each(|it| writeln!(text, "loop {}: {}", it.name, rounds(it)))?;
        for it in &status.couplings {
            writeln!(text, "coupling {}: a step of {}", it.name, virtual_time(it.interval_ns))?;
        }
        if status.in_transit > 0 {
            writeln!(text, "delayed writes on their way: {}", status.in_transit)?;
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

fn traffic(link: &Link, steps: u64) -> String {
    let amount = |bytes: u64| format!("{bytes} bytes ({} a step)", bytes / steps.max(1));
    let delay = match link.connected {
        true => format!("round trip {:.1?}", Duration::from_nanos(link.round_trip_ns)),
        false => "not connected".into(),
    };
    let (sent, received) = (amount(link.sent_bytes), amount(link.received_bytes));
    match link.losses {
        0 => format!("{delay}, sent {sent}, received {received}"),
        losses => format!("{delay}, sent {sent}, received {received}, times lost: {losses}"),
    }
}

fn rounds(&Loop { settled, rounds, most_rounds, round, .. }: &Loop) -> String {
    let mean = rounds as f64 / settled.max(1) as f64;
    let now =
        round.map(|past| format!(", now in round {}", u64::from(past) + 1)).unwrap_or_default();
    format!(
        "settled {settled} times, in {mean:.1} rounds on average and {most_rounds} at most{now}"
    )
}

fn virtual_time(nanoseconds: u64) -> humantime::FormattedDuration {
    humantime::format_duration(Duration::from_nanos(nanoseconds))
}

pub fn summary(status: &Status) -> String {
    let time = virtual_time(status.time_ns);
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
            "transport": module.transport().name(),
            "features": module.features,
            "instances": Some(module.instances).filter(|&count| count > 0),
            "due_at": module.due_ns.map(seconds),
            "awaited_because": wait.map(|wait| &wait.reason),
            "awaited_for": wait.map(|wait| seconds(wait.waited_ns)),
            "waited_for": seconds(module.waited_for_ns),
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
        "waits_most_for": status.bottleneck().map(|(module, _)| module),
        "links": status.links.iter().map(link_as_json).collect::<Value>(),
        "modules": modules.collect::<Vec<_>>(),
        "blocks": status.blocks,
        "couplings": Value::from_iter(status.couplings.iter().map(|it| json!({ "name": it.name, "step": seconds(it.interval_ns) }))),
        "in_transit": status.in_transit,
        "loops": status.loops.iter().map(loop_as_json).collect::<Value>(),
    })
}

fn link_as_json(link: &Link) -> Value {
    json!({
        "host": link.host,
        "connected": link.connected,
        "sent_bytes": link.sent_bytes,
        "received_bytes": link.received_bytes,
        "round_trip": Some(link.round_trip_ns).filter(|&ns| ns > 0).map(seconds),
        "losses": link.losses,
    })
}

fn loop_as_json(it: &Loop) -> Value {
    json!({
        "name": it.name,
        "settled": it.settled,
        "rounds": it.rounds,
        "most_rounds": it.most_rounds,
        "in_round": it.round.map(|past| u64::from(past) + 1),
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
