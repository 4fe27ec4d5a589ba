//! The files that a module is known to need before it has started, which must be the same on its hosts.
//!
//! Other words of a command or a parameter may name files that it writes, so those are left to the module
//! to declare.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use fskernel_core::ModuleSpec;

const SCRIPTS: [&str; 10] = ["py", "sh", "js", "mjs", "jl", "r", "m", "rb", "pl", "jar"];

/// As paths from the scenario's folder, and only those that are there.
pub fn files_of(module: &ModuleSpec, folder: &Path) -> BTreeSet<String> {
    let words = module.command.iter().flatten().filter(|word| is_script(word, folder)).cloned();
    let (mut files, mut open) = (BTreeSet::new(), Vec::from_iter(module.files().chain(words)));
    open.extend(module.python.iter().flat_map(|class| class.split(':').next()).flat_map(files_for));
    while let Some(file) = open.pop() {
        if folder.join(&file).is_file() && files.insert(file.clone()) && file.ends_with(".py") {
            let source = fs::read_to_string(folder.join(&file)).unwrap_or_default();
            let beside = Path::new(&file).parent().unwrap_or(Path::new(""));
            for path in source.lines().flat_map(imported).flat_map(|name| files_for(&name)) {
                open.extend([beside.join(&path).to_string_lossy().into(), path]);
            }
        }
    }
    files
}

/// A compiled program may well differ from host to host, and so may what is installed there.
fn is_script(word: &str, folder: &Path) -> bool {
    let (path, mut start) = (folder.join(word), [0; 2]);
    let is_by_name = |end: &std::ffi::OsStr| SCRIPTS.iter().any(|it| end.eq_ignore_ascii_case(it));
    let mut has_shebang = || {
        let is_in_bin = path.parent().is_some_and(|it| it.ends_with("bin"));
        let read = File::open(&path).and_then(|mut file| file.read_exact(&mut start));
        read.is_ok() && start == *b"#!" && !is_in_bin
    };
    Path::new(word).is_relative()
        && path.is_file()
        && (path.extension().is_some_and(is_by_name) || has_shebang())
}

/// The dotted names that a line of Python may import.
fn imported(line: &str) -> Vec<String> {
    let first_word = |text: &str| text.split_whitespace().next().map(String::from);
    let names = |list: &str| Vec::from_iter(list.split([',', '(', ')']).filter_map(first_word));
    let line = line.trim_start();
    match line.strip_prefix("from ").and_then(|rest| rest.split_once(" import ")) {
        Some((package, list)) => {
            names(list).iter().map(|name| format!("{}.{name}", package.trim())).collect()
        }
        None => line.strip_prefix("import ").map(names).unwrap_or_default(),
    }
}

/// Those that Python may read on its way to a dotted name.
fn files_for(name: &str) -> Vec<String> {
    let is_name = |part: &&str| part.chars().all(|it| it.is_alphanumeric() || it == '_');
    let parts = Vec::from_iter(name.split('.').filter(|part| !part.is_empty()).take_while(is_name));
    let paths = (1..=parts.len()).map(|end| parts[..end].join("/"));
    paths.flat_map(|path| [format!("{path}.py"), format!("{path}/__init__.py")]).collect()
}

#[test]
fn they_are_its_scripts_with_what_those_import_and_nothing_that_it_may_write() -> fuss_sdk::Result {
    let folder = tempfile::tempdir()?;
    fs::create_dir(folder.path().join("grid"))?;
    for (file, text) in [
        ("start", "#!/bin/sh"),
        ("main.py", "import os, tools as t\r\ndef f():\n    from grid import (flow, Line)"),
        ("tools.py", "import main"),
        ("grid/__init__.py", ""),
        ("grid/flow.py", "from .solver import *"),
        ("grid/solver.py", ""),
        ("plot.py", ""),
        ("out.csv", ""),
    ] {
        fs::write(folder.path().join(file), text)?;
    }
    let text = "modules.m.command = './start python3 -u main.py --out out.csv gone.py'";
    let scenario = fskernel_core::Scenario::parse(Path::new(""), text)?;
    let found = Vec::from_iter(files_of(&scenario.modules["m"], folder.path())).join(" ");
    assert_eq!(found, "./start grid/__init__.py grid/flow.py grid/solver.py main.py tools.py");
    Ok(())
}
