//! What a dash comes to. Each leg claims stamina for its power, is granted what the player can
//! afford, and pushes with that. The body follows the mean of the pushes, and turns by their
//! difference.

use fuss_soccer_model::settings::ServerOptions;
use fuss_soccer_model::{EPSILON, Orders, Player, Polar, Settings, Vec2, bound, wrap};

/// Legs that claim less stamina than this stay still.
const LEAST_CLAIM: f64 = 1e-5;

pub struct Stride {
    pub push: Vec2,
    /// By how much the body turns. As in rcssserver, the right leg alone does not turn it.
    pub twist: Option<f64>,
    pub stamina: f64,
}

#[derive(Clone, Copy, PartialEq)]
struct Leg {
    /// Degrees from the body.
    direction: f64,
    /// The power that a unit of stamina buys. In reverse it buys half as much, and is negative.
    gearing: f64,
    stamina: f64,
}

impl Stride {
    pub fn of(player: &Player, orders: &Orders, settings: &Settings) -> Option<Self> {
        let kind = settings.type_of(player);
        let mut legs =
            [orders.left_leg, orders.right_leg].map(|it| Leg::claim(it, &settings.server));
        let stamina = ration(&mut legs, player.stamina.energy + kind.extra_stamina)?;
        let [left, right] = legs;
        let left_push = left.push(player, settings);
        // The usual case, which needs half the trigonometry.
        if left == right {
            return Some(Self { push: left_push, twist: orders.left_leg.map(|_| 0.0), stamina });
        }
        let right_push = right.push(player, settings);
        let lead = (left_push - right_push).dot(Vec2::polar(1.0, player.body));
        let twist = orders.left_leg.map(|_| lead / (2.0 * kind.player_size));
        Some(Self { push: (left_push + right_push) / 2.0, twist, stamina })
    }
}

/// Turns claims into grants, and returns what the player pays. The legs are served in turn, each
/// by its share of the total as it then stands. So a tired player veers, as teams are tuned to.
fn ration(legs: &mut [Leg; 2], affordable: f64) -> Option<f64> {
    let total = |[left, right]: &[Leg; 2]| left.stamina + right.stamina;
    let paid = Some(total(legs)).filter(|&claimed| claimed >= LEAST_CLAIM)?.min(affordable);
    for index in 0..legs.len() {
        legs[index].stamina = paid * legs[index].stamina / total(legs).max(EPSILON);
    }
    Some(paid)
}

impl Leg {
    fn claim(order: Option<Polar>, server: &ServerOptions) -> Self {
        let power = order.map_or(0.0, |it| allowed_power(it.length, server));
        let gearing = if power < 0.0 { -1.0 } else { 2.0 };
        let direction = order.map_or(0.0, |it| allowed_direction(it.direction, server));
        Self { direction, gearing, stamina: power / gearing }
    }

    fn push(self, player: &Player, settings: &Settings) -> Vec2 {
        let server = &settings.server;
        let rate = player.stamina.effort
            * self.efficiency(server)
            * settings.type_of(player).dash_power_rate;
        let force =
            allowed_power(self.stamina * self.gearing, server) * rate / slowness(player, server);
        Vec2::polar(force, wrap(player.body + self.direction.to_radians()))
    }

    /// It is `side_dash_rate` abeam, and goes in a straight line to 1 ahead and to `back_dash_rate` astern.
    fn efficiency(self, server: &ServerOptions) -> f64 {
        let forwardness = 1.0 - self.direction.abs() / 90.0;
        let at_the_end = if forwardness < 0.0 { server.back_dash_rate } else { 1.0 };
        let abeam = server.side_dash_rate;
        bound(abeam + (at_the_end - abeam) * forwardness.abs(), 0.0, 1.0)
    }
}

fn allowed_power(power: f64, server: &ServerOptions) -> f64 {
    bound(power, server.min_dash_power, server.max_dash_power)
}

fn allowed_direction(degrees: f64, server: &ServerOptions) -> f64 {
    let degrees = bound(degrees, server.min_dash_angle, server.max_dash_angle);
    let step = Some(server.dash_angle_step).filter(|&step| step >= EPSILON);
    step.map_or(degrees, |step| step * (degrees / step).round_ties_even())
}

/// What a team's dashes are divided by where the player stands.
pub fn slowness(player: &Player, server: &ServerOptions) -> f64 {
    let on_top = (server.slowness_on_top_for_left_team, server.slowness_on_top_for_right_team);
    if player.pos.y < 0.0 { player.side().pick(on_top.0, on_top.1) } else { 1.0 }
}
