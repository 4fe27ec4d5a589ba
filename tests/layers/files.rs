//! Between the files of one crate. A module and those inside it may use each other.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{ItemMod, ItemUse, UseTree};

use super::crates::packages;
use crate::support::files_under;

/// Such as `["store", "files"]`, from the crate's root or as it is written.
type ModulePath = Vec<String>;

/// What one file names.
#[derive(Default)]
struct Names {
    imports: Vec<ModulePath>,
    others: Vec<ModulePath>,
}

impl Visit<'_> for Names {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.imports.extend(leaves(&item.tree));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let names: ModulePath = path.segments.iter().map(|it| it.ident.to_string()).collect();
        self.others.extend((names.len() > 1).then_some(names));
        visit::visit_path(self, path);
    }

    /// Those that are written inline are tests, or lists of exports.
    fn visit_item_mod(&mut self, _: &ItemMod) {}
}

fn leaves(tree: &UseTree) -> Vec<ModulePath> {
    match tree {
        UseTree::Path(path) => {
            let below = leaves(&path.tree).into_iter();
            below.map(|rest| [vec![path.ident.to_string()], rest].concat()).collect()
        }
        UseTree::Name(name) => vec![vec![name.ident.to_string()]],
        UseTree::Rename(rename) => vec![vec![rename.ident.to_string()]],
        UseTree::Glob(_) => vec![Vec::new()],
        UseTree::Group(group) => group.items.iter().flat_map(leaves).collect(),
    }
}

struct Crate(BTreeMap<ModulePath, Names>);

impl Crate {
    /// Each file is its path below the root file's folder, with no extension, and its text.
    fn new(files: impl IntoIterator<Item = (String, String)>) -> Self {
        let read = |(path, text): (String, String)| {
            let mut names = Names::default();
            names.visit_file(&syn::parse_file(&text).unwrap());
            (
                path.split('/').filter(|it| !["mod", "lib"].contains(it)).map(Into::into).collect(),
                names,
            )
        };
        Self(files.into_iter().map(read).collect())
    }

    /// The file that has what `from` calls `path`, through any that only pass it on.
    fn resolve(&self, from: &ModulePath, path: &ModulePath) -> ModulePath {
        let mut at = from.clone();
        for (index, name) in path.iter().enumerate() {
            let inner = [&at[..], std::slice::from_ref(name)].concat();
            match name.as_str() {
                "crate" => at.clear(),
                "super" => _ = at.pop(),
                "self" => {}
                _ if self.0.contains_key(&inner) => at = inner,
                _ if index == 0 => break,
                _ => {
                    let mut imports = self.0.get(&at).into_iter().flat_map(|names| &names.imports);
                    let passed_on =
                        imports.find(|other| other.last() == Some(name) && *other != path);
                    return passed_on.map_or(at.clone(), |other| self.resolve(&at, other));
                }
            }
        }
        at
    }

    fn files_in_circles(&self) -> Vec<String> {
        let uses = |(file, names): (&ModulePath, &Names)| {
            let used =
                names.imports.iter().chain(&names.others).map(|path| self.resolve(file, path));
            let is_kin = |other: &ModulePath| other.starts_with(file) || file.starts_with(other);
            (file.clone(), BTreeSet::from_iter(used.filter(|other| !is_kin(other))))
        };
        let mut graph: BTreeMap<_, _> = self.0.iter().map(uses).collect();
        // What uses none of the rest, or is used by none, is in no circle.
        while let Some(loose) = graph.keys().find(|&file| {
            !graph[file].iter().any(|used| graph.contains_key(used))
                || !graph.values().any(|used| used.contains(file))
        }) {
            graph.remove(&loose.clone());
        }
        graph.keys().map(|file| file.join("/")).collect()
    }
}

#[test]
fn a_circle_is_found_through_a_re_export_and_kin_make_none() {
    let circles = |b: &str| {
        let files = [
            ("lib", "pub use a::A;"),
            ("a/mod", "use self::child::C; fn f() { crate::b::g() }"),
            ("a/child", "use super::A;"),
            ("b", b),
        ];
        Crate::new(files.map(|(path, text)| (path.into(), text.into()))).files_in_circles()
    };
    assert_eq!(circles("use std::fmt;"), [""; 0]);
    assert_eq!(circles("use crate::{A, Result};"), ["a", "b"]);
}

#[test]
fn no_crate_has_a_circle_among_its_files() {
    for package in packages() {
        let root = Path::new(package["targets"][0]["src_path"].as_str().unwrap());
        assert!(root.ends_with("lib.rs"), "{root:?}");
        let folder = root.parent().unwrap();
        let files = files_under(folder, "rs").into_iter().map(|file| {
            let path = file.strip_prefix(folder).unwrap().with_extension("");
            (path.display().to_string(), fs::read_to_string(file).unwrap())
        });
        assert_eq!(Crate::new(files).files_in_circles(), [""; 0], "in {}", folder.display());
    }
}
