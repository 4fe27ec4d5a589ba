//! Reading S-expressions without copying or recursion.

/// A position in a message. Every method that finds nothing leaves the position as it was.
#[derive(Clone, Copy, Debug)]
pub struct Reader<'a> {
    rest: &'a str,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text }
    }

    /// What has not been read, without leading white space.
    pub fn rest(&self) -> &'a str {
        self.rest.trim_ascii_start()
    }

    pub fn is_at_end(&self) -> bool {
        self.rest().is_empty()
    }

    /// Runs `read`, and goes back to the present position if that fails.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        let found = read(&mut ahead)?;
        *self = ahead;
        Some(found)
    }

    pub fn symbol(&mut self, symbol: char) -> Option<()> {
        self.rest = self.rest().strip_prefix(symbol)?;
        Some(())
    }

    pub fn open(&mut self) -> Option<()> {
        self.symbol('(')
    }

    pub fn close(&mut self) -> Option<()> {
        self.symbol(')')
    }

    /// One or more characters that all pass the test, which must fail for all but ASCII.
    pub fn run_of(&mut self, belongs: impl Fn(u8) -> bool) -> Option<&'a str> {
        let rest = self.rest();
        let length = rest.bytes().position(|byte| !belongs(byte)).unwrap_or(rest.len());
        let (run, rest) = rest.split_at_checked(length).filter(|_| length > 0)?;
        self.rest = rest;
        Some(run)
    }

    /// Anything up to white space, a bracket or a quote.
    pub fn word(&mut self) -> Option<&'a str> {
        self.run_of(|byte| byte.is_ascii_graphic() && !matches!(byte, b'(' | b')' | b'"'))
    }

    pub fn keyword(&mut self, keyword: &str) -> Option<()> {
        self.attempt(|reader| (reader.word()? == keyword).then_some(()))
    }

    /// An opening bracket and the word after it.
    pub fn head(&mut self) -> Option<&'a str> {
        self.attempt(|reader| reader.open().and_then(|()| reader.word()))
    }

    /// A finite number.
    pub fn number(&mut self) -> Option<f64> {
        self.attempt(|reader| reader.word()?.parse().ok().filter(|n: &f64| n.is_finite()))
    }

    pub fn integer(&mut self) -> Option<i32> {
        self.attempt(|reader| reader.word()?.parse().ok())
    }

    /// The text between two double quotes.
    pub fn quoted(&mut self) -> Option<&'a str> {
        let (text, rest) = self.rest().strip_prefix('"')?.split_once('"')?;
        self.rest = rest;
        Some(text)
    }

    /// Skips to just after the bracket that closes the list we are in, and returns what was skipped.
    pub fn finish_list(&mut self) -> Option<&'a str> {
        let (mut depth, mut in_quotes) = (0_usize, false);
        for (index, byte) in self.rest.bytes().enumerate() {
            match byte {
                b'"' => in_quotes = !in_quotes,
                _ if in_quotes => {}
                b'(' => depth += 1,
                b')' if depth > 0 => depth -= 1,
                b')' => {
                    let skipped = &self.rest[..index];
                    self.rest = &self.rest[index + 1..];
                    return Some(skipped);
                }
                _ => {}
            }
        }
        None
    }
}

/// The length of the longest number with which `text` begins, or zero.
pub(crate) fn numeral_length(text: &str) -> usize {
    fn unsigned(text: &str) -> &str {
        text.strip_prefix(['+', '-']).unwrap_or(text)
    }
    fn after_digits(text: &str) -> Option<&str> {
        Some(text.trim_start_matches(|c: char| c.is_ascii_digit())).filter(|r| r.len() < text.len())
    }
    let after_whole = after_digits(unsigned(text));
    let fraction = after_whole.unwrap_or(unsigned(text)).strip_prefix('.');
    let Some(rest) = fraction.and_then(after_digits).or(after_whole) else { return 0 };
    let exponent = rest.strip_prefix(['e', 'E']).map(unsigned);
    text.len() - exponent.and_then(after_digits).unwrap_or(rest).len()
}
