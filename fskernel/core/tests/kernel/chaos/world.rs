//! Runs a kernel and its actors, with every order of events and every mishap drawn from a seed.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use fskernel_core::{Kernel, Purpose, Scenario, Settings};
use fuss_proto::kernel::{Achieved, Change, Release, Row, UploadRequest, from_module};
use fuss_proto::{LOAD, SAVE};
use uuid::Uuid;

use super::actor::Actor;
use super::cast::{self, CONSOLE, HARMLESS_ROLES, LEGACY, REQUESTS, ROLES, SPARE};
use crate::declare::INTEGER;
use crate::declare::Module;
use crate::driver::{ms, payload};
use crate::scripts::{Script, recorded, take_checkpoints, take_recording};

const GUESTS: [&str; 3] = [SPARE, "friend", "stranger"];
const DEADLINES: [&str; 5] = ["tick", "input", "publish", "serve", "slow"];
/// A run that takes more turns than this for each step has hung.
const TURNS_PER_STEP: u64 = 5000;

#[derive(Clone, Copy, PartialEq)]
pub enum Weather {
    Calm,
    /// Instances are lost and harmless guests come and go. None of that may change the result.
    Rough,
    /// Also missed deadlines, tools' uploads, and guests that write and break the contract.
    Wild,
}

pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) % bound
    }

    pub fn index<T>(&mut self, items: &[T]) -> usize {
        self.below(items.len() as u64) as usize
    }

    fn one_in(&mut self, count: u64) -> bool {
        self.below(count) == 0
    }
}

pub struct World {
    pub kernel: Kernel,
    pub recording: Script,
    pub checkpoints: Vec<Script>,
    pub asks_for_checkpoints: bool,
    /// How often `LEGACY` was lost just as it was called to save.
    pub lost_in_saving: u64,
    pub dice: Dice,
    weather: Weather,
    steps: u64,
    purpose: Option<Purpose>,
    residents: Vec<Module>,
    actors: BTreeMap<Uuid, Actor>,
    instances_made: u128,
    now: Duration,
}

impl World {
    pub fn new(seed: u64, weather: Weather, steps: u64) -> Self {
        let residents = cast::residents();
        let mut text: String =
            residents.iter().map(|m| format!("[modules.{}]\n", m.name)).collect();
        if weather == Weather::Wild {
            text += &format!("[modules.{SPARE}]\noptional = true\ntimeout = '1s'\n");
            text.extend(DEADLINES.map(|phase| format!("[phases.{phase}]\ndeadline = '100ms'\n")));
        }
        let scenario = Scenario::parse(Path::new("test.toml"), &text).unwrap();
        Self {
            kernel: Kernel::new(scenario, Settings { seed: 7, ..recorded(steps) }).unwrap(),
            recording: Vec::new(),
            checkpoints: Vec::new(),
            asks_for_checkpoints: weather != Weather::Calm,
            lost_in_saving: 0,
            dice: Dice(seed),
            weather,
            steps,
            purpose: None,
            residents,
            actors: BTreeMap::new(),
            instances_made: 0,
            now: Duration::ZERO,
        }
    }

    pub fn following(mut self, script: Script, purpose: Purpose) -> Result<Self, String> {
        self.purpose = Some(purpose);
        self.kernel
            .play(Box::new(script.into_iter()), purpose)
            .map(|()| self)
            .map_err(|it| it.to_string())
    }

    #[track_caller]
    pub fn run(mut self) -> Self {
        for turn in 0..TURNS_PER_STEP * self.steps {
            // Mishaps can come faster than they are mended, which is no hang.
            let is_stormy = self.weather != Weather::Calm && turn < TURNS_PER_STEP * self.steps / 2;
            if self.kernel.ending().is_some() {
                self.recording = take_recording(&mut self.kernel);
                return self;
            }
            match self.dice.below(100) {
                0..3 => self.start_a_resident(),
                3..6 if is_stormy => self.have_a_mishap(),
                6..10 if is_stormy => self.strike_a_save_or_load(),
                _ => self.move_an_actor(),
            }
            self.advance();
        }
        panic!("the run hangs: {:?}", self.kernel.status().waiting_for);
    }

    fn advance(&mut self) {
        self.kernel.advance(self.now);
        for (to, message) in self.kernel.outbox() {
            self.actors.entry(to).and_modify(|actor| actor.inbox.push_back(message));
        }
        let taken = take_checkpoints(&mut self.kernel).map(|mut taken| taken.entries.split_off(1));
        self.checkpoints.extend(taken);
    }

    fn start(&mut self, mut actor: Actor) {
        let has_deadline = self.weather == Weather::Wild && self.dice.one_in(2);
        actor.hold_deadline_ns = has_deadline.then_some(50_000_000);
        self.instances_made += 1;
        self.actors.insert(Uuid::from_u128(self.instances_made), actor);
    }

    fn start_a_resident(&mut self) {
        let is_running =
            |name: &str| self.actors.values().any(|a| a.is_alive && a.module.name == name);
        let is_needed = |name: &str| self.kernel.expects(name) && !is_running(name);
        if let Some(module) = self.residents.iter().find(|m| is_needed(&m.name)) {
            self.start(Actor::new(module.clone()));
        } else if is_needed(SPARE) {
            self.start(Actor::new(cast::guest(SPARE, ROLES - 1)));
        }
    }

    fn pick_an_actor(&mut self) -> Option<Uuid> {
        let index = self.dice.below(self.actors.len().max(1) as u64);
        self.actors.keys().nth(index as usize).copied()
    }

    /// What a dead actor has sent may still arrive, even after its successor has registered.
    fn move_an_actor(&mut self) {
        let Some(id) = self.pick_an_actor() else { return };
        let actor = self.actors.get_mut(&id).unwrap();
        match self.dice.below(5) {
            0 | 1 if actor.is_alive => {
                let unread = if self.dice.one_in(4) { actor.inbox.len() / 2 } else { 0 };
                (0..=unread).for_each(|_| actor.read_one());
            }
            2 if actor.is_alive => actor.release(),
            _ => match actor.outbox.pop_front() {
                Some(message) => self.kernel.receive(id, message, self.now),
                None if actor.is_alive => {}
                None => {
                    self.actors.remove(&id);
                    self.kernel.disconnect(id);
                }
            },
        }
    }

    /// These calls are too rare to be hit by chance.
    fn strike_a_save_or_load(&mut self) {
        let is_due = |actor: &Actor| actor.is_alive && [SAVE, LOAD].contains(&actor.next_phase());
        let Some((&id, actor)) = self.actors.iter().find(|(_, actor)| is_due(actor)) else {
            return;
        };
        self.lost_in_saving += u64::from(actor.module.name == LEGACY && actor.next_phase() == SAVE);
        self.kill(id);
    }

    fn have_a_mishap(&mut self) {
        let is_wild = self.weather == Weather::Wild;
        let is_replay = matches!(self.purpose, Some(Purpose::Replay { .. }));
        match self.dice.below(16) {
            0..3 => _ = self.pick_an_actor().map(|id| self.kill(id)),
            3..9 => {
                self.now += ms(self.dice.below(if is_wild { 120 } else { 400 }));
                self.kernel.watch(self.now);
            }
            9 if self.asks_for_checkpoints => _ = self.kernel.ask_for_checkpoint(),
            10 | 11 => {
                let roles = if is_wild && !is_replay { ROLES } else { HARMLESS_ROLES };
                let name = GUESTS[self.dice.index(&GUESTS)];
                let guest = cast::guest(name, self.dice.below(roles));
                self.start(Actor::new(guest));
            }
            12 if is_wild => {
                let rows = vec![Row { key: 0, payload: payload(self.dice.below(9) as i64) }];
                let (block, type_name) = (REQUESTS.0.into(), INTEGER.into());
                self.kernel.upload(UploadRequest { block, type_name, rows }).ok();
            }
            13 if is_wild && !is_replay => self.have_a_guest_misbehave(),
            _ => {}
        }
    }

    /// An edge with private state cannot be replaced, except before it has loaded that.
    fn kill(&mut self, id: Uuid) {
        let actor = self.actors.get_mut(&id).unwrap();
        let is_replaceable = self.purpose.is_some() && !actor.has_loaded;
        if actor.module.name == CONSOLE {
            if !is_replaceable || !self.kernel.has_joined(CONSOLE) {
                return;
            }
            actor.outbox.clear();
        }
        actor.is_alive = false;
        actor.outbox.truncate(self.dice.below(3) as usize);
    }

    fn have_a_guest_misbehave(&mut self) {
        let Some(id) = self.pick_an_actor() else { return };
        let change =
            Change { block: self.dice.below(3) as u32, key: 15, payload: payload(1), after_ns: 0 };
        let phase = self.dice.below(2) as u32;
        let answer = Achieved { phase, changes: vec![change], ..Default::default() };
        let actor = self.actors.get_mut(&id).unwrap();
        if GUESTS.contains(&&*actor.module.name) {
            actor.outbox.push_back(match self.dice.one_in(2) {
                true => from_module::Kind::Achieved(answer),
                false => from_module::Kind::Release(Release { ahead: Some(answer) }),
            });
        }
    }
}
