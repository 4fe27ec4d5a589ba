//! Drawing player types. A type is the default one after a series of trades, in each of which one
//! lot moves some abilities, so that a gain in one is paid for in another.
//!
//! The generator and the order of the lots are such that a `player::random_seed` gives the types
//! that it gives in rcssserver, built with GCC.

use std::iter;

use rand_mt::Mt;

use super::{Options, PlayerOptions, PlayerType};
use crate::EPSILON;

/// If the options allow no playable type in this many tries, the default one stands in.
const MOST_TRIES: usize = 1000;

struct Trade {
    /// The ends of the range from which its lot is drawn.
    lot: [f64; 2],
    terms: Vec<Term>,
}

/// Sets an ability to its default plus `rate` times the lot, whatever an earlier trade made of it.
struct Term {
    ability: fn(&mut PlayerType) -> &mut f64,
    rate: f64,
    /// A try ends with a trade that leaves an ability senseless.
    makes_sense: fn(f64) -> bool,
}

fn trades(by: &PlayerOptions) -> [Trade; 7] {
    let [positive, not_negative, any]: [fn(f64) -> bool; 3] =
        [|it| it > 0.0, |it| it >= 0.0, |_| true];
    macro_rules! table {
        ($($low:ident ..= $high:ident { $($ability:ident: $rate:expr, $sense:ident;)+ })+) => {[$(Trade {
            lot: [by.$low, by.$high],
            terms: vec![$(Term { ability: |it| &mut it.$ability, rate: $rate, makes_sense: $sense }),+],
        }),+]};
    }
    table! {
        player_speed_max_delta_min..=player_speed_max_delta_max {
            player_speed_max: 1.0, positive;
            stamina_inc_max: by.stamina_inc_max_delta_factor, positive;
        }
        player_decay_delta_min..=player_decay_delta_max {
            player_decay: 1.0, positive;
            inertia_moment: by.inertia_moment_delta_factor, not_negative;
        }
        dash_power_rate_delta_min..=dash_power_rate_delta_max {
            dash_power_rate: 1.0, positive;
            player_size: by.player_size_delta_factor, positive;
        }
        new_dash_power_rate_delta_min..=new_dash_power_rate_delta_max {
            dash_power_rate: 1.0, positive;
            stamina_inc_max: by.new_stamina_inc_max_delta_factor, positive;
        }
        kickable_margin_delta_min..=kickable_margin_delta_max {
            kickable_margin: 1.0, positive;
            kick_rand: by.kick_rand_delta_factor, not_negative;
        }
        extra_stamina_delta_min..=extra_stamina_delta_max {
            extra_stamina: 1.0, not_negative;
            effort_max: by.effort_max_delta_factor, positive;
            effort_min: by.effort_min_delta_factor, positive;
        }
        kick_power_rate_delta_min..=kick_power_rate_delta_max {
            kick_power_rate: 1.0, any;
            foul_detect_probability: by.foul_detect_probability_delta_factor, any;
        }
    }
}

/// The first is the default type.
pub fn draw_types(options: &Options) -> Vec<PlayerType> {
    let (by, default) = (&options.player, PlayerType::standard(options));
    let (trades, mut lots) = (trades(by), Mt::new(by.random_seed.unsigned_abs()));
    let mut try_one = || {
        let mut new = default.clone();
        for trade in &trades {
            let lot = draw(trade.lot, &mut lots);
            trade.terms.iter().try_for_each(|term| term.apply(lot, &default, &mut new))?;
        }
        let stretch = [by.catchable_area_l_stretch_min, by.catchable_area_l_stretch_max];
        new.catchable_area_l_stretch = draw(stretch, &mut lots);
        has_fair_speed(&new, options).then_some(new)
    };
    let drawn = iter::repeat_with(|| (0..MOST_TRIES).find_map(|_| try_one()));
    let types = iter::once(None).chain(drawn).take(by.player_types.max(1).unsigned_abs() as usize);
    types.map(|drawn| drawn.unwrap_or_else(|| default.clone())).collect()
}

impl Term {
    fn apply(&self, lot: f64, default: &PlayerType, new: &mut PlayerType) -> Option<()> {
        let value = *(self.ability)(&mut default.clone()) + lot * self.rate;
        *(self.ability)(new) = value;
        (self.makes_sense)(value).then_some(())
    }
}

/// A range of no width uses up no lot.
fn draw([one, other]: [f64; 2], lots: &mut Mt) -> f64 {
    const WORD: f64 = (1u64 << 32) as f64;
    if one == other {
        return one;
    }
    let [low, high] = [(); 2].map(|()| f64::from(lots.next_u32()));
    one.min(other) + (low + high * WORD) / (WORD * WORD) * (one - other).abs()
}

/// The speed at which full dashes level out must be neither too low, nor above the cap.
fn has_fair_speed(it: &PlayerType, Options { server, .. }: &Options) -> bool {
    let top = server.maxpower * it.dash_power_rate * it.effort_max / (1.0 - it.player_decay);
    server.player_speed_max_min - EPSILON < top && top < it.player_speed_max + EPSILON
}
