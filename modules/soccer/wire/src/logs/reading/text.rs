//! The records of a text log, one to a line.

use std::io::{self, BufRead};

use fuss_soccer_model::PlayMode;

use super::record::{Motion, Player, Record, Show, Team};
use crate::sexp::Reader;

/// Whether it starts as a line of a command log does, with a time and a tab.
pub fn is_command(text: &[u8]) -> bool {
    text.iter().find(|byte| !matches!(byte, b'0'..=b'9' | b',')) == Some(&b'\t')
}

/// The byte that ends each line, told from `text`, which follows the header. A carriage return
/// counts only where the header has no line feed, since a message may hold a stray one.
pub fn line_end(text: &[u8]) -> u8 {
    let blanks = &text[..text.len() - text.trim_ascii_start().len()];
    if blanks.contains(&b'\r') && !blanks.contains(&b'\n') { b'\r' } else { b'\n' }
}

pub fn read(
    source: &mut impl BufRead,
    line_end: u8,
    line: &mut Vec<u8>,
) -> io::Result<Option<Record>> {
    line.clear();
    source.read_until(line_end, line)?;
    let text = String::from_utf8_lossy(line);
    match parse(text.trim_ascii()) {
        _ if line.is_empty() => Ok(None),
        None if !line.ends_with(&[line_end]) => Err(io::ErrorKind::UnexpectedEof.into()),
        record => Ok(Some(record.unwrap_or(Record::Unreadable))),
    }
}

fn parse(line: &str) -> Option<Record> {
    if line.is_empty() {
        return Some(Record::Other);
    }
    let reader = &mut Reader::new(line);
    Some(match reader.head()? {
        "show" => Record::Show(show(reader)?),
        "playmode" => {
            reader.integer()?;
            Record::Mode(
                reader.word().and_then(PlayMode::from_name).filter(|_| reader.close().is_some())?,
            )
        }
        "team" => Record::Teams(reader.integer().and(teams(reader.rest().strip_suffix(')')?))?),
        "msg" => Record::Message(line.split_once('"')?.1.rsplit_once('"')?.0.into()),
        "server_param" => Record::Parameters(parameters(reader)),
        "player_type" => Record::PlayerType(parameters(reader)),
        _ => Record::Other,
    })
}

fn parameters(reader: &mut Reader) -> Vec<(String, String)> {
    std::iter::from_fn(|| Some((reader.head()?.into(), reader.finish_list()?.trim().into())))
        .collect()
}

/// Two names, two scores, and maybe each side's penalties scored and missed.
fn teams(text: &str) -> Option<[Team; 2]> {
    let words: Vec<_> = text.split_ascii_whitespace().collect();
    let number = |index: usize| words.get(index)?.parse().ok();
    let team = |side: usize| {
        Some(Team {
            score: number(2 + side)?,
            name: Some(words[side].into()).filter(|name| name != "null"),
            pen_score: number(4 + 2 * side).unwrap_or(0),
            pen_miss: number(5 + 2 * side).unwrap_or(0),
        })
    };
    Some([team(0)?, team(1)?])
}

fn show(reader: &mut Reader) -> Option<Show> {
    let mut show = Show { time: reader.integer()?.try_into().ok()?, ..Show::default() };
    while reader.close().is_none() {
        reader.open()?;
        match (reader.word(), reader.head()) {
            (Some("pm"), None) => {
                show.mode = PlayMode::from_number(reader.integer()?.try_into().ok()?);
            }
            (Some("tm"), None) => {
                show.teams = teams(reader.finish_list()?);
                continue;
            }
            (None, Some("b")) => {
                reader.close()?;
                let [x, y, vx, vy] = numbers(reader)?;
                show.ball = Motion { x, y, vx, vy };
            }
            (None, Some(side)) => show.players.push(player(side.parse().ok()?, reader)?),
            _ => return None,
        }
        reader.finish_list()?;
    }
    Some(show)
}

/// Up to the bracket that ends it.
fn player(side: char, reader: &mut Reader) -> Option<Player> {
    let (unum, (), r#type) = (reader.integer()?, reader.close()?, reader.integer()?);
    let state = u32::from_str_radix(reader.word()?.trim_start_matches("0x"), 16).ok()?;
    let [x, y, vx, vy, body, neck] = numbers(reader)?;
    let mut player =
        Player { side, unum, r#type, state, x, y, vx, vy, body, neck, ..Player::default() };
    let _where_it_points = numbers::<2>(reader);
    while let Some(part) = reader.head() {
        match part {
            "v" => player.vw = reader.word().and(reader.number())?,
            "s" => {
                [player.stamina, player.effort, player.recovery] = numbers(reader)?;
                player.capacity = reader.number().unwrap_or(-1.0);
            }
            "c" => {
                player.kick = reader.word()?.parse().ok()?;
                player.tackle = std::iter::from_fn(|| reader.word()).nth(7)?.parse().ok()?;
            }
            _ => {}
        }
        reader.finish_list()?;
    }
    Some(player)
}

fn numbers<const COUNT: usize>(reader: &mut Reader) -> Option<[f64; COUNT]> {
    let mut numbers = [0.0; COUNT];
    for number in &mut numbers {
        *number = reader.number()?;
    }
    Some(numbers)
}
