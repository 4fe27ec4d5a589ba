//! The `player::` and `CSVSaver::` parameters.

use super::parameter::*;

parameters! {
    /// The `player::` parameters: how player types are drawn, and how they may be used.
    PlayerOptions at player, listed in PLAYER as "player";

    /// How many player types there are, the default one included.
    player_types: i32 = 18, 1.0..=1000.0, 7;
    /// The seed from which they are drawn. If negative, the run's.
    random_seed: i32 = -1, COUNT_OR_OFF, 8;
    /// How many substitutions a coach may make after kick-off.
    subs_max: i32 = 3, COUNT, 7;
    /// How many of a team's players may have the same type.
    pt_max: i32 = 1, COUNT, 7;
    /// Exempt the default type from that limit.
    allow_mult_default_type: bool = false, ANY, 12;
    /// The lowest change to `player_speed_max`.
    player_speed_max_delta_min: f64 = 0.0, ANY, 7;
    /// The highest change to `player_speed_max`.
    player_speed_max_delta_max: f64 = 0.0, ANY, 7;
    /// Redraws a type whose speed change, times this, would leave no stamina gain.
    stamina_inc_max_delta_factor: f64 = 0.0, ANY, 7;
    /// The lowest change to `player_decay`.
    player_decay_delta_min: f64 = -0.1, ANY, 7;
    /// The highest change to `player_decay`.
    player_decay_delta_max: f64 = 0.1, ANY, 7;
    /// That change, times this, is added to `inertia_moment`.
    inertia_moment_delta_factor: f64 = 25.0, ANY, 7;
    /// The lowest draw that changes `player_size`.
    dash_power_rate_delta_min: f64 = 0.0, ANY, 7;
    /// The highest draw that changes `player_size`.
    dash_power_rate_delta_max: f64 = 0.0, ANY, 7;
    /// That draw, times this, is added to `player_size`.
    player_size_delta_factor: f64 = -100.0, ANY, 7;
    /// The lowest change to `dash_power_rate`.
    new_dash_power_rate_delta_min: f64 = -0.0012, ANY, 8;
    /// The highest change to `dash_power_rate`.
    new_dash_power_rate_delta_max: f64 = 0.0008, ANY, 8;
    /// That change, times this, is added to `stamina_inc_max`.
    new_stamina_inc_max_delta_factor: f64 = -6000.0, ANY, 8;
    /// The lowest change to `kickable_margin`.
    kickable_margin_delta_min: f64 = -0.1, ANY, 7;
    /// The highest change to `kickable_margin`.
    kickable_margin_delta_max: f64 = 0.1, ANY, 7;
    /// That change, times this, is added to `kick_rand`.
    kick_rand_delta_factor: f64 = 1.0, ANY, 7;
    /// The lowest change to `extra_stamina`.
    extra_stamina_delta_min: f64 = 0.0, ANY, 7;
    /// The highest change to `extra_stamina`.
    extra_stamina_delta_max: f64 = 50.0, ANY, 7;
    /// That change, times this, is added to the highest effort.
    effort_max_delta_factor: f64 = -0.004, ANY, 7;
    /// That change, times this, is added to the lowest effort.
    effort_min_delta_factor: f64 = -0.004, ANY, 7;
    /// The lowest change to `kick_power_rate`.
    kick_power_rate_delta_min: f64 = 0.0, ANY, 14;
    /// The highest change to `kick_power_rate`.
    kick_power_rate_delta_max: f64 = 0.0, ANY, 14;
    /// That change, times this, is added to `foul_detect_probability`.
    foul_detect_probability_delta_factor: f64 = 0.0, ANY, 14;
    /// The lowest factor by which a goalie's reach grows, and gets less sure.
    catchable_area_l_stretch_min: f64 = 1.0, SIZE, 14;
    /// The highest such factor.
    catchable_area_l_stretch_max: f64 = 1.3, SIZE, 14;
}

parameters! {
    /// The `CSVSaver::` parameters.
    CsvOptions at csv, listed in CSV as "CSVSaver";

    /// Add the result to a CSV file.
    save: bool = false, ANY, LOGS_ONLY;
    /// That file.
    filename: String = "rcssserver.csv", TEXT, LOGS_ONLY;
}
