//! Saves the result when the run ends, with the console lines of rcssserver's "savers".

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use fuss_soccer_model::{Settings, World};
use fuss_soccer_wire::config::expand_tilde;
use fuss_soccer_wire::logs::result::{CSV_HEADER, csv_row, report};
use jiff::ZonedDateTime;

use crate::console::Console;

pub fn save(
    world: &World,
    settings: &Settings,
    started: &ZonedDateTime,
    console: Console,
) -> Result<(), String> {
    let started = started.strftime("%F %T").to_string();
    let path = expand_tilde(settings.csv.filename.as_ref());
    let appended = settings.csv.save.then(|| append(&path, &csv_row(world, &started)));
    let csv = match appended {
        None => "disabled",
        Some(Ok(())) => "saved",
        Some(Err(_)) => "failed",
    };
    console.print(format_args!("\nSaving Results:\n\tCSVSaver: saving...\n\tCSVSaver: ...{csv}"));
    console.print(format_args!("\tSTDOutSaver: saving...\n{}", report(world, &started)));
    console.print("\tSTDOutSaver: ...saved\n\nSaving Results Complete");
    appended.unwrap_or(Ok(())).map_err(|error| {
        format!("cannot add the result to {} (CSVSaver::filename): {error}.", path.display())
    })
}

/// In one write, since matches that run side by side may share the file.
fn append(path: &Path, row: &str) -> io::Result<()> {
    let mut file = File::options().append(true).create(true).open(path)?;
    let header = if file.metadata()?.len() == 0 { CSV_HEADER } else { "" };
    file.write_all([header, row].concat().as_bytes())
}
