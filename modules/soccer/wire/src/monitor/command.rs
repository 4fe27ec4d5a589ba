//! What a monitor can ask.

use fuss_soccer_model::request::{Award, Card, Kind, MovePlayer};
use fuss_soccer_model::{Nothing, PlayerId, Side, Vec2, wrap};

use crate::coach_command::{self, CoachCommand, Role};
use crate::sexp::Reader;
use crate::{ILLEGAL_FORM, Refusal};

/// Monitors give positions as whole numbers, in sixteenths of a metre.
const UNITS_PER_METRE: f64 = 16.0;

#[derive(Clone, Debug, PartialEq)]
pub enum MonitorCommand {
    Bye,
    /// A negative level turns it off.
    Compression(i32),
    /// A human referee's decision, which gets no answer. `None` if it names no player that can be.
    Decision(Option<Kind>),
    AsTrainer(CoachCommand),
}

/// The protocol that a `dispinit` asks for.
pub fn parse_init(text: &str) -> Option<i32> {
    let mut reader = Reader::new(text);
    reader.head().filter(|&head| head == "dispinit")?;
    if reader.close().is_some() {
        return Some(1);
    }
    reader.keyword("version")?;
    reader.number().map(|version| version as i32)
}

/// One command from a datagram. As in rcssserver, whatever follows its arguments is ignored.
pub fn parse(text: &str, allows_trainer: bool) -> Result<MonitorCommand, Refusal> {
    use MonitorCommand::*;
    let reader = &mut Reader::new(text);
    let command = match reader.head().ok_or(ILLEGAL_FORM)? {
        "dispbye" => Some(Bye),
        "compression" => reader.integer().filter(|&level| level <= 9).map(Compression),
        "dispstart" => Some(Decision(Some(Kind::Start(Nothing {})))),
        "dispfoul" => award(reader),
        "dispplayer" => placing(reader),
        "dispdiscard" => player(reader).map(|player| Decision(player.map(Kind::Leave))),
        "dispcard" => card(reader),
        "start" | "change_mode" | "move" | "recover" | "change_player_type" | "check_ball"
            if allows_trainer =>
        {
            Some(AsTrainer(coach_command::parse(text, Role::Trainer)?))
        }
        _ => None,
    };
    command.ok_or(ILLEGAL_FORM)
}

fn award(reader: &mut Reader) -> Option<MonitorCommand> {
    let pos = position(reader)?;
    let side = match reader.integer()? {
        0 => None,
        1 => Some(Side::Left),
        _ => Some(Side::Right),
    };
    Some(MonitorCommand::Decision(Some(Kind::Award(Award { pos, side }))))
}

fn placing(reader: &mut Reader) -> Option<MonitorCommand> {
    let (player, pos) = (player(reader)?, position(reader)?);
    let body = Some(wrap(f64::from(reader.integer()? % 360).to_radians()));
    let placing = player.map(|player| MovePlayer { player, pos, body, vel: Some(Vec2::ZERO) });
    Some(MonitorCommand::Decision(placing.map(Kind::MovePlayer)))
}

fn card(reader: &mut Reader) -> Option<MonitorCommand> {
    let player = player(reader)?;
    let red = reader.word().filter(|&colour| matches!(colour, "yellow" | "red"))? == "red";
    Some(MonitorCommand::Decision(player.map(|player| Kind::Card(Card { player, red }))))
}

/// The inner `None` is for two numbers that are no side and uniform number.
fn player(reader: &mut Reader) -> Option<Option<PlayerId>> {
    Some(match (reader.integer()?, reader.integer()?) {
        (1, number) => PlayerId::new(Side::Left, number),
        (-1, number) => PlayerId::new(Side::Right, number),
        _ => None,
    })
}

fn position(reader: &mut Reader) -> Option<Vec2> {
    let mut metres = || reader.integer().map(|units| f64::from(units) / UNITS_PER_METRE);
    Some(Vec2::new(metres()?, metres()?))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::MonitorCommand::*;
    use super::*;

    #[test]
    fn an_init_names_its_protocol() {
        for (text, protocol) in [
            ("(dispinit)", Some(1)),
            ("(dispinit version 4.0)", Some(4)),
            (" ( dispinit version -1 ) ", Some(-1)),
            ("(dispinit version nan)", None),
            ("(init Left)", None),
        ] {
            assert_eq!(parse_init(text), protocol, "{text}");
        }
    }

    #[test]
    fn commands_become_requests() {
        let (player, pos) = (PlayerId::from_name("r2").unwrap(), Vec2::new(10.5, -5.0));
        let placing = MovePlayer { player, pos, body: Some(0.0), vel: Some(Vec2::ZERO) };
        let decision = |kind| Ok(Decision(Some(kind)));
        for (text, command) in [
            ("(dispfoul 168 -80 0)", decision(Kind::Award(Award { pos, side: None }))),
            ("(dispplayer -1 2 168 -80 360)", decision(Kind::MovePlayer(placing))),
            ("(dispcard -1 2 red)", decision(Kind::Card(Card { player, red: true }))),
            ("(dispdiscard -1 2)", decision(Kind::Leave(player))),
            ("(dispdiscard 1 12)", Ok(Decision(None))),
            ("(dispcard 1 2 green)", Err(ILLEGAL_FORM)),
            ("(compression 10)", Err(ILLEGAL_FORM)),
            ("(recover)", Ok(AsTrainer(CoachCommand::Recover))),
            ("(look)", Err(ILLEGAL_FORM)),
        ] {
            assert_eq!(parse(text, true), command, "{text}");
        }
        assert_eq!(parse("(recover)", false), Err(ILLEGAL_FORM));
    }

    const NEAR_MISS: &str = "\\((disp(init version|foul|player|discard|card)|compression|move)\
                             ( (-?[0-9]{1,11}|-?1|1e999|red|\\(ball\\)|[()\"é])){0,6}\\)?";

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn no_text_causes_a_panic(text in prop_oneof!["(?s).{0,40}", NEAR_MISS]) {
            let _ = (parse_init(&text), parse(&text, true));
        }
    }
}
