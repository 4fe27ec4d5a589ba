//! TOML's dates and times, for which JSON has no type.

use serde_json::{Value, json};

/// The only key of the object that the `toml` crate makes of one.
const TOML_KEY: &str = "$__toml_private_datetime";

/// Makes each an RFC 3339 string, and returns JSON pointers to them.
pub fn dates_to_text(json: &mut Value) -> Vec<String> {
    if let Some(date) = json.get_mut(TOML_KEY) {
        *json = date.take();
        return vec![String::new()];
    }
    let under = |key: &dyn ToString, part: &mut Value| {
        let pointers = dates_to_text(part).into_iter();
        let escaped = || key.to_string().replace('~', "~0").replace('/', "~1");
        Vec::from_iter(pointers.map(|rest| format!("/{}{rest}", escaped())))
    };
    match json {
        Value::Array(items) => items.iter_mut().zip(0..).flat_map(|(v, i)| under(&i, v)).collect(),
        Value::Object(fields) => fields.iter_mut().flat_map(|(key, v)| under(key, v)).collect(),
        _ => Vec::new(),
    }
}

/// The reverse, for a module that takes them as the `toml` crate's own type.
pub fn text_to_dates(json: &mut Value, pointers: &[String]) {
    for pointer in pointers {
        json.pointer_mut(pointer).into_iter().for_each(|at| *at = json!({ TOML_KEY: at.take() }));
    }
}

#[test]
fn dates_at_any_depth_become_text_and_back() -> Result<(), toml::de::Error> {
    let parsed: Value =
        toml::from_str("'a/b' = [1, 2025-06-21]\nc.d = 07:30:00\ne = '2025-06-21'")?;
    let mut json = parsed.clone();
    let pointers = dates_to_text(&mut json);
    assert_eq!(pointers, ["/a~1b/1", "/c/d"]);
    assert_eq!(
        json,
        json!({ "a/b": [1, "2025-06-21"], "c": { "d": "07:30:00" }, "e": "2025-06-21" })
    );
    text_to_dates(&mut json, &pointers);
    assert_eq!(json, parsed);
    Ok(())
}
