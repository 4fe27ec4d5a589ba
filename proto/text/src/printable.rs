//! Users' text, made fit for a terminal.

use std::fmt::Write;

/// With all that a terminal would obey written out, as JSON does. So JSON stays what it was.
pub fn printable(text: &str) -> String {
    escaping(text, |letter| is_obeyed(letter) && !matches!(letter, '\n' | '\t'))
}

/// The same, for text that must not pass for several lines.
pub fn printable_line(text: &str) -> String {
    escaping(text, is_obeyed)
}

/// Control characters, and those that turn the direction of what follows.
fn is_obeyed(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn escaping(text: &str, is_escaped: impl Fn(char) -> bool) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        if is_escaped(letter) {
            write!(shown, "\\u{:04x}", u32::from(letter)).ok();
        } else {
            shown.push(letter);
        }
    }
    shown
}

#[test]
fn what_a_terminal_obeys_is_written_out_and_json_keeps_its_meaning() {
    let text = "é\x1b[2J\r\u{9b}\u{202e}\n\t";
    assert_eq!(printable(text), "é\\u001b[2J\\u000d\\u009b\\u202e\n\t");
    assert_eq!(printable_line("a\nb"), "a\\u000ab");
    let json = printable(&serde_json::json!(text).to_string());
    assert_eq!(serde_json::from_str::<String>(&json).ok().as_deref(), Some(text));
}
