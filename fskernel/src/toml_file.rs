//! Reading a TOML file that a user has written, and naming what cannot be seen in an editor.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use fskernel_core::Scenario;
use toml::de::DeTable;

const MOST_SCENARIO_KIB: u64 = 64 << 10;

/// What pasting from a page or a word processor brings in.
const LOOKALIKES: [(&[char], &str); 2] = [
    (&['\u{a0}', '\u{202f}', '\u{200b}'], "a no-break or invisible space. Type a plain one"),
    (&['“', '”', '„', '‘', '’'], "a curly quote. Type a straight one"),
];

pub fn load_scenario(path: &Path) -> crate::Result<Scenario> {
    load_scenario_as(path, path)
}

/// As if the file were at `path`.
pub fn load_scenario_as(file: &Path, path: &Path) -> crate::Result<Scenario> {
    scenario_at(path, &read_toml(file, "scenario", MOST_SCENARIO_KIB)?)
}

/// As if the file at `path` had this text.
pub fn scenario_at(path: &Path, text: &str) -> crate::Result<Scenario> {
    let mut scenario = Scenario::parse(path, text)?;
    let folder = scenario.folder().canonicalize().unwrap_or_default();
    scenario.origin = folder.join(path.file_name().unwrap_or_default()).display().to_string();
    Ok(scenario)
}

/// Its text, which must be UTF-8. `what` is what messages call it.
pub fn read_toml(path: &Path, what: &str, most_kib: u64) -> Result<String, String> {
    let (name, mut bytes) = (path.display(), Vec::new());
    File::open(path)
        .and_then(|file| file.take((most_kib << 10) + 1).read_to_end(&mut bytes))
        .map_err(|error| format!("cannot read the {what} {name}: {error}"))?;
    if bytes.len() as u64 > most_kib << 10 {
        return Err(format!("{name} is larger than a {what} may be, {most_kib} KiB"));
    }
    let text = String::from_utf8(bytes).map_err(|error| {
        let line = line_at(error.as_bytes(), error.utf8_error().valid_up_to());
        format!("{name}:{line}: this is not UTF-8. Save the {what} in that encoding.")
    })?;
    match lookalike_at_fault(&text) {
        Some((line, fault)) => Err(format!("{name}:{line}: this line has {fault}.")),
        None => Ok(text),
    }
}

fn lookalike_at_fault(text: &str) -> Option<(usize, &'static str)> {
    let found_in = |text: &str| LOOKALIKES.iter().find(|(letters, _)| text.contains(*letters));
    found_in(text)?;
    let line = line_at(text.as_bytes(), DeTable::parse(text).err()?.span()?.start);
    let before_comment = text.lines().nth(line - 1)?.split('#').next()?;
    Some((line, found_in(before_comment)?.1))
}

fn line_at(text: &[u8], place: usize) -> usize {
    text.iter().take(place).filter(|&&byte| byte == b'\n').count() + 1
}
