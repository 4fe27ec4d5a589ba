//! Finding and reading the files of a map folder.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use libfuss::Result;

use crate::config::Config;
use crate::plan::Plan;
use crate::xml::Xml;
use crate::{gml, scenario};

/// Some thirty times the league's largest map.
const MOST_BYTES: u64 = 256 << 20;

pub struct Folder {
    map: PathBuf,
    config: PathBuf,
}

impl Folder {
    /// Takes the folder that holds `map` and `config` or, as the league's scripts do, `map` itself.
    pub fn find(path: &Path) -> Result<Self> {
        let map = Some(path.join("map")).filter(|it| it.is_dir()).unwrap_or(path.into());
        match [path.join("config"), map.join("../config")].into_iter().find(|it| it.is_dir()) {
            Some(config) => Ok(Self { map, config }),
            None => Err(format!(
                "{} is no map folder. Give one that holds `map` and `config`.",
                path.display()
            )
            .into()),
        }
    }

    pub fn config(&self) -> Result<Config> {
        Config::load(&self.config.join("kernel.cfg"))
    }

    pub fn map_files(&self, config: &mut Config) -> [PathBuf; 2] {
        [("gis.map.file", "map.gml"), ("gis.map.scenario", "scenario.xml")]
            .map(|(setting, default)| self.map.join(config.text(setting, default)))
    }

    pub fn plan(&self, config: &mut Config) -> Result<Plan> {
        let [map, scenario] = self.map_files(config);
        let areas = gml::areas(&Xml::parse(&map, &read(&map)?)?)?;
        let beds = config.number("gis.map.refuge.default-bedCapacity", 1000, 0..=u32::MAX)?;
        scenario::apply(&Xml::parse(&scenario, &read(&scenario)?)?, areas, beds)
    }
}

pub fn read(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|error| format!("cannot read {}: {error}", path.display()))? as u64 > MOST_BYTES
    {
        return Err(
            format!("{} is larger than a map's file may be, 256 MiB", path.display()).into()
        );
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}
