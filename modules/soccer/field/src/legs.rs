//! Turning and dashing, and the stamina that dashing costs.

use fuss_sdk::Random;
use fuss_soccer_model::settings::ServerOptions;
use fuss_soccer_model::{Orders, Player, Settings, Stamina, Vec2, bound, wrap};

use crate::stride::Stride;

pub fn has_dash(orders: &Orders) -> bool {
    orders.left_leg.is_some() || orders.right_leg.is_some()
}

/// The largest error of a player's motion and turns, as a share of them.
pub fn unsteadiness(player: &Player, server: &ServerOptions) -> f64 {
    let team_factor = player.side().pick(server.prand_factor_l, server.prand_factor_r);
    server.player_rand * if server.team_actuator_noise { team_factor } else { 1.0 }
}

pub fn turn(player: &mut Player, degrees: f64, settings: &Settings, random: &mut Random) {
    let moment = bound(degrees, settings.server.minmoment, settings.server.maxmoment).to_radians();
    let inertia = 1.0 + settings.type_of(player).inertia_moment * player.vel.length();
    swing(player, moment / inertia, settings, random);
    player.counts.turns += 1;
}

fn swing(player: &mut Player, angle: f64, settings: &Settings, random: &mut Random) {
    let error = unsteadiness(player, &settings.server);
    player.next_body = Some(wrap(player.body + (1.0 + random.uniform(-error, error)) * angle));
}

/// Returns the acceleration.
pub fn dash(
    player: &mut Player,
    orders: &Orders,
    settings: &Settings,
    random: &mut Random,
) -> Vec2 {
    player.counts.dashes += 1;
    let Some(Stride { push, twist, stamina }) = Stride::of(player, orders, settings) else {
        return Vec2::ZERO;
    };
    player.stamina.energy = (player.stamina.energy - stamina).max(0.0);
    twist.into_iter().for_each(|angle| swing(player, angle, settings, random));
    push
}

/// One cycle's rest. A player who stays tired loses effort for a while, and recovery for the half.
pub fn rest(player: &mut Player, settings: &Settings) {
    let (server, kind) = (&settings.server, settings.type_of(player));
    let Stamina { energy, effort, recovery, capacity, regained } = &mut player.stamina;
    if *energy <= server.recover_dec_thr * server.stamina_max {
        *recovery = (*recovery - server.recover_dec).max(server.recover_min);
    }
    if *energy <= server.effort_dec_thr * server.stamina_max {
        *effort = (*effort - server.effort_dec).max(kind.effort_min);
    }
    if *energy >= server.effort_inc_thr * server.stamina_max && *effort < kind.effort_max {
        *effort = (*effort + server.effort_inc).min(kind.effort_max);
    }
    let mut gain = (*recovery * kind.stamina_inc_max).min(server.stamina_max - *energy);
    if server.stamina_capacity >= 0.0 {
        gain = gain.min(*capacity);
        *capacity -= gain;
        *regained = Some(gain).filter(|&gain| gain > 0.0);
    }
    *energy += gain;
}
