//! Guests that come, go and break the contract at random cannot fail a run or stall it in silence.

use fuss_proto::kernel::{Achieved, Change, Hold, Release, Uploads, from_module};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::{bool, option};

use crate::declare::{CHANNEL, Module, TABLE, VALUE, module, ticker};
use crate::driver::{Driver, ms, payload};
use crate::properties::seeded;

const GUESTS: [&str; 2] = ["g", "h"];

#[derive(Clone, Debug)]
enum Event {
    Join { role: usize },
    Leave,
    Send(from_module::Kind),
    AnswerAllCalls,
    Upload,
    Wait,
}

fn guest(name: &str, role: usize) -> Module {
    match role {
        0 => ticker(name).reads(CHANNEL).writes(CHANNEL).reads(TABLE),
        1 => ticker(name).writes(VALUE),
        2 => module(name).serves("serve", CHANNEL).writes(TABLE),
        3 => module(name).after("reply", "serve").wakes_on(CHANNEL),
        4 => module(name).after("watch", "tick").reads(CHANNEL).observes(),
        5 => module(name).event(name, 0).wakes_on(VALUE).wakes_on(CHANNEL).writes(TABLE),
        _ => module(name).timer(name, 70, 30, 0).reads(CHANNEL).with(CHANNEL, |c| c.uploads = true),
    }
}

fn any_time() -> impl Strategy<Value = Option<u64>> + Clone {
    option::weighted(0.2, prop_oneof![0..2_000_000_000u64, Just(u64::MAX)])
}

/// Indexes run past the end of what any guest declares.
fn events() -> impl Strategy<Value = Event> {
    let change =
        (0..4u32, option::of(0..9i64), any_time()).prop_map(|(block, number, after_ns)| Change {
            block,
            key: 0,
            payload: number.and_then(payload),
            after_ns: after_ns.unwrap_or(0),
        });
    let changes = vec(change, 0..2);
    let hold = option::of(any::<u64>())
        .prop_map(|deadline_ns| Hold { deadline_ns, reason: String::new() }.into());
    let answer = (0..2u32, changes.clone(), option::of(hold), any_time(), bool::weighted(0.1))
        .prop_map(|(phase, changes, hold, wake_at_ns, another_round)| Achieved {
            phase,
            changes,
            hold,
            wake_at_ns,
            another_round,
            ..Default::default()
        });
    let message = prop_oneof![
        answer.clone().prop_map(from_module::Kind::Achieved),
        option::of(answer).prop_map(|ahead| from_module::Kind::Release(Release { ahead })),
        changes.prop_map(|changes| from_module::Kind::Uploads(Uploads { changes })),
    ];
    prop_oneof![
        2 => (0..7usize).prop_map(|role| Event::Join { role }),
        1 => Just(Event::Leave),
        2 => message.prop_map(Event::Send),
        6 => Just(Event::AnswerAllCalls),
        2 => Just(Event::Upload),
        1 => Just(Event::Wait),
    ]
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_run_outlasts_its_guests_and_says_for_whom_it_waits(
        script in vec((0..GUESTS.len(), events()), 0..150),
    ) {
        let mut run = Driver::start(&[ticker("host").writes(VALUE).reads(CHANNEL)]);
        GUESTS.iter().for_each(|name| _ = run.join(&guest(name, 0)));
        for (second, (who, event)) in (0..).zip(script) {
            match event {
                Event::Join { role } => _ = run.join(&guest(GUESTS[who], role)),
                Event::Leave => run.leave(GUESTS[who]),
                Event::Send(message) => run.send(GUESTS[who], message),
                Event::AnswerAllCalls => run.called().iter().for_each(|m| _ = run.cycle(m, &[])),
                Event::Upload => _ = run.upload(CHANNEL, &[1]).unwrap(),
                Event::Wait => run.set_clock(ms(1000 * second)),
            }
            prop_assert_eq!(run.kernel.ending(), None);
            prop_assert!(!run.waiting_for().is_empty());
        }
    }
}
