//! One run on a simulated network, with a host for each module and a list of mishaps.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use fskernel::Hub;
use fskernel_core::{Kernel, Limits, Scenario, Settings};
use fuss_proto::kernel::DownloadRequest;
use turmoil::Sim;

use crate::network::modules::NAMES;
use crate::network::wiring::{self, KERNEL};

/// A run that is not over this many ticks after its last mishap has hung. A tick is a millisecond.
const HUNG_AFTER: u64 = 20_000;

#[derive(Clone, Copy, Debug)]
pub enum Fault {
    /// The module's process dies, and is started again.
    Crash,
    /// Its link delivers nothing, and then all at once.
    Stall,
    Partition,
    /// Only what it sends is lost.
    Mute,
    /// Only what it is sent is lost.
    Deaf,
    /// Its machine loses power, so that the kernel is not told.
    Blackout,
}

pub const FAULTS: [Fault; 6] =
    [Fault::Crash, Fault::Stall, Fault::Partition, Fault::Mute, Fault::Deaf, Fault::Blackout];

#[derive(Clone, Copy, Debug)]
pub struct Mishap {
    pub fault: Fault,
    pub host: &'static str,
    pub tick: u64,
    pub ticks: u64,
}

impl Mishap {
    fn begin(self, sim: &mut Sim) {
        match self.fault {
            Fault::Crash => sim.crash(self.host),
            Fault::Stall => sim.hold(self.host, KERNEL),
            Fault::Partition => sim.partition(self.host, KERNEL),
            Fault::Mute => sim.partition_oneway(self.host, KERNEL),
            Fault::Deaf => sim.partition_oneway(KERNEL, self.host),
            Fault::Blackout => {
                sim.partition(self.host, KERNEL);
                sim.crash(self.host);
            }
        }
    }

    fn end(self, sim: &mut Sim) {
        match self.fault {
            Fault::Crash => {}
            Fault::Stall => sim.release(self.host, KERNEL),
            _ => sim.repair(self.host, KERNEL),
        }
        if matches!(self.fault, Fault::Crash | Fault::Blackout) {
            sim.bounce(self.host);
        }
    }
}

#[derive(Clone, Debug)]
pub struct Trial {
    pub steps: u64,
    pub seed: u64,
    /// Each message takes from one tick up to this many.
    pub longest_delay: u64,
    pub mishaps: Vec<Mishap>,
}

pub struct Outcome {
    pub digest: String,
    /// Until the last module had been stopped.
    pub ticks: u64,
}

impl Trial {
    pub fn calm(steps: u64) -> Self {
        Self { steps, seed: 0, longest_delay: 1, mishaps: Vec::new() }
    }

    /// Panics if the run hangs or fails, or if a module gives up.
    pub fn run(&self) -> Outcome {
        let hub = Arc::new(Hub::new(self.kernel()));
        let mut sim = self.network(&hub);
        let last_mishap = self.mishaps.iter().map(|m| m.tick + m.ticks).max().unwrap_or(0);
        let mut tick = 0;
        while tick <= last_mishap || NAMES.iter().any(|&name| sim.is_host_running(name)) {
            self.mishaps.iter().filter(|m| m.tick == tick).for_each(|m| m.begin(&mut sim));
            self.mishaps.iter().filter(|m| m.tick + m.ticks == tick).for_each(|m| m.end(&mut sim));
            sim.step().unwrap_or_else(|error| panic!("at tick {tick}, {error}: {self:?}"));
            tick += 1;
            let waits = || hub.look(Kernel::status).waiting_for;
            assert!(tick < last_mishap + HUNG_AFTER, "it hangs on {:?}: {self:?}", waits());
        }
        let count = DownloadRequest { block: "count".into(), as_json: true };
        let count = hub.look(|kernel| kernel.download(&count)).unwrap().json;
        assert_eq!(count, self.steps.to_string(), "commands were lost or repeated: {self:?}");
        Outcome { digest: hub.report().unwrap().digest, ticks: tick }
    }

    /// Its checkpoints make modules save, so that restarted ones load.
    fn kernel(&self) -> Kernel {
        let text = NAMES.map(|name| format!("[modules.{name}]\n")).concat();
        let scenario = Scenario::parse(Path::new("network.toml"), &text).unwrap();
        let limits = Limits { steps: Some(self.steps), until: None };
        let checkpoints = Some("2".parse().unwrap());
        Kernel::new(
            scenario,
            Settings { limits, checkpoints, edition: fuss_proto::EDITION, ..Settings::default() },
        )
        .unwrap()
    }

    fn network<'a>(&self, hub: &'a Arc<Hub>) -> Sim<'a> {
        let mut sim = turmoil::Builder::new()
            .rng_seed(self.seed)
            .min_message_latency(Duration::from_millis(1))
            .max_message_latency(Duration::from_millis(self.longest_delay))
            .tcp_capacity(1024)
            .enable_random_order()
            .build();
        sim.host(KERNEL, || wiring::kernel(Arc::clone(hub)));
        for name in NAMES {
            sim.host(name, move || async move {
                Ok(wiring::module(name)
                    .await
                    .map_err(|error| format!("`{name}` gave up: {error}"))?)
            });
        }
        sim
    }
}
