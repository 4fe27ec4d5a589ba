//! What a declared block is in shared memory. The scenario may rename it or give it a unit, and the
//! blocks of instances and of data files adapt to those of other modules.

use std::collections::{BTreeMap, BTreeSet};

use fuss_proto::kernel::{Block, BlockKind, Declaration};
use fuss_text::did_you_mean;

use crate::error::{Breach, Error, Result, ScenarioError};
use crate::memory::Memory;
use crate::scenario::{ModuleSpec, Scenario};

pub struct Fitting<'a> {
    scenario: &'a Scenario,
    tables: BTreeSet<String>,
    /// By a name in lower case, how models spell it.
    spellings: BTreeMap<String, String>,
}

impl<'a> Fitting<'a> {
    /// For modules that are about to join together.
    pub fn new<'b>(
        applicants: impl Iterator<Item = (&'b str, &'b Declaration)>,
        scenario: &'a Scenario,
        memory: &Memory,
    ) -> Self {
        let tables = memory.ids().filter(|&block| memory.kind(block) == BlockKind::Table);
        let tables = tables.map(|block| memory.name(block).into()).collect();
        let mut fitting = Self { scenario, tables, spellings: BTreeMap::new() };
        let (files, models): (Vec<_>, _) = applicants.partition(|(module, _)| {
            scenario.modules.get(*module).is_some_and(|it| it.data.is_some())
        });
        for (module, declaration) in models.into_iter().chain(files) {
            for (slot, block) in (0..).zip(&declaration.blocks) {
                let name = fitting.shared_name(scenario.modules.get(module), &block.name);
                if block.kind() == BlockKind::Table
                    || declaration.instances > 0 && is_written(declaration, slot)
                {
                    fitting.tables.insert(name.clone());
                }
                fitting.spellings.entry(name.to_lowercase()).or_insert(name);
            }
        }
        fitting
    }

    /// The module's blocks as shared memory is to have them.
    pub fn blocks(&self, module: &str, declaration: &Declaration) -> Result<Vec<Block>> {
        let spec = self.scenario.modules.get(module);
        spec.map_or(Ok(()), |spec| self.check(module, spec, declaration))?;
        let fit = |own: &Block| {
            let mut block = Block { name: self.shared_name(spec, &own.name), ..own.clone() };
            if declaration.instances > 0
                && own.kind() == BlockKind::Value
                && self.tables.contains(&block.name)
            {
                block.set_kind(BlockKind::Table);
                block.keyed_by_text = true;
            }
            let unit = spec.and_then(|spec| spec.said_of(&spec.units, &own.name));
            Block { unit: unit.unwrap_or(&own.unit).clone(), ..block }
        };
        Ok(declaration.blocks.iter().map(fit).collect())
    }

    /// A file's columns feed the blocks of their names in any letter case.
    fn shared_name(&self, spec: Option<&ModuleSpec>, own: &str) -> String {
        let respelt = || spec?.data.as_ref().and(self.spellings.get(&own.to_lowercase()));
        let renamed = spec.and_then(|spec| spec.said_of(&spec.blocks, own));
        renamed.or_else(respelt).map_or(own, String::as_str).into()
    }

    fn check(&self, module: &str, spec: &ModuleSpec, declaration: &Declaration) -> Result {
        let mistake = |path: &[&str], fault: Error| {
            let path = [&["modules", module], path].concat();
            Err(self.scenario.mistake(&path, Error::of_module(module, fault)))
        };
        if spec.instances().is_some() && declaration.instances == 0 {
            return mistake(
                &[if spec.count.is_some() { "count" } else { "each" }],
                Breach::RunsNoInstances.into(),
            );
        }
        let own_names = || declaration.blocks.iter().map(|block| block.name.as_str());
        for (key, said) in [("blocks", &spec.blocks), ("units", &spec.units)] {
            if let Some(unknown) =
                said.keys().find(|it| !own_names().any(|own| spec.means(it, own)))
            {
                let (block, hint) = (unknown.clone(), did_you_mean(unknown, own_names()));
                return mistake(
                    &[key, unknown],
                    ScenarioError::UnknownBlock { block, hint }.into(),
                );
            }
        }
        Ok(())
    }
}

pub fn is_written(declaration: &Declaration, slot: u32) -> bool {
    declaration.blocks[slot as usize].uploads
        || declaration.phases.iter().any(|join| join.writes.contains(&slot))
}
