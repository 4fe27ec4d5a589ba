//! The modules of a random run. Between them they use every kind of block and phase.

use fuss_proto::kernel::BlockKind::{Channel, Table, Value};
use fuss_proto::{LOAD, RESTORE, SETUP};

use crate::declare::{Block, Module, module, ticker};

const WORLD: Block = Block("world", Value);
const SCORE: Block = Block("score", Value);
const SEEN: Block = Block("seen", Value);
const STICK: Block = Block("stick", Value);
const BODIES: Block = Block("bodies", Table);
const COMMANDS: Block = Block("commands", Channel);
const EVENTS: Block = Block("events", Channel);
const ALARMS: Block = Block("alarms", Channel);
const ERRANDS: Block = Block("errands", Channel);
pub const REQUESTS: Block = Block("requests", Channel);

/// An edge with no state of its own, which holds each step and answers ahead.
pub const PROXY: &str = "proxy";
/// An edge with saved state, which holds each step and uploads a request.
pub const CONSOLE: &str = "console";
/// An edge with saved state that catches up. It holds each step, and answers ahead from that state.
pub const TUTOR: &str = "tutor";
/// No edge, but it has saved state.
pub const LEGACY: &str = "legacy";
/// In the scenario, but optional.
pub const SPARE: &str = "spare";

pub fn residents() -> Vec<Module> {
    let model = module("model").joins(SETUP, None).writes(WORLD).timer("tick", 100, 0, 0);
    let model = model.reads(WORLD).reads(STICK).reads(SCORE).reads(SEEN).reads(BODIES);
    let model = model.reads(COMMANDS).writes(WORLD).writes(BODIES).writes(EVENTS).writes(REQUESTS);
    let judge = module("judge").after("judge", "tick").wakes_on(EVENTS).reads(SCORE).reads(BODIES);
    let judge = judge.writes(SCORE).writes(ALARMS).serves("serve", REQUESTS);
    let legacy = ticker(LEGACY).reads(WORLD).reads(BODIES).reads(COMMANDS).writes(BODIES);
    let legacy = legacy.writes(EVENTS).timer("slow", 250, 30, 0).reads(EVENTS).writes(SCORE);
    let proxy = module(PROXY).edge().before("input", "tick").writes(COMMANDS).writes(STICK);
    let proxy = proxy.adjunct("publish", "tick", true, -1).reads(WORLD).writes(SEEN);
    let proxy = proxy.after("reply", "serve").wakes_on(ALARMS).reads(EVENTS).writes(COMMANDS);
    let console = module(CONSOLE).edge().joins("publish", None).reads(EVENTS).writes(BODIES);
    let tutor = module(TUTOR).joins("input", None).writes(COMMANDS).joins("publish", None);
    let tutor = tutor.reads(WORLD).reads(BODIES).reads(EVENTS).joins("reply", None).reads(SCORE);
    vec![
        tutor.catches_up().reads(WORLD).reads(BODIES),
        model,
        judge.reads(SCORE).writes(SCORE).joins(RESTORE, None),
        legacy.joins("publish", None).reads(SCORE).observes().saves(),
        proxy.joins(LOAD, None).reads(WORLD),
        console.uploads(REQUESTS).saves(),
    ]
}

/// The first `HARMLESS_ROLES` write nothing and leave the steps as they are.
pub fn guest(name: &str, role: u64) -> Module {
    match role {
        0 => module(name).after("watch", "tick").reads(EVENTS).reads(BODIES).observes(),
        1 => ticker(name).reads(REQUESTS).wakes_on(ALARMS).joins(LOAD, None),
        2 => ticker(name).reads(EVENTS).writes(BODIES).writes(COMMANDS),
        3 => ticker(name).writes(WORLD),
        4 => module(name).serves("run", ERRANDS).writes(SCORE).writes(REQUESTS),
        5 => module(name).joins("run", None).writes(EVENTS),
        6 => module(name).timer(name, 170, 20, 0).reads(WORLD).writes(ERRANDS).writes(STICK),
        _ => module(name).after("meddle", "tick").reads(EVENTS).writes(WORLD).saves(),
    }
}

pub const HARMLESS_ROLES: u64 = 2;
pub const ROLES: u64 = 8;
