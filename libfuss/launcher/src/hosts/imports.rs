//! The files that Python code may import, as paths from the scenario's folder. Most of them do not exist.
//! To name too many only costs a look at each.

use std::path::Path;

/// In a pickle, the length of a short text follows this byte. Names of modules are among those texts.
const SHORT_TEXT: u8 = 0x8c;

/// Those that Python may read on its way to a dotted name.
pub fn files_for(name: &str) -> Vec<String> {
    let is_name = |part: &&str| part.chars().all(|it| it.is_alphanumeric() || it == '_');
    let parts = Vec::from_iter(name.split('.').filter(|part| !part.is_empty()).take_while(is_name));
    let paths = (1..=parts.len()).map(|end| parts[..end].join("/"));
    let ends = [".py", "/__init__.py", "/__main__.py"];
    paths.flat_map(|path| ends.map(|end| format!("{path}{end}"))).collect()
}

pub fn of_source(file: &str, source: &[u8]) -> Vec<String> {
    let source = String::from_utf8_lossy(source);
    let (mut lines, mut names) = (source.lines().map(str::trim), Vec::new());
    while let Some(line) = lines.next() {
        let from = line.strip_prefix("from ").and_then(|rest| rest.split_once(" import"));
        let Some((package, list)) = from.or(line.strip_prefix("import ").map(|list| ("", list)))
        else {
            continue;
        };
        let mut list = list.to_owned();
        while (list.ends_with('\\') || list.contains('(') && !list.contains(')'))
            && let Some(more) = lines.next()
        {
            list = format!("{list},{more}");
        }
        let listed = list.split([',', '(', ')']).filter_map(|it| it.split_whitespace().next());
        names.extend(listed.map(|name| format!("{}.{name}", package.trim())));
    }
    // A name may start in any folder above the file, as one with leading dots does.
    let folders = Path::new(file).ancestors().skip(1).chain([Path::new("")]);
    let paths = Vec::from_iter(names.iter().flat_map(|name| files_for(name)));
    folders.flat_map(|it| paths.iter().map(|path| it.join(path).to_string_lossy().into())).collect()
}

pub fn of_pickle(pickle: &[u8]) -> Vec<String> {
    let text_at = |start: usize| {
        let [SHORT_TEXT, length, rest @ ..] = &pickle[start..] else { return None };
        str::from_utf8(rest.get(..usize::from(*length))?).ok()
    };
    (0..pickle.len()).filter_map(text_at).flat_map(files_for).collect()
}
