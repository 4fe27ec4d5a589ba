//! A client's first datagram.

use std::ops::RangeInclusive;

use crate::sexp::Reader;
use crate::{ILLEGAL_FORM, Refusal};

/// The protocols that we speak. A fractional version counts as its whole part.
pub const PROTOCOLS: RangeInclusive<u32> = 7..=19;

const LONGEST_TEAM_NAME: usize = 15;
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
        Some("reconnect") => {
            let (team, number) = reader.word().zip(reader.integer()).ok_or(ILLEGAL_FORM)?;
            Ok(PlayerInit::Reconnect { team, number })
        }
        Some("init") => {
            let team = reader.run_of(in_name).ok_or("(error illegal_teamname)")?;
            if team.len() > LONGEST_TEAM_NAME || !reader.rest().starts_with(['(', ')']) {
                return Err("(error illegal_teamname_or_too_long_teamname)");
            }
            let (mut protocol, mut goalie) = (UNSTATED_PROTOCOL, false);
            while reader.close().is_none() && !reader.is_at_end() {
                match reader.attempt(version) {
                    Some(stated) => protocol = stated,
                    None if reader.head() == Some("goalie") && reader.close().is_some() => {
                        goalie = true
                    }
                    None => return Err(ILLEGAL_FORM),
                }
            }
            Ok(PlayerInit::Init { team, protocol, goalie })
        }
        _ => Err("(error unknown_command)"),
    }
}

pub fn coach(text: &str) -> Result<CoachInit<'_>, Refusal> {
    let mut reader = Reader::new(text);
    let team = reader.head().filter(|&head| head == "init").and_then(|_| reader.run_of(in_name));
    let team = team.ok_or(ILLEGAL_FORM)?;
    let name = reader.run_of(in_name).unwrap_or_default();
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
    Ok(version(&mut reader).unwrap_or(UNSTATED_PROTOCOL))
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
