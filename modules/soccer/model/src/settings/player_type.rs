//! Heterogeneous players: each type trades one strength for another.

use rand_mt::Mt;

use super::Options;
use crate::EPSILON;

/// If the options allow no playable type in this many draws, the default one stands in.
const MOST_DRAWS: usize = 1000;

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

/// Draws as rcssserver does when built with GCC, so that the same `player::random_seed` gives the
/// same types there and here.
struct Lots(Mt);

impl Lots {
    fn between(&mut self, one: f64, other: f64) -> f64 {
        const WORD: f64 = (1u64 << 32) as f64;
        if one == other {
            return one;
        }
        let (low, high) = (self.0.next_u32(), self.0.next_u32());
        let unit = (f64::from(low) + f64::from(high) * WORD) / (WORD * WORD);
        one.min(other) + unit * (one - other).abs()
    }
}

fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

impl PlayerType {
    pub(super) fn draw_all(options: &Options) -> Vec<Self> {
        let mut lots = Lots(Mt::new(options.player.random_seed.unsigned_abs()));
        let standard = Self::standard(options);
        let drawn = (1..options.player.player_types).map(|_| {
            let mut draws = (0..MOST_DRAWS).filter_map(|_| standard.varied(options, &mut lots));
            draws.find(|drawn| drawn.has_fair_speed(options)).unwrap_or(standard.clone())
        });
        [standard.clone()].into_iter().chain(drawn).collect()
    }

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

    /// Gives up at the first trade that makes no sense, and then draws no further lots.
    fn varied(&self, Options { player: by, .. }: &Options, lots: &mut Lots) -> Option<Self> {
        let mut new = self.clone();

        let speed = lots.between(by.player_speed_max_delta_min, by.player_speed_max_delta_max);
        new.player_speed_max += speed;
        let gain = self.stamina_inc_max + speed * by.stamina_inc_max_delta_factor;
        require(new.player_speed_max > 0.0 && gain > 0.0)?;

        let glide = lots.between(by.player_decay_delta_min, by.player_decay_delta_max);
        new.player_decay += glide;
        new.inertia_moment += glide * by.inertia_moment_delta_factor;
        require(new.player_decay > 0.0 && new.inertia_moment >= 0.0)?;

        let bulk = lots.between(by.dash_power_rate_delta_min, by.dash_power_rate_delta_max);
        new.player_size += bulk * by.player_size_delta_factor;
        require(self.dash_power_rate + bulk > 0.0 && new.player_size > 0.0)?;

        let power =
            lots.between(by.new_dash_power_rate_delta_min, by.new_dash_power_rate_delta_max);
        new.dash_power_rate += power;
        new.stamina_inc_max += power * by.new_stamina_inc_max_delta_factor;
        require(new.dash_power_rate > 0.0 && new.stamina_inc_max > 0.0)?;

        let reach = lots.between(by.kickable_margin_delta_min, by.kickable_margin_delta_max);
        new.kickable_margin += reach;
        new.kick_rand += reach * by.kick_rand_delta_factor;
        require(new.kickable_margin > 0.0 && new.kick_rand >= 0.0)?;

        let reserve = lots.between(by.extra_stamina_delta_min, by.extra_stamina_delta_max);
        new.extra_stamina += reserve;
        new.effort_max += reserve * by.effort_max_delta_factor;
        new.effort_min += reserve * by.effort_min_delta_factor;
        require(new.extra_stamina >= 0.0 && new.effort_max > 0.0 && new.effort_min > 0.0)?;

        let shot = lots.between(by.kick_power_rate_delta_min, by.kick_power_rate_delta_max);
        new.kick_power_rate += shot;
        new.foul_detect_probability += shot * by.foul_detect_probability_delta_factor;

        new.catchable_area_l_stretch =
            lots.between(by.catchable_area_l_stretch_min, by.catchable_area_l_stretch_max);
        Some(new)
    }

    /// The speed at which full dashes level out must be neither too low, nor above the cap.
    fn has_fair_speed(&self, Options { server, .. }: &Options) -> bool {
        let top =
            server.maxpower * self.dash_power_rate * self.effort_max / (1.0 - self.player_decay);
        server.player_speed_max_min - EPSILON < top && top < self.player_speed_max + EPSILON
    }
}
