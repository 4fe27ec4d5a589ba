//! rcssserver's configuration language, in which its files and its command line are written.
//! What the names and values mean is left to the caller.

use std::path::{Path, PathBuf};

const COMMENT_MARKS: [&str; 3] = ["#", "//", "/*"];
const QUOTES: [char; 2] = ['\'', '"'];
const LINE_ENDS: [char; 2] = ['\n', '\r'];
const MOST_CHARACTERS_QUOTED: usize = 60;

#[derive(Clone, Debug, PartialEq)]
pub enum Statement<'a> {
    /// `server::half_time = 300`
    Set { name: &'a str, value: String },
    /// `include = FILE`
    Include(String),
    /// `help`, or `server::help` for one group.
    Help { group: Option<&'a str> },
}

/// Each statement with the number of its line. A mistake is the last item.
pub fn statements(text: &str) -> impl Iterator<Item = (usize, Result<Statement<'_>, String>)> {
    let mut scanner = Scanner { rest: text, line: 1 };
    std::iter::from_fn(move || {
        scanner.skip_blanks();
        if scanner.rest.is_empty() {
            return None;
        }
        let line = scanner.line;
        Some((line, scanner.statement().inspect_err(|_| scanner.rest = "")))
    })
}

/// A command line as one text. A statement, and even a quoted value, may span several arguments.
pub fn join_arguments(arguments: &[String]) -> String {
    arguments.iter().map(|argument| keep_whole(argument)).collect::<Vec<_>>().join(" ")
}

/// Whether `text` begins as a statement does, and so is not some other kind of option.
pub fn begins_statement(text: &str) -> bool {
    let name = text.split(|c| !is_in_name(c)).next().unwrap_or_default();
    name.contains("::") || name.eq_ignore_ascii_case("include")
}

/// A leading `~` as the home folder. This works on the text, since tidying the path would change a
/// command's arguments too.
pub fn expand_tilde(path: &Path) -> PathBuf {
    let rest = path.to_str().and_then(|text| text.strip_prefix('~'));
    match (rest.filter(|rest| rest.is_empty() || rest.starts_with('/')), std::env::home_dir()) {
        (Some(rest), Some(mut home)) => {
            home.as_mut_os_string().push(rest);
            home
        }
        _ => path.into(),
    }
}

/// Puts back the quotes that a shell has taken off a value with spaces.
fn keep_whole(argument: &str) -> String {
    let (name, value) = match argument.find('=') {
        Some(at) if begins_statement(argument.trim_start_matches('-')) => argument.split_at(at + 1),
        _ => ("", argument),
    };
    let value = if name.is_empty() { value } else { value.trim_start() };
    let is_quoted = QUOTES.iter().any(|&quote| value.starts_with(quote) && value.ends_with(quote));
    if argument.is_empty() || (value.contains(char::is_whitespace) && !is_quoted) {
        format!("{name}'{}'", value.replace('\'', "\\'"))
    } else {
        argument.into()
    }
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | ':' | '-')
}

struct Scanner<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Scanner<'a> {
    fn statement(&mut self) -> Result<Statement<'a>, String> {
        self.take_while(|c| c == '-');
        let name = self.take_while(is_in_name);
        let (group, last) = name.rsplit_once("::").map_or((None, name), |(a, b)| (Some(a), b));
        if name.is_empty() && self.rest.starts_with("/*") {
            return Err("this comment has no end. Close it with */".into());
        } else if name.is_empty() {
            let found = excerpt(self.rest);
            return Err(format!("expected an option such as server::half_time=300, not {found:?}"));
        } else if last.eq_ignore_ascii_case("help") {
            return Ok(Statement::Help { group });
        }
        let value =
            self.assigned_value().map_err(|fault| format!("{:?} {fault}", excerpt(name)))?;
        Ok(if name.eq_ignore_ascii_case("include") {
            Statement::Include(value)
        } else {
            Statement::Set { name, value }
        })
    }

    fn assigned_value(&mut self) -> Result<String, &'static str> {
        self.skip_blanks();
        self.rest = self.rest.strip_prefix('=').ok_or(
            "has no `=` after it. Write GROUP::NAME=VALUE, and quote a value that has spaces.",
        )?;
        self.skip_blanks();
        match self.rest.chars().next().filter(|first| QUOTES.contains(first)) {
            Some(quote) => self.quoted(quote).ok_or("has a value with no closing quote"),
            None => self.bare().ok_or("has no value. For empty text, write ''."),
        }
    }

    /// Only the quote itself can be escaped.
    fn quoted(&mut self, quote: char) -> Option<String> {
        let inside = self.rest.strip_prefix(quote)?;
        let (end, _) =
            inside.match_indices(quote).find(|&(at, _)| !inside[..at].ends_with('\\'))?;
        self.take(end + 2);
        Some(inside[..end].replace(&format!("\\{quote}"), &quote.to_string()))
    }

    /// A comment may follow a number or a flag with no space between, but a path may hold `//`.
    fn bare(&mut self) -> Option<String> {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '.' | '+' | '-');
        let (plain, after) = self.rest.split_at(self.length_while(is_plain));
        let is_flag = ["on", "off", "true", "false"].iter().any(|f| plain.eq_ignore_ascii_case(f));
        let has_comment = COMMENT_MARKS.iter().any(|mark| after.starts_with(mark));
        let value = if has_comment && (is_flag || plain.parse::<f64>().is_ok()) {
            self.take(plain.len())
        } else {
            self.take_while(|c| !c.is_whitespace())
        };
        let is_next_statement = value.contains("::") || value.starts_with("include=");
        (!value.is_empty() && !is_next_statement).then(|| value.into())
    }

    /// Skips white space and comments.
    fn skip_blanks(&mut self) {
        loop {
            self.take_while(char::is_whitespace);
            if self.rest.starts_with('#') || self.rest.starts_with("//") {
                self.take_while(|c| !LINE_ENDS.contains(&c));
            } else if let Some(end) = self.rest.strip_prefix("/*").and_then(|c| c.find("*/")) {
                self.take(end + "/**/".len());
            } else {
                return;
            }
        }
    }

    fn length_while(&self, belongs: impl Fn(char) -> bool) -> usize {
        self.rest.find(|c| !belongs(c)).unwrap_or(self.rest.len())
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        self.take(self.length_while(belongs))
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.line += taken.matches(LINE_ENDS).count() - taken.matches("\r\n").count();
        self.rest = rest;
        taken
    }
}

fn excerpt(text: &str) -> String {
    text.chars().take_while(|c| !LINE_ENDS.contains(c)).take(MOST_CHARACTERS_QUOTED).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn read(text: &str) -> String {
        let shown = statements(text).map(|(line, statement)| match statement {
            Ok(Statement::Set { name, value }) => format!("{line} {name}<{value}>"),
            Ok(other) => format!("{line} {other:?}"),
            Err(mistake) => format!("{line} error: {mistake}"),
        });
        shown.collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn files_are_read_as_rcssserver_reads_them() {
        for (text, expected) in [
            ("a::b=1 -a::c = -2 --a::d\n=\non", "1 a::b<1>, 1 a::c<-2>, 1 a::d<on>"),
            ("# x\r\n/* y\n*/ a::b = 1 // z\r\na::c=x\r\n", "3 a::b<1>, 4 a::c<x>"),
            ("# x\ra::b=1\r\ra::c=2", "2 a::b<1>, 4 a::c<2>"),
            ("a::b=1#x\na::c=./d//e#f", "1 a::b<1>, 2 a::c<./d//e#f>"),
            (r#"a::b='it\'s "#, "1 error: \"a::b\" has a value with no closing quote"),
            (r#"a::b='it\'s # x' a::c="""#, "1 a::b<it's # x>, 1 a::c<>"),
            ("INCLUDE = 'a b'", "1 Include(\"a b\")"),
            ("help a::help", "1 Help { group: None }, 1 Help { group: Some(\"a\") }"),
            ("\na::b=\na::c=1", "2 error: \"a::b\" has no value. For empty text, write ''."),
            ("\n/* x", "2 error: this comment has no end. Close it with */"),
        ] {
            assert_eq!(read(text), expected);
        }
    }

    #[test]
    fn a_value_may_come_in_any_of_the_ways_that_scripts_pass_it() {
        for arguments in [
            &["a::b=./start -p 1"][..],
            &["--a::b='./start -p 1'"],
            &["a::b = \"./start -p 1\""],
            &["a::b", "=", "./start -p 1"],
            &["a::b=", "'./start -p 1'"],
            &["-a::b=\"./start", "-p", "1\""],
        ] {
            let arguments: Vec<String> = arguments.iter().map(|&word| word.into()).collect();
            assert_eq!(read(&join_arguments(&arguments)), "1 a::b<./start -p 1>", "{arguments:?}");
        }
    }

    #[test]
    fn only_a_tilde_that_is_a_whole_first_name_is_expanded() {
        let home = std::env::home_dir().map_or("~".into(), |home| home.display().to_string());
        let expand = |text: &str| expand_tilde(text.as_ref()).display().to_string();
        assert_eq!(["~", "~/a b//c/"].map(expand), [home.clone(), home + "/a b//c/"]);
        assert_eq!(["~a", "a/~"].map(expand), ["~a", "a/~"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn no_text_causes_a_panic(
            arguments in prop::collection::vec(r#"(a::b=|help|include|/\*|\*/|[-='"\\#/ \n1é]|.){0,8}"#, 0..6),
        ) {
            read(&arguments.concat());
            read(&join_arguments(&arguments));
        }
    }
}
