//! The parsers of what clients send.
#![allow(clippy::expect_used, reason = "in a test's helpers too, a panic is the way to fail")]

use fuss_soccer_model::{Polar, Side, ViewWidth};
use fuss_soccer_wire::coach_command::{self, Role};
use fuss_soccer_wire::init::{self, PlayerInit};
use fuss_soccer_wire::player_command::PlayerCommand::*;
use fuss_soccer_wire::player_command::{self, PlayerCommand, TeamName};
use fuss_soccer_wire::{is_speakable, put};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn commands(text: &str) -> Vec<Option<PlayerCommand>> {
    player_command::parse(text).collect()
}

#[test]
fn a_players_commands() {
    let polar = |length, direction| Polar { length, direction };
    for (text, expected) in [
        ("(dash 80)", vec![Some(Dash(polar(80.0, 0.0)))]),
        ("( kick +.5 -1e1 ) (done)\n", vec![Some(Kick(polar(0.5, -10.0))), Some(Done)]),
        ("(dash (r 9 1))", vec![Some(DashLegs { left: None, right: Some(polar(9.0, 1.0)) })]),
        ("(tackle 0 on)", vec![Some(Tackle { direction: 0.0, foul: true })]),
        (
            "(change_view wide)",
            vec![Some(ChangeView { width: ViewWidth::Wide, low_quality: None })],
        ),
        ("(attentionto opp 3)", vec![Some(AttentionTo(Some((TeamName::Opp, 3))))]),
        ("(say \"(go) on\")(bye)", vec![Some(Say("(go) on".into())), Some(Bye)]),
        ("(say go)(bye)", vec![Some(Say("go)(bye".into()))]),
        ("(turn 1)(jump)(turn 2)", vec![Some(Turn(1.0)), None]),
        ("(dash (l 1 0) (l 1 0))", vec![None]),
        ("(turn inf)", vec![None]),
        ("", vec![None]),
    ] {
        assert_eq!(commands(text), expected, "{text}");
    }
}

#[test]
fn a_fractional_version_counts_as_its_whole_part() {
    let expected = PlayerInit::Init { team: "UvA.2003", protocol: 9, goalie: true };
    assert_eq!(init::player("(init UvA.2003 (version 9.3) (goalie))"), Ok(expected));
}

/// Text that gets deep into the parsers: their own words, in any order, among odd characters.
fn datagram() -> impl Strategy<Value = String> {
    let words = "init|version|goalie|reconnect|dash|l|r|say|ear|on|off|our|clang|ver|move|player|\
                 ball|change_view|change_player_type|change_mode|pointto|tackle|Left";
    let piece =
        format!(r#"[()" ]{{1,2}}|\(?({words}) ?|-?[0-9]{{1,12}}(\.[0-9]|e999)? ?|nan|(?s:.)"#);
    prop::collection::vec(prop::string::string_regex(&piece).expect("a valid pattern"), 0..16)
        .prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 4000, ..Default::default() })]

    #[test]
    fn only_a_datagrams_end_is_faulty_and_speech_is_plain(text in datagram()) {
        let commands = commands(&text);
        prop_assert!(!commands.is_empty() && commands.iter().rev().skip(1).all(Option::is_some));
        for command in commands {
            if let Some(Say(words)) = command {
                prop_assert!(words.bytes().all(is_speakable));
            }
        }
    }

    #[test]
    fn a_coach_gets_one_line_for_an_answer(text in datagram()) {
        for role in [Role::Trainer, Role::Coach(Side::Left)] {
            let answer = coach_command::parse(&text, role).map_or_else(String::from, |c| c.confirmation(role));
            prop_assert!(answer.is_empty() || answer.starts_with('(') && answer.ends_with(')'));
            prop_assert!(!answer.contains(['\n', '\0', '"']));
        }
    }

    #[test]
    fn an_admitted_name_is_one_short_word(rest in datagram()) {
        let text = format!("(init {rest}");
        let is_word = |name: &str| name.bytes().all(|b| b.is_ascii_graphic() && !b"()\"".contains(&b));
        if let Ok(PlayerInit::Init { team, .. }) = init::player(&text) {
            prop_assert!(is_word(team) && (1..=15).contains(&team.len()));
        }
        if let Ok(coach) = init::coach(&text) {
            prop_assert!(is_word(coach.team) && is_word(coach.name));
        }
        prop_assert!(init::trainer(&text).is_ok());
    }

    #[test]
    fn a_number_is_written_to_six_digits(mantissa in -10.0..10.0, exponent in -8..9_i32) {
        let number: f64 = mantissa * libm::exp10(exponent.into());
        let mut text = String::new();
        put!(&mut text, number);
        prop_assert_eq!(text.parse::<f64>()?, format!("{number:.5e}").parse::<f64>()?);
    }
}
