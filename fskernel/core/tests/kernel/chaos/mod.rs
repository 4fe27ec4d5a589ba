//! Whatever befalls a run, it replays and restores. `PROPTEST_CASES` sets the number of seeds.

mod actor;
mod cast;
mod world;

use fskernel_core::Purpose;
use fuss_proto::recording::{Entry, entry};
use proptest::prelude::*;
use proptest::test_runner::Config;
use prost::Message;

use self::world::Weather::{Calm, Rough, Wild};
use self::world::{Dice, Weather, World};
use crate::properties::seeded;
use crate::scripts::{RESTORE, Script, VERIFY};

const STEPS: u64 = 16;

/// The steps and the digest of a run that has not failed.
#[track_caller]
fn result(world: &World) -> (u64, String) {
    let report = world.kernel.report(Vec::new()).unwrap();
    assert_eq!(world.kernel.difference(), None);
    (report.steps, report.digest)
}

fn follow(seed: u64, weather: Weather, script: &Script, purpose: Purpose) -> World {
    World::new(seed, weather, STEPS).following(script.clone(), purpose).unwrap().run()
}

/// One of the run's checkpoints, and its recording up to one of its marks.
fn points_to_go_on_from(world: &mut World) -> Vec<Script> {
    let cuts = (1..=world.recording.len()).map(|length| &world.recording[..length]);
    let cuts = cuts.filter(|cut| matches!(cut.last(), Some(entry::Kind::Mark(_))));
    let cuts: Vec<_> = cuts.map(<[_]>::to_vec).collect();
    let kinds = [&cuts, &world.checkpoints].into_iter().filter(|scripts| !scripts.is_empty());
    kinds.map(|scripts| scripts[world.dice.index(scripts)].clone()).collect()
}

fn garble(script: &mut Script, donor: &Script, dice: &mut Dice) {
    let (here, there) = (dice.index(script), dice.index(script));
    match dice.below(8) {
        0 if script.len() > 1 => _ = script.remove(here),
        1 => script.swap(here, there),
        2 => script.insert(here, script[there].clone()),
        3 => script.insert(here, donor[dice.index(donor)].clone()),
        _ => {
            let mut bytes = Entry { kind: Some(script[here].clone()) }.encode_to_vec();
            let index = dice.index(&bytes);
            bytes[index] ^= 1 << dice.below(8);
            if let Ok(Entry { kind: Some(garbled) }) = Entry::decode(&bytes[..]) {
                script[here] = garbled;
            }
        }
    }
}

proptest! {
    #![proptest_config(Config { max_shrink_iters: 0, ..seeded() })]

    #[test]
    fn any_run_replays_to_its_digest(seed: u64) {
        let run = World::new(seed, Wild, STEPS).run();
        prop_assert_eq!(result(&follow(!seed, Wild, &run.recording, VERIFY)), result(&run));
    }

    #[test]
    fn any_run_can_be_restored_and_forked_and_then_replays(seed: u64) {
        for script in points_to_go_on_from(&mut World::new(seed, Wild, STEPS).run()) {
            let fork = Purpose::Restore { fork: Some(seed), inherited: None };
            let restored = follow(!seed, Wild, &script, fork);
            let replay = follow(seed, Wild, &restored.recording, VERIFY);
            prop_assert_eq!(result(&replay), result(&restored));
        }
    }

    #[test]
    fn lost_instances_and_one_restore_after_another_change_nothing(seed: u64) {
        let undisturbed = result(&World::new(0, Calm, STEPS).run());
        let mut run = World::new(seed, Rough, STEPS).run();
        prop_assert_eq!(&result(&run), &undisturbed);
        for script in points_to_go_on_from(&mut run) {
            let mut restored = follow(!seed, Rough, &script, RESTORE);
            prop_assert_eq!(&result(&restored), &undisturbed);
            for script in points_to_go_on_from(&mut restored) {
                prop_assert_eq!(&result(&follow(seed, Rough, &script, RESTORE)), &undisturbed);
            }
        }
    }

    #[test]
    fn a_changed_hash_is_named(seed: u64) {
        let mut run = World::new(seed, Wild, STEPS).run();
        let mut hashes = Vec::new();
        for entry in &mut run.recording {
            let entry::Kind::Firing(firing) = entry else { continue };
            for answer in &mut firing.answers {
                let place = (firing.step, Some(answer.phase.clone()), Some(answer.module.clone()));
                hashes.extend(answer.hashes.iter_mut().map(|hash| (place.clone(), hash)));
            }
        }
        prop_assume!(!hashes.is_empty());
        let (place, hash) = hashes.swap_remove(run.dice.index(&hashes));
        hash.hash ^= 1;
        let expected = (place, Some(hash.block.clone()));
        let found = follow(!seed, Wild, &run.recording, VERIFY).kernel.difference().cloned().unwrap();
        prop_assert_eq!(((found.step, found.phase, found.module), found.block), expected);
    }

    #[test]
    fn a_garbled_script_comes_to_an_end(seed: u64) {
        let mut run = World::new(seed, Wild, STEPS).run();
        let mut scripts = points_to_go_on_from(&mut run);
        scripts.push(run.recording);
        for mut script in scripts.clone() {
            let donor = &scripts[run.dice.index(&scripts)];
            (0..=run.dice.below(6)).for_each(|_| garble(&mut script, donor, &mut run.dice));
            for purpose in [RESTORE, Purpose::Replay { verify: false }] {
                let world = World::new(seed, Wild, STEPS).following(script.clone(), purpose);
                prop_assert!(world.ok().is_none_or(|world| world.run().kernel.ending().is_some()));
            }
        }
    }
}

#[test]
fn lost_instances_change_nothing_when_call_logs_are_cut_for_their_length() {
    const STEPS: u64 = 1300;
    let undisturbed = result(&World::new(0, Calm, STEPS).run());
    let mut lost_in_saving = 0;
    for seed in 0..4 {
        let mut world = World::new(seed, Rough, STEPS);
        world.asks_for_checkpoints = false;
        let run = world.run();
        assert_eq!(result(&run), undisturbed);
        lost_in_saving += run.lost_in_saving;
    }
    assert!(lost_in_saving > 0);
}
