//! Help for a name or a value that was mistyped.

const CLOSE_ENOUGH: f64 = 0.8;
const MOST_LISTED: usize = 12;

/// A sentence for an error about an unknown name, such as "Did you mean `heater`?". If no known
/// name is near, it gives the choices.
pub fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let typed = typed.to_lowercase();
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        let (prefix, last) = name.split_at(name.rfind(['.', '/', ':']).map_or(0, |at| at + 1));
        // A prefix that both have would make any two names of one domain look alike.
        match typed.strip_prefix(prefix) {
            _ if last == typed => 1.0,
            Some(rest) => strsim::jaro_winkler(rest, last),
            None => strsim::jaro_winkler(&typed, &name),
        }
    };
    let Some(nearest) = known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) else {
        return "There are none.".into();
    };
    if likeness(nearest) >= CLOSE_ENOUGH {
        format!("Did you mean `{nearest}`?")
    } else if known.len() > MOST_LISTED {
        format!("None of the {} choices is like it; the nearest is `{nearest}`.", known.len())
    } else {
        format!("The choices are `{}`.", known.join("`, `"))
    }
}

/// serde's complaint about a value, with the words of a scenario in place of Rust's.
pub fn in_plain_words(message: &str) -> String {
    let Some((found, expected)) = message.rsplit_once(", expected ") else { return message.into() };
    let expected = match expected {
        "u8" => "a whole number from 0 to 255",
        "u16" => "a whole number from 0 to 65535",
        "u32" | "u64" | "usize" => "a whole number from 0 up",
        "a nonzero u32" | "a nonzero u64" => "a whole number from 1 up",
        "i32" | "i64" => "a whole number",
        "f32" | "f64" => "a number",
        "a boolean" => "true or false",
        "a string" => "text in quotes",
        "a sequence" => "a list in [brackets]",
        _ if expected == "a map" || expected.starts_with("struct ") => "a table",
        other => other,
    };
    let found = found.replace("type: map", "type: table").replace("type: sequence", "type: list");
    format!("{found}, expected {expected}")
}

#[test]
fn rust_s_types_are_not_named() {
    for (message, plain) in [
        (
            "invalid type: map, expected a sequence",
            "invalid type: table, expected a list in [brackets]",
        ),
        ("invalid type: sequence, expected struct Room", "invalid type: list, expected a table"),
        (
            "invalid value: `-1`, expected u32",
            "invalid value: `-1`, expected a whole number from 0 up",
        ),
        ("missing field `row`", "missing field `row`"),
    ] {
        assert_eq!(in_plain_words(message), plain);
    }
}

#[test]
fn a_name_without_its_prefix_is_recognised() {
    let hint = did_you_mean("World", ["soccer.orders", "soccer.world", "words"]);
    assert_eq!(hint, "Did you mean `soccer.world`?");
}

#[test]
fn a_prefix_in_common_makes_no_likeness() {
    let hint = |typed| did_you_mean(typed, ["market.orders"]);
    assert_eq!(hint("market.accounts"), "The choices are `market.orders`.");
    assert_eq!(hint("market.ordres"), "Did you mean `market.orders`?");
}
