//! What a player can send.

mod tokens;
mod writing;

use fuss_soccer_model::{Polar, Side, Vec2, ViewWidth};

use self::tokens::{integer, number, text};
use crate::is_speakable;
use crate::sexp::Reader;

/// Angles are in degrees, as the player gave them.
#[derive(Clone, Debug, PartialEq)]
pub enum PlayerCommand {
    Dash(Polar),
    DashLegs {
        left: Option<Polar>,
        right: Option<Polar>,
    },
    Turn(f64),
    Kick(Polar),
    /// Accepted, and without effect.
    LongKick,
    Tackle {
        direction: f64,
        foul: bool,
    },
    Catch(f64),
    Move(Vec2),
    TurnNeck(f64),
    PointTo(Option<Polar>),
    ChangeView {
        width: ViewWidth,
        low_quality: Option<bool>,
    },
    ChangeFocus(Polar),
    AttentionTo(Option<(TeamName, i32)>),
    Ear {
        on: bool,
        team: Option<TeamName>,
        partial: bool,
        complete: bool,
    },
    Say(String),
    SynchSee,
    GaussianSee,
    Clang {
        oldest: i32,
        newest: i32,
    },
    Compression(i32),
    SenseBody,
    Score,
    Done,
    Bye,
}

/// How a player refers to a team.
#[derive(Clone, Debug, PartialEq)]
pub enum TeamName {
    Our,
    Opp,
    Side(Side),
    Named(String),
}

/// The commands of a datagram. A `None` is the last item, and stands for the rest being malformed.
pub fn parse(text: &str) -> impl Iterator<Item = Option<PlayerCommand>> {
    let mut reader = Some(Reader::new(text));
    std::iter::from_fn(move || {
        let found = reader.as_mut().map(command)?;
        reader.take_if(|reader| found.is_none() || reader.is_at_end());
        Some(found)
    })
}

fn command(reader: &mut Reader) -> Option<PlayerCommand> {
    use PlayerCommand::*;
    if let Some(words) = bare_speech(reader) {
        return Some(Say(words.into()));
    }
    let command = match reader.head()? {
        "dash" => dash(reader)?,
        "turn" => Turn(number(reader)?),
        "turn_neck" => TurnNeck(number(reader)?),
        "done" => Done,
        "kick" => Kick(polar(reader)?),
        "long_kick" => polar(reader).map(|_| LongKick)?,
        "tackle" => {
            Tackle { direction: number(reader)?, foul: reader.attempt(flag).unwrap_or(false) }
        }
        "catch" => Catch(number(reader)?),
        "move" => Move(Vec2::new(number(reader)?, number(reader)?)),
        "pointto" if reader.keyword("off").is_some() => PointTo(None),
        "pointto" => PointTo(Some(polar(reader)?)),
        "attentionto" if reader.keyword("off").is_some() => AttentionTo(None),
        "attentionto" => AttentionTo(Some((team(reader)?, integer(reader)?))),
        "change_view" => change_view(reader)?,
        "change_focus" => ChangeFocus(polar(reader)?),
        "ear" => ear(reader)?,
        "say" => Say(text(reader)?.trim_matches('"').into()),
        "synch_see" => SynchSee,
        "gaussian_see" => GaussianSee,
        "clang" if reader.head()? == "ver" => {
            let (oldest, newest) = (integer(reader)?, integer(reader)?);
            reader.close().map(|()| Clang { oldest, newest })?
        }
        "compression" => Compression(integer(reader)?),
        "sense_body" => SenseBody,
        "score" => Score,
        "bye" => Bye,
        _ => return None,
    };
    reader.close().map(|()| command)
}

/// Speech without quotes runs to the last closing bracket that could be spoken, so it swallows
/// any commands that follow it, as in rcssserver.
fn bare_speech<'a>(reader: &mut Reader<'a>) -> Option<&'a str> {
    let rest = reader.rest().strip_prefix("(say ")?;
    let speakable = rest.bytes().take_while(|&byte| is_speakable(byte)).count();
    let end = rest[..speakable].rfind(')').filter(|&end| end > 0)?;
    *reader = Reader::new(&rest[end + 1..]);
    Some(&rest[..end])
}

fn polar(reader: &mut Reader) -> Option<Polar> {
    Some(Polar { length: number(reader)?, direction: number(reader)? })
}

fn flag(reader: &mut Reader) -> Option<bool> {
    match reader.word()? {
        "on" | "true" => Some(true),
        "off" | "false" => Some(false),
        _ => None,
    }
}

fn team(reader: &mut Reader) -> Option<TeamName> {
    if let Some(name) = text(reader) {
        return Some(TeamName::Named(name.into()));
    }
    reader.attempt(|reader| match reader.word()? {
        "our" => Some(TeamName::Our),
        "opp" => Some(TeamName::Opp),
        "l" | "left" => Some(TeamName::Side(Side::Left)),
        "r" | "right" => Some(TeamName::Side(Side::Right)),
        _ => None,
    })
}

fn dash(reader: &mut Reader) -> Option<PlayerCommand> {
    if let Some(length) = number(reader) {
        return Some(PlayerCommand::Dash(Polar {
            length,
            direction: number(reader).unwrap_or(0.0),
        }));
    }
    let (mut left, mut right) = (None, None);
    while let Some(side) = reader.head() {
        let leg = match side {
            "l" | "left" if left.is_none() => &mut left,
            "r" | "right" if right.is_none() => &mut right,
            _ => return None,
        };
        *leg = Some(polar(reader)?);
        reader.close()?;
    }
    left.or(right).map(|_| PlayerCommand::DashLegs { left, right })
}

fn change_view(reader: &mut Reader) -> Option<PlayerCommand> {
    let width = match reader.word()? {
        "narrow" => ViewWidth::Narrow,
        "normal" => ViewWidth::Normal,
        "wide" => ViewWidth::Wide,
        _ => return None,
    };
    let low_quality = match reader.word() {
        None => None,
        Some("low") => Some(true),
        Some("high") => Some(false),
        Some(_) => return None,
    };
    Some(PlayerCommand::ChangeView { width, low_quality })
}

fn ear(reader: &mut Reader) -> Option<PlayerCommand> {
    let only_partial = |reader: &mut Reader| match reader.word()? {
        "partial" | "p" => Some(true),
        "complete" | "c" => Some(false),
        _ => None,
    };
    reader.open()?;
    let on = reader.word().filter(|word| matches!(*word, "on" | "off"))? == "on";
    let (team, only_partial) = match reader.attempt(only_partial) {
        None => (team(reader), reader.attempt(only_partial)),
        given => (None, given),
    };
    reader.close()?;
    let (partial, complete) = (only_partial != Some(false), only_partial != Some(true));
    Some(PlayerCommand::Ear { on, team, partial, complete })
}
