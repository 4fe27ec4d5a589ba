//! A client's first datagram.

use std::ops::RangeInclusive;

use crate::sexp::Reader;
use crate::{ILLEGAL_FORM, Refusal};

/// The protocols that we speak. A fractional version counts as its whole part.
pub const PROTOCOLS: RangeInclusive<u32> = 7..=19;

pub(crate) const LONGEST_TEAM_NAME: usize = 15;
const LONGEST_COACH_NAME: usize = 127;
/// What a player or trainer that names no version is taken to speak, and what a coach is.
const UNSTATED_PROTOCOL: u32 = 3;
const UNSTATED_COACH_PROTOCOL: u32 = 5;

/// What can come to the players' port.
#[derive(Debug, PartialEq)]
pub enum PlayerInit<'a> {
    Init { team: &'a str, protocol: u32, goalie: bool },
    Reconnect { team: &'a str, number: i32 },
    Monitor,
}

#[derive(Debug, PartialEq)]
pub struct CoachInit<'a> {
    pub team: &'a str,
    pub name: &'a str,
    pub protocol: u32,
}

pub fn player(text: &str) -> Result<PlayerInit<'_>, Refusal> {
    let mut reader = Reader::new(text);
    match reader.head() {
        Some("dispinit") => Ok(PlayerInit::Monitor),
        Some("reconnect") if text.starts_with("(reconnect ") => {
            let (team, number) = reader.word().zip(reader.integer()).ok_or(ILLEGAL_FORM)?;
            Ok(PlayerInit::Reconnect { team, number })
        }
        Some("init") if text.starts_with("(init ") => {
            let team = reader.run_of(in_name).ok_or("(error illegal_teamname)")?;
            if team.len() > LONGEST_TEAM_NAME || !reader.rest().starts_with(['(', ')']) {
                return Err("(error illegal_teamname_or_too_long_teamname)");
            }
            let (mut protocol, mut goalie) = (UNSTATED_PROTOCOL, false);
            while reader.close().is_none() {
                if let Some(rest) = reader.rest().strip_prefix("(goalie)") {
                    (goalie, reader) = (true, Reader::new(rest));
                } else if reader.rest().starts_with("(version ") {
                    protocol = version(&mut reader).ok_or(ILLEGAL_FORM)?;
                } else {
                    return Err(ILLEGAL_FORM);
                }
            }
            Ok(PlayerInit::Init { team, protocol, goalie })
        }
        _ => Err("(error unknown_command)"),
    }
}

pub fn coach(text: &str) -> Result<CoachInit<'_>, Refusal> {
    let mut reader = Reader::new(text.strip_prefix("(init").ok_or(ILLEGAL_FORM)?);
    let team = reader.run_of(in_name).ok_or(ILLEGAL_FORM)?;
    let nameless = reader.rest().starts_with(['(', ')']).then_some("");
    let name = nameless.or_else(|| reader.run_of(in_name)).ok_or(ILLEGAL_FORM)?;
    if name.len() > LONGEST_COACH_NAME || !reader.rest().starts_with(['(', ')']) {
        return Err("(error illegal_coachname_or_too_long_coachname)");
    }
    let unstated = reader.close().map(|()| UNSTATED_COACH_PROTOCOL);
    Ok(CoachInit { team, name, protocol: unstated.or(version(&mut reader)).ok_or(ILLEGAL_FORM)? })
}

/// The trainer's protocol.
pub fn trainer(text: &str) -> Result<u32, Refusal> {
    let mut reader = Reader::new(text);
    reader.head().filter(|&head| head == "init").ok_or(ILLEGAL_FORM)?;
    let protocol = version(&mut reader).unwrap_or(UNSTATED_PROTOCOL);
    if protocol == 0 { Err(ILLEGAL_FORM) } else { Ok(protocol) }
}

fn version(reader: &mut Reader) -> Option<u32> {
    reader.head().filter(|&head| head == "version")?;
    let version = reader.number()?;
    reader.close().map(|()| version as u32)
}

/// rcssserver's pattern is `[+-_a-zA-Z0-9]`, in which `+-_` is a range. Teams rely on its `.`.
fn in_name(byte: u8) -> bool {
    matches!(byte, b'+'..=b'_' | b'a'..=b'z')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_player_must_space_its_init_as_rcssserver_wants() {
        let check = |text, expected| assert_eq!(player(text).err(), expected, "{text}");
        check("(init  Left  (version 19) )", None);
        check("(init Left(version 19))", None);
        check("(init)", Some("(error unknown_command)"));
        check("( init Left (version 19))", Some("(error unknown_command)"));
        check("(init Left ( version 19))", Some(ILLEGAL_FORM));
        check("(init Left (version 19) ( goalie ))", Some(ILLEGAL_FORM));
        check("(init Left (version 19)", Some(ILLEGAL_FORM));
    }
}
