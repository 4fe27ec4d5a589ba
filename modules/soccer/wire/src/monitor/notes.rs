//! What monitors and game logs get besides frames: the mode, the score, messages and logos.

use fuss_soccer_model::{Clock, Graphic, Side, World};

use super::{Format, one_line, quoted};
use crate::put;

/// Monitors keep a message in 2048 bytes, with its NUL.
const LONGEST_MESSAGE: usize = 2047;

/// Where a monitor is to show a message.
#[derive(Clone, Copy)]
pub enum Board {
    Messages = 1,
    Log = 2,
}

pub fn play_mode(world: &World, format: Format) -> String {
    let mut out = String::new();
    if format == Format::Json {
        out.push_str(r#"{"playmode":{"#);
        put_json_clock(&mut out, world.clock);
        put!(&mut out, r#","mode":""#, world.mode, r#""}}"#);
    } else {
        put!(&mut out, "(playmode ", world.clock.time, ' ', world.mode, ')');
    }
    out
}

/// The names and the score.
pub fn teams(world: &World, format: Format) -> String {
    let mut out = String::new();
    if format == Format::Json {
        out.push_str(r#"{"team":{"#);
        put_json_clock(&mut out, world.clock);
        out.push(',');
        put_json_teams(&mut out, world);
        out.push_str("}}");
    } else {
        put!(&mut out, "(team ", world.clock.time, ' ');
        put_teams(&mut out, world);
        out.push(')');
    }
    out
}

pub fn message(text: &str, board: Board, clock: Clock, format: Format) -> String {
    whole_message(&text[..text.floor_char_boundary(LONGEST_MESSAGE)], board, clock, format)
}

/// Text readers take all up to the line's last quote as the message, and know no escapes.
fn whole_message(text: &str, board: Board, clock: Clock, format: Format) -> String {
    let (mut out, text, board) = (String::new(), one_line(text), board as u32);
    if format == Format::Json {
        out.push_str(r#"{"msg":{"#);
        put_json_clock(&mut out, clock);
        put!(&mut out, r#","board":"#, board, r#","message":"#, quoted(&text), "}}");
    } else {
        put!(&mut out, "(msg ", clock.time, ' ', board, " \"", text, "\")");
    }
    out
}

pub fn graphic(Graphic { side, x, y, xpm }: &Graphic, clock: Clock, format: Format) -> String {
    let (side, xpm) = (side.name(), xpm.iter().map(|line| quoted(line)).collect::<Vec<_>>());
    if format == Format::Json {
        let xpm = xpm.join(",");
        format!(r#"{{"team_graphic":{{"side":"{side}","x":{x},"y":{y},"xpm":[{xpm}]}}}}"#)
    } else {
        // rcssserver leaves the outer bracket open.
        let text = format!("(team_graphic_{side} ({x} {y} {})", xpm.join(" "));
        whole_message(&text, Board::Messages, clock, format)
    }
}

pub(super) fn put_teams(out: &mut String, World { left, right, .. }: &World) {
    let breaks_a_word = |c: char| !c.is_ascii_graphic() || matches!(c, '(' | ')' | '"');
    for team in [left, right] {
        match team.name.as_str() {
            "" => out.push_str("null "),
            name => put!(out, name.replace(breaks_a_word, "_"), ' '),
        }
    }
    put!(out, left.score, ' ', right.score);
    if left.penalties_taken > 0 || right.penalties_taken > 0 {
        for team in [left, right] {
            let missed = team.penalties_taken.saturating_sub(team.penalties_scored);
            put!(out, ' ', team.penalties_scored, ' ', missed);
        }
    }
}

pub(super) fn put_json_teams(out: &mut String, world: &World) {
    for side in Side::BOTH {
        let team = &world[side];
        let name = if team.name.is_empty() { "null".into() } else { quoted(&team.name) };
        put!(out, side.pick("\"l\"", ",\"r\""), r#":{"name":"#, name, r#","score":"#, team.score);
        if team.penalties_taken > 0 {
            let missed = team.penalties_taken.saturating_sub(team.penalties_scored);
            put!(out, r#","pen_score":"#, team.penalties_scored, r#","pen_miss":"#, missed);
        }
        out.push('}');
    }
}

pub(super) fn put_json_clock(out: &mut String, clock: Clock) {
    put!(out, r#""time":"#, clock.time);
    if clock.stoppage > 0 {
        put!(out, r#","stime":"#, clock.stoppage);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::monitor::example;

    fn check(write: impl Fn(Format) -> String, text: &str, json: &str) {
        assert_eq!(write(Format::Text(5)), text);
        assert_eq!(write(Format::Json), json);
    }

    #[test]
    fn the_score_has_penalties_once_one_is_taken() {
        let (mut world, _) = example();
        (world.left.penalties_taken, world.left.penalties_scored) = (3, 2);
        world.right.name = "a\\) \"".into();
        check(
            |format| teams(&world, format),
            r"(team 7 Left a\___ 1 0 2 1 0 0)",
            concat!(
                r#"{"team":{"time":7,"stime":2,"#,
                r#""l":{"name":"Left","score":1,"pen_score":2,"pen_miss":1},"#,
                r#""r":{"name":"a\\) \"","score":0}}}"#
            ),
        );
    }

    #[test]
    fn a_message_stays_on_its_line() {
        check(
            |format| message("(say \"a\nb\")", Board::Log, Clock::default(), format),
            r#"(msg 0 2 "(say "a b")")"#,
            r#"{"msg":{"time":0,"board":2,"message":"(say \"a b\")"}}"#,
        );
    }

    #[test]
    fn a_logo_comes_in_tiles() {
        let tile = Graphic { side: Side::Right, x: 2, y: 1, xpm: vec!["8 8".into(), "xx".into()] };
        check(
            |format| graphic(&tile, Clock::default(), format),
            r#"(msg 0 1 "(team_graphic_r (2 1 "8 8" "xx")")"#,
            r#"{"team_graphic":{"side":"r","x":2,"y":1,"xpm":["8 8","xx"]}}"#,
        );
    }
}
