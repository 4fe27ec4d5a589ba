//! The referee's calls, and where they leave ball and players.

use crate::drills::script::check;

#[test]
fn ball_over_a_line() {
    check("mode play_on; ball 52 1 2 0; wait 53", "play_on@0, goal_l_1@1, kick_off_r@1");
    check(
        "mode play_on; l2 10 32.5 90; ball 10 33.2; l2 (kick 100 0); ball?",
        "play_on@0, kick_in_r@1, ball 10 34 0 0",
    );
    check(
        "mode play_on; ball 10 -33.5 0 -2; wait 1; ball?",
        "play_on@0, drop_ball@1, play_on@1, ball 10 -34 0 0",
    );
    check(
        "mode play_on; r2 51 20 0; ball 51.6 20; r2 (kick 100 0); ball?",
        "play_on@0, corner_kick_l@1, ball 51.5 33 0 0",
    );
    check(
        "mode play_on; ball -52 -20 -2 0; r2 -45 -15; wait 1; ball?; r2?",
        "play_on@0, goal_kick_l@1, ball -47 -9.16 0 0, r2 -43.94 -18.1 0 0 0",
    );
}

#[test]
fn offside() {
    check(
        "mode play_on; l2 -0.6 0 0; l3 20 5 0; l2 (kick 10 0); ball 20.6 5; l3 (kick 10 0); \
         wait 30; ball?; l3?",
        "play_on@0, offside_l@1, free_kick_r@1, ball 6 5 0 0, l3 -3.45 5 0 0 0",
    );
    check(
        "mode play_on; r2 0.6 0 180; r3 -20 5; r2 (kick 10 0); ball -18 5; r3 (kick 10 0); ball?",
        "play_on@0, offside_r@1, ball -6 5 0 0",
    );
    check(
        "mode play_on; l2 -0.6 0 0; l3 20 5; l2 (kick 10 0); ball 19 5.1 0.8 0; wait 1; ball?; \
         l3?",
        "play_on@0, offside_l@1, ball 6 5 0 0, l3 -3.15 5 0 0 0",
    );
    check(
        "ball 20 0; mode free_kick_l; l3 20.8 0 180; l2 19.7 0.1; wait 1; l3 (kick 10 90)",
        "free_kick_l@0, play_on@1",
    );
    check(
        "mode kick_in_l; l2 -0.6 0 0; l3 20 5; l2 (kick 10 0); ball 20.6 5; l3 (kick 10 0)",
        "kick_in_l@0, play_on@0",
    );
}

#[test]
fn a_taker_may_not_run_and_play_again() {
    check(
        "mode free_kick_l; l2 -0.6 0 0; l2 (kick 5 0); l2 (kick 5 0)",
        "free_kick_l@0, play_on@0",
    );
    check(
        "mode free_kick_r; r2 0.9 0 180; r2 (kick 2 0); r2 (dash 10); r2 (kick 5 0); wait 30",
        "free_kick_r@0, play_on@0, free_kick_fault_r@2, free_kick_l@2",
    );
    check(
        "mode free_kick_l; l2 -0.6 0.1 0; l2 (kick 2 0); l2 (dash 100); ball?; l2?",
        "free_kick_l@0, play_on@0, free_kick_fault_l@1, ball 0.1 0 0 0, l2 -0.17 0.28 -0.02 0 0",
    );
}

#[test]
fn goal_kicks() {
    check(
        "ball -47 9; mode goal_kick_l; l2 -47.6 9 0; l2 (kick 100 0); wait 5",
        "goal_kick_l@0, play_on@6",
    );
    check(
        "proper_goal_kicks=true; max_goal_kicks=2; stopped_ball_vel=1; ball 47 9; \
         mode goal_kick_r; r2 47.6 9 180; r2 (kick 5 0); r2 (kick 5 0); ball?",
        "goal_kick_r@0, goal_kick_r@1, free_kick_l@2, ball 36 20.16 0 0",
    );
}

#[test]
fn an_indirect_free_kick_needs_a_second_player() {
    check(
        "ball 50 1; mode indirect_free_kick_l; l2 49.4 1 0; l2 (kick 100 0); wait 1",
        "indirect_free_kick_l@0, play_on@0, goal_kick_r@2",
    );
    check(
        "ball 48 1; mode indirect_free_kick_l; l2 47.4 1 0; l3 49 1.6 0; use_offside=false; \
         l2 (kick 20 0); l3 (kick 100 0); wait 2",
        "indirect_free_kick_l@0, play_on@0, goal_l_1@3",
    );
}

#[test]
fn handling() {
    check(
        "mode play_on; ball -45 0; l2 -44.4 0 180; l1 -46.3 0 0; l2 (kick 10 0); l1 (catch 0); \
         wait 30",
        "play_on@0, goalie_catch_ball_l@1, back_pass_l@1, indirect_free_kick_r@1",
    );
    check(
        "mode play_on; ball 30 0; r1 31 0 180; r1 (catch 0); wait 30",
        "play_on@0, goalie_catch_ball_r@0, catch_fault_r@0, free_kick_l@0",
    );
    check(
        "mode play_on; ball 45 0; r1 46 0 180; r1 (catch 0); r1 (move -30 0)",
        "play_on@0, goalie_catch_ball_r@0, free_kick_r@0, catch_fault_r@2",
    );
    check(
        "mode play_on; ball -30 0; l1 -31 0 0; r2 -28.5 0.2 180; l1 (catch 0); r2 (tackle 90)",
        "play_on@0, goalie_catch_ball_l@0, catch_fault_l@0, play_on@0",
    );
}

#[test]
fn fouls() {
    check(
        "mode play_on; l2 -0.6 0 0; l3 20 5 0; l2 (kick 10 0); ball 21 5; r2 21.6 5; \
         l3 (tackle 0 true)",
        "play_on@0, offside_l@1",
    );
    check(
        "mode play_on; ball 11 5; l2 10 5 0; r2 9.3 5.1 0; l2 (dash 30); r2 (tackle 0 true)",
        "play_on@0, foul_charge_r@1, yellow_card_r_2@1",
    );
    check(
        "red_card_probability=1; mode play_on; ball 41 5; l2 40 5 0; r2 39.3 5.1 0; \
         l2 (dash 30); r2 (tackle 0 true); wait 30; ball?",
        "play_on@0, foul_charge_r@1, red_card_r_2@1, indirect_free_kick_l@1, ball 39.3 5.1 0 0",
    );
}

#[test]
fn illegal_defence() {
    check(
        "illegal_defense_number=2; illegal_defense_duration=3; mode play_on; wait 1; l1 -50 0; \
         l2 -45 3; ball -20 0; r2 -19.4 0 180; r2 (kick 5 0); wait 33; ball?",
        "play_on@0, illegal_defense_l@4, free_kick_r@4, ball -41.5 0 0 0",
    );
}

#[test]
fn a_ball_that_nobody_plays_is_dropped() {
    check(
        "drop_ball_time=5; mode play_on; ball 45 3; wait 7; ball?",
        "play_on@0, drop_ball@6, play_on@6, ball 36 20.16 0 0",
    );
    check(
        "drop_ball_time=5; ball 5 34; mode kick_in_l; l2 4 32; wait 5; l2?",
        "kick_in_l@0, drop_ball@5, play_on@5, l2 0.77 25.55 0 0 0",
    );
}

#[test]
fn players_are_kept_in_their_places() {
    check(
        "mode play_on; l2 70 10; l3 10 40; wait 1; l2?; l3?",
        "play_on@0, l2 57.5 10 0 0 0, l3 10 39 0 0 0",
    );
    check(
        "ball 51.5 33; mode corner_kick_l; r2 54 35.5; wait 1; r2?",
        "corner_kick_l@0, r2 44.82 26.32 0 0 0",
    );
    check(
        "start; l2 5 20; r2 2 2; wait 1; l2?; r2?",
        "kick_off_l@0, l2 -0.3 20 0 0 0, r2 6.68 6.68 0 0 0",
    );
    check("use_offside=false; start; l2 5 20; wait 1; l2?", "kick_off_l@0, l2 5 20 0 0 0");
}

#[test]
fn stoppages_called_by_a_trainer() {
    check("mode illegal_defense_l; wait 40", "illegal_defense_l@0");
    check(
        "mode offside_l; wait 31; mode offside_l; wait 1",
        "offside_l@0, free_kick_r@0, offside_l@1, free_kick_r@1",
    );
    check(
        "mode foul_push_l; wait 31; mode foul_push_l; wait 1",
        "foul_push_l@0, free_kick_r@0, foul_push_l@1",
    );
}

#[test]
fn halves() {
    check(
        "half_time=1; extra_half_time=1; penalty_shoot_outs=false; nr_extra_halfs=1; start; \
         wait 10; start; wait 10; start; wait 10",
        "kick_off_l@0, half_time@10, before_kick_off@10, kick_off_r@10, time_extended@20, \
         before_kick_off@20, kick_off_l@20, time_up@30, time_over@30",
    );
    check(
        "half_time=1; nr_normal_halfs=1; start_goal_r=1; start; wait 10",
        "kick_off_l@0, time_up@10, time_over@10",
    );
    check(
        "half_time=1; nr_normal_halfs=1; golden_goal=true; start; wait 10; start; mode play_on; \
         ball 52 1 2 0; wait 1",
        "kick_off_l@0, time_extended@10, before_kick_off@10, kick_off_r@10, play_on@10, \
         goal_l_1@11, time_over@11",
    );
}

#[test]
fn shoot_outs() {
    let ready = "half_time=1; nr_normal_halfs=1; nr_extra_halfs=0; pen_setup_wait=2; pen_ready_wait=3; \
         pen_before_setup_wait=1; pen_nr_kicks=1; mode play_on; l1 -48 1; r1 48 1 180; l2 1 3; \
         r2 3 -1; wait 13";
    check(
        &format!("{ready}; ball 50 3; l2 49.4 3 0; l2 (kick 100 0); wait 12"),
        "play_on@0, penalty_onfield_r@10, penalty_setup_l@10, penalty_ready_l@12, \
         penalty_taken_l@13, penalty_score_l@15, penalty_setup_r@17, penalty_ready_r@20, \
         penalty_miss_r@24, penalty_winner_l@24, time_over@25",
    );
    check(
        &format!("{ready}; ball 20 3; r2 20.6 3; r2 (kick 10 0); wait 1"),
        "play_on@0, penalty_onfield_r@10, penalty_setup_l@10, penalty_ready_l@12, \
         penalty_foul_r@13, penalty_score_l@13, penalty_setup_r@15",
    );
    check(
        &format!("{ready}; l2 9.4 0 0; l2 (kick 10 0); ball 47 1; r1 (catch 0)"),
        "play_on@0, penalty_onfield_r@10, penalty_setup_l@10, penalty_ready_l@12, \
         penalty_taken_l@13, penalty_miss_l@14",
    );
}

#[test]
fn keepaway() {
    check(
        "keepaway=true; start; wait 1; ball 11 0; wait 1; ball?",
        "play_on@0, training Keepaway 1@2, ball -6 -6 0 0",
    );
}

#[test]
fn in_an_endless_match_the_sides_take_turns_to_kick_off() {
    check(
        "half_time=-1; extra_half_time=3; start; wait 11; start; wait 1; start",
        "kick_off_l@0, kick_off_l@11, kick_off_r@12",
    );
}

#[test]
fn a_penalty_that_a_trainer_calls_does_not_stand_for_the_shoot_out() {
    check(
        "half_time=1; nr_normal_halfs=1; nr_extra_halfs=0; mode penalty_miss_l; mode play_on; wait 10",
        "penalty_miss_l@0, play_on@0, penalty_onfield_r@10, penalty_setup_l@10",
    );
}
