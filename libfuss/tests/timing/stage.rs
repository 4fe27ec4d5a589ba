//! A kernel and its puppets in memory, with messages in any order, and with puppets killed at will.

use std::collections::VecDeque;
use std::num::NonZeroU64;
use std::path::Path;
use std::time::Duration;

use fskernel_core::{Kernel, Output, Period, Purpose, Scenario, Settings};
use fuss_proto::kernel::{from_module, to_module};
use fuss_proto::recording::entry;
use fuss_sdk::hosting::{Catalogue, Hosted};
use libfuss::Random;
use uuid::Uuid;

use super::graph::Graph;
use super::puppet::Puppet;

pub type Script = Vec<entry::Kind>;

#[derive(Default)]
pub struct Outcome {
    /// The number of steps and the history, or `None` if a loop has not settled.
    pub result: Option<(u64, String)>,
    pub recording: Script,
    /// One after each step, if they were asked for.
    pub checkpoints: Vec<Script>,
    pub killed_in_rounds: u64,
    pub most_rounds: u32,
}

#[derive(Default)]
pub struct Stage {
    pub takes_checkpoints: bool,
    /// The chance that a module is killed at each message.
    pub kills: f64,
    pub follows: Option<(Script, Purpose)>,
}

struct Instance {
    id: Uuid,
    module: Hosted,
    inbox: VecDeque<to_module::Kind>,
    outbox: VecDeque<from_module::Kind>,
}

impl Instance {
    fn start(index: usize, serial: usize) -> Self {
        let mut catalogue = Catalogue::default();
        catalogue.add_module::<Puppet>("puppet");
        let (module, register) =
            Hosted::new(catalogue.maker("puppet").unwrap(), &format!("m{index}"), "");
        Self {
            id: Uuid::from_u128(serial as u128),
            module,
            inbox: VecDeque::new(),
            outbox: [register].into(),
        }
    }
}

impl Stage {
    #[track_caller]
    pub fn run(self, graph: &Graph) -> Outcome {
        let scenario =
            Scenario::parse(Path::new("graph"), &graph.scenario(|_| String::new())).unwrap();
        let checkpoints = self.takes_checkpoints.then_some(Period::Steps(NonZeroU64::MIN));
        let (seed, limits) = (graph.seed, scenario.limits());
        let settings = Settings {
            seed,
            limits,
            history: true,
            record: true,
            checkpoints,
            ..Settings::default()
        };
        let mut kernel = Kernel::new(scenario, settings).unwrap();
        let mut dice =
            Random::new(seed, "stage", 0, self.follows.as_ref().map_or(0, |it| it.0.len() as u64));
        if let Some((script, purpose)) = self.follows {
            kernel.play(Box::new(script.into_iter()), purpose).unwrap();
        }
        let (mut outcome, mut serials) = (Outcome::default(), 0..);
        let mut instances = Vec::from_iter(
            (0..graph.roles.len()).map(|it| Instance::start(it, serials.next().unwrap())),
        );
        while kernel.ending().is_none() {
            let busy = (0..instances.len())
                .filter(|&it| instances[it].inbox.len() + instances[it].outbox.len() > 0);
            let busy = Vec::from_iter(busy);
            assert!(!busy.is_empty(), "seed {seed} hangs: {:?}", kernel.status());
            let index = busy[dice.below(busy.len())];
            if dice.chance(self.kills) {
                let victim = dice.below(instances.len());
                let is_in_round = kernel.status().loops.iter().any(|it| it.round > Some(0));
                outcome.killed_in_rounds +=
                    u64::from(is_in_round && graph.loops.concat().contains(&victim));
                kernel.disconnect(instances[victim].id);
                instances[victim] = Instance::start(victim, serials.next().unwrap());
            } else if let Some(message) = instances[index].outbox.pop_front() {
                kernel.receive(instances[index].id, message, Duration::ZERO);
            } else {
                let Instance { module, inbox, outbox, .. } = &mut instances[index];
                outbox.extend(inbox.drain(..).flat_map(|message| module.answer(message)));
            }
            kernel.advance(Duration::ZERO);
            while kernel.next_wake().is_some() {
                kernel.advance(Duration::ZERO);
            }
            for (id, message) in kernel.outbox() {
                instances.iter_mut().find(|it| it.id == id).unwrap().inbox.push_back(message);
            }
        }
        outcome.take_from(kernel)
    }
}

impl Outcome {
    #[track_caller]
    fn take_from(mut self, mut kernel: Kernel) -> Self {
        assert_eq!(kernel.difference(), None);
        match kernel.report(Vec::new()) {
            Ok(report) => self.result = report.history.map(|history| (report.steps, history)),
            Err(error) => assert!(error.to_string().contains("has not settled"), "{error}"),
        }
        self.most_rounds = kernel.status().loops.iter().map(|it| it.most_rounds).max().unwrap_or(0);
        for output in kernel.outputs().drain(..) {
            match output {
                Output::Entry(_, entry::Kind::Start(_)) => {}
                Output::Entry(_, entry) => self.recording.push(entry),
                Output::Checkpoint(mut checkpoint) => {
                    self.checkpoints.push(checkpoint.entries.split_off(1))
                }
                _ => {}
            }
        }
        self
    }
}
