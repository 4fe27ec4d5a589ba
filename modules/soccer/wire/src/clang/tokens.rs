//! Cutting a message into tokens. The longest match wins, so tokens need no space between them.

use crate::is_speakable;
use crate::sexp::numeral_length;

pub const PLAY_MODES: [&str; 17] = [
    "bko",
    "time_over",
    "play_on",
    "ko_our",
    "ko_opp",
    "ki_our",
    "ki_opp",
    "fk_our",
    "fk_opp",
    "ck_our",
    "ck_opp",
    "gk_our",
    "gk_opp",
    "gc_our",
    "gc_opp",
    "ag_our",
    "ag_opp",
];

/// Pass, dribble, clear and score. No variable may begin with one of these letters.
pub const BALL_MOVES: [&str; 4] = ["p", "d", "c", "s"];

#[rustfmt::skip]
const OTHER_KEYS: &[&str] = &[
    "(", ")", "{", "}", "+", "-", "*", "/", "<", "<=", "==", "!=", ">=", ">",
    "say", "hear", "online_coach_left", "online_coach_right", "unsupported_clang",
    "meta", "ver", "freeform", "info", "advice", "rule", "on", "off", "all", "delete",
    "define", "definec", "defined", "definer", "definea", "definerule", "model", "direc",
    "true", "false", "and", "or", "not", "ppos", "bpos", "bowner", "playm", "unum",
    "time", "our_goals", "opp_goals", "goal_diff",
    "do", "dont", "our", "opp", "pos", "home", "bto", "mark", "markl", "oline", "htype",
    "pass", "dribble", "clear", "shoot", "hold", "intercept", "tackle",
    "null", "quad", "arc", "reg", "tri", "rec", "pt", "ball",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    /// A reserved word or a sign.
    Key(&'a str),
    Variable(&'a str),
    /// Without its quotes.
    Text(&'a str),
    Integer(i32),
    Real(f64),
}

pub fn split(mut text: &str) -> Option<Vec<Token<'_>>> {
    let mut tokens = Vec::new();
    loop {
        text = text.trim_start_matches([' ', '\t', '\n']);
        if text.is_empty() {
            return Some(tokens);
        }
        let (token, length) = first_token(text)?;
        tokens.push(token);
        text = &text[length..];
    }
}

/// With its length.
fn first_token(text: &str) -> Option<(Token<'_>, usize)> {
    if let Some(rest) = text.strip_prefix('"') {
        let (inside, _) = rest.split_once('"')?;
        let is_text = !inside.is_empty() && inside.bytes().all(is_speakable);
        return is_text.then_some((Token::Text(inside), inside.len() + 2));
    }
    let number = &text[..numeral_length(text)];
    if !number.is_empty() {
        let token = if number.contains(['.', 'e', 'E']) {
            Token::Real(number.parse().ok().filter(|real: &f64| real.is_finite())?)
        } else {
            Token::Integer(number.parse().ok()?)
        };
        return Some((token, number.len()));
    }
    let keys = OTHER_KEYS.iter().chain(&PLAY_MODES).chain(&BALL_MOVES);
    let key = keys.filter(|&key| text.starts_with(key)).max_by_key(|key| key.len());
    match (key, leading_variable(text)) {
        (Some(key), variable) if key.len() >= variable.len() => Some((Token::Key(key), key.len())),
        (_, "") => None,
        (_, variable) => Some((Token::Variable(variable), variable.len())),
    }
}

fn leading_variable(text: &str) -> &str {
    if BALL_MOVES.iter().any(|letter| text.starts_with(letter)) {
        return "";
    }
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().unwrap_or_default()
}
