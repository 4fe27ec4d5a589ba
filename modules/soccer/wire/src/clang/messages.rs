//! The kinds of message, and the definitions and rules in them.

use fuss_soccer_model::advice::Kind;

use super::parser::Parser;
use super::tokens::Token;

impl Parser<'_> {
    pub fn message(&mut self, longest_freeform: usize) -> Option<(Kind, String)> {
        let mut kind = Kind::Freeform;
        let text = self.form(|parser, head| {
            let parts;
            (kind, parts) = match head {
                "freeform" => (Kind::Freeform, vec![parser.text(longest_freeform)?]),
                "meta" => (Kind::Meta, parser.several(Self::version)?),
                "info" => (Kind::Info, parser.several(Self::timed_rule)?),
                "advice" => (Kind::Advice, parser.several(Self::timed_rule)?),
                "define" => (Kind::Define, parser.several(Self::definition)?),
                "delete" => (Kind::Del, vec![parser.rule_names()?]),
                "rule" => (Kind::Rule, vec![parser.several(Self::switch)?.concat()]),
                _ => return None,
            };
            Some(parts)
        })?;
        match kind {
            Kind::Meta | Kind::Info | Kind::Advice => self.only_in(7),
            Kind::Del | Kind::Rule => self.only_in(8),
            Kind::Freeform | Kind::Define => {}
        }
        Some((kind, text))
    }

    fn version(&mut self) -> Option<String> {
        self.form(|parser, head| (head == "ver").then_some(vec![parser.number()?]))
    }

    fn timed_rule(&mut self) -> Option<String> {
        self.bracketed(|parser| {
            if parser.one_of(&["clear"]).is_some() {
                return Some("(clear)".into());
            }
            let (lifetime, condition) = (parser.integer()?, parser.condition()?);
            let directives = parser.several(Self::directive)?.join(" ");
            Some(format!("({lifetime} {condition} {directives})"))
        })
    }

    fn definition(&mut self) -> Option<String> {
        self.form(|parser, head| match head {
            "definec" => Some(vec![parser.name()?, parser.condition()?]),
            "defined" => Some(vec![parser.name()?, parser.directive()?]),
            "definer" => Some(vec![parser.name()?, parser.region()?]),
            "definea" => Some(vec![parser.name()?, parser.action()?]),
            "definerule" => {
                parser.only_in(8);
                let (name, purpose) = (parser.variable()?, parser.one_of(&["model", "direc"])?);
                Some(vec![name, purpose.into(), parser.rule()?])
            }
            _ => None,
        })
    }

    /// A condition with directives or with further rules, or the names of other rules.
    fn rule(&mut self) -> Option<String> {
        if !self.sees("(") || matches!(self.peek(1), Some(Token::Variable(_))) {
            return self.rule_names();
        }
        self.bracketed(|parser| {
            let condition = parser.condition()?;
            let has_directives = parser.sees_text() || parser.sees_list(&["do", "dont"]);
            let body = parser.several(if has_directives { Self::directive } else { Self::rule })?;
            Some(format!("({condition} {})", body.join(" ")))
        })
    }

    fn switch(&mut self) -> Option<String> {
        self.form(|parser, head| matches!(head, "on" | "off").then_some(vec![parser.rule_names()?]))
    }

    fn rule_names(&mut self) -> Option<String> {
        if !self.sees("(") {
            return self.variable().or_else(|| self.one_of(&["all"]).map(String::from));
        }
        let mut names = self.bracketed(|parser| parser.several(Self::variable))?;
        if names.len() == 1 { names.pop() } else { Some(format!("({})", names.join(" "))) }
    }
}
