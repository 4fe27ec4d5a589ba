//! Where a system's files are.

use std::path::{Component, Path, PathBuf};

use fuss_sdk::Result;
use percent_encoding::percent_decode_str;

use crate::xml::{self, Node};

/// The file that an element's `source` names from `folder`, if it has one. That is a URI.
pub fn source_of(node: Node, folder: &Path) -> Result<Option<PathBuf>> {
    let Some(uri) = node.attribute("source").filter(|it| !it.is_empty()) else { return Ok(None) };
    let local = uri.strip_prefix("file://").unwrap_or(uri);
    if local.split('/').next().is_some_and(|first| first.contains(':')) {
        return Err(xml::fault(
            node,
            format!("{uri:?} is no file. Put it beside the system, and give its path."),
        ));
    }
    let mut path = folder.to_owned();
    for part in
        Path::new(&percent_decode_str(local).decode_utf8_lossy().replace('\\', "/")).components()
    {
        match part {
            // By name, since a folder within an archive is not on the disk.
            Component::ParentDir if path.file_name().is_some() => _ = path.pop(),
            Component::CurDir => {}
            other => path.push(other),
        }
    }
    Ok(Some(path))
}

/// Gives the root element of an XML file, whose path is from `base`. An error names the file.
pub fn with_root<T>(base: &Path, path: &Path, work: impl FnOnce(Node) -> Result<T>) -> Result<T> {
    let read = || work(xml::parse(&crate::archive::read_text(&base.join(path))?)?.root_element());
    read().map_err(|fault| {
        format!("{}: {fault}", path.file_name().unwrap_or_default().display()).into()
    })
}
