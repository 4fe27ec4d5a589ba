//! One of an FMU's variables, and values for it from a description or a scenario.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use fuss_sdk::Result;
use fuss_text::did_you_mean;
use serde_json::Value;

use super::Version;
use crate::datum::{Datum, Item};
use crate::xml::{self, Node};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    Float32,
    Float64,
    Int8,
    UInt8,
    Int16,
    UInt16,
    Int32,
    UInt32,
    Int64,
    UInt64,
    Boolean,
    String,
    Binary,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Causality {
    StructuralParameter,
    Parameter,
    CalculatedParameter,
    Input,
    Output,
    Local,
}

pub enum Dimension {
    Fixed(usize),
    /// The value of the variable with this reference.
    Of(u32),
}

pub struct Variable {
    pub name: String,
    pub aliases: Vec<String>,
    pub about: String,
    pub reference: u32,
    pub kind: Type,
    pub causality: Causality,
    /// It may change after the start.
    pub varies: bool,
    pub is_continuous: bool,
    /// It may be given a start value.
    pub is_settable: bool,
    pub unit: String,
    /// As the description has it: one text for each item, or one for all.
    pub start: Vec<String>,
    pub dimensions: Vec<Dimension>,
    /// Those of an enumeration.
    choices: Vec<(String, i64)>,
}

impl Type {
    pub const ALL: [Self; 13] = [
        Self::Float32,
        Self::Float64,
        Self::Int8,
        Self::UInt8,
        Self::Int16,
        Self::UInt16,
        Self::Int32,
        Self::UInt32,
        Self::Int64,
        Self::UInt64,
        Self::Boolean,
        Self::String,
        Self::Binary,
    ];

    fn named(name: &str, version: Version) -> Option<Self> {
        match name {
            "Real" => Some(Self::Float64),
            "Enumeration" if version == Version::Three => Some(Self::Int64),
            "Integer" | "Enumeration" => Some(Self::Int32),
            _ => Self::ALL.into_iter().find(|kind| format!("{kind:?}") == name),
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::Float32 | Self::Float64)
    }

    /// `None` unless it is one of whole numbers.
    pub fn range(self) -> Option<RangeInclusive<i64>> {
        let (signed, unsigned) = (
            |bits: u32| i64::MIN >> (64 - bits)..=i64::MAX >> (64 - bits),
            |bits: u32| 0..=i64::MAX >> (63 - bits),
        );
        Some(match self {
            Self::Int8 => signed(8),
            Self::Int16 => signed(16),
            Self::Int32 => signed(32),
            Self::Int64 => signed(64),
            Self::UInt8 => unsigned(8),
            Self::UInt16 => unsigned(16),
            Self::UInt32 => unsigned(32),
            Self::UInt64 => unsigned(63),
            _ => return None,
        })
    }
}

impl Variable {
    /// `None` for time itself, and for what only ticks with an FMU's own clock.
    pub(super) fn read(
        node: Node,
        version: Version,
        types: &BTreeMap<&str, Node>,
    ) -> Result<Option<Self>> {
        let name = xml::text(node, "name")?;
        // FMI 2 has the type within the variable, and also within a declared type.
        let inner = |node| {
            if version == Version::Two { xml::elements(node).next().unwrap_or(node) } else { node }
        };
        let (typed, causality) = (inner(node), node.attribute("causality").unwrap_or("local"));
        let declared =
            typed.attribute("declaredType").and_then(|name| types.get(name)).copied().map(inner);
        if xml::name_of(typed) == "Clock" && causality == "input" {
            return Err(xml::fault(
                node,
                format!(
                    "`{name}` is an input clock, and FUSS ticks none. Export it without clocks."
                ),
            ));
        } else if xml::name_of(typed) == "Clock"
            || causality == "independent"
            || node.has_attribute("clocks")
        {
            return Ok(None);
        }
        let kind = Type::named(xml::name_of(typed), version)
            .ok_or_else(|| xml::fault(node, format!("`{name}` has no known type")))?;
        let causality = match causality {
            "structuralParameter" => Causality::StructuralParameter,
            "parameter" => Causality::Parameter,
            "calculatedParameter" => Causality::CalculatedParameter,
            "input" => Causality::Input,
            "output" => Causality::Output,
            _ => Causality::Local,
        };
        let is_parameter =
            !matches!(causality, Causality::Input | Causality::Output | Causality::Local);
        let usual = if is_parameter {
            "fixed"
        } else if kind.is_float() {
            "continuous"
        } else {
            "discrete"
        };
        let variability = node.attribute("variability").unwrap_or(usual);
        let within = |tag| xml::elements(typed).filter(move |&it| xml::name_of(it) == tag);
        let dimensions = within("Dimension").map(|it| match xml::number(it, "start")? {
            Some(length) => Ok(Dimension::Fixed(length)),
            None => Ok(Dimension::Of(
                xml::number(it, "valueReference")?
                    .ok_or_else(|| xml::fault(it, "<Dimension> has no size"))?,
            )),
        });
        let start: Vec<String> = match (typed.attribute("start"), kind) {
            (Some(text), Type::String) => vec![text.into()],
            (Some(list), _) => list.split_whitespace().map(String::from).collect(),
            (None, _) => {
                within("Start").filter_map(|it| it.attribute("value")).map(String::from).collect()
            }
        };
        let choice = |item: Node| {
            Some((item.attribute("name")?.into(), item.attribute("value")?.parse().ok()?))
        };
        let is_given = matches!(
            causality,
            Causality::Input | Causality::Parameter | Causality::StructuralParameter
        );
        Ok(Some(Self {
            name: name.into(),
            aliases: within("Alias")
                .filter(|it| !it.has_attribute("displayUnit"))
                .filter_map(|it| it.attribute("name"))
                .map(String::from)
                .collect(),
            about: node.attribute("description").unwrap_or_default().into(),
            reference: xml::number(node, "valueReference")?
                .ok_or_else(|| xml::fault(node, format!("`{name}` has no valueReference")))?,
            kind,
            causality,
            varies: !["constant", "fixed"].contains(&variability)
                && causality != Causality::StructuralParameter,
            is_continuous: variability == "continuous",
            is_settable: variability != "constant"
                && (is_given
                    || !start.is_empty() && node.attribute("initial") != Some("calculated")),
            unit: typed
                .attribute("unit")
                .or(declared.and_then(|it| it.attribute("unit")))
                .unwrap_or_default()
                .into(),
            start,
            dimensions: dimensions.collect::<Result<_>>()?,
            choices: declared.into_iter().flat_map(xml::elements).filter_map(choice).collect(),
        }))
    }

    /// Whether it may be set while the run goes on.
    pub fn takes_input(&self) -> bool {
        self.causality == Causality::Input || self.causality == Causality::Parameter && self.varies
    }

    /// `count` is how many items it has.
    pub fn start_value(&self, count: usize) -> Option<Datum> {
        let items: Vec<_> =
            self.start.iter().map(|text| self.parse(text)).collect::<Option<_>>()?;
        self.fill(items, count).ok()
    }

    /// From a scenario, in which an array is lists within lists, or one value for all items.
    pub fn value_of(&self, json: &Value, count: usize) -> Result<Datum> {
        let (mut items, mut open) = (Vec::new(), vec![json]);
        while let Some(next) = open.pop() {
            match next {
                Value::Array(inner) if !self.dimensions.is_empty() => {
                    open.extend(inner.iter().rev())
                }
                one => items.push(
                    self.item_of(one)
                        .ok_or_else(|| format!("must be {}, not {one}", self.wants(one)))?,
                ),
            }
        }
        self.fill(items, count)
    }

    fn fill(&self, mut items: Vec<Item>, count: usize) -> Result<Datum> {
        match (items.len(), self.dimensions.is_empty()) {
            (1, true) => Ok(Datum::One(items.remove(0))),
            (1, false) => Ok(Datum::Many(vec![items.remove(0); count])),
            (given, false) if given == count => Ok(Datum::Many(items)),
            (given, _) => Err(format!("has {count} items, and is given {given}").into()),
        }
    }

    fn item_of(&self, json: &Value) -> Option<Item> {
        match (json, self.kind) {
            (Value::String(text), Type::String | Type::Binary) => self.parse(text),
            (Value::String(name), _) => self
                .choices
                .iter()
                .find(|(it, _)| it == name)
                .map(|&(_, number)| Item::Whole(number)),
            (Value::Number(number), kind) if kind.range().is_some() && number.is_f64() => {
                self.parse(&number.as_f64()?.to_string())
            }
            (Value::Number(_) | Value::Bool(_), kind) if kind != Type::Binary => {
                self.parse(&json.to_string())
            }
            _ => None,
        }
    }

    fn parse(&self, text: &str) -> Option<Item> {
        let byte = |pair: &[u8]| {
            u8::from_str_radix(str::from_utf8(pair).ok().filter(|it| it.len() == 2)?, 16).ok()
        };
        match (self.kind, self.kind.range()) {
            (_, Some(range)) => text.parse().ok().filter(|it| range.contains(it)).map(Item::Whole),
            (Type::Boolean, _) => ["false", "true", "0", "1"]
                .iter()
                .position(|it| *it == text)
                .map(|it| Item::Flag(it % 2 == 1)),
            (Type::String, _) => Some(Item::Text(text.into())),
            (Type::Binary, _) => {
                text.as_bytes().chunks(2).map(byte).collect::<Option<_>>().map(Item::Bytes)
            }
            _ => text.parse().ok().map(Item::Float),
        }
    }

    fn wants(&self, given: &Value) -> String {
        match (self.kind, self.kind.range()) {
            _ if !self.choices.is_empty() => {
                let hint = did_you_mean(
                    given.as_str().unwrap_or_default(),
                    self.choices.iter().map(|(name, _)| &**name),
                );
                format!("one of its items ({hint})")
            }
            (_, Some(range)) => format!("a whole number from {} to {}", range.start(), range.end()),
            (Type::Boolean, _) => "true or false".into(),
            (Type::String, _) => "text".into(),
            (Type::Binary, _) => "hexadecimal digits in quotes".into(),
            _ => "a number".into(),
        }
    }
}
