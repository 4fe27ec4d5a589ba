//! Delays, partitions and restarts on a simulated network never hang a run or change its result.
//! `FUSS_NETWORK_SEEDS` sets the number of random trials.

mod modules;
mod trial;
mod wiring;

use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::network::modules::NAMES;
use crate::network::trial::{FAULTS, Mishap, Trial};
use crate::network::wiring::PATIENCE;

const SEEDS: u64 = 200;
/// In ticks. A short gap lets a mishap strike the recovery from the last, and a long mishap outlasts
/// the keep-alive.
const SPANS: [u64; 2] = [12, 4 * PATIENCE.as_millis() as u64];

/// Every message takes one tick, so this strikes before, during and after each, from the
/// connection to the stop.
#[test]
fn any_fault_at_any_point_of_the_protocol_changes_nothing() {
    let calm = Trial::calm(4);
    let undisturbed = calm.run();
    for tick in 0..undisturbed.ticks {
        for (fault, host) in FAULTS.into_iter().flat_map(|fault| NAMES.map(|host| (fault, host))) {
            let mishaps = vec![Mishap { fault, host, tick, ticks: 5 }];
            let trial = Trial { mishaps, ..calm.clone() };
            assert_eq!(trial.run().digest, undisturbed.digest, "{trial:?}");
        }
    }
    println!("{} trials", undisturbed.ticks as usize * FAULTS.len() * NAMES.len());
}

#[test]
fn many_faults_at_random_moments_change_nothing() {
    let seeds = std::env::var("FUSS_NETWORK_SEEDS").map_or(SEEDS, |count| count.parse().unwrap());
    let calm = Trial::calm(30);
    let undisturbed = calm.run();
    let mut mishaps_met = 0;
    for seed in 0..seeds {
        let mut random = Pcg64::seed_from_u64(seed);
        let mut below = |bound: u64| random.next_u64() % bound;
        let mut trial = Trial { seed, longest_delay: 1 + below(20), ..calm.clone() };
        for host in NAMES {
            let mut tick = 0;
            for _ in 0..below(6) {
                let longest = [(); 2].map(|()| SPANS[below(2) as usize]);
                let [gap, ticks] = longest.map(&mut below);
                let fault = FAULTS[below(FAULTS.len() as u64) as usize];
                trial.mishaps.push(Mishap { fault, host, tick: tick + gap, ticks });
                tick += gap + ticks + 1;
            }
        }
        assert_eq!(trial.run().digest, undisturbed.digest, "{trial:?}");
        mishaps_met += trial.mishaps.len();
    }
    println!("{seeds} trials with {mishaps_met} mishaps");
}
