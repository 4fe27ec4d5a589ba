//! Edges that are lost: those that repeat their predecessor's phases, and those whose input is gone.

use fskernel_core::Ending;
use fuss_proto::kernel::{LostInput, from_module};
use fuss_proto::recording::entry;
use fuss_proto::{LOAD, SETUP};

use crate::declare::{CHANNEL, Module, VALUE, module, ticker};
use crate::driver::Driver;
use crate::scripts::{RESTORE, recorded};

fn modules() -> [Module; 2] {
    let edge = module("edge").before("input", "tick").writes(CHANNEL);
    [edge.after("publish", "tick").reads(VALUE).catches_up(), ticker("model").writes(VALUE)]
}

/// The calls that wait, with what they bring. Those that are repeated are in brackets.
fn backlog(run: &mut Driver) -> Vec<String> {
    let calls =
        std::iter::from_fn(|| run.called().contains(&"edge".into()).then(|| run.take("edge")));
    let describe = |call: crate::driver::Call| {
        let text = format!(
            "{} {:?}",
            call.phase,
            Vec::from_iter(call.state.into_iter().chain(call.numbers()))
        );
        if call.catching_up { format!("({text})") } else { text }
    };
    calls.map(describe).collect()
}

#[test]
fn it_repeats_what_was_answered_even_ahead_and_the_step_waits_until_it_has_loaded() {
    let mut run = Driver::start(&modules());
    run.cycle("edge", &[]);
    run.cycle("model", &[(VALUE, 0, 1)]);
    run.hold("edge", None);
    run.release("edge", Some(("input", &[])));
    run.cycle("model", &[(VALUE, 0, 2)]);
    run.hold("edge", None);
    run.leave("edge");
    assert_eq!(run.waiting_for(), ["edge is lost, and has not joined again"]);
    run.join(&modules()[0]);
    let repeated = ["(input [])", "(publish [1])", "(input [])", "(publish [2])"];
    assert_eq!(backlog(&mut run), [&repeated[..], &["load-state []"]].concat());
    assert_eq!(run.waiting_for(), ["edge is loading its state"]);
}

#[test]
fn a_call_that_was_not_answered_comes_anew_after_the_load() {
    let mut run = Driver::start(&modules());
    run.cycle("edge", &[]);
    run.cycle("model", &[(VALUE, 0, 1)]);
    run.join(&modules()[0]);
    assert!(run.take("edge").catching_up);
    assert_eq!(run.cycle("edge", &[]).phase, LOAD);
    assert_eq!(backlog(&mut run), ["publish [1]"]);
}

#[test]
fn one_that_is_lost_during_the_setup_loses_nothing_and_is_waited_for() {
    let [edge, model] = modules();
    let modules = [edge.joins(SETUP, None).writes(CHANNEL), model.after("prepare", SETUP)];
    let mut run = Driver::start(&modules);
    run.cycle("edge", &[(CHANNEL, 0, 1)]);
    run.leave("edge");
    run.cycle("model", &[]);
    run.join(&modules[0]);
    assert_eq!(backlog(&mut run), ["(setup [])", "load-state []"]);
    run.kernel.end(Ending::Interrupted);
    assert_eq!(run.report().lost_input, [].into());
}

#[test]
fn a_recording_is_restored_past_its_last_mark() {
    let mut run = Driver::start_with(&modules(), recorded(9), "");
    run.save("edge", 77);
    for step in 1..=2 {
        run.cycle("edge", &[]);
        run.cycle("model", &[(VALUE, 0, step)]);
        run.cycle("edge", &[]);
    }
    let script = run.recording();
    assert!(matches!(script.last(), Some(entry::Kind::Firing(firing)) if firing.step == 1));
    let mut restored = Driver::playing(&modules(), "", script, RESTORE);
    (1..=2).for_each(|step| _ = restored.cycle("model", &[(VALUE, 0, step)]));
    let repeated =
        ["(load-state [77])", "(input [])", "(publish [1])", "(input [])", "(publish [2])"];
    assert_eq!(backlog(&mut restored), [&repeated[..], &["load-state [77]"]].concat());
}

#[test]
fn the_result_names_each_module_whose_input_may_be_lost() {
    let writer = |name| ticker(name).writes(CHANNEL);
    let modules = [
        writer("edge").edge(),
        writer("exact").catches_up(),
        writer("frank").catches_up(),
        writer("model"),
        writer("silent").edge(),
        writer("spare"),
    ];
    let mut run = Driver::start_with(&modules, recorded(9), "optional = true");
    ["exact", "frank"].iter().for_each(|name| run.save(name, 0));
    for Module { name, .. } in &modules {
        run.cycle(name, &[(CHANNEL, 0, 1)][..usize::from(name != "silent")]);
    }
    run.send("frank", from_module::Kind::LostInput(LostInput {}));
    modules.iter().for_each(|module| run.leave(&module.name));
    run.kernel.end(Ending::Interrupted);
    let lost = ["edge", "frank", "spare"].map(|name| (name.to_owned(), 1));
    assert_eq!(run.report().lost_input, lost.into());
}

#[test]
fn only_an_edge_that_saves_can_catch_up() {
    let mut model = ticker("model").saves();
    model.declaration.catches_up = true;
    Driver::start(&[model]).assert_failed("only an edge that joins `save-state`");
}
