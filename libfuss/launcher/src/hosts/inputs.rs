//! The files that a module is known to need before it has started, which must be the same on its hosts.
//!
//! Other words of a command or a parameter may name files that it writes, so those are left to the module
//! to declare.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use fskernel_core::ModuleSpec;

use super::imports;

const SCRIPTS: [&str; 10] = ["py", "sh", "js", "mjs", "jl", "r", "m", "rb", "pl", "jar"];

/// As paths from the scenario's folder, and only those that are there.
pub fn files_of(module: &ModuleSpec, folder: &Path) -> BTreeSet<String> {
    // A word may be a command of its own, as after `sh -c`.
    let parts = |word: &String| match shlex::split(word) {
        Some(parts) if !folder.join(word).is_file() => parts,
        _ => vec![word.clone()],
    };
    let words = Vec::from_iter(module.command.iter().flatten().flat_map(parts));
    let run_by_name = words.windows(2).filter(|pair| pair[0] == "-m").map(|pair| &*pair[1]);
    let classes = module.python.iter().flat_map(|class| class.split(':').next());
    let mut open = Vec::from_iter(run_by_name.chain(classes).flat_map(imports::files_for));
    open.extend(words.iter().filter(|word| is_script(word, folder)).cloned());
    open.extend(module.files().map(|file| archive_of(&file, folder)));
    let mut files = BTreeSet::new();
    while let Some(file) = open.pop() {
        if folder.join(&file).is_file() && files.insert(file.clone()) {
            let content = || fs::read(folder.join(&file)).unwrap_or_default();
            match Path::new(&file).extension().and_then(|it| it.to_str()) {
                Some("py") => open.extend(imports::of_source(&file, &content())),
                Some("pickle") => open.extend(imports::of_pickle(&content())),
                _ => {}
            }
        }
    }
    files.retain(|file| Some(&**file) != pickle_of(module));
    files
}

/// The classes of a script or a notebook are stored anew for each run, so no user could copy them.
pub fn pickle_of(module: &ModuleSpec) -> Option<&str> {
    let (file, _) = module.python.as_ref()?.rsplit_once(':')?;
    file.ends_with(".pickle").then_some(file)
}

/// An FMU may lie within a system's file.
fn archive_of(file: &str, folder: &Path) -> String {
    let on_disk = Path::new(file).ancestors().find(|it| folder.join(it).is_file());
    on_disk.map_or(file.into(), |it| it.to_string_lossy().into())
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

#[test]
fn they_are_its_scripts_with_what_those_import_and_nothing_that_it_may_write() -> fuss_sdk::Result {
    let folder = tempfile::tempdir()?;
    fs::create_dir_all(folder.path().join("grid/deep"))?;
    let files: [(_, &[u8]); _] = [
        ("start", b"#!/bin/sh"),
        (
            "main.py",
            b"import os, tools as t\r\ndef f():\n    from grid.deep import (\n flow,\n Line)",
        ),
        ("tools.py", b"import main"),
        ("grid/__init__.py", b""),
        ("grid/deep/flow.py", b"from ..solver import *"),
        ("grid/solver.py", b""),
        ("classes.pickle", b"\x80\x05\x8c\x04plot\x94"),
        ("plot.py", b""),
        ("crane.ssp", b""),
        ("out.csv", b""),
    ];
    files.iter().try_for_each(|(file, content)| fs::write(folder.path().join(file), content))?;
    let of_main = "grid/__init__.py grid/deep/flow.py grid/solver.py main.py tools.py";
    for (keys, expected) in [
        ("command = 'python3 -u main.py --out out.csv gone.py'", of_main),
        ("command = 'python3 -m main'", of_main),
        ("python = 'tools:Tank'", of_main),
        (r#"command = 'sh -c "make && exec ./start"'"#, "./start"),
        ("python = 'classes.pickle:Tank'", "plot.py"),
        ("fmu = 'crane.ssp/resources/arm.fmu'", "crane.ssp"),
    ] {
        let scenario = fskernel_core::Scenario::parse(Path::new(""), &format!("modules.m.{keys}"))?;
        let found = Vec::from_iter(files_of(&scenario.modules["m"], folder.path())).join(" ");
        assert_eq!(found, expected, "{keys}");
    }
    Ok(())
}
