//! What must hold for any tree of phases, and for any order of arrival.

use std::collections::BTreeMap;

use fskernel_core::Settings;
use fuss_proto::kernel::BlockKind;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use crate::declare::{Block, CHANNEL, Module, TABLE, module};
use crate::driver::{Driver, ms, steps};

const OWN_VALUES: [&str; 5] = ["v0", "v1", "v2", "v3", "v4"];

/// Phase 0 is a timer, and each of the others hangs on an earlier one.
#[derive(Clone, Debug)]
struct Node {
    name: String,
    mother: Option<usize>,
    after: bool,
    tightness: i32,
}

/// Tightness has a narrow range, so that ties are common.
fn trees() -> impl Strategy<Value = Vec<Node>> {
    vec((any::<Index>(), any::<bool>(), -2..3, 0..26u8), 1..16).prop_map(|drawn| {
        let node = |(i, (mother, after, tightness, letter)): (usize, (Index, _, _, u8))| Node {
            name: format!("{}{i}", char::from(b'a' + letter)),
            mother: (i > 0).then(|| mother.index(i)),
            after,
            tightness,
        };
        drawn.into_iter().enumerate().map(node).collect()
    })
}

fn join(module: Module, tree: &[Node], node: &Node) -> Module {
    match node.mother {
        None => module.timer(&node.name, 100, 0, 0),
        Some(mother) => module.adjunct(&node.name, &tree[mother].name, node.after, node.tightness),
    }
}

/// A phase and all that hang on it, directly or not.
fn family(tree: &[Node], head: usize) -> impl Iterator<Item = usize> {
    let line = |phase: usize| std::iter::successors(Some(phase), |&phase| tree[phase].mother);
    (0..tree.len()).filter(move |&phase| line(phase).any(|ancestor| ancestor == head))
}

/// Modules that read everything, and write a value and a row of their own and a shared channel.
fn company(tree: &[Node], memberships: &[u16]) -> Vec<Module> {
    let values = OWN_VALUES.map(|name| Block(name, BlockKind::Value));
    let member = |(i, &phases): (usize, &u16)| {
        let joined = tree.iter().enumerate().filter(|(n, _)| i == 0 || phases >> n & 1 == 1);
        joined.fold(module(&format!("m{i}")), |module, (_, node)| {
            let module = values.iter().fold(join(module, tree, node), |m, &value| m.reads(value));
            module.reads(TABLE).reads(CHANNEL).writes(values[i]).writes(TABLE).writes(CHANNEL)
        })
    };
    memberships.iter().enumerate().map(member).collect()
}

/// Runs the modules, with `choices` saying who joins or answers next. Each write depends on all
/// that its writer has been sent, and on the order of that. Returns the digest and the table.
fn play(modules: &[Module], choices: &[usize]) -> (String, String) {
    let mut choices = choices.iter().cycle();
    let mut pick = |count: usize| choices.next().unwrap() % count;
    let mut run = Driver::gathering(modules, steps(3), "");
    let mut absent: Vec<_> = modules.iter().collect();
    while !absent.is_empty() {
        run.join(absent.remove(pick(absent.len())));
    }
    let mut memories = BTreeMap::new();
    while run.kernel.ending().is_none() {
        let called = run.called();
        let call = run.take(&called[pick(called.len())]);
        let me = modules.iter().position(|module| module.name == call.module).unwrap();
        let memory = memories.entry(me).or_insert(me as i64 + 1);
        let mix = |hash: i64, number| hash.wrapping_mul(1_000_003).wrapping_add(number);
        *memory = call.numbers().into_iter().fold(*memory, mix);
        let own = Block(OWN_VALUES[me], BlockKind::Value);
        let writes = [(own, 0), (TABLE, me as u64), (CHANNEL, 0)];
        run.answer(&call, &writes.map(|(block, key)| (block, key, *memory)));
    }
    (run.kernel.report(Vec::new()).unwrap().digest, run.json(TABLE))
}

/// The same cases on every run.
pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn phases_run_in_the_order_of_their_places(tree in trees()) {
        let everywhere = tree.iter().fold(module("m"), |module, node| join(module, &tree, node));
        let calls = Driver::start_with(&[everywhere], steps(1), "").drain();
        prop_assert_eq!(calls.len(), tree.len(), "each phase runs once");
        let turn = |i: usize| calls.iter().position(|call| call.phase == tree[i].name).unwrap();

        for (i, node) in tree.iter().enumerate() {
            let turns: Vec<_> = family(&tree, i).map(turn).collect();
            let span = turns.iter().max().unwrap() - turns.iter().min().unwrap() + 1;
            prop_assert_eq!(span, turns.len(), "nothing comes between a phase and its adjuncts");

            let Some(mother) = node.mother else { continue };
            prop_assert_eq!(turn(i) > turn(mother), node.after, "an adjunct keeps to its side");

            let distance = |phase| turn(phase).abs_diff(turn(mother));
            for (j, other) in tree.iter().enumerate() {
                if (other.mother, other.after) != (node.mother, node.after) {
                    continue;
                }
                if node.tightness > other.tightness {
                    prop_assert!(distance(i) < distance(j), "tighter is closer");
                } else if node.tightness == other.tightness && node.name < other.name {
                    prop_assert!(turn(i) < turn(j), "ties go by name");
                }
            }
        }
    }

    #[test]
    fn timers_fire_by_time_then_priority_then_name(timers in vec((1..6u64, 0..8u64, -1..2), 1..5)) {
        const UNTIL_MS: u64 = 20;
        let mut clock = module("m");
        let mut expected = Vec::new();
        for (i, &(interval, offset, priority)) in timers.iter().enumerate() {
            clock = clock.timer(&format!("t{i}"), interval, offset, priority);
            let times = (offset..UNTIL_MS).step_by(interval as usize);
            expected.extend(times.map(|time| (time, -priority, format!("t{i}"))));
        }
        expected.sort();
        let until = Some(ms(UNTIL_MS));
        let settings = Settings { limits: fskernel_core::Limits { steps: None, until }, ..Default::default() };
        let calls = Driver::start_with(&[clock], settings, "").drain();
        prop_assert_eq!(
            calls.into_iter().map(|call| (call.time_ms, call.phase)).collect::<Vec<_>>(),
            expected.into_iter().map(|(time, _, name)| (time, name)).collect::<Vec<_>>()
        );
    }

    #[test]
    fn the_order_of_joins_and_answers_never_changes_memory(
        tree in trees(),
        memberships in vec(any::<u16>(), 2..=OWN_VALUES.len()),
        choices in vec(0..60usize, 1..40),
    ) {
        let modules = company(&tree, &memberships);
        let in_order = play(&modules, &[0]);
        prop_assert_ne!(&in_order.1, "{}");
        prop_assert_eq!(play(&modules, &choices), in_order);
    }
}
