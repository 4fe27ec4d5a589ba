//! Scenario and team files as editors really save them.

use std::fs;

use crate::support::{Process, Sandbox, built};

const PATH: &str = "mes équipes/essai n° 2.toml";
const SCENARIO: &str = "seed = 3\n# Marché\n[modules.field.parameters.server]\nball_rand = 0.5\n";
const TEAM: &str = "format = 1\n# Défense\nformation = \"5-4-1\"\n";
/// Each file, and the command that is given its path.
const FILES: [(&str, &str); 2] = [(SCENARIO, "run"), (TEAM, "soccer match --seed 3 --left")];

fn run(command: &str, sandbox: &Sandbox, bytes: impl AsRef<[u8]>) -> Process {
    let path = sandbox.path().join(PATH);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
    let fuss = built("fuss");
    sandbox.shell(&format!("'{}' {command} '{PATH}' --steps 30 --json", fuss.display()))
}

#[test]
fn line_ends_a_byte_order_mark_and_blank_lines_change_nothing() {
    for (clean, command) in FILES {
        let sandbox = Sandbox::new("");
        let expected = run(command, &sandbox, clean).json();
        for saved in [
            clean.replace('\n', "\r\n"),
            format!("\u{feff}{}", clean.replace('\n', "\r\n")),
            clean.replace('\n', " \t\n\n").trim_end().into(),
        ] {
            assert_eq!(run(command, &sandbox, &saved).json(), expected, "{saved:?}");
        }
    }
}

#[test]
fn another_encoding_is_named_with_its_line() {
    for (clean, command) in FILES {
        let sandbox = Sandbox::new("");
        let latin: Vec<u8> = clean.chars().map(|letter| letter as u8).collect();
        run(command, &sandbox, latin).fails_with(&format!("{PATH}:2: this is not UTF-8"));
        let marked = format!("\u{feff}{clean}");
        let wide: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        run(command, &sandbox, wide).fails_with(&format!("{PATH}:1: this is not UTF-8"));
    }
}

#[test]
fn pasted_spaces_and_quotes_are_named_unless_they_are_harmless() {
    for (clean, command) in FILES {
        let sandbox = Sandbox::new("");
        let with = |line: &str| run(command, &sandbox, format!("{line}\n{clean}"));
        with("a =\u{a0}1").fails_with(":1: this line has a no-break or invisible space");
        with("a = “b”").fails_with(":1: this line has a curly quote");
        with("# “Note”\u{a0}:").succeeds();
    }
}
