//! Users' text, made fit for a spreadsheet.

/// An apostrophe keeps a spreadsheet from taking text for a formula, a number or a truth value.
pub fn as_cell(text: &str) -> String {
    let word = text.trim();
    let is_formula = text.starts_with(['\t', '\r', '\'']) || word.starts_with(['=', '+', '-', '@']);
    let is_truth = ["true", "false"].iter().any(|truth| word.eq_ignore_ascii_case(truth));
    if is_formula || is_truth || word.parse::<f64>().is_ok() {
        format!("'{text}")
    } else {
        text.into()
    }
}

#[test]
fn text_that_a_spreadsheet_would_read_as_something_else_is_marked() {
    for text in ["TRUE", "False", "NaN", "inf", "1e3", " =1+1", "-x", "@a", "'a"] {
        assert_eq!(as_cell(text), format!("'{text}"));
    }
    assert_eq!(["", "truth", "a=1"].map(as_cell), ["", "truth", "a=1"]);
}
