//! Turning and dashing, and the stamina that dashing costs.

use fuss_soccer_model::settings::ServerOptions;
use fuss_soccer_model::{EPSILON, Orders, Player, Polar, Settings, Stamina, Vec2, bound, wrap};
use libfuss::Random;

pub fn has_dash(orders: &Orders) -> bool {
    orders.left_leg.is_some() || orders.right_leg.is_some()
}

/// The largest error of a player's motion and turns, as a share of them.
pub fn unsteadiness(player: &Player, server: &ServerOptions) -> f64 {
    let team_factor = player.side().pick(server.prand_factor_l, server.prand_factor_r);
    server.player_rand * if server.team_actuator_noise { team_factor } else { 1.0 }
}

/// What a team's dashes are divided by where the player stands.
pub fn slowness(player: &Player, server: &ServerOptions) -> f64 {
    let on_top = (server.slowness_on_top_for_left_team, server.slowness_on_top_for_right_team);
    if player.pos.y < 0.0 { player.side().pick(on_top.0, on_top.1) } else { 1.0 }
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

/// Returns the acceleration. Legs that push unequally also turn the body.
pub fn dash(
    player: &mut Player,
    orders: &Orders,
    settings: &Settings,
    random: &mut Random,
) -> Vec2 {
    let (server, kind) = (&settings.server, settings.type_of(player));
    player.counts.dashes += 1;
    let [left, right] = [orders.left_leg, orders.right_leg]
        .map(|leg| leg.map_or(Polar::default(), |leg| within_limits(leg, server)));
    let (left_cost, right_cost) = (cost(left.length), cost(right.length));
    if left_cost + right_cost < 1e-5 {
        return Vec2::ZERO;
    }
    let spent = (left_cost + right_cost).min(player.stamina.energy + kind.extra_stamina);
    let left_share = spent * left_cost / (left_cost + right_cost);
    // rcssserver's `applyDashEffect` divides by the left leg's share and not its cost, so a tired
    // player veers. Teams have been tuned to that.
    let right_share = spent * right_cost / (left_share + right_cost).max(EPSILON);
    let in_step = (left, left_share) == (right, right_share);
    let left = thrust(player, left, left_share, settings);
    let right = if in_step { left } else { thrust(player, right, right_share, settings) };
    // It also lets only the left leg start a turn.
    if orders.left_leg.is_some() {
        let lead = if in_step { 0.0 } else { (left - right).dot(Vec2::polar(1.0, player.body)) };
        swing(player, lead / (2.0 * kind.player_size), settings, random);
    }
    player.stamina.energy = (player.stamina.energy - spent).max(0.0);
    (left + right) / 2.0
}

fn within_limits(leg: Polar, server: &ServerOptions) -> Polar {
    let (direction, step) = (
        bound(leg.direction, server.min_dash_angle, server.max_dash_angle),
        server.dash_angle_step,
    );
    Polar {
        length: bound(leg.length, server.min_dash_power, server.max_dash_power),
        direction: if step < EPSILON {
            direction
        } else {
            step * (direction / step).round_ties_even()
        },
    }
}

/// A leg's stamina for a power. Going in reverse costs double.
fn cost(power: f64) -> f64 {
    if power < 0.0 { -power } else { power / 2.0 }
}

fn thrust(player: &Player, leg: Polar, stamina: f64, settings: &Settings) -> Vec2 {
    let server = &settings.server;
    let power = if leg.length < 0.0 { -stamina } else { stamina * 2.0 };
    let power = bound(power, server.min_dash_power, server.max_dash_power);
    // From full effect ahead, to the side's, and on to the back's.
    let quarter_turns = leg.direction.abs() / 90.0;
    let extreme = if quarter_turns > 1.0 { server.back_dash_rate } else { 1.0 };
    let effect =
        server.side_dash_rate + (extreme - server.side_dash_rate) * (1.0 - quarter_turns).abs();
    let rate =
        player.stamina.effort * bound(effect, 0.0, 1.0) * settings.type_of(player).dash_power_rate;
    Vec2::polar(
        power * rate / slowness(player, server),
        wrap(player.body + leg.direction.to_radians()),
    )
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
