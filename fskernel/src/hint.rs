//! Help for a name that was mistyped.

const CLOSE_ENOUGH: f64 = 0.8;
const MOST_LISTED: usize = 12;

/// A sentence with the nearest known name or, if none is near, with the choices.
pub fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let typed = typed.to_lowercase();
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        let lacks_only_a_prefix = name.rsplit(['.', '/', ':']).next() == Some(&typed);
        if lacks_only_a_prefix { 1.0 } else { strsim::jaro_winkler(&typed, &name) }
    };
    let Some(nearest) = known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) else {
        return "There are none.".into();
    };
    if likeness(nearest) >= CLOSE_ENOUGH || known.len() > MOST_LISTED {
        format!("Did you mean `{nearest}`?")
    } else {
        format!("The choices are `{}`.", known.join("`, `"))
    }
}

#[test]
fn a_name_without_its_prefix_is_recognised() {
    let hint = did_you_mean("World", ["soccer.orders", "soccer.world", "words"]);
    assert_eq!(hint, "Did you mean `soccer.world`?");
}
