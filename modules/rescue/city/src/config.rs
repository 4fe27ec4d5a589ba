//! The league's `.cfg` files. It notes which settings are asked for, so that the rest can be listed.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use fuss_sdk::Result;

use crate::file;

/// Of files in all, counting repeats. The league's configurations read about 40.
const MOST_INCLUDES: usize = 1000;
const DEEPEST_INCLUDE: usize = 32;

#[derive(Default)]
pub struct Config {
    entries: BTreeMap<String, Entry>,
    /// What has been asked for, with the value that is in force.
    used: BTreeMap<String, String>,
    files: Vec<PathBuf>,
}

struct Entry {
    value: String,
    /// Such as "config/clear.cfg:4".
    origin: String,
}

impl Config {
    pub fn load(path: &Path) -> Result<Self> {
        let mut config = Self::default();
        config.include(path, &file::read(path)?, 0)?;
        match config.entries.is_empty() {
            true => Err(format!("{} has no settings. Copy the league's.", path.display()).into()),
            false => Ok(config),
        }
    }

    fn include(&mut self, path: &Path, text: &str, depth: usize) -> Result {
        self.files.push(path.into());
        for (number, line) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
            let line = line.split('#').next().unwrap_or_default().trim();
            let origin = format!("{}:{number}", path.display());
            if let Some(name) = line.strip_prefix("!include") {
                if depth >= DEEPEST_INCLUDE || self.files.len() >= MOST_INCLUDES {
                    return Err(format!(
                        "{origin}: there are too many includes. Does a file include itself?"
                    )
                    .into());
                }
                let other = path.with_file_name(name.trim().replace('\\', "/"));
                let text = file::read(&other).map_err(|error| format!("{origin}: {error}"))?;
                self.include(&other, &text, depth + 1)?;
            } else if let Some((key, value)) = line.split_once([':', '=']) {
                let (is_added, key) = (key.ends_with('+'), key.trim_end_matches('+').trim());
                let earlier = self.entries.remove(key).filter(|_| is_added);
                let value = earlier.map_or(String::new(), |entry| entry.value + " ") + value.trim();
                self.entries.insert(key.into(), Entry { value, origin });
            } else if !line.is_empty() {
                return Err(format!(
                    "{origin}: a line must be `name: value`, `!include file` or a # comment"
                )
                .into());
            }
        }
        Ok(())
    }

    pub fn set(&mut self, key: &str, value: &str) {
        self.entries
            .insert(key.into(), Entry { value: value.into(), origin: "the given settings".into() });
    }

    pub fn files(&self) -> BTreeSet<&PathBuf> {
        self.files.iter().collect()
    }

    pub fn has(&self, key: &str) -> bool {
        self.entries.contains_key(key)
    }

    pub fn text(&mut self, key: &str, default: &str) -> String {
        let value = self.entries.get(key).map_or(default, |entry| &entry.value);
        self.used.insert(key.into(), value.into());
        value.into()
    }

    pub fn number<T>(&mut self, key: &str, default: T, range: RangeInclusive<T>) -> Result<T>
    where
        T: Display + FromStr + PartialOrd,
    {
        let number =
            self.text(key, &default.to_string()).parse().ok().filter(|it| range.contains(it));
        let kind = if "0.5".parse::<T>().is_ok() { "number" } else { "whole number" };
        number.ok_or_else(|| {
            self.mistake(key, &format!("a {kind} from {} to {}", range.start(), range.end()))
        })
    }

    pub fn chance(&mut self, key: &str, default: f64) -> Result<f64> {
        self.number(key, default, 0.0..=1.0)
    }

    pub fn flag(&mut self, key: &str, default: bool) -> Result<bool> {
        match self.text(key, &default.to_string()).to_lowercase().as_str() {
            "true" | "t" | "yes" | "y" | "1" => Ok(true),
            "false" | "f" | "no" | "n" | "0" => Ok(false),
            _ => Err(self.mistake(key, "true or false")),
        }
    }

    /// For a setting that names Java classes. It is honoured if they are those that we follow.
    pub fn accept(&mut self, key: &str, classes: &[&str]) {
        let named =
            self.entries.get(key).into_iter().flat_map(|entry| entry.value.split([' ', ',']));
        let named: BTreeSet<_> =
            named.filter_map(|name| name.rsplit('.').next()).filter(|it| !it.is_empty()).collect();
        if named == classes.iter().copied().collect() {
            self.text(key, "");
        }
    }

    pub fn mistake(&self, key: &str, wanted: &str) -> fuss_sdk::Error {
        match self.entries.get(key) {
            Some(Entry { value, origin }) => {
                format!("{origin}: {key} is {value:.80?}, but must be {wanted}").into()
            }
            None => format!("the setting {key} is missing, and must be {wanted}").into(),
        }
    }

    /// For one that was given by hand, and so is most likely misspelt.
    pub fn check_used(&self, key: &str) -> Result {
        if self.used.contains_key(key) {
            return Ok(());
        }
        let nearest = self.used.keys().min_by_key(|known| strsim::levenshtein(known, key));
        Err(format!(
            "the setting {key:?} would have no effect. Did you mean {:?}?",
            nearest.map_or("", |it| it)
        )
        .into())
    }

    pub fn used(&self) -> &BTreeMap<String, String> {
        &self.used
    }

    /// Such as "kernel.{host, logname}; viewer.width".
    pub fn unused(&self) -> Option<String> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for key in self.entries.keys().filter(|key| !self.used.contains_key(*key)) {
            let (group, rest) = key.split_at(key.find('.').map_or(0, |dot| dot + 1));
            groups
                .entry(group.escape_debug().to_string())
                .or_default()
                .push(rest.escape_debug().to_string());
        }
        let listed = groups.iter().map(|(group, names)| match &names[..] {
            [name] => format!("{group}{name}"),
            _ => format!("{group}{{{}}}", names.join(", ")),
        });
        Some(listed.collect::<Vec<_>>().join("; ")).filter(|list| !list.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load(main: &str) -> Result<Config> {
        let folder = tempfile::tempdir()?;
        std::fs::write(folder.path().join("other.cfg"), "\u{feff}a.b = 2\r\n\r\na.list +: y\r\n")?;
        std::fs::write(folder.path().join("main.cfg"), main)?;
        Config::load(&folder.path().join("main.cfg"))
    }

    #[test]
    fn later_lines_win_or_add_and_what_nobody_asks_for_is_listed() -> Result {
        let mut config = load("a.b: 1\na.list: x # and\n!include other.cfg\nz.p: 1\nz.q: 2\nw: 3")?;
        assert_eq!((config.number("a.b", 0, 0..=9)?, config.text("a.list", "")), (2, "x y".into()));
        assert_eq!(config.unused().unwrap(), "w; z.{p, q}");
        let error = config.number("a.b", 0, 0..=1).unwrap_err().to_string();
        assert!(
            error.ends_with("other.cfg:1: a.b is \"2\", but must be a whole number from 0 to 1")
        );
        Ok(())
    }

    #[test]
    fn a_mistake_is_told_with_its_line() {
        for (text, words) in [
            ("a: 1\nnonsense", "main.cfg:2: a line must be"),
            ("!include main.cfg", "main.cfg:1: there are too many includes"),
            ("\n\n!include none.cfg", "main.cfg:3: cannot read"),
            ("!include", "main.cfg:1: cannot read"),
        ] {
            let error = load(text).err().unwrap().to_string();
            assert!(error.contains(words), "{error}");
        }
    }
}
