//! The `server::` parameters.

use std::ops::RangeInclusive;

use super::parameter::*;

const HALVES: RangeInclusive<f64> = 0.0..=1e6;
const TEAM_NAME: RangeInclusive<f64> = 0.0..=15.0;

parameters! {
    /// The `server::` parameters. Lengths are in metres, and speeds in metres per cycle.
    ServerOptions at server, listed in SERVER as "server";

    /// The UDP port for players and monitors.
    port: i32 = 6000, PORT, 8;
    /// The UDP port for the trainer.
    coach_port: i32 = 6001, PORT, 8;
    /// The UDP port for online coaches.
    olcoach_port: i32 = 6002, PORT, 8;
    /// Admit a trainer, and have no referee.
    coach: bool = false, ANY, 7;
    /// Admit a trainer, and keep the referee.
    coach_w_referee: bool = false, ANY, 7;
    /// How many monitors may connect, if positive.
    max_monitors: i32 = -1, COUNT_OR_OFF, LOGS_ONLY;
    /// Pass speech and the referee's calls on to monitors.
    send_comms: bool = false, ANY, 8;
    /// The name by which opponents see the left team.
    fixed_teamname_l: String = "", TEAM_NAME, 16;
    /// The name by which opponents see the right team.
    fixed_teamname_r: String = "", TEAM_NAME, 16;

    /// The length of a cycle, in milliseconds.
    simulator_step: i32 = 100, MILLISECONDS, 7;
    /// How many times slower than real time the match runs.
    slow_down_factor: i32 = 1, 0.0..=1000.0, 7;
    /// Milliseconds between unsynchronised views of normal width.
    send_step: i32 = 150, MILLISECONDS, 7;
    /// Milliseconds between `sense_body` messages.
    sense_body_step: i32 = 100, MILLISECONDS, 7;
    /// Milliseconds between a coach's views.
    send_vi_step: i32 = 100, MILLISECONDS, 7;
    /// Milliseconds into a cycle at which synchronised views are sent.
    synch_see_offset: i32 = 0, 0.0..=60_000.0, 12;
    /// Step as soon as every client is `(done)`, not by the clock.
    synch_mode: bool = false, ANY, 8;
    /// Milliseconds into a cycle at which `(think)` is sent.
    synch_offset: i32 = 60, 0.0..=60_000.0, 8;
    /// How long rcssserver sleeps between looks for `(done)`.
    synch_micro_sleep: i32 = 1, COUNT, 8, inert;
    /// How often rcssserver looks for commands.
    recv_step: i32 = 10, MILLISECONDS, 7, inert;

    /// Kick off, and exit after the match, unasked.
    auto_mode: bool = false, ANY, 9;
    /// Cycles that auto mode waits for 22 players.
    connect_wait: i32 = 300, COUNT_OR_OFF, 9;
    /// Cycles that auto mode then waits before each half.
    kick_off_wait: i32 = 100, COUNT_OR_OFF, 9;
    /// Cycles that auto mode waits after the match.
    game_over_wait: i32 = 100, COUNT_OR_OFF, 9;
    /// A shell command that starts the left team.
    team_l_start: String = "", TEXT, 9;
    /// A shell command that starts the right team, once the left is there.
    team_r_start: String = "", TEXT, 9;
    /// The length of a half, in seconds. 0 or less for a match with no end.
    half_time: i32 = 300, ANY, 7;
    /// The number of halves.
    nr_normal_halfs: i32 = 2, HALVES, 9;
    /// The length of an extra half, in seconds.
    extra_half_time: i32 = 100, ANY, 13;
    /// The number of extra halves after a draw.
    nr_extra_halfs: i32 = 2, HALVES, 9;
    /// The first goal in extra time ends the match.
    golden_goal: bool = false, ANY, 14;
    /// The left team's score at the start.
    start_goal_l: i32 = 0, COUNT, 7;
    /// The right team's score at the start.
    start_goal_r: i32 = 0, COUNT, 7;

    /// The distance between the posts.
    goal_width: f64 = 14.02, SIZE, 7;
    /// The ball's radius.
    ball_size: f64 = 0.085, SIZE, 7;
    /// The share of its velocity that the ball keeps in a cycle.
    ball_decay: f64 = 0.94, SHARE, 7;
    /// The largest noise in the ball's motion, as a share of its speed.
    ball_rand: f64 = 0.05, SIZE, 7;
    /// How well the ball resists the wind.
    ball_weight: f64 = 0.2, POSITIVE, 7;
    /// The ball's top speed.
    ball_speed_max: f64 = 3.0, POSITIVE, 7;
    /// The most that kicks can change the ball's velocity in a cycle.
    ball_accel_max: f64 = 2.7, SIZE, 7;
    /// Have no wind, whatever the other options say.
    wind_none: bool = false, ANY, 7;
    /// Draw the wind by lot.
    wind_random: bool = false, ANY, 7;
    /// The strength of the wind.
    wind_force: f64 = 0.0, ANY, 7;
    /// The direction of the wind in the first half, in degrees.
    wind_dir: f64 = 0.0, ANY, 7;
    /// The noise in the wind. At zero there is no wind at all.
    wind_rand: f64 = 0.0, SIZE, 7;
    /// Unused in rcssserver too.
    wind_ang: f64 = 0.0, ANY, 7, inert;

    /// A default player's radius.
    player_size: f64 = 0.3, POSITIVE, 7;
    /// The share of its velocity that a default player keeps in a cycle.
    player_decay: f64 = 0.4, SHARE, 7;
    /// The largest noise in a player's motion and turns, as a share of them.
    player_rand: f64 = 0.1, SIZE, 7;
    /// How well a player resists the wind.
    player_weight: f64 = 60.0, POSITIVE, 7;
    /// The cap on a default player's speed.
    player_speed_max: f64 = 1.05, SIZE, 7;
    /// The lowest top speed that a drawn player type may have.
    player_speed_max_min: f64 = 0.75, SIZE, 12;
    /// The most that a dash can change a velocity.
    player_accel_max: f64 = 1.0, SIZE, 7;
    /// How much speed hinders a default player's turn.
    inertia_moment: f64 = 5.0, SIZE, 7;
    /// The lowest angle of a turn or kick, in degrees.
    minmoment: f64 = -180.0, ANY, 7;
    /// The highest angle of a turn or kick, in degrees.
    maxmoment: f64 = 180.0, ANY, 7;
    /// The lowest angle of one `turn_neck`, in degrees.
    minneckmoment: f64 = -180.0, ANY, 7;
    /// The highest angle of one `turn_neck`, in degrees.
    maxneckmoment: f64 = 180.0, ANY, 7;
    /// The lowest angle of the neck, in degrees.
    minneckang: f64 = -90.0, ANY, 7;
    /// The highest angle of the neck, in degrees.
    maxneckang: f64 = 90.0, ANY, 7;
    /// A default player's acceleration for each unit of dash power.
    dash_power_rate: f64 = 0.006, SIZE, 7;
    /// The lowest power of a dash.
    min_dash_power: f64 = 0.0, ANY, 13;
    /// The highest power of a dash.
    max_dash_power: f64 = 100.0, ANY, 13;
    /// The lowest direction of a dash, in degrees.
    min_dash_angle: f64 = -180.0, ANY, 13;
    /// The highest direction of a dash, in degrees.
    max_dash_angle: f64 = 180.0, ANY, 13;
    /// A dash's direction is rounded to a multiple of this.
    dash_angle_step: f64 = 1.0, SIZE, 13;
    /// The effect of a dash to the side, as a share of one forward.
    side_dash_rate: f64 = 0.4, SIZE, 13;
    /// The effect of a dash backward, as a share of one forward.
    back_dash_rate: f64 = 0.7, SIZE, 13;
    /// Divides the left team's dashes in the top half of the pitch.
    slowness_on_top_for_left_team: f64 = 1.0, POSITIVE, 8;
    /// Divides the right team's dashes in the top half of the pitch.
    slowness_on_top_for_right_team: f64 = 1.0, POSITIVE, 8;
    /// Apply the four factors that follow.
    team_actuator_noise: bool = false, ANY, 7;
    /// Multiplies `player_rand` for the left team.
    prand_factor_l: f64 = 1.0, SIZE, 7;
    /// Multiplies `player_rand` for the right team.
    prand_factor_r: f64 = 1.0, SIZE, 7;
    /// Multiplies `kick_rand` for the left team.
    kick_rand_factor_l: f64 = 1.0, SIZE, 7;
    /// Multiplies `kick_rand` for the right team.
    kick_rand_factor_r: f64 = 1.0, SIZE, 7;

    /// A rested player's stamina.
    stamina_max: f64 = 8000.0, SIZE, 7;
    /// The stamina that a default player regains in a cycle.
    stamina_inc_max: f64 = 45.0, SIZE, 7;
    /// The stamina that a player can regain in a half. Negative for no limit.
    stamina_capacity: f64 = 130600.0, ANY, 13;
    /// What a default player can still spend in a dash with no stamina left.
    extra_stamina: f64 = 50.0, SIZE, 12;
    /// The share of stamina below which recovery falls.
    recover_dec_thr: f64 = 0.3, SIZE, 7;
    /// How much recovery then falls in a cycle.
    recover_dec: f64 = 0.002, SIZE, 7;
    /// The lowest recovery.
    recover_min: f64 = 0.5, SIZE, 7;
    /// Unused in rcssserver too: recovery starts at 1.
    recover_init: f64 = 1.0, SIZE, 9, inert;
    /// A default player's highest effort.
    effort_init: f64 = 1.0, SIZE, 7;
    /// A default player's lowest effort.
    effort_min: f64 = 0.6, SIZE, 7;
    /// The share of stamina below which effort falls.
    effort_dec_thr: f64 = 0.3, SIZE, 7;
    /// How much effort then falls in a cycle.
    effort_dec: f64 = 0.005, SIZE, 7;
    /// The share of stamina above which effort rises.
    effort_inc_thr: f64 = 0.6, SIZE, 7;
    /// How much effort then rises in a cycle.
    effort_inc: f64 = 0.01, SIZE, 7;

    /// The widest gap across which a default player can kick the ball.
    kickable_margin: f64 = 0.7, POSITIVE, 7;
    /// The ball's acceleration for each unit of kick power.
    kick_power_rate: f64 = 0.027, SIZE, 7;
    /// The noise in a default player's kick.
    kick_rand: f64 = 0.1, SIZE, 7;
    /// The lowest power of a kick.
    minpower: f64 = -100.0, ANY, 7;
    /// The highest power of a kick.
    maxpower: f64 = 100.0, POSITIVE, 7;
    /// Unused in rcssserver too.
    control_radius: f64 = 2.0, SIZE, 7, inert;
    /// The length of the rectangle in which a default goalie catches.
    catchable_area_l: f64 = 1.2, SIZE, 7;
    /// The width of that rectangle.
    catchable_area_w: f64 = 1.0, SIZE, 7;
    /// The chance that a catch within reach holds.
    catch_probability: f64 = 1.0, SHARE, 7;
    /// The lowest direction of a catch, in degrees.
    min_catch_angle: f64 = -90.0, ANY, 17;
    /// The highest direction of a catch, in degrees.
    max_catch_angle: f64 = 90.0, ANY, 17;
    /// Cycles between two attempts to catch.
    catch_ban_cycle: i32 = 5, COUNT, 7;
    /// How often a goalie may `move` with the ball. Negative for no limit.
    goalie_max_moves: i32 = 2, COUNT_OR_OFF, 7;
    /// How far ahead a tackle reaches.
    tackle_dist: f64 = 2.0, SIZE, 8;
    /// How far behind a tackle reaches.
    tackle_back_dist: f64 = 0.0, SIZE, 8;
    /// How far to each side a tackle reaches.
    tackle_width: f64 = 1.25, POSITIVE, 8;
    /// How sharply a tackle's chance falls at the edge of its reach.
    tackle_exponent: f64 = 6.0, SIZE, 8;
    /// Cycles for which a tackler is down.
    tackle_cycles: i32 = 10, COUNT, 8;
    /// The ball's acceleration for each unit of tackle power.
    tackle_power_rate: f64 = 0.027, SIZE, 8;
    /// The power of a tackle straight ahead.
    max_tackle_power: f64 = 100.0, SIZE, 12;
    /// The power of a tackle straight back.
    max_back_tackle_power: f64 = 0.0, SIZE, 12;
    /// The noise in a tackle, as a multiple of a kick's.
    tackle_rand_factor: f64 = 2.0, SIZE, 14;
    /// Replaces `tackle_exponent` for a deliberate foul.
    foul_exponent: f64 = 10.0, SIZE, 14;
    /// Cycles for which a fouled player is down.
    foul_cycles: i32 = 5, COUNT, 14;
    /// The chance that the referee sees a default player's foul.
    foul_detect_probability: f64 = 0.5, SHARE, 14;
    /// The chance that a foul is punished one grade harder.
    red_card_probability: f64 = 0.0, SHARE, 15;

    /// The width of a normal unsynchronised view, in degrees.
    visible_angle: f64 = 90.0, 0.0..=360.0, 7;
    /// How far a player senses things outside its view.
    visible_distance: f64 = 3.0, SIZE, 7;
    /// The rounding of the logarithm of a distance to the ball or a player.
    quantize_step: f64 = 0.1, SIZE, 7;
    /// The rounding of the logarithm of a distance to a flag or line.
    quantize_step_l: f64 = 0.01, SIZE, 7;
    /// With `gaussian_see`, the deviation for each metre of distance.
    dist_noise_rate: f64 = 0.0125, SIZE, 19;
    /// The deviation for each metre from the focus point.
    focus_dist_noise_rate: f64 = 0.0125, SIZE, 19;
    /// `dist_noise_rate` for flags.
    land_dist_noise_rate: f64 = 0.00125, SIZE, 19;
    /// `focus_dist_noise_rate` for flags.
    land_focus_dist_noise_rate: f64 = 0.00125, SIZE, 19;
    /// Where rcssserver looks for other flags than the usual.
    landmark_file: String = "~/.rcssserver-landmark.xml", TEXT, 8, inert;
    /// Send the left team the exact state.
    fullstate_l: bool = false, ANY, 7;
    /// Send the right team the exact state.
    fullstate_r: bool = false, ANY, 7;
    /// Cycles between two moves of the arm.
    point_to_ban: i32 = 5, COUNT, 8;
    /// Cycles for which a player points.
    point_to_duration: i32 = 20, COUNT, 8;
    /// How far a player's voice carries.
    audio_cut_dist: f64 = 50.0, SIZE, 7;
    /// The longest that a player may say, in characters.
    say_msg_size: i32 = 10, COUNT, 7;
    /// A player's capacity to hear each team.
    hear_max: i32 = 1, COUNT, 7;
    /// The capacity regained in a cycle.
    hear_inc: i32 = 1, COUNT, 7;
    /// The capacity that one message uses.
    hear_decay: i32 = 1, COUNT, 7;

    /// How many freeform messages a coach may send. Negative for no limit.
    say_coach_cnt_max: i32 = 128, COUNT_OR_OFF, 7;
    /// The longest freeform message, in characters.
    say_coach_msg_size: i32 = 128, COUNT, 7;
    /// Cycles of open play between two chances for freeform messages.
    freeform_wait_period: i32 = 600, 1.0..=1e9, 8;
    /// The length of such a chance, in cycles.
    freeform_send_period: i32 = 20, COUNT, 8;
    /// The cycles of play to which the six limits that follow apply.
    clang_win_size: i32 = 300, COUNT, 7;
    /// How many `define` messages a coach may send in that time.
    clang_define_win: i32 = 1, COUNT, 7;
    /// How many `meta` messages.
    clang_meta_win: i32 = 1, COUNT, 7;
    /// How many `advice` messages.
    clang_advice_win: i32 = 1, COUNT, 7;
    /// How many `info` messages.
    clang_info_win: i32 = 1, COUNT, 7;
    /// How many `delete` messages.
    clang_del_win: i32 = 1, COUNT, 8;
    /// How many `rule` messages.
    clang_rule_win: i32 = 1, COUNT, 8;
    /// Cycles by which a coach's message is delayed during play.
    clang_mess_delay: i32 = 50, COUNT, 7;
    /// At zero, coaches' messages are never delivered.
    clang_mess_per_cycle: i32 = 1, COUNT, 7;
    /// A file whose text online coaches get when they connect.
    coach_msg_file: String = "", TEXT, LOGS_ONLY;
    /// Unused in rcssserver too.
    old_coach_hear: bool = false, ANY, 7, inert;

    /// Call offside.
    use_offside: bool = true, ANY, 7;
    /// Within this distance of the ball, a failed kick is offside too.
    offside_active_area_size: f64 = 2.5, SIZE, 7;
    /// How far behind the ball the offending side is put.
    offside_kick_margin: f64 = 9.15, SIZE, 7;
    /// Keep players in their own half until the kick-off is taken.
    forbid_kick_off_offside: bool = true, ANY, 7;
    /// How far inside the lines a corner is taken.
    ckick_margin: f64 = 1.0, SIZE, 7;
    /// Cycles after which an untaken set play, or a stuck ball, is dropped.
    drop_ball_time: i32 = 100, COUNT_OR_OFF, 7;
    /// The radius within which a ball counts as stuck, if positive.
    ball_stuck_area: f64 = 3.0, ANY, 11;
    /// Forbid the taker of a set play to run and play the ball again.
    free_kick_faults: bool = true, ANY, 8;
    /// Forbid a goalie to catch a teammate's pass.
    back_passes: bool = true, ANY, 8;
    /// Have a goal kick taken again unless it leaves the penalty area.
    proper_goal_kicks: bool = false, ANY, 8;
    /// The speed below which such a goal kick has failed.
    stopped_ball_vel: f64 = 0.01, SIZE, 8;
    /// After this many failed goal kicks the opponents get a free kick.
    max_goal_kicks: i32 = 3, COUNT, 8;
    /// How many defenders in front of their goal are too many, if not zero.
    illegal_defense_number: i32 = 0, COUNT, 16;
    /// Cycles for which they must stay there.
    illegal_defense_duration: i32 = 20, COUNT, 16;
    /// The depth of that area.
    illegal_defense_dist_x: f64 = 16.5, SIZE, 16;
    /// The width of that area.
    illegal_defense_width: f64 = 40.32, SIZE, 16;

    /// Settle a draw by penalties.
    penalty_shoot_outs: bool = true, ANY, 9;
    /// Penalties for each team.
    pen_nr_kicks: i32 = 5, COUNT, 9;
    /// Further penalties for each team while it is a draw.
    pen_max_extra_kicks: i32 = 5, COUNT, 9;
    /// Toss a coin if it is still a draw.
    pen_random_winner: bool = false, ANY, 9;
    /// The ball's distance from the goal line at a penalty.
    pen_dist_x: f64 = 42.5, ANY, 9;
    /// How far from the goal line the goalie may wait.
    pen_max_goalie_dist_x: f64 = 14.0, ANY, 9;
    /// Cycles between two penalties.
    pen_before_setup_wait: i32 = 10, COUNT, 9;
    /// Cycles for the players to take their places.
    pen_setup_wait: i32 = 70, COUNT, 9;
    /// Cycles within which the taker must first kick.
    pen_ready_wait: i32 = 10, COUNT, 9;
    /// Cycles that the taker then has to score.
    pen_taken_wait: i32 = 150, COUNT, 9;
    /// Let the taker dribble.
    pen_allow_mult_kicks: bool = true, ANY, 9;
    /// Move players who are out of place, rather than call a foul.
    pen_coach_moves_players: bool = true, ANY, 9;

    /// Play keepaway: the left team keeps the ball from the right.
    keepaway: bool = false, ANY, 9;
    /// The length of the region.
    keepaway_length: f64 = 20.0, SIZE, 9;
    /// The width of the region.
    keepaway_width: f64 = 20.0, SIZE, 9;
    /// Seconds after which keepaway starts by itself, unless negative.
    keepaway_start: i32 = -1, COUNT_OR_OFF, 9;
    /// Write the episodes to a `.kwy` file.
    keepaway_logging: bool = true, ANY, 9;
    /// Its folder.
    keepaway_log_dir: String = "./", TEXT, 9;
    /// Begin its name with the date.
    keepaway_log_dated: bool = true, ANY, 9;
    /// Give it a fixed name, not the teams and the score.
    keepaway_log_fixed: bool = false, ANY, 9;
    /// That name.
    keepaway_log_fixed_name: String = "rcssserver", TEXT, 9;

    /// Write a game log, an `.rcg` file.
    game_logging: bool = true, ANY, 8;
    /// Its format: 4, 5 or 6 for text, or -1 for JSON.
    game_log_version: i32 = 6, -1.0..=6.0, 8;
    /// Its folder.
    game_log_dir: String = "./", TEXT, 8;
    /// Begin its name with the date.
    game_log_dated: bool = true, ANY, 8;
    /// Give it a fixed name, not the teams and the score.
    game_log_fixed: bool = false, ANY, 8;
    /// That name.
    game_log_fixed_name: String = "rcssserver", TEXT, 8;
    /// Its gzip level, if positive.
    game_log_compression: i32 = 0, -1.0..=9.0, 8;
    /// Put commands, speech and the referee's calls in the game log too.
    record_messages: bool = false, ANY, 8;
    /// Write the clients' commands and the referee's calls to an `.rcl` file.
    text_logging: bool = true, ANY, 8;
    /// Its folder.
    text_log_dir: String = "./", TEXT, 8;
    /// Begin its name with the date.
    text_log_dated: bool = true, ANY, 8;
    /// Give it a fixed name, not the teams and the score.
    text_log_fixed: bool = false, ANY, 8;
    /// That name.
    text_log_fixed_name: String = "rcssserver", TEXT, 8;
    /// Its gzip level, if positive.
    text_log_compression: i32 = 0, -1.0..=9.0, 8;
    /// The date in a log's name, as for `strftime`.
    log_date_format: String = "%Y%m%d%H%M%S-", TEXT, 8;
    /// Has rcssserver log the wall time of each cycle.
    log_times: bool = false, ANY, 8, inert;
    /// Has rcssserver log the time of each of its tasks.
    profile: bool = false, ANY, 8, inert;
    /// Has rcssserver say more on the console.
    verbose: bool = false, ANY, 8, inert;
}
