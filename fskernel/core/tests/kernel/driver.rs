//! Plays the part of a run's modules, and of its clock.

use std::collections::{BTreeMap, VecDeque};
use std::path::Path;
use std::time::Duration;

use fskernel_core::{Ending, Kernel, Limits, Report, Scenario, Settings};
use fuss_proto::Payload;
use fuss_proto::data::Integer;
use fuss_proto::kernel::control_request::Action;
use fuss_proto::kernel::{
    AchievePhase, Achieved, Change, DownloadRequest, Hold, Register, Release, Row, UploadRequest,
    from_module, to_module,
};
use prost::Message;
use uuid::Uuid;

use crate::declare::{Block, INTEGER, Module};

/// A block, a key, and the number to put there.
pub type Write = (Block, u64, i64);

pub struct Driver {
    pub kernel: Kernel,
    now: Duration,
    /// The latest instance of each name.
    modules: BTreeMap<String, (Uuid, Module)>,
    calls: BTreeMap<Uuid, VecDeque<AchievePhase>>,
    /// Each stop and each refused upload, with the instance that was told.
    pub notices: Vec<(Uuid, String)>,
    instances_made: u128,
}

/// A phase, as a module is called to it.
pub struct Call {
    pub module: String,
    pub phase: String,
    pub time_ms: u64,
    /// Keys and numbers, with `None` for a row that is removed.
    pub changes: Vec<(u64, Option<i64>)>,
    pub unanswered: bool,
    pub catching_up: bool,
    pub seed: u64,
    pub state: Option<i64>,
}

impl Call {
    pub fn numbers(&self) -> Vec<i64> {
        self.changes.iter().filter_map(|&(_, number)| number).collect()
    }
}

pub fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

pub fn payload(value: i64) -> Option<Payload> {
    Some(Payload::from_bytes(Integer { value }.encode_to_vec()))
}

pub fn number(payload: &Payload) -> i64 {
    Integer::decode(payload.bytes()).unwrap().value
}

impl Driver {
    /// A run of these modules, none of which has joined. `more` ends the scenario's text.
    pub fn gathering(modules: &[Module], settings: Settings, more: &str) -> Self {
        let sections: String = modules.iter().map(|m| format!("[modules.{}]\n", m.name)).collect();
        let scenario = Scenario::parse(Path::new("test.toml"), &(sections + more)).unwrap();
        Self {
            kernel: Kernel::new(scenario, settings).unwrap(),
            now: Duration::ZERO,
            modules: BTreeMap::new(),
            calls: BTreeMap::new(),
            notices: Vec::new(),
            instances_made: 0,
        }
    }

    pub fn start_with(modules: &[Module], settings: Settings, more: &str) -> Self {
        let mut run = Self::gathering(modules, settings, more);
        modules.iter().for_each(|module| _ = run.join(module));
        run
    }

    pub fn start(modules: &[Module]) -> Self {
        Self::start_with(modules, Settings::default(), "")
    }

    pub fn join(&mut self, module: &Module) -> Uuid {
        self.instances_made += 1;
        let (instance, name) = (Uuid::from_u128(self.instances_made), &module.name);
        self.modules.insert(name.clone(), (instance, module.clone()));
        self.send(
            name,
            from_module::Kind::Register(Register { name: name.clone(), ..Default::default() }),
        );
        self.send(name, from_module::Kind::Declaration(module.declaration.clone()));
        instance
    }

    pub fn leave(&mut self, name: &str) {
        self.kernel.disconnect(self.modules[name].0);
        self.advance();
    }

    pub fn send(&mut self, name: &str, message: from_module::Kind) {
        self.send_as(self.modules[name].0, message);
    }

    pub fn send_as(&mut self, instance: Uuid, message: from_module::Kind) {
        self.kernel.receive(instance, message, self.now);
        self.advance();
    }

    pub fn set_clock(&mut self, now: Duration) {
        self.now = now;
        self.advance();
    }

    pub fn control(&mut self, action: Action) {
        self.kernel.control(action);
        self.advance();
    }

    /// A tool's upload.
    pub fn upload(&mut self, block: Block, numbers: &[i64]) -> Result<u64, String> {
        let rows = numbers.iter().map(|&number| Row { key: 0, payload: payload(number) }).collect();
        let request = UploadRequest { block: block.0.into(), type_name: INTEGER.into(), rows };
        let number = self.kernel.upload(request);
        self.advance();
        number.map_err(|error| error.to_string())
    }

    fn advance(&mut self) {
        self.kernel.advance(self.now);
        for (instance, message) in self.kernel.outbox() {
            match message {
                to_module::Kind::AchievePhase(call) => {
                    self.calls.entry(instance).or_default().push_back(call);
                }
                to_module::Kind::Stop(stop) => self.notices.push((instance, stop.reason)),
                to_module::Kind::UploadRefused(reason) => self.notices.push((instance, reason)),
                to_module::Kind::Registered(_) => {}
            }
        }
    }

    /// The modules with a call that they have not taken.
    pub fn called(&self) -> Vec<String> {
        let has_call = |instance| self.calls.get(instance).is_some_and(|calls| !calls.is_empty());
        self.modules.values().filter(|(id, _)| has_call(id)).map(|(_, m)| m.name.clone()).collect()
    }

    #[track_caller]
    pub fn take(&mut self, name: &str) -> Call {
        let (instance, module) = &self.modules[name];
        let Some(call) = self.calls.entry(*instance).or_default().pop_front() else {
            panic!("{name} was not called: {:?}, {:?}", self.kernel.ending(), self.kernel.status());
        };
        Call {
            module: name.into(),
            phase: module.declaration.phases[call.phase as usize].phase.clone(),
            time_ms: call.time_ns / 1_000_000,
            changes: call.changes.iter().map(|c| (c.key, c.payload.as_ref().map(number))).collect(),
            unanswered: call.unanswered,
            catching_up: call.catching_up,
            seed: call.seed,
            state: call.state.as_deref().map(number),
        }
    }

    pub fn changes(&self, name: &str, writes: &[Write]) -> Vec<Change> {
        let mut module = self.modules[name].1.clone();
        let change = |&(block, key, number): &Write| Change {
            block: module.slot(block),
            key,
            payload: payload(number),
            after_ns: 0,
        };
        writes.iter().map(change).collect()
    }

    fn achieved(&self, name: &str, phase: &str, writes: &[Write]) -> Achieved {
        let phases = &self.modules[name].1.declaration.phases;
        let phase = phases.iter().position(|join| join.phase == phase).unwrap() as u32;
        Achieved { phase, changes: self.changes(name, writes), ..Default::default() }
    }

    pub fn answer(&mut self, call: &Call, writes: &[Write]) {
        self.answer_with(call, writes, |_| {});
    }

    pub fn answer_with(&mut self, call: &Call, writes: &[Write], edit: impl FnOnce(&mut Achieved)) {
        let mut answer = self.achieved(&call.module, &call.phase, writes);
        edit(&mut answer);
        self.send(&call.module, from_module::Kind::Achieved(answer));
    }

    /// Takes the module's next call, and answers it.
    #[track_caller]
    pub fn cycle(&mut self, name: &str, writes: &[Write]) -> Call {
        let call = self.take(name);
        self.answer(&call, writes);
        call
    }

    /// Answers the module's next call with a hold.
    #[track_caller]
    pub fn hold(&mut self, name: &str, deadline: Option<Duration>) {
        let deadline_ns = deadline.map(|time| time.as_nanos() as u64);
        let hold = Some(Hold { deadline_ns, reason: "it is busy".into() });
        let call = self.take(name);
        self.answer_with(&call, &[], |answer| answer.hold = hold.map(Box::new));
    }

    pub fn release(&mut self, name: &str, ahead: Option<(&str, &[Write])>) {
        let ahead = ahead.map(|(phase, writes)| self.achieved(name, phase, writes));
        self.send(name, from_module::Kind::Release(Release { ahead }));
    }

    /// Answers calls until there are none, and returns them.
    pub fn drain(&mut self) -> Vec<Call> {
        std::iter::from_fn(|| self.called().first().map(|name| self.cycle(name, &[]))).collect()
    }

    pub fn json(&self, block: Block) -> String {
        let request = DownloadRequest { block: block.0.into(), as_json: true };
        self.kernel.download(&request).unwrap().json
    }

    #[track_caller]
    pub fn report(&self) -> Report {
        self.kernel.report(Vec::new()).unwrap()
    }

    pub fn waiting_for(&self) -> Vec<String> {
        let waits = self.kernel.status().waiting_for;
        waits.iter().map(|wait| format!("{} {}", wait.module, wait.reason)).collect()
    }

    #[track_caller]
    pub fn assert_failed(&self, words: &str) {
        let ending = self.kernel.ending();
        assert!(matches!(ending, Some(Ending::Failed(text)) if text.contains(words)), "{ending:?}");
    }
}

pub fn steps(count: u64) -> Settings {
    Settings { limits: Limits { steps: Some(count), until: None }, ..Settings::default() }
}
