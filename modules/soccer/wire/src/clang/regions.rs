//! Regions of the pitch, and the points that span them.

use super::parser::Parser;
use crate::put;

impl Parser<'_> {
    pub fn region(&mut self) -> Option<String> {
        if self.sees_text() {
            return self.name();
        } else if self.sees_list(&["pt", "("]) {
            return self.point();
        } else if self.sees_list(&["reg"]) {
            let mut members = String::new();
            let unions = self.union(&mut members)?;
            return Some(vec!["(reg"; unions].join(" ") + &members);
        }
        self.form(|parser, head| match head {
            "null" => Some(Vec::new()),
            "arc" => {
                let centre = parser.point()?;
                let (inner, outer) = (parser.number()?, parser.number()?);
                let (start, span) = (parser.number()?, parser.number()?);
                Some(vec![centre, inner, outer, start, span])
            }
            "rec" => parser.corners(2, 8),
            "tri" => parser.corners(3, 8),
            // rcssserver leaves out the fourth corner.
            "quad" => parser.corners(4, 7).map(|corners| corners[..3].to_vec()),
            _ => None,
        })
    }

    fn corners(&mut self, count: usize, version: u32) -> Option<Vec<String>> {
        self.only_in(version);
        (0..count).map(|_| self.point()).collect()
    }

    /// In rcssserver an inner union takes in the members before it, so that all unions open at
    /// the start. This writes what follows those openings, and counts them.
    fn union(&mut self, members: &mut String) -> Option<usize> {
        let inner_unions = self.bracketed(|parser| {
            parser.one_of(&["reg"])?;
            parser.several(|parser| {
                if parser.sees_list(&["reg"]) {
                    return parser.union(members);
                }
                put!(members, ' ', parser.region()?);
                Some(0)
            })
        })?;
        members.push(')');
        Some(1 + inner_unions.iter().sum::<usize>())
    }

    fn point(&mut self) -> Option<String> {
        if !self.sees_list(&["pt"]) {
            return self.bracketed(Self::sum);
        }
        self.form(|parser, _| {
            if let Some(ball) = parser.one_of(&["ball"]) {
                Some(vec![ball.into()])
            } else if let Some(team) = parser.team() {
                Some(vec![team, parser.player()?])
            } else {
                let mut parts = vec![parser.number()?, parser.number()?];
                if parser.sees("(") {
                    parts.push(parser.point()?);
                }
                Some(parts)
            }
        })
    }

    fn player(&mut self) -> Option<String> {
        self.uniform_number().or_else(|| {
            self.only_in(8);
            self.variable().or_else(|| self.name_with_quotes())
        })
    }

    fn sum(&mut self) -> Option<String> {
        self.chain(&["+", "-"], |parser| parser.chain(&["*", "/"], Self::point))
    }

    /// `a + b - c` becomes `((a + b) - c)`.
    fn chain(
        &mut self,
        signs: &[&str],
        operand: fn(&mut Self) -> Option<String>,
    ) -> Option<String> {
        let (mut openings, mut text) = (String::new(), operand(self)?);
        while let Some(sign) = self.one_of(signs) {
            self.only_in(8);
            openings.push('(');
            put!(&mut text, ' ', sign, ' ', operand(self)?, ')');
        }
        Some(openings + &text)
    }
}
