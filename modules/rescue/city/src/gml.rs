//! `map.gml`: nodes, edges between them, and areas with edges around them.

use std::collections::BTreeMap;

use fuss_rescue_model::area::{Kind, Material};
use fuss_rescue_model::geometry::{self, METRE, Vector};
use fuss_rescue_model::{Area, Edge, Id, Point};
use fuss_sdk::Result;
use roxmltree::Node;

use crate::xml::{Xml, all, is};

/// People and blockades need ids above the map's, and the protocol has 31 bits.
const HIGHEST_ID: Id = 2_000_000_000;
/// In metres.
const WIDEST: f64 = 100_000.0;
const MOST_EDGES: usize = 1000;
const ID: &str = "a whole number";
/// By their root elements. The league's tools read them too.
const OTHER_FORMS: [(&str, &str); 3] = [
    ("Topology", "old Meijo"),
    ("FeatureCollection", "Ordnance Survey"),
    ("Dataset", "Geospatial Information Authority"),
];

/// By id, and shifted so that the lowest x and y are zero.
pub fn areas(xml: &Xml) -> Result<Vec<Area>> {
    if let Some((root, form)) =
        OTHER_FORMS.iter().find_map(|(name, form)| Some((xml.root(name).ok()?, form)))
    {
        let fault = format!(
            "this map is in the {form} form, which is not supported. Save it in the RoboCup form with the league's map editor."
        );
        return Err(xml.mistake(root, fault));
    }
    let root = xml.root("map")?;
    let nodes = points(xml, root)?;
    let edges = by_id(xml, listed(root, &["Edge"]), |edge| ends(xml, edge, &nodes))?;
    let elements = by_id(xml, listed(root, &["building", "road", "space"]), Ok)?;
    let neighbour = |side: Node| match xml.optional(side, "neighbour", ID)? {
        None => Ok(None),
        Some(id) if let Some(&other) = elements.get(&id) => {
            Ok(Some(id).filter(|_| !is(other, "space")))
        }
        Some(id) => {
            Err(xml.mistake(side, format!("its neighbour {id} is no building or road of the map")))
        }
    };
    let mut areas = Vec::new();
    for (&id, &element) in elements.iter().filter(|(_, element)| !is(**element, "space")) {
        let side = |side| Ok((side, directed(xml, side, &edges)?, neighbour(side)?));
        let sides = all(element, "directedEdge").map(side).collect::<Result<Vec<_>>>()?;
        if !(3..=MOST_EDGES).contains(&sides.len()) || id > HIGHEST_ID {
            let fault =
                format!("an area must have 3 to {MOST_EDGES} edges, and an id up to {HIGHEST_ID}");
            return Err(xml.mistake(element, fault));
        }
        if let Some((_, (after, ..))) =
            geometry::pairs(&sides).find(|(one, next)| one.1[1].distance(next.1[0]) > METRE)
        {
            let fault = format!(
                "in area {id}, this edge does not start where the one before it ends. Check their order and orientation."
            );
            return Err(xml.mistake(after, fault));
        }
        let edges =
            sides.iter().map(|&(_, [start, _], neighbour)| Edge { start, neighbour }).collect();
        areas.push(Area { id, edges, ..kind_of(xml, element)? });
    }
    match areas.iter().all(|area| area.ground_area() < 1.0) {
        true => Err(xml.mistake(root, "it has no building or road of a square metre or more")),
        false => Ok(areas),
    }
}

/// The entries of the map's lists.
fn listed<'a>(root: Node<'a, 'a>, names: &[&str]) -> impl Iterator<Item = Node<'a, 'a>> {
    let entries = root.children().flat_map(|list| list.children());
    entries.filter(|&entry| names.iter().any(|name| is(entry, name)))
}

fn by_id<'a, T>(
    xml: &Xml,
    elements: impl Iterator<Item = Node<'a, 'a>>,
    read: impl Fn(Node<'a, 'a>) -> Result<T>,
) -> Result<BTreeMap<Id, T>> {
    let mut found = BTreeMap::new();
    for element in elements {
        let id = xml.required(element, "id", ID)?;
        if found.insert(id, read(element)?).is_some() {
            return Err(xml.mistake(element, format!("the id {id} is used twice")));
        }
    }
    Ok(found)
}

fn points(xml: &Xml, root: Node) -> Result<BTreeMap<Id, Point>> {
    let nodes = by_id(xml, listed(root, &["Node"]), |node| {
        let element = all(node, "coordinates").next().unwrap_or(node);
        let point = element.text().and_then(|text| text.split_once(',')).and_then(|(x, y)| {
            Some(Vector::new(x.trim().parse().ok()?, y.trim().parse().ok()?))
                .filter(|it| it.is_finite())
        });
        Ok((
            node,
            point.ok_or_else(|| {
                xml.mistake(element, "a node needs coordinates in metres, as in 12.5,40.0")
            })?,
        ))
    })?;
    let origin = nodes.values().fold(Vector::MAX, |low, (_, point)| low.min(*point));
    let shifted = |(id, (node, point)): (Id, (Node, Vector))| match point - origin {
        // The league rounds down, and agents may have stored its numbers.
        offset if offset.max_element() <= WIDEST => {
            Ok((id, Point::nearest((offset * METRE).floor())))
        }
        _ => Err(xml.mistake(node, "it is more than 100 km from another node")),
    };
    nodes.into_iter().map(shifted).collect()
}

fn ends(xml: &Xml, edge: Node, nodes: &BTreeMap<Id, Point>) -> Result<[Point; 2]> {
    let mut ends = [None; 2];
    for end in all(edge, "directedNode") {
        ends[usize::from(is_forwards(xml, end)?)] = Some(referred(xml, end, nodes, "node")?);
    }
    let both = ends[0].zip(ends[1]).map(<[Point; 2]>::from);
    both.ok_or_else(|| xml.mistake(edge, "it needs a <directedNode> of each orientation"))
}

fn directed(xml: &Xml, side: Node, edges: &BTreeMap<Id, [Point; 2]>) -> Result<[Point; 2]> {
    let [start, end] = referred(xml, side, edges, "edge")?;
    Ok(if is_forwards(xml, side)? { [start, end] } else { [end, start] })
}

fn referred<T: Copy>(xml: &Xml, element: Node, known: &BTreeMap<Id, T>, what: &str) -> Result<T> {
    let id = xml.required(element, "href", "a reference such as #12")?;
    known
        .get(&id)
        .copied()
        .ok_or_else(|| xml.mistake(element, format!("the map has no {what} {id}")))
}

fn is_forwards(xml: &Xml, element: Node) -> Result<bool> {
    match xml.required(element, "orientation", "+ or -")? {
        '+' => Ok(true),
        '-' => Ok(false),
        _ => Err(xml.mistake(element, "`orientation` must be + or -")),
    }
}

fn kind_of(xml: &Xml, element: Node) -> Result<Area> {
    if is(element, "road") {
        return Ok(Area::default());
    }
    let face = all(element, "Face").next().unwrap_or(element);
    let number =
        |name, default| xml.optional::<u32>(face, name, ID).map(|it| it.unwrap_or(default));
    Ok(Area {
        kind: Kind::Building.into(),
        material: number("buildingcode", 0)?.min(Material::Concrete as u32) as i32,
        floors: number("floors", 1)?,
        importance: number("importance", 1)?,
        ..Area::default()
    })
}
