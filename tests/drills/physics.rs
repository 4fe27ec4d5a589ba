//! What the field makes of commands and collisions.

use crate::drills::script::check;

#[test]
fn dashes_and_turns() {
    check(
        "mode play_on; l2 0 5 30; l2 (dash 100); l2 (dash 100); l2 (turn 90); l2?",
        "play_on@0, l2 1.54 5.89 0.12 0.07 63.58",
    );
    check(
        "mode play_on; l2 0 5 0; l2 (dash 100 135); l2?",
        "play_on@0, l2 -0.23 5.23 -0.09 0.09 0",
    );
    check(
        "mode play_on; l2 0 5 0; l2 (dash (l 100 0) (r 20 0)); l2?",
        "play_on@0, l2 0.36 5 0.14 0 45.84",
    );
    check(
        "min_dash_power=-100; mode play_on; l2 0 5 0; l2 (dash -50); l2?; l2 stamina?",
        "play_on@0, l2 -0.3 5 -0.12 0 0, l2 stamina 7945 1 1",
    );
    check(
        "slowness_on_top_for_left_team=2; mode play_on; l2 0 -5 0; l2 (dash 100); l2?",
        "play_on@0, l2 0.3 -5 0.12 0 0",
    );
}

#[test]
fn a_tired_player_loses_effort_and_veers() {
    check(
        "stamina_max=70; effort_dec=0.1; recover_dec=0.1; extra_stamina=1; stamina_inc_max=5; \
         mode play_on; l2 0 5 0; l2 (dash 100); l2 (dash 100); l2 (dash 100); l2?; l2 stamina?",
        "play_on@0, l2 0.82 4.99 0.05 0 -11.51, l2 stamina 3.5 0.7 0.7",
    );
}

#[test]
fn kicks_and_tackles() {
    check(
        "mode play_on; l2 -0.6 0.2 0; l2 (kick 60 30); wait 2; ball?",
        "play_on@0, ball 3.51 2.03 1.03 0.6",
    );
    check(
        "mode play_on; l2 -0.5 0 0; ball 0 0 2 0; l2 (kick 100 0); ball?",
        "play_on@0, ball 3 0 2.82 0",
    );
    check("mode play_on; l2 -1.2 0 0; l2 (kick 100 0); ball?", "play_on@0, ball 0 0 0 0");
    check(
        "mode play_on; l2 -1.5 0.4 0; l2 (tackle 45); ball?",
        "play_on@0, ball 1.37 1.37 1.29 1.29",
    );
    check("mode play_on; l2 1 0 0; l2 (tackle 0); ball?", "play_on@0, ball 0 0 0 0");
}

#[test]
fn collisions() {
    check(
        "mode play_on; l2 2 0.1; ball 0 0 1.9 0; wait 1; ball?; l2?",
        "play_on@0, ball 1.81 -0.09 -0.18 0, l2 2.09 0.19 0 0 0",
    );
    check(
        "mode play_on; l2 0 5 0; r2 1 5.2; r3 1 4.55; l2 (dash 100); l2?; r2?; r3?",
        "play_on@0, l2 0.53 4.97 -0.02 0 0, r2 1.07 5.23 0 0 0, r3 1 4.55 0 0 0",
    );
}

#[test]
fn posts() {
    check("mode play_on; ball 51 7 2 0.1; wait 1; ball?", "play_on@0, ball 51.59 7.05 -1.88 -0.04");
    check(
        "mode play_on; l2 -51.7 -6.8 -165; l2 (dash 100); l2?",
        "play_on@0, l2 -51.98 -6.81 0.19 0.15 -165",
    );
    check("mode play_on; l1 52.686 -6.808; wait 1; l1?", "play_on@0, l1 52.69 -6.8 0 0 0");
    check("mode play_on; l1 52.477 -7.008; wait 1; l1?", "play_on@0, l1 52.62 -6.76 0 0 0");
}

#[test]
fn a_catch_is_a_dive() {
    check(
        "mode play_on; ball -45 0; l1 -46 0.1 0; l2 -45.5 0.5; l1 (catch 0); l2?",
        "play_on@0, goalie_catch_ball_l@0, free_kick_l@0, l2 -45.52 0.58 0 0 0",
    );
    check(
        "catch_probability=0; mode play_on; ball -45 0 -1 0.2; l1 -46 0 0; l1 (catch 0); ball?",
        "play_on@0, ball -44 0.2 0.94 0.19",
    );
    check(
        "goalie_max_moves=1; mode play_on; ball -45 0; l1 -46 0 0; l1 (catch 0); \
         l1 (move -40 5); l1 (move -38 0); ball?",
        "play_on@0, goalie_catch_ball_l@0, free_kick_l@0, ball -39.62 5 0 0",
    );
}
