//! Substitutions, and the limits on what a coach says.

use crate::drills::script::check;

#[test]
fn substitutions() {
    check(
        "coach (change_player_type 2 5); coach (change_player_type 3 5); \
         coach (change_player_type 9 1); coach (change_player_type 2 18); l2 type?; l3 type?",
        "max_of_that_type_on_field, no_such_player, out_of_range_player_type, l2 type 5, \
         l3 type 0",
    );
    check(
        "coach (change_player_type 2 1); start; wait 1; l1 type?; l2 type?; l3 type?",
        "kick_off_l@0, l1 type 0, l2 type 1, l3 type 2",
    );
    check(
        "subs_max=1; start; wait 1; coach (change_player_type 2 1); \
         coach (change_player_type 2 7); coach (change_player_type 3 8); l2 type?",
        "kick_off_l@0, no_left_of_that_type, no_subs_left, l2 type 7",
    );
    check(
        "mode play_on; wait 1; coach (change_player_type 2 5)",
        "play_on@0, cannot_sub_while_playon",
    );
    check("coach (change_player_type 2 goalie)", "goalie_already_exists");
}

#[test]
fn one_left_with_the_default_type_keeps_it() {
    check("start; wait 1; coach (change_player_type 1 7); l1 type?", "kick_off_l@0, l1 type 0");
}

#[test]
fn advice_is_rationed_and_delayed_in_play() {
    check("coach (say (meta (ver 8))); coach (say (meta (ver 8)))", "advice@0, advice@0");
    check(
        "clang_mess_delay=3; clang_win_size=4; mode play_on; coach (say (meta (ver 8))); \
         coach (say (meta (ver 8))); wait 4; coach (say (meta (ver 8)))",
        "play_on@0, said_too_many_meta_messages, advice@3",
    );
}

#[test]
fn free_speech() {
    check(
        "say_coach_cnt_max=1; coach (say (freeform \"a\")); coach (say (freeform \"b\"))",
        "advice@0, said_too_many_freeform_messages",
    );
    check(
        "freeform_wait_period=3; mode play_on; wait 1; coach (say (freeform \"a\")); wait 2; \
         coach (say (freeform \"b\"))",
        "play_on@0, cannot_say_freeform_while_playon",
    );
}

#[test]
fn an_endless_match_renews_the_freeform_allowance() {
    let say = r#"coach (say (freeform "x"))"#;
    check(
        &format!("half_time=-1; say_coach_cnt_max=1; mode kick_in_l; {say}; {say}; wait 16; {say}"),
        "kick_in_l@0, advice@0, said_too_many_freeform_messages, advice@18",
    );
}
