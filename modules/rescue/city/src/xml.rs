//! Reading XML by local names, whatever the prefixes, and pointing at a mistake in it.

use std::fmt::Display;
use std::path::Path;
use std::str::FromStr;

use fuss_sdk::{Error, Result};
use roxmltree::{Document, Node};

pub struct Xml<'a> {
    path: &'a Path,
    document: Document<'a>,
}

impl<'a> Xml<'a> {
    pub fn parse(path: &'a Path, text: &'a str) -> Result<Self> {
        let document = Document::parse(text).map_err(|error| {
            let line = match error {
                roxmltree::Error::UnexpectedEndOfStream | roxmltree::Error::UnclosedRootNode => {
                    text.lines().count()
                }
                _ => error.pos().row as usize,
            };
            format!("{}:{line}: this is not well-formed XML: {error}", path.display())
        })?;
        Ok(Self { path, document })
    }

    pub fn root(&self, name: &str) -> Result<Node<'_, 'a>> {
        let root = self.document.root_element();
        match is(root, name) {
            true => Ok(root),
            false => Err(self
                .mistake(root, format!("the file should start with <{name}>, as the league's do"))),
        }
    }

    pub fn required<T: FromStr>(&self, node: Node, name: &str, wanted: &str) -> Result<T> {
        self.optional(node, name, wanted)?
            .ok_or_else(|| self.mistake(node, format!("it needs `{name}`, {wanted}")))
    }

    /// A reference's `#` is dropped.
    pub fn optional<T: FromStr>(&self, node: Node, name: &str, wanted: &str) -> Result<Option<T>> {
        let found = node.attributes().find(|attribute| attribute.name().eq_ignore_ascii_case(name));
        let parse = |text: &str| {
            let parsed = text.trim().trim_start_matches('#').parse();
            parsed.map_err(|_| {
                self.mistake(node, format!("`{name}` is {text:.80?}, but must be {wanted}"))
            })
        };
        found.map(|attribute| parse(attribute.value())).transpose()
    }

    pub fn mistake(&self, node: Node, fault: impl Display) -> Error {
        let line = self.document.text_pos_at(node.range().start).row;
        format!("{}:{line}: in <{}>: {fault}", self.path.display(), node.tag_name().name()).into()
    }
}

pub fn is(node: Node, name: &str) -> bool {
    node.tag_name().name().eq_ignore_ascii_case(name)
}

pub fn all<'a, 'input>(
    within: Node<'a, 'input>,
    name: &str,
) -> impl Iterator<Item = Node<'a, 'input>> {
    within.descendants().filter(move |&node| is(node, name))
}
