//! The module that sets up a run: it loads one of the league's map folders or generates a city,
//! and writes the settings, the map and the people.
//!
//! This crate is internal to `fuss`, and may change in any release.
#![doc(hidden)]

mod config;
mod file;
mod folder;
mod generator;
mod gml;
mod plan;
mod scenario;
mod settings;
mod xml;

use std::collections::BTreeMap;
use std::path::PathBuf;

use fuss_rescue_model::area::Kind;
use fuss_rescue_model::blocks::*;
use fuss_rescue_model::{BODIES_EDITION, Health, Role};
use fuss_sdk::{Cycle, Declaration, Module, Phase, Picture, Result};

use crate::config::Config;
use crate::folder::Folder;
pub use crate::generator::{FEWEST_BUILDINGS, MOST_BUILDINGS};

const BUILDINGS: u32 = 600;
const GAS_STATION_IMPORTANCE: u32 = 5;

#[derive(Default, serde::Deserialize, serde::Serialize)]
#[serde(default)]
pub struct City {
    /// It holds `map` and `config`.
    pub folder: Option<PathBuf>,
    /// Of the city that is generated if there is no folder.
    pub buildings: Option<u32>,
    /// By the league's names. They override the folder's.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub settings: BTreeMap<String, Setting>,
}

#[derive(serde::Deserialize, serde::Serialize)]
#[serde(untagged, expecting = "a number, a string, true or false. A setting's name needs quotes")]
pub enum Setting {
    Flag(bool),
    Number(f64),
    Text(String),
}

/// The settings that are for whoever starts the run.
pub struct Launch {
    pub seed: Option<u64>,
    pub port: u16,
}

impl Module for City {
    fn declare(&self, me: &mut Declaration) {
        let setup = me.join_phase(Phase::named(Phase::SETUP)).writes(SETTINGS).writes(MAP);
        // The last two stay empty without fire, which is no mistake for the kernel to warn of.
        setup.writes(LAST_ID).writes(PEOPLE).writes(HEALTH).writes(FIRES).writes(WATER_USED);
        // A fault in them is told in the setup phase.
        if let Ok((mut config, Some(folder))) = self.open() {
            folder
                .map_files(&mut config)
                .iter()
                .chain(config.files())
                .for_each(|file| me.input_file(file));
        }
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let (mut config, folder) = self.open()?;
        let plan = match folder {
            Some(folder) => folder.plan(&mut config)?,
            None => {
                // Each hears two radios.
                let centres =
                    if cycle.edition() < BODIES_EDITION { 1 } else { self.radios().div_ceil(2) };
                generator::generate(
                    self.buildings.unwrap_or(BUILDINGS),
                    centres as usize,
                    cycle.seed(),
                )?
            }
        };
        let (mut map, people) = plan.build(&mut config, cycle.seed())?;
        let mut settings = settings::read(&mut config, &map)?;
        if cycle.edition() < BODIES_EDITION {
            settings.legacy_score = None;
            map.areas.iter_mut().for_each(|area| area.refill_capacity = None);
        } else {
            let stations = map.areas.iter_mut().filter(|area| area.kind() == Kind::GasStation);
            stations.for_each(|station| station.importance = GAS_STATION_IMPORTANCE);
        }
        cycle.upload(SETTINGS, settings)?;
        launch(&mut config)?;
        self.settings.keys().try_for_each(|name| config.check_used(name))?;
        if people.iter().all(|(_, person)| person.role() != Role::Civilian) {
            tracing::warn!("the scenario has no civilians, so the score will be zero");
        }
        config.unused().inspect(|list| tracing::warn!("these settings are not honoured: {list}"));
        let last_id = people.last().map(|(id, _)| *id).or(map.areas.last().map(|area| area.id));
        cycle.upload(LAST_ID, last_id.unwrap_or(0).into())?;
        for (id, person) in people {
            cycle.upload(PEOPLE, (id.into(), person))?;
            cycle.upload(HEALTH, (id.into(), Health::unhurt()))?;
        }
        cycle.upload(MAP, map)
    }
}

impl City {
    pub fn launch(&self) -> Result<Launch> {
        launch(&mut self.open()?.0)
    }

    /// Whether its scenario has `<fire>` elements.
    pub fn has_fires(&self) -> Result<bool> {
        let (mut config, folder) = self.open()?;
        folder.map_or(Ok(false), |folder| folder.has_fires(&mut config))
    }

    /// Of a generated city.
    fn radios(&self) -> u32 {
        (self.buildings.unwrap_or(BUILDINGS) / BUILDINGS).clamp(1, MOST_BUILDINGS / BUILDINGS)
    }

    fn open(&self) -> Result<(Config, Option<Folder>)> {
        if self.folder.is_some() && self.buildings.is_some() {
            return Err("a city has a `folder` or a number of `buildings`. Remove one.".into());
        }
        let folder = self.folder.as_deref().map(Folder::find).transpose()?;
        let mut config = folder.as_ref().map(Folder::config).transpose()?.unwrap_or_default();
        if folder.is_none() {
            config.set("comms.channels.count", &(1 + self.radios()).to_string());
        }
        for (name, setting) in &self.settings {
            let text = match setting {
                Setting::Flag(flag) => flag.to_string(),
                Setting::Number(number) => number.to_string(),
                Setting::Text(text) => text.clone(),
            };
            config.set(name, &text);
        }
        Ok((config, folder))
    }
}

fn launch(config: &mut Config) -> Result<Launch> {
    let has_seed = config.has("random.seed");
    Ok(Launch {
        seed: Some(config.number("random.seed", 0, i64::MIN..=i64::MAX)?.unsigned_abs())
            .filter(|_| has_seed),
        port: config.number("kernel.port", 27931, 0..=u16::MAX)?,
    })
}

pub fn picture() -> Picture {
    Picture::new(&[
        ("main.js", include_str!("../picture/main.js")),
        ("chart.js", include_str!("../picture/chart.js")),
        ("things.js", include_str!("../picture/things.js")),
        ("lens.js", include_str!("../picture/lens.js")),
        ("style.css", include_str!("../picture/style.css")),
    ])
}
