//! Parameter sets, and the mappings that rename and scale them.

use std::collections::BTreeMap;
use std::path::Path;

use fuss_sdk::Result;

use super::place::{source_of, with_root};
use crate::unit::{Linear, Unit, Units, conversion};
use crate::xml::{self, Node};

#[derive(Clone)]
pub struct Parameter {
    value: toml::Value,
    unit: Option<Unit>,
    passage: Passage,
}

/// What a connection or a mapping does to a number.
#[derive(Clone, Copy, Default)]
pub struct Passage {
    keeps_unit: bool,
    linear: Linear,
}

impl Passage {
    pub fn read(node: Node) -> Result<Self> {
        let linear =
            match xml::elements(node).find(|&it| xml::name_of(it).ends_with("Transformation")) {
                Some(it) if xml::name_of(it) == "LinearTransformation" => Linear::read(it)?,
                Some(other) => {
                    return Err(xml::fault(
                        other,
                        format!("FUSS does no {}, only linear ones", xml::name_of(other)),
                    ));
                }
                None => Linear::default(),
            };
        Ok(Self { keeps_unit: xml::flag(node, "suppressUnitConversion"), linear })
    }

    /// The units are converted first.
    pub fn between(self, from: Option<&Unit>, to: Option<&Unit>) -> Result<Linear> {
        Ok(conversion(from.filter(|_| !self.keeps_unit), to)?.then(self.linear))
    }
}

impl Parameter {
    /// For a connector with this unit, and with the unit that it then has.
    pub fn arrive(&self, unit: Option<&Unit>) -> Result<(toml::Value, Option<Unit>)> {
        let linear = self.passage.between(self.unit.as_ref(), unit)?;
        Ok((scaled(&self.value, linear), unit.or(self.unit.as_ref()).cloned()))
    }
}

pub fn scaled(value: &toml::Value, linear: Linear) -> toml::Value {
    match value {
        toml::Value::Float(float) => linear.of(*float).into(),
        toml::Value::Array(items) => {
            Vec::from_iter(items.iter().map(|item| scaled(item, linear))).into()
        }
        other => other.clone(),
    }
}

/// Those of one `<ParameterBinding>`, by their targets' names. `own` is the folder of its component.
pub fn read_binding(
    binding: Node,
    (base, folder, own): (&Path, &Path, &Path),
    units: &Units,
) -> Result<Vec<(String, Parameter)>> {
    let read = |node: Node, inline: Option<Node>, work: &mut dyn FnMut(Node) -> Result| {
        let folder = if node.attribute("sourceBase") == Some("component") { own } else { folder };
        match source_of(node, folder)? {
            Some(path) => with_root(base, &path, work),
            None => inline.and_then(|it| xml::elements(it).next()).map_or(Ok(()), work),
        }
    };
    let (mut given, prefix) = (BTreeMap::new(), binding.attribute("prefix").unwrap_or_default());
    read(binding, xml::child(binding, "ParameterValues"), &mut |set| {
        let own_units = Units::read(set, "Units")?;
        for parameter in xml::listed(set, "Parameters") {
            given.insert(
                format!("{prefix}{}", xml::text(parameter, "name")?),
                read_parameter(parameter, &[&own_units, units])?,
            );
        }
        Ok(())
    })?;
    let (mut mapped, mut unmapped) = (Vec::new(), given.clone());
    if let Some(mapping) = xml::child(binding, "ParameterMapping") {
        read(mapping, Some(mapping), &mut |entries| {
            for entry in xml::elements(entries).filter(|&it| xml::name_of(it) == "MappingEntry") {
                let Some(parameter) = given.get(xml::text(entry, "source")?) else { continue };
                unmapped.remove(xml::text(entry, "source")?);
                mapped.push((
                    xml::text(entry, "target")?.into(),
                    Parameter { passage: Passage::read(entry)?, ..parameter.clone() },
                ));
            }
            Ok(())
        })?;
    }
    Ok(unmapped.into_iter().chain(mapped).collect())
}

fn read_parameter(node: Node, units: &[&Units]) -> Result<Parameter> {
    let typed =
        xml::elements(node).next().ok_or_else(|| xml::fault(node, "the parameter has no value"))?;
    let kind = xml::name_of(typed);
    let texts: Vec<&str> = match (typed.attribute("value"), kind) {
        (Some(text), "String" | "Enumeration" | "Binary") => vec![text],
        (Some(list), _) => list.split_whitespace().collect(),
        (None, _) => xml::elements(typed).filter_map(|it| it.attribute("value")).collect(),
    };
    let item = |text: &str| -> Option<toml::Value> {
        Some(match kind {
            "Real" | "Float64" | "Float32" => {
                text.parse::<f64>().ok().filter(|it| it.is_finite())?.into()
            }
            "Boolean" => ["true", "1"].contains(&text).into(),
            "String" | "Enumeration" | "Binary" => text.into(),
            _ => text.parse::<i64>().ok()?.into(),
        })
    };
    let items: Option<Vec<_>> = texts.into_iter().map(item).collect();
    let mut items = items
        .filter(|it| !it.is_empty())
        .ok_or_else(|| xml::fault(typed, format!("this is no value of type {kind}")))?;
    let value = if items.len() == 1 { items.remove(0) } else { items.into() };
    Ok(Parameter {
        value,
        unit: Units::find(typed.attribute("unit").unwrap_or_default(), units),
        passage: Passage::default(),
    })
}
