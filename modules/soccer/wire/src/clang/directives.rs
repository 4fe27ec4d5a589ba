//! What players are told to do, and on which conditions.

use super::parser::Parser;
use super::tokens::{BALL_MOVES, PLAY_MODES, Token};

const QUANTITIES: [&str; 4] = ["time", "our_goals", "opp_goals", "goal_diff"];
const COMPARISONS: [&str; 6] = ["<", "<=", "==", "!=", ">=", ">"];

impl Parser<'_> {
    pub fn condition(&mut self) -> Option<String> {
        if self.sees_text() {
            // rcssserver puts a second pair of quotes around this one kind of name.
            return Some(format!("\"{}\"", self.name_with_quotes()?));
        }
        if self.sees_list(&QUANTITIES) || matches!(self.peek(1), Some(Token::Integer(_))) {
            return self.bracketed(Self::comparison);
        }
        self.form(|parser, head| match head {
            "true" | "false" => Some(Vec::new()),
            "and" | "or" => parser.several(Self::condition),
            "not" => Some(vec![parser.condition()?]),
            "playm" => Some(vec![parser.one_of(&PLAY_MODES)?.into()]),
            "bpos" => Some(vec![parser.region()?]),
            "bowner" => Some(vec![parser.team()?, parser.players()?]),
            "ppos" => {
                let (team, players) = (parser.team()?, parser.players()?);
                let (fewest, most) = (parser.integer()?, parser.integer()?);
                Some(vec![team, players, fewest, most, parser.region()?])
            }
            "unum" => {
                parser.only_in(8);
                let variable = parser.variable().or_else(|| parser.name_with_quotes())?;
                Some(vec![variable, parser.players()?])
            }
            _ => None,
        })
    }

    /// It is printed with the quantity first, whichever way it came.
    fn comparison(&mut self) -> Option<String> {
        self.only_in(8);
        let (quantity, sign, number) = if let Some(number) = self.integer() {
            let sign = mirrored(self.one_of(&COMPARISONS)?);
            (self.one_of(&QUANTITIES)?, sign, number)
        } else {
            (self.one_of(&QUANTITIES)?, self.one_of(&COMPARISONS)?, self.integer()?)
        };
        Some(format!("({quantity} {sign} {number})"))
    }

    pub fn directive(&mut self) -> Option<String> {
        if self.sees_text() {
            return self.name();
        }
        self.form(|parser, head| {
            matches!(head, "do" | "dont").then_some(())?;
            Some(vec![parser.team()?, parser.players()?, parser.several(Self::action)?.concat()])
        })
    }

    pub fn action(&mut self) -> Option<String> {
        if self.sees_text() {
            return self.name();
        }
        self.form(|parser, head| {
            if !matches!(head, "pos" | "home" | "bto" | "mark" | "markl" | "oline" | "htype") {
                parser.only_in(8);
            }
            Some(match head {
                "shoot" | "hold" | "intercept" => Vec::new(),
                "htype" => vec![parser.integer()?],
                "mark" | "tackle" => vec![parser.players()?],
                "bto" | "markl" | "pass" if parser.sees("{") => vec![parser.players()?],
                "bto" => vec![parser.region()?, parser.ball_moves()?],
                "pos" | "home" | "oline" | "markl" | "pass" | "dribble" | "clear" => {
                    vec![parser.region()?]
                }
                _ => return None,
            })
        })
    }

    fn ball_moves(&mut self) -> Option<String> {
        let given = self.set_of(|parser| parser.one_of(&BALL_MOVES))?;
        let letters: String = BALL_MOVES.into_iter().filter(|way| given.contains(way)).collect();
        Some(format!("{{{letters}}}"))
    }
}

fn mirrored(sign: &str) -> &str {
    match sign {
        "<" => ">",
        "<=" => ">=",
        ">=" => "<=",
        ">" => "<",
        symmetric => symmetric,
    }
}
