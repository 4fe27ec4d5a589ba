//! A player's arguments. As in rcssserver, each is the longest that can be read, so `10-20` is a
//! name, `1.5-20` two numbers, and `10.` a mistake.

use fuss_soccer_model::bound;

use crate::is_speakable;
use crate::sexp::{Reader, numeral_length};

/// No argument means anything beyond this, and its square is still a number.
const LARGEST: f64 = 1e9;

/// These cannot be names.
#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "attentionto", "bye", "c", "catch", "change_focus", "change_view", "clang", "complete",
    "compression", "dash", "done", "ear", "false", "gaussian_see", "high", "kick", "l", "left",
    "long_kick", "low", "move", "narrow", "normal", "off", "on", "opp", "our", "p", "partial",
    "pointto", "r", "right", "say", "score", "sense_body", "synch_see", "tackle", "true", "turn",
    "turn_neck", "ver", "wide",
];

pub fn number(reader: &mut Reader) -> Option<f64> {
    numeral(reader)?.parse().ok().map(|number| bound(number, -LARGEST, LARGEST))
}

pub fn integer(reader: &mut Reader) -> Option<i32> {
    numeral(reader)?.parse().ok()
}

/// A name, or speech in quotes, which are kept.
pub fn text<'a>(reader: &mut Reader<'a>) -> Option<&'a str> {
    let rest = reader.rest();
    let length = match Reader::new(rest).quoted() {
        Some(words) if !words.is_empty() && words.bytes().all(is_speakable) => words.len() + 2,
        _ => name_length(rest),
    };
    let is_text = length > numeral_length(rest) && !KEYWORDS.contains(&&rest[..length]);
    is_text.then(|| take(reader, length))
}

fn numeral<'a>(reader: &mut Reader<'a>) -> Option<&'a str> {
    let length = numeral_length(reader.rest());
    (length > 0 && length >= name_length(reader.rest())).then(|| take(reader, length))
}

fn take<'a>(reader: &mut Reader<'a>, length: usize) -> &'a str {
    let (token, rest) = reader.rest().split_at(length);
    *reader = Reader::new(rest);
    token
}

fn name_length(text: &str) -> usize {
    text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte)).count()
}

#[cfg(test)]
mod tests {
    use crate::player_command::parse;

    fn check(legal: bool, commands: &[&str]) {
        for command in commands {
            assert_eq!(parse(command).all(|parsed| parsed.is_some()), legal, "{command}");
        }
    }

    #[test]
    fn numbers() {
        check(true, &["(turn .5)", "(turn +5)", "(turn 1E+1)", "(dash 10.5.5)", "(dash 1.5-20)"]);
        check(false, &["(turn 10.)", "(turn 1.e1)", "(turn nan)", "(turn 0x10)", "(dash 10-20)"]);
    }

    #[test]
    fn names() {
        check(true, &["( say abc)", "(say \"a b\" )", "(ear (on Nobody))", "(ear (on \"Left\"))"]);
        check(false, &["( say 123)", "( say on)", "(say \"\")", "(ear (on dash))", "(ear (true))"]);
    }
}
