//! Finding the header among a file's first rows, below any title.

use crate::{Cells, Flaw, Result};

/// A row that is not empty, with its line.
pub type Row = (u64, Cells);

/// Up to the last cell that is not empty.
pub fn width(cells: &Cells) -> usize {
    cells.len() - cells.iter().rev().take_while(|cell| cell.trim().is_empty()).count()
}

/// Whether it begins as a number or a date does.
fn is_figure(cell: &str) -> bool {
    cell.trim()
        .trim_start_matches(['-', '+', '−', '.', ','])
        .starts_with(|c: char| c.is_ascii_digit())
}

fn is_in_brackets(cell: &str) -> bool {
    cell.trim().is_empty() || cell.trim().starts_with(['[', '('])
}

/// The header's index among `rows`, and whether a row of units follows it.
pub fn find(rows: &[Row], given: Option<u64>) -> Result<(usize, bool)> {
    let has_units =
        |index: usize| rows.get(index + 1).is_some_and(|(_, it)| it.iter().all(is_in_brackets));
    let index = match given {
        None => guess(rows, has_units)?,
        Some(line) => rows
            .iter()
            .position(|row| row.0 == line)
            .ok_or(Flaw::at(line, "this line is empty, or too far down to be the `header`"))?,
    };
    Ok((index, has_units(index)))
}

fn guess(rows: &[Row], has_units: impl Fn(usize) -> bool) -> Result<usize> {
    // A title may be wider than the table, a row may lack its last cells, and one may have too many.
    let mut widths = Vec::from_iter(rows[rows.len() / 2..].iter().map(|(_, cells)| width(cells)));
    widths.sort_unstable();
    let least = widths.last().map_or(0, |&widest| widest.min(2));
    let usual =
        widths.get(widths.len().saturating_sub(1) / 2).map_or(0, |&median| median.max(least));
    let is_comment = |cells: &Cells| cells.get(0).is_some_and(|cell| cell.starts_with("# "));
    let is_full = |&index: &usize| width(&rows[index].1) >= usual && !is_comment(&rows[index].1);
    let full = Vec::from_iter((0..rows.len()).filter(is_full));
    let has_figures = |index: usize| rows[index].1.iter().any(is_figure);
    let first = *full.first().ok_or(Flaw::at(0, "it has no header and no rows"))?;
    // Headings may be numbers, as those of houses are, and a table may hold nothing but text.
    let words = full.iter().position(|&index| !has_figures(index)).unwrap_or(0);
    let Some(count) =
        full[words..].iter().position(|&index| has_figures(index)).filter(|&count| count > 0)
    else {
        // Rows that are wider than their header are named as such when they are read.
        let is_header = |&above: &usize| {
            width(&rows[above].1) > 1 && !has_figures(above) && rows[above].0 + 1 == rows[first].0
        };
        if let Some(above) = first
            .checked_sub(1)
            .filter(is_header)
            .filter(|_| rows[first].1.iter().take(2).all(is_figure))
        {
            return Ok(above);
        }
        return match rows[first].1.iter().take(usual).all(is_figure) {
            true => Err(Flaw::at(
                rows[first].0,
                "this is a row of values. Put a line with the columns' names above it.",
            )),
            false => Ok(first),
        };
    };
    let is_set_apart = |above: usize, below: usize| rows[below].0 > rows[above].0 + 1;
    let names_rows = |index: usize| {
        ["name", "id"].iter().any(|it| rows[index].1[0].trim().eq_ignore_ascii_case(it))
    };
    match full[words..words + count] {
        [header, ..] if names_rows(header) => Ok(header),
        // Rows of values came before it.
        [only]
            if words > 0
                && full[..words].iter().any(|&it| rows[it].1.get(0).is_some_and(is_figure)) =>
        {
            Ok(first.min(only))
        }
        [only] => Ok(only),
        [.., header, units] if header + 1 == units && has_units(header) => Ok(header),
        [.., title, header] if is_set_apart(title, header) => Ok(header),
        [.., one, other] => {
            let (above, line) = (rows[one].0, rows[other].0);
            let fault = format!(
                "this line or line {above} could be the header. A line of units below the header \
                 needs brackets, as in [kW], and a title needs an empty line below it."
            );
            Err(Flaw::at(line, fault)
                .settled_by(format!("Or say which, as with `header = {above}`.")))
        }
        [] => Ok(first),
    }
}
