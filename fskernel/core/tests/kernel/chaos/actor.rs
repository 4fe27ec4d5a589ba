//! One instance of a module. All that it writes is a hash of all that it reads, so any message that
//! is lost, repeated or out of place shows in the digest.

use std::collections::{BTreeMap, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

use fuss_proto::data::Integer;
use fuss_proto::kernel::from_module::Kind;
use fuss_proto::kernel::{
    AchievePhase, Achieved, BlockKind, Change, Hold, Register, Release, Uploads, to_module,
};
use fuss_proto::{LOAD, Payload, SAVE};
use prost::Message;

use super::cast::{CONSOLE, PROXY, REQUESTS, TUTOR};
use crate::declare::Module;
use crate::driver::payload;

const TICK_NS: u64 = 100_000_000;

pub struct Actor {
    pub module: Module,
    pub inbox: VecDeque<to_module::Kind>,
    pub outbox: VecDeque<Kind>,
    pub is_alive: bool,
    pub has_loaded: bool,
    pub hold_deadline_ns: Option<u64>,
    /// While it holds, the virtual time at which it took the hold.
    pub holds_since: Option<u64>,
    replica: BTreeMap<(u32, u64), Payload>,
    private: u64,
    is_new: bool,
    is_catching_up: bool,
}

fn hash(what: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    what.hash(&mut hasher);
    hasher.finish() >> 8
}

impl Actor {
    pub fn new(module: Module) -> Self {
        let register = Register { name: module.name.clone(), ..Default::default() };
        Self {
            module,
            inbox: VecDeque::new(),
            outbox: [Kind::Register(register)].into(),
            is_alive: true,
            has_loaded: false,
            hold_deadline_ns: None,
            holds_since: None,
            replica: BTreeMap::new(),
            private: 0,
            is_new: true,
            is_catching_up: false,
        }
    }

    /// Empty unless its next message is a call.
    pub fn next_phase(&self) -> &str {
        let Some(to_module::Kind::AchievePhase(call)) = self.inbox.front() else { return "" };
        &self.module.declaration.phases[call.phase as usize].phase
    }

    pub fn read_one(&mut self) {
        match self.inbox.pop_front() {
            Some(to_module::Kind::Registered(_)) => {
                self.outbox.push_back(Kind::Declaration(self.module.declaration.clone()));
            }
            Some(to_module::Kind::AchievePhase(call)) => {
                let (answer, is_wanted) = (self.achieve(&call), !call.unanswered);
                (self.is_new, self.is_catching_up) = (false, call.catching_up);
                self.outbox.extend(is_wanted.then_some(Kind::Achieved(answer)));
            }
            Some(to_module::Kind::Stop(_)) => self.is_alive = false,
            Some(to_module::Kind::UploadRefused(_)) | None => {}
        }
    }

    pub fn release(&mut self) {
        let Some(time_ns) = self.holds_since.take_if(|_| !self.is_catching_up) else { return };
        if self.module.name == CONSOLE {
            let (block, payload) = (self.module.slot(REQUESTS), payload(self.private as i64));
            let changes = vec![Change { block, key: 0, payload, after_ns: 0 }];
            self.outbox.push_back(Kind::Uploads(Uploads { changes }));
        }
        let answers_ahead = [PROXY, TUTOR].contains(&&*self.module.name);
        let ahead = answers_ahead.then(|| self.give_input(time_ns + TICK_NS));
        self.outbox.push_back(Kind::Release(Release { ahead }));
    }

    fn give_input(&mut self, time_ns: u64) -> Achieved {
        self.holds_since = None;
        if self.module.name != TUTOR {
            return self.answer(0, hash(time_ns));
        }
        self.private = hash(self.private);
        self.answer(0, self.private)
    }

    fn achieve(&mut self, call: &AchievePhase) -> Achieved {
        let join = self.module.declaration.phases[call.phase as usize].clone();
        let is_message = |change: &&Change| self.kind(change.block) == BlockKind::Channel;
        let (messages, rest): (Vec<_>, Vec<_>) = call.changes.iter().partition(is_message);
        rest.into_iter().for_each(|change| self.apply(change));
        let mut answer = Achieved { phase: call.phase, ..Default::default() };
        match &*join.phase {
            SAVE => {
                answer.state = payload(self.private as i64 * 2 + self.holds_since.is_some() as i64)
                    .map(Box::new)
            }
            LOAD if self.module.name == TUTOR && !self.is_new => {}
            LOAD => {
                let state = call.state.as_ref().and_then(|s| Integer::decode(s.bytes()).ok());
                let state = state.unwrap_or_default().value as u64;
                (self.private, self.holds_since) = (state << 7 >> 8, (state % 2 == 1).then_some(0));
                self.has_loaded = true;
            }
            "input" => answer = self.give_input(call.time_ns),
            // Whether it comes before or after the release is a matter of timing.
            "reply" if self.module.name == TUTOR => {}
            _ => {
                let read = self.replica.iter().filter(|((slot, _), _)| join.reads.contains(slot));
                let read: Vec<_> = read.collect();
                let drawn =
                    hash((call.step, call.time_ns, call.seed, read, messages, self.private));
                self.private = if self.module.declaration.private_state { drawn } else { 0 };
                answer = self.answer(call.phase, drawn);
                if join.phase == "publish" && self.module.declaration.edge {
                    self.holds_since = Some(call.time_ns);
                }
            }
        }
        if self.holds_since.is_some() && ["publish", LOAD].contains(&&*join.phase) {
            answer.hold =
                Some(Hold { deadline_ns: self.hold_deadline_ns, reason: String::new() }.into());
        }
        for change in &answer.changes {
            if self.kind(change.block) == BlockKind::Value {
                self.apply(change);
            }
        }
        answer
    }

    fn answer(&self, phase: u32, drawn: u64) -> Achieved {
        // A guest's rows are some resident's too, now and then.
        let first_row = self.module.name.len() as u64 * 3;
        let writes = self.module.declaration.phases[phase as usize].writes.iter();
        let changes = writes.flat_map(|&block| {
            let drawn = hash((drawn, block));
            let change = |key, is_there: bool| Change {
                block,
                key,
                payload: payload(drawn as i64).filter(|_| is_there),
                after_ns: 0,
            };
            match self.kind(block) {
                BlockKind::Table => vec![change(first_row + drawn % 3, !drawn.is_multiple_of(4))],
                BlockKind::Channel => vec![change(0, true); (drawn % 5 / 2) as usize],
                _ => Vec::from_iter((!drawn.is_multiple_of(5)).then(|| change(0, true))),
            }
        });
        Achieved { phase, changes: changes.collect(), ..Default::default() }
    }

    fn apply(&mut self, Change { block, key, payload, .. }: &Change) {
        match payload {
            Some(payload) => self.replica.insert((*block, *key), payload.clone()),
            None => self.replica.remove(&(*block, *key)),
        };
    }

    fn kind(&self, slot: u32) -> BlockKind {
        self.module.declaration.blocks[slot as usize].kind()
    }
}
