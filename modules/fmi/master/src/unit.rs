//! Units as FMI and SSP define them, by their SI base units.

use std::collections::BTreeMap;

use fuss_sdk::Result;
use serde::{Deserialize, Serialize};

use crate::xml::{self, Node};

/// Radians are left out, since the standards let them be.
const BASES: [&str; 7] = ["kg", "m", "s", "A", "K", "mol", "cd"];

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Linear {
    pub factor: f64,
    pub offset: f64,
}

impl Default for Linear {
    fn default() -> Self {
        Self { factor: 1.0, offset: 0.0 }
    }
}

impl Linear {
    pub fn read(node: Node) -> Result<Self> {
        Ok(Self {
            factor: xml::number(node, "factor")?.unwrap_or(1.0),
            offset: xml::number(node, "offset")?.unwrap_or(0.0),
        })
    }

    pub fn of(self, number: f64) -> f64 {
        if self == Self::default() { number } else { self.factor * number + self.offset }
    }

    pub fn then(self, next: Self) -> Self {
        Self { factor: next.factor * self.factor, offset: next.of(self.offset) }
    }
}

#[derive(Clone)]
pub struct Unit {
    name: String,
    /// Its exponents and the way into them, unless it is only a name.
    base: Option<([i32; 7], Linear)>,
}

impl Unit {
    pub fn is_defined(&self) -> bool {
        self.base.is_some()
    }
}

#[derive(Clone, Default)]
pub struct Units(BTreeMap<String, Unit>);

impl Units {
    /// From the list of this name in `node`.
    pub fn read(node: Node, list: &str) -> Result<Self> {
        let mut units = Self::default();
        for unit in xml::listed(node, list) {
            let Some(base) = xml::child(unit, "BaseUnit") else { continue };
            let (name, mut exponents) = (xml::text(unit, "name")?, [0; 7]);
            for (exponent, name) in exponents.iter_mut().zip(BASES) {
                *exponent = xml::number(base, name)?.unwrap_or(0);
            }
            units.0.insert(
                name.into(),
                Unit { name: name.into(), base: Some((exponents, Linear::read(base)?)) },
            );
        }
        Ok(units)
    }

    /// As the first of `all` that has it defines it.
    pub fn find(name: &str, all: &[&Self]) -> Option<Unit> {
        let defined = all.iter().find_map(|units| units.0.get(name)).cloned();
        (!name.is_empty()).then(|| defined.unwrap_or(Unit { name: name.into(), base: None }))
    }
}

/// A number with no unit is taken as it is.
pub fn conversion(from: Option<&Unit>, to: Option<&Unit>) -> Result<Linear> {
    // Some tools put a name in brackets.
    let differ = |(from, to): &(&Unit, &Unit)| {
        from.name.trim_matches(['[', ']']) != to.name.trim_matches(['[', ']'])
    };
    let Some((from, to)) = from.zip(to).filter(differ) else {
        return Ok(Linear::default());
    };
    match (from.base, to.base) {
        (Some((one, inward)), Some((other, outward))) if one == other && outward.factor != 0.0 => {
            Ok(Linear {
                factor: inward.factor / outward.factor,
                offset: (inward.offset - outward.offset) / outward.factor,
            })
        }
        (Some(_), Some(_)) => Err(format!(
            "{:?} cannot be converted into {:?}. Correct a unit, or set suppressUnitConversion.",
            from.name, to.name
        )
        .into()),
        _ => {
            tracing::warn!(
                "{:?} is taken for {:?}, since the system does not define both units",
                from.name,
                to.name
            );
            Ok(Linear::default())
        }
    }
}
