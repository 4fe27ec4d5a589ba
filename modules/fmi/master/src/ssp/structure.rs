//! A system's structure, with its nested systems laid flat. All in it goes by its path, such as `car.wheel.force`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use fuss_sdk::Result;

use super::parameters::{Parameter, Passage, read_binding};
use super::place::{source_of, with_root};
use crate::archive::Archive;
use crate::description::{Causality, Description, Experiment};
use crate::unit::{Unit, Units};
use crate::xml::{self, Node};

const DEEPEST: usize = 32;
const MOST_ELEMENTS: usize = 4096;
/// That of an archive.
const MAIN_FILE: &str = "SystemStructure.ssd";

#[derive(Default)]
pub struct Structure {
    /// The folder from which all paths start.
    base: PathBuf,
    elements: usize,
    pub components: Vec<Component>,
    pub connectors: BTreeMap<String, Connector>,
    /// By the connector that each leads to.
    pub links: BTreeMap<String, (String, Passage)>,
    pub parameters: BTreeMap<String, Parameter>,
    pub experiment: Experiment,
}

pub struct Component {
    pub path: String,
    pub file: PathBuf,
    pub description: Description,
}

pub struct Connector {
    pub unit: Option<Unit>,
    /// Its values flow into its element.
    is_inward: bool,
    /// Its component's index and its variable's, unless it is a system's.
    pub variable: Option<(usize, usize)>,
}

/// Where an element stands.
#[derive(Clone, Copy)]
struct Setting<'a> {
    /// That of its file.
    folder: &'a Path,
    units: &'a Units,
    depth: usize,
}

pub fn joined(path: &str, name: &str) -> String {
    if path.is_empty() || name.is_empty() {
        format!("{path}{name}")
    } else {
        format!("{path}.{name}")
    }
}

impl Structure {
    pub fn read(file: &Path) -> Result<Self> {
        let mut structure = Self { base: file.parent().unwrap_or(file).into(), ..Self::default() };
        structure
            .add_file(Path::new(file.file_name().unwrap_or_default()), "", 0)
            .map(|()| structure)
    }

    fn add_file(&mut self, file: &Path, path: &str, depth: usize) -> Result {
        let is_archive = file.extension().is_some_and(|it| it.eq_ignore_ascii_case("ssp"));
        let file = if is_archive { file.join(MAIN_FILE) } else { file.into() };
        with_root(&self.base.clone(), &file, |root| {
            let system = xml::child(root, "System").ok_or("it describes no system")?;
            if depth == 0 {
                self.experiment =
                    Experiment { step: annotated_step(root)?, ..Experiment::read(root)? };
            }
            self.add(
                system,
                path,
                Setting {
                    folder: file.parent().unwrap_or(&file),
                    units: &Units::read(root, "Units")?,
                    depth,
                },
            )
        })
    }

    /// What is bound further out comes later, and so wins.
    fn add(&mut self, node: Node, path: &str, setting: Setting) -> Result {
        self.elements += 1;
        if setting.depth > DEEPEST || self.elements > MOST_ELEMENTS {
            return Err(xml::fault(
                node,
                format!("a system may be nested {DEEPEST} deep, and have {MOST_ELEMENTS} elements"),
            ));
        }
        let (source, inner) =
            (source_of(node, setting.folder)?, Setting { depth: setting.depth + 1, ..setting });
        let is_system = |file: &Path| {
            file.extension()
                .is_some_and(|it| it.eq_ignore_ascii_case("ssp") || it.eq_ignore_ascii_case("ssd"))
        };
        match (xml::name_of(node), &source) {
            ("System", _) => {
                for element in xml::listed(node, "Elements") {
                    self.add(element, &joined(path, xml::text(element, "name")?), inner)?;
                }
            }
            ("Component", Some(file)) if is_system(file) => {
                self.add_file(file, path, inner.depth)?
            }
            ("Component", Some(file)) => self
                .add_component(file, path, setting.units)
                .map_err(|it| xml::fault(node, format!("{}: {it}", file.display())))?,
            ("Component", None) => {
                return Err(xml::fault(node, format!("component `{path}` has no `source`")));
            }
            (other, _) => {
                return Err(xml::fault(
                    node,
                    format!("FUSS runs no {other}. Connect the components directly."),
                ));
            }
        }
        for connector in xml::listed(node, "Connectors") {
            let unit = xml::elements(connector)
                .find_map(|it| Units::find(it.attribute("unit")?, &[setting.units]));
            let is_inward = ["input", "parameter", "structuralParameter"]
                .contains(&connector.attribute("kind").unwrap_or_default());
            let known = self.connectors.entry(joined(path, xml::text(connector, "name")?));
            let known = known.or_insert(Connector { unit: None, is_inward, variable: None });
            // The FMU's own definition counts if the system has none.
            known.unit =
                unit.filter(|it| it.is_defined() || known.unit.is_none()).or(known.unit.take());
        }
        xml::listed(node, "Connections")
            .try_for_each(|connection| self.connect(connection, path))?;
        for binding in xml::listed(node, "ParameterBindings") {
            let folders =
                (&*self.base, setting.folder, source.as_deref().unwrap_or(setting.folder));
            let bound = read_binding(binding, folders, setting.units)?;
            self.parameters.extend(
                bound.into_iter().map(|(name, parameter)| (joined(path, &name), parameter)),
            );
        }
        Ok(())
    }

    fn add_component(&mut self, file: &Path, path: &str, units: &Units) -> Result {
        let description = Description::of(&mut Archive::open(&self.base.join(file))?)?;
        for (place, variable) in description.variables.iter().enumerate() {
            for name in [&variable.name].into_iter().chain(&variable.aliases) {
                let is_inward = matches!(
                    variable.causality,
                    Causality::Input | Causality::Parameter | Causality::StructuralParameter
                );
                let unit = Units::find(&variable.unit, &[&description.units, units]);
                self.connectors.insert(
                    joined(path, name),
                    Connector { unit, is_inward, variable: Some((self.components.len(), place)) },
                );
            }
        }
        self.components.push(Component { path: path.into(), file: file.into(), description });
        Ok(())
    }

    /// Its `start` and `end` say nothing of which way values flow.
    fn connect(&mut self, node: Node, system: &str) -> Result {
        let end = |side: &str| -> Result<(String, bool)> {
            let element = node.attribute(&*format!("{side}Element")).unwrap_or_default();
            let path =
                joined(&joined(system, element), xml::text(node, &format!("{side}Connector"))?);
            let connector = self
                .connectors
                .get(&path)
                .ok_or_else(|| xml::fault(node, format!("there is no connector `{path}`")))?;
            Ok((path, connector.is_inward == element.is_empty()))
        };
        let (from, to) = match (end("start")?, end("end")?) {
            ((to, false), (from, true)) | ((from, _), (to, _)) => (from, to),
        };
        match self.links.insert(to.clone(), (from, Passage::read(node)?)) {
            Some(_) => Err(xml::fault(node, format!("two connections lead to `{to}`"))),
            None => Ok(()),
        }
    }
}

/// SSP has no step, so libcosim and OMSimulator note theirs.
fn annotated_step(root: Node) -> Result<Option<f64>> {
    let noted = |node: Node| match xml::name_of(node) {
        "FixedStepAlgorithm" => xml::number(node, "baseStepSize").transpose(),
        "FixedStepMaster" => xml::number(node, "stepSize").transpose(),
        _ => None,
    };
    Ok(root
        .descendants()
        .filter_map(noted)
        .collect::<Result<Vec<f64>>>()?
        .into_iter()
        .filter(|&it| it > 0.0)
        .reduce(f64::min))
}
