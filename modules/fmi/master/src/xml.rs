//! Reading the standards' XML, whose elements are known here by their names without a namespace.

use std::str::FromStr;

use fuss_sdk::Result;
pub use roxmltree::{Document, Node};

pub fn parse(text: &str) -> Result<Document<'_>> {
    Ok(Document::parse(text).map_err(|error| format!("its XML is damaged: {error}"))?)
}

pub fn name_of<'a>(node: Node<'a, '_>) -> &'a str {
    node.tag_name().name()
}

pub fn elements<'a, 'i>(node: Node<'a, 'i>) -> impl Iterator<Item = Node<'a, 'i>> {
    node.children().filter(Node::is_element)
}

pub fn child<'a, 'i>(node: Node<'a, 'i>, name: &str) -> Option<Node<'a, 'i>> {
    elements(node).find(|&it| name_of(it) == name)
}

/// The elements in a child that only groups them, and may be missing.
pub fn listed<'a, 'i>(
    node: Node<'a, 'i>,
    list: &str,
) -> impl Iterator<Item = Node<'a, 'i>> + use<'a, 'i> {
    child(node, list).into_iter().flat_map(elements)
}

pub fn text<'a>(node: Node<'a, '_>, attribute: &str) -> Result<&'a str> {
    node.attribute(attribute)
        .ok_or_else(|| fault(node, format!("<{}> has no `{attribute}`", name_of(node))))
}

pub fn number<T: FromStr>(node: Node, attribute: &str) -> Result<Option<T>> {
    let read = |text: &str| {
        text.trim().parse().map_err(|_| fault(node, format!("`{attribute}` cannot be {text:?}")))
    };
    node.attribute(attribute).map(read).transpose()
}

pub fn flag(node: Node, attribute: &str) -> bool {
    matches!(node.attribute(attribute).map(str::trim), Some("true" | "1"))
}

pub fn fault(node: Node, words: impl std::fmt::Display) -> fuss_sdk::Error {
    format!("line {}: {words}", node.document().text_pos_at(node.range().start).row).into()
}
