//! A system of the standard System Structure and Parameterization, as the modules of a scenario.

mod parameters;
mod place;
mod structure;

use std::path::Path;

use fuss_sdk::Result;
use fuss_text::{IN_BLOCK_NAMES, IN_NAMES, as_name};
use toml::Table;

use self::parameters::{Passage, scaled};
use self::structure::{Component, Structure, joined};
use crate::description::{Experiment, Variable};
use crate::unit::{Linear, Unit};

/// What a variable is given.
enum Feed {
    Value(toml::Value),
    Block(String, Linear),
}

pub fn read(file: &Path) -> Result<(Table, Experiment)> {
    let structure = Structure::read(file)?;
    let sections = structure
        .components
        .iter()
        .map(|it| Ok((as_name(&it.path, IN_NAMES), section_of(it, &structure)?.into())));
    let modules = sections.collect::<Result<Table>>()?;
    if modules.is_empty() {
        return Err("it has no components".into());
    }
    let suggested =
        structure.components.iter().filter_map(|it| it.description.step()).reduce(f64::min);
    Ok((
        modules,
        Experiment { step: structure.experiment.step.or(suggested), ..structure.experiment },
    ))
}

fn section_of(component: &Component, structure: &Structure) -> Result<Table> {
    let [mut parameters, mut blocks, mut scales, mut units] = <[Table; 4]>::default();
    for variable in component.description.variables.iter().filter(|it| it.is_settable) {
        let paths = [&variable.name]
            .into_iter()
            .chain(&variable.aliases)
            .map(|name| joined(&component.path, name));
        for path in paths {
            let (name, feeds) = (|| variable.name.clone(), feeds_of(&path, variable, structure));
            for feed in feeds.map_err(|fault| format!("`{path}`: {fault}"))? {
                match feed {
                    Feed::Value(value) => _ = parameters.insert(name(), value),
                    Feed::Block(block, linear) => {
                        blocks.insert(name(), block.into());
                        // The system's own definitions have settled the units.
                        units.extend((!variable.unit.is_empty()).then(|| (name(), "".into())));
                        if linear != Linear::default() {
                            scales.insert(name(), toml::Value::try_from(linear)?);
                        }
                    }
                }
            }
        }
    }
    let tables =
        [("parameters", parameters), ("blocks", blocks), ("scale", scales), ("units", units)];
    let tables = tables
        .into_iter()
        .filter(|(_, table)| !table.is_empty())
        .map(|(key, table)| (key.into(), table.into()));
    Ok(Table::from_iter(
        [("fmu".into(), component.file.to_string_lossy().as_ref().into())]
            .into_iter()
            .chain(tables),
    ))
}

/// The value that is bound to it, and then what its connections bring, which counts for more.
fn feeds_of(path: &str, variable: &Variable, structure: &Structure) -> Result<Vec<Feed>> {
    let unit_of = |path: &str| structure.connectors.get(path).and_then(|it| it.unit.as_ref());
    // From the variable back to where its values come from, each with the passage to the one before it.
    let mut chain = vec![(path, Passage::default())];
    while let Some((from, passage)) = chain.last().and_then(|(last, _)| structure.links.get(*last))
    {
        if chain.len() > structure.links.len() {
            return Err("its connections go round in a circle".into());
        }
        chain.push((from, *passage));
    }
    let along = |start: usize, mut unit: Option<Unit>| -> Result<Linear> {
        let mut whole = Linear::default();
        for pair in chain[..=start].windows(2).rev() {
            whole = whole.then(pair[1].1.between(unit.as_ref(), unit_of(pair[0].0))?);
            unit = unit_of(pair[0].0).cloned().or(unit);
        }
        Ok(whole)
    };
    let mut feeds = Vec::new();
    for (index, (path, _)) in chain.iter().enumerate() {
        let source =
            structure.connectors.get(*path).and_then(|it| it.variable).filter(|_| index > 0);
        if let Some((component, place)) = source {
            let Component { path: module, description, .. } = &structure.components[component];
            if !variable.takes_input() {
                return Err(format!(
                    "it is fixed before the run, and so cannot come from `{path}`"
                )
                .into());
            }
            let block = format!(
                "{}.{}",
                as_name(module, IN_NAMES),
                as_name(&description.variables[place].name, IN_BLOCK_NAMES)
            );
            feeds.push(Feed::Block(block, along(index, unit_of(path).cloned())?));
            break;
        } else if let Some(parameter) = structure.parameters.get(*path) {
            let (value, unit) = parameter.arrive(unit_of(path))?;
            feeds.push(Feed::Value(scaled(&value, along(index, unit)?)));
        }
    }
    Ok(feeds)
}
