//! The unit in which a block holds its numbers, and the others in which modules want them.

use fskernel_units::Conversion;

use crate::error::BlockError;

/// Whose unit a block takes: that of the first declarer with the most say.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Say {
    Least,
    /// One that is there from the start, so that the unit never changes under what is written.
    Writer,
    Checkpoint,
}

/// The block's own comes first.
#[derive(Default)]
pub struct Units(Vec<Unit>);

#[derive(Clone)]
pub struct Unit {
    pub name: String,
    pub declarer: String,
    say: Say,
    pub to_own: Conversion,
    pub from_own: Conversion,
}

impl Units {
    pub fn own(&self) -> &str {
        self.0.first().map_or("", |own| &own.name)
    }

    /// Those that need converting.
    pub fn others(&self) -> impl Iterator<Item = &Unit> {
        self.0.iter().filter(|unit| unit.to_own != Conversion::NONE)
    }

    /// Nothing changes if it fails.
    pub fn add(
        &mut self,
        name: &str,
        declarer: &str,
        say: Say,
        block: &str,
    ) -> Result<(), BlockError> {
        let takes_over = self.0.first().is_none_or(|own| say > own.say);
        if !takes_over && self.0.iter().any(|known| known.name == name) {
            return Ok(());
        }
        let (to_own, from_own) = (Conversion::NONE, Conversion::NONE);
        let mut units = Vec::from_iter(self.0.iter().filter(|known| known.name != name).cloned());
        let new = Unit { name: name.into(), declarer: declarer.into(), say, to_own, from_own };
        units.insert(if takes_over { 0 } else { units.len() }, new);
        let own = units[0].clone();
        for unit in &mut units[1..] {
            let both = Conversion::between(&unit.name, &own.name)
                .zip(Conversion::between(&own.name, &unit.name));
            (unit.to_own, unit.from_own) = both.ok_or_else(|| BlockError::OtherDimension {
                block: block.into(),
                first: own.to_string(),
                second: unit.to_string(),
            })?;
        }
        self.0 = units;
        Ok(())
    }
}

impl std::fmt::Display for Unit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "in {} to {}", self.name, self.declarer)
    }
}
