//! The standard coach language. A message is checked and rewritten in one pass, and never
//! interpreted: what it means is up to the players.
//!
//! The text comes out as rcssserver prints it, slips included, since players' parsers have been
//! written against that.

mod directives;
mod messages;
mod parser;
mod regions;
#[cfg(test)]
mod tests;
mod tokens;

use fuss_soccer_model::{Advice, Side};

use self::parser::Parser;
use crate::MAX_DATAGRAM;

/// What fits in a datagram with `(hear TIME online_coach_right ...)` around it.
const LONGEST_TEXT: usize = MAX_DATAGRAM - 64;

/// Reads a whole `(say (...))` datagram.
///
/// A player understands the message if its oldest version is at most the message's `newest`, and
/// its newest at least the message's `oldest`. One that mixes forms of version 7 with forms of 8
/// has `oldest` 8 and `newest` 7, and so needs a player that knows both.
pub fn parse(command: &str, side: Side, longest_freeform: usize) -> Option<Advice> {
    if command.len() > MAX_DATAGRAM {
        return None;
    }
    let tokens = tokens::split(command)?;
    let mut parser = Parser::new(&tokens);
    let (kind, text) = parser.bracketed(|parser| {
        parser.one_of(&["say"])?;
        parser.message(longest_freeform)
    })?;
    let Parser { oldest, newest, .. } = parser;
    let is_sound = parser.peek(0).is_none() && text.len() <= LONGEST_TEXT;
    is_sound.then_some(Advice { side, kind: kind.into(), text, oldest, newest })
}
