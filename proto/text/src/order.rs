//! The order of names. Modules see a table's rows in it, so it must never change.

use std::cmp::Ordering;

/// By their bytes, but with each run of digits as a number: `house-2` comes before `house-10`.
pub fn natural_order(one: &str, other: &str) -> Ordering {
    parts(one).cmp(parts(other))
}

/// A longer run of digits is a larger number, and any stands where its first would among letters.
fn parts(name: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { b'0' } else { run[0] }, run.len(), run))
}

#[test]
fn numbers_in_names_count_as_numbers() {
    let sorted = ["", "7", "10", "Oak", "h", "h-2", "h-2b", "h-02", "h-10", "h1", "ha", "é"];
    let mut names = sorted;
    names.reverse();
    names.sort_by(|a, b| natural_order(a, b));
    assert_eq!(names, sorted);
}
