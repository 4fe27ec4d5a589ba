//! What a trainer or an online coach can ask, and the answers.

use fuss_soccer_model::pitch::{GOAL_DEPTH, HALF_LENGTH, PITCH, POST_RADIUS};
use fuss_soccer_model::request::{Kind, MoveBall, MovePlayer, Substitute};
use fuss_soccer_model::{
    Graphic, Nothing, PlayMode, PlayerId, Rect, Settings, Side, Vec2, World, bound,
};

use crate::sexp::Reader;
use crate::{ILLEGAL_FORM, Refusal, clang, graphic, is_speakable};

const ILLEGAL_OBJECT: Refusal = "(error illegal_object_form)";
/// Nothing is placed further out than this, where its square would no longer be a number.
const FARTHEST: f64 = 1e6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Trainer,
    Coach(Side),
}

#[derive(Clone, Debug, PartialEq)]
pub enum CoachCommand {
    Done,
    Bye,
    Look,
    TeamNames,
    CheckBall,
    Eye(bool),
    Ear(bool),
    Compression(i32),
    Start,
    Recover,
    ChangeMode(PlayMode),
    MoveBall(MoveBall),
    /// `body` is in degrees.
    MovePlayer {
        team: String,
        number: i32,
        pos: Vec2,
        body: Option<f64>,
        vel: Option<Vec2>,
    },
    /// A coach names no team. With no type, the player is to be the goalie.
    Substitute {
        team: String,
        number: i32,
        player_type: Option<i32>,
    },
    /// The trainer's words, or a coach's whole datagram.
    Say(String),
    TeamGraphic(Graphic),
}

/// One command from a datagram. As in rcssserver, whatever follows its arguments is ignored.
pub fn parse(text: &str, role: Role) -> Result<CoachCommand, Refusal> {
    use CoachCommand::*;
    let mut reader = Reader::new(text);
    let in_verb = |byte| is_speakable(byte) && !b" ()".contains(&byte);
    let verb = reader.open().and_then(|()| reader.run_of(in_verb)).ok_or(ILLEGAL_FORM)?;
    let command = match (verb, role) {
        ("done", _) => Some(Done),
        ("look", _) => Some(Look),
        ("team_names", _) => Some(TeamNames),
        ("check_ball", _) => Some(CheckBall),
        ("eye", _) => switch(&mut reader).map(Eye),
        ("compression", _) => reader.integer().filter(|&level| level <= 9).map(Compression),
        ("change_player_type", _) => substitution(&mut reader, role),
        ("bye", Role::Coach(_)) => Some(Bye),
        ("say", Role::Coach(_)) => Some(Say(text.into())),
        ("team_graphic", Role::Coach(side)) => Some(TeamGraphic(graphic::parse(text, side)?)),
        ("ear", Role::Trainer) => switch(&mut reader).map(Ear),
        ("start", Role::Trainer) => Some(Start),
        ("recover", Role::Trainer) => Some(Recover),
        ("say", Role::Trainer) if !text.contains("say ") => None,
        ("say", Role::Trainer) => {
            reader.run_of(is_speakable).map(|w| Say(w.strip_suffix(')').unwrap_or(w).into()))
        }
        ("move", Role::Trainer) => Some(placing(&mut reader)?),
        ("change_mode", Role::Trainer) => {
            let mode = PlayMode::from_name(reader.word().ok_or(ILLEGAL_FORM)?);
            Some(ChangeMode(mode.ok_or("(error illegal_mode)")?))
        }
        _ => return Err("(error unknown_command)"),
    };
    command.ok_or(ILLEGAL_FORM)
}

fn switch(reader: &mut Reader) -> Option<bool> {
    reader.keyword("on").map(|()| true).or_else(|| reader.keyword("off").map(|()| false))
}

fn substitution(reader: &mut Reader, role: Role) -> Option<CoachCommand> {
    let team = if role == Role::Trainer { reader.word()? } else { "" };
    let number = reader.integer()?;
    let player_type = reader.integer();
    if player_type.is_none() {
        reader.keyword("goalie").filter(|()| role != Role::Trainer)?;
    }
    Some(CoachCommand::Substitute { team: team.into(), number, player_type })
}

fn placing(reader: &mut Reader) -> Result<CoachCommand, Refusal> {
    let player = match reader.head() {
        Some("ball") => None,
        Some("player") => {
            let number = |reader: &mut Reader| reader.integer().filter(|n| (1..=11).contains(n));
            let player = reader.word().zip(number(reader)).ok_or(ILLEGAL_OBJECT)?;
            // Such as the `goalie` with which `look` names it.
            reader.run_of(|byte| byte != b')');
            Some(player)
        }
        _ => return Err(ILLEGAL_OBJECT),
    };
    reader.close().ok_or(ILLEGAL_OBJECT)?;
    let numbers = std::iter::from_fn(|| reader.number().map(|n| bound(n, -FARTHEST, FARTHEST)));
    let numbers = Vec::from_iter(numbers.take(5));
    let is_no_number = |word: &str| word.parse::<f64>().is_ok_and(|it| !it.is_finite());
    let (pos, body, vel) = match *numbers {
        _ if numbers.len() < 5 && reader.word().is_some_and(is_no_number) => {
            return Err(ILLEGAL_OBJECT);
        }
        [x, y] => (Vec2::new(x, y), None, None),
        [x, y, body] => (Vec2::new(x, y), Some(body), None),
        [x, y, body, vx, vy] => (Vec2::new(x, y), Some(body), Some(Vec2::new(vx, vy))),
        [_, _, _, _] => return Err(ILLEGAL_FORM),
        _ => return Err(ILLEGAL_OBJECT),
    };
    Ok(match player {
        None => CoachCommand::MoveBall(MoveBall { pos, vel: vel.unwrap_or_default() }),
        Some((team, number)) => {
            CoachCommand::MovePlayer { team: team.into(), number, pos, body, vel }
        }
    })
}

impl CoachCommand {
    /// What the other modules must do for this command, if anything.
    pub fn request(
        &self,
        role: Role,
        world: &World,
        settings: &Settings,
    ) -> Option<Result<Kind, Refusal>> {
        let server = &settings.server;
        let longest_speech = server.say_coach_msg_size.unsigned_abs() as usize;
        Some(match (self, role) {
            (Self::Start, _) => Ok(Kind::Start(Nothing {})),
            (Self::Recover, _) => Ok(Kind::Recover(Nothing {})),
            (Self::ChangeMode(mode), _) => Ok(Kind::ChangeMode(*mode)),
            (Self::MoveBall(placing), _) => Ok(Kind::MoveBall(*placing)),
            (Self::TeamGraphic(tile), _) => Ok(Kind::Graphic(tile.clone())),
            (Self::Say(words), Role::Trainer) => {
                Ok(Kind::Announce(words.chars().take(longest_speech).collect()))
            }
            (Self::Say(datagram), Role::Coach(side)) => {
                let advice = clang::parse(datagram, side, longest_speech);
                advice.map(Kind::Advise).ok_or("(error could_not_parse_say)")
            }
            (&Self::MovePlayer { ref team, number, pos, body, vel }, _) => {
                // rcssserver confirms the move of an unknown team's player, and does nothing.
                let player = PlayerId::new(world.side_named(team)?, number)?;
                let body =
                    body.map(|body| bound(body, server.minmoment, server.maxmoment).to_radians());
                Ok(Kind::MovePlayer(MovePlayer { player, pos, body, vel }))
            }
            (&Self::Substitute { ref team, number, player_type }, _) => {
                let side = match role {
                    Role::Coach(side) => Ok(side),
                    Role::Trainer => world.side_named(team).ok_or("(warning no_team_found)"),
                };
                let by_trainer = role == Role::Trainer;
                side.map(|side| {
                    Kind::Substitute(Substitute { side, number, player_type, by_trainer })
                })
            }
            _ => return None,
        })
    }

    /// The answer once the command has been carried out. Empty if it has none, or if the answer
    /// depends on the match.
    pub fn confirmation(&self, role: Role) -> String {
        let switch = |on: &bool| if *on { "on" } else { "off" };
        let what = match self {
            Self::Done | Self::Bye | Self::Look | Self::TeamNames | Self::CheckBall => {
                return String::new();
            }
            Self::Eye(on) => format!("eye {}", switch(on)),
            Self::Ear(on) => format!("ear {}", switch(on)),
            Self::Compression(level) => format!("compression {level}"),
            Self::Start => "start".into(),
            Self::Recover => "recover".into(),
            Self::ChangeMode(_) => "change_mode".into(),
            Self::MoveBall(_) | Self::MovePlayer { .. } => "move".into(),
            Self::Say(_) => "say".into(),
            Self::TeamGraphic(tile) => format!("team_graphic {} {}", tile.x, tile.y),
            Self::Substitute { team, number, player_type } => {
                let team = if role == Role::Trainer { format!("{team} ") } else { String::new() };
                let new = player_type.map_or("goalie".into(), |kind| kind.to_string());
                format!("change_player_type {team}{number} {new}")
            }
        };
        format!("(ok {what})")
    }
}

/// The answer to `(check_ball)`.
pub fn check_ball(world: &World, settings: &Settings) -> String {
    let (ball, size) = (world.ball.pos, settings.server.ball_size);
    let in_goal = |end: f64| {
        let (mouth, back) = (HALF_LENGTH + size, HALF_LENGTH + size + GOAL_DEPTH);
        Rect::across(end * mouth, end * back, settings.server.goal_width + POST_RADIUS)
            .contains(ball)
    };
    let place = match () {
        () if in_goal(-1.0) => "goal_l",
        () if in_goal(1.0) => "goal_r",
        () if PITCH.grown(size).contains(ball) => "in_field",
        () => "out_of_field",
    };
    format!("(ok check_ball {} {place})", world.clock.time)
}
