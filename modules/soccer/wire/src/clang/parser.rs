//! A position among the tokens, and the smallest parts of the grammar. Each part returns its text
//! as players get it, or `None` for a mistake, after which nothing more is read.

use super::tokens::Token;
use crate::put;

/// Real coaches nest about ten deep. This bounds the stack, and how often text is copied.
pub const DEEPEST: usize = 64;
pub const LONGEST_NAME: usize = 8;

pub struct Parser<'a> {
    tokens: &'a [Token<'a>],
    depth: usize,
    /// The versions of the language that have all the forms read so far.
    pub oldest: u32,
    pub newest: u32,
}

impl<'a> Parser<'a> {
    pub fn new(tokens: &'a [Token<'a>]) -> Self {
        Self { tokens, depth: 0, oldest: 7, newest: 8 }
    }

    /// Notes a form that only this version has.
    pub fn only_in(&mut self, version: u32) {
        self.oldest = self.oldest.max(version);
        self.newest = self.newest.min(version);
    }

    pub fn peek(&self, ahead: usize) -> Option<Token<'a>> {
        self.tokens.get(ahead).copied()
    }

    pub fn sees(&self, key: &str) -> bool {
        self.peek(0) == Some(Token::Key(key))
    }

    pub fn sees_text(&self) -> bool {
        matches!(self.peek(0), Some(Token::Text(_)))
    }

    /// Whether a list comes next that begins with one of these words.
    pub fn sees_list(&self, heads: &[&str]) -> bool {
        self.sees("(") && matches!(self.peek(1), Some(Token::Key(head)) if heads.contains(&head))
    }

    /// Moves on only if `accept` makes something of the next token.
    pub fn take<T>(&mut self, accept: impl FnOnce(Token<'a>) -> Option<T>) -> Option<T> {
        let (&token, rest) = self.tokens.split_first()?;
        accept(token).inspect(|_| self.tokens = rest)
    }

    pub fn one_of(&mut self, keys: &[&str]) -> Option<&'a str> {
        self.take(|token| match token {
            Token::Key(key) if keys.contains(&key) => Some(key),
            _ => None,
        })
    }

    pub fn key(&mut self) -> Option<&'a str> {
        self.take(|token| if let Token::Key(key) = token { Some(key) } else { None })
    }

    pub fn bracketed<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.one_of(&["("]).filter(|_| self.depth < DEEPEST)?;
        self.depth += 1;
        let inside = read(self)?;
        self.depth -= 1;
        self.one_of(&[")"]).map(|_| inside)
    }

    /// `(HEAD PART PART ...)`, where `parts` is told the head.
    pub fn form(
        &mut self,
        parts: impl FnOnce(&mut Self, &'a str) -> Option<Vec<String>>,
    ) -> Option<String> {
        self.bracketed(|parser| {
            let head = parser.key()?;
            let parts = parts(parser, head)?;
            let space = if parts.is_empty() { "" } else { " " };
            Some(format!("({head}{space}{})", parts.join(" ")))
        })
    }

    /// One or more, up to a closing bracket or brace.
    pub fn several<T>(&mut self, mut read: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = vec![read(self)?];
        while !self.sees(")") && !self.sees("}") {
            items.push(read(self)?);
        }
        Some(items)
    }

    pub fn set_of<T>(&mut self, read: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        self.one_of(&["{"])?;
        let members = self.several(read)?;
        self.one_of(&["}"]).map(|_| members)
    }

    /// In its quotes.
    pub fn text(&mut self, longest: usize) -> Option<String> {
        self.take(|token| match token {
            Token::Text(text) if text.len() <= longest => Some(format!("\"{text}\"")),
            _ => None,
        })
    }

    pub fn name(&mut self) -> Option<String> {
        self.text(LONGEST_NAME)
    }

    /// In some places rcssserver takes the quotes to be part of a name.
    pub fn name_with_quotes(&mut self) -> Option<String> {
        self.text(LONGEST_NAME - 2)
    }

    pub fn variable(&mut self) -> Option<String> {
        self.take(|token| match token {
            Token::Variable(name) if name.len() <= LONGEST_NAME => Some(name.into()),
            _ => None,
        })
    }

    pub fn integer(&mut self) -> Option<String> {
        self.take(|token| if let Token::Integer(n) = token { Some(n.to_string()) } else { None })
    }

    pub fn number(&mut self) -> Option<String> {
        let number = self.take(|token| match token {
            Token::Integer(number) => Some(f64::from(number)),
            Token::Real(number) => Some(number),
            _ => None,
        })?;
        let mut text = String::new();
        put!(&mut text, number);
        Some(text)
    }

    pub fn team(&mut self) -> Option<String> {
        self.one_of(&["our", "opp"]).map(String::from)
    }

    /// rcssserver checks no range. It keeps the number unsigned, with 12 standing for none.
    pub fn uniform_number(&mut self) -> Option<String> {
        self.take(|token| match token {
            Token::Integer(12) => Some("(null)".into()),
            Token::Integer(number) => Some(number.cast_unsigned().to_string()),
            _ => None,
        })
    }

    /// rcssserver prints the set backwards, and its names without their quotes.
    pub fn players(&mut self) -> Option<String> {
        let mut players = self.set_of(|parser| {
            parser.uniform_number().or_else(|| {
                parser.only_in(8);
                parser.variable().or_else(|| Some(parser.name()?.replace('"', "")))
            })
        })?;
        players.reverse();
        Some(format!("{{{}}}", players.join(" ")))
    }
}
