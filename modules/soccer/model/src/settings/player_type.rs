//! What players of different types differ in.

use super::Options;

/// A player's strengths and weaknesses. Most fields vary the `server::` parameter of their name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlayerType {
    /// The cap on its speed.
    pub player_speed_max: f64,
    /// The stamina that it regains in a cycle.
    pub stamina_inc_max: f64,
    /// The share of its velocity that it keeps in a cycle.
    pub player_decay: f64,
    /// How much speed hinders its turn.
    pub inertia_moment: f64,
    /// Its acceleration for each unit of dash power.
    pub dash_power_rate: f64,
    /// Its radius.
    pub player_size: f64,
    /// The widest gap across which it can kick the ball.
    pub kickable_margin: f64,
    /// The noise in its kick.
    pub kick_rand: f64,
    /// What it can still spend in a dash with no stamina left.
    pub extra_stamina: f64,
    /// Its highest effort.
    pub effort_max: f64,
    /// Its lowest effort.
    pub effort_min: f64,
    /// The ball's acceleration for each unit of its kick power.
    pub kick_power_rate: f64,
    /// The chance that the referee sees its foul.
    pub foul_detect_probability: f64,
    /// The factor by which its reach as a goalie grows, and gets less sure.
    pub catchable_area_l_stretch: f64,
}

impl PlayerType {
    /// The default type, which has the `server::` parameters as they are.
    #[doc(hidden)]
    pub fn standard(Options { server, .. }: &Options) -> Self {
        Self {
            player_speed_max: server.player_speed_max,
            stamina_inc_max: server.stamina_inc_max,
            player_decay: server.player_decay,
            inertia_moment: server.inertia_moment,
            dash_power_rate: server.dash_power_rate,
            player_size: server.player_size,
            kickable_margin: server.kickable_margin,
            kick_rand: server.kick_rand,
            extra_stamina: server.extra_stamina,
            effort_max: server.effort_init,
            effort_min: server.effort_min,
            kick_power_rate: server.kick_power_rate,
            foul_detect_probability: server.foul_detect_probability,
            catchable_area_l_stretch: 1.0,
        }
    }
}
