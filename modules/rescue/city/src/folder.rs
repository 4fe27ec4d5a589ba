//! Finding and reading the files of a map folder.

use std::path::{Path, PathBuf};

use fuss_rescue_model::Area;
use fuss_sdk::Result;

use crate::config::Config;
use crate::file::read;
use crate::plan::Plan;
use crate::xml::Xml;
use crate::{gml, scenario};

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
        let mut capacity =
            |of| config.number(&format!("gis.map.refuge.default-{of}Capacity"), 1000, 0..=u32::MAX);
        let refuge = Area {
            beds: capacity("bed")?,
            refill_capacity: Some(capacity("refill")?),
            ..Area::default()
        };
        scenario::apply(&Xml::parse(&scenario, &read(&scenario)?)?, areas, &refuge)
    }

    pub fn has_fires(&self, config: &mut Config) -> Result<bool> {
        let [_, scenario] = self.map_files(config);
        Ok(scenario::has_fires(&Xml::parse(&scenario, &read(&scenario)?)?))
    }
}
