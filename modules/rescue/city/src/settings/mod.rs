//! The league's settings that we honour, each with its default and its range. The defaults are
//! those of the league's test map, but for the rate of clearing and the radio.

mod injury;
mod radio;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use fuss_rescue_model::area::Kind;
use fuss_rescue_model::collapse_settings::Degree;
use fuss_rescue_model::geometry::METRE;
use fuss_rescue_model::*;
use fuss_sdk::Result;

use crate::config::Config;

const MATERIALS: [&str; 3] = ["wood", "steel", "concrete"];
/// Up to 10 km.
const LENGTH: RangeInclusive<u32> = 0..=10_000_000;
const AMOUNT: RangeInclusive<u32> = 0..=1_000_000_000;

/// The Java classes whose behaviour we follow.
const CLASSES: [(&str, &[&str]); 7] = [
    ("kernel.termination", &["TimestepTerminationCondition"]),
    ("kernel.commandcollectors", &["TimedCommandCollector"]),
    (
        "kernel.commandfilters",
        &[
            "WrongTimeCommandFilter",
            "FrozenAgentsCommandFilter",
            "DeadAgentsCommandFilter",
            "BuriedAgentsCommandFilter",
            "SingleCommandFilter",
        ],
    ),
    ("kernel.agents.registrar", &["StandardAgentRegistrar"]),
    ("kernel.gis.auto", &["GMLWorldModelCreator"]),
    ("kernel.perception.auto", &["LineOfSightPerception"]),
    ("kernel.communication.auto", &["ChannelCommunicationModel"]),
];

pub fn read(config: &mut Config, map: &Map) -> Result<Settings> {
    CLASSES.into_iter().for_each(|(key, classes)| config.accept(key, classes));
    Ok(Settings {
        steps: config.number("kernel.timesteps", 300, 1..=100_000_000)?,
        first_heeded_step: config.number("kernel.agents.ignoreuntil", 3, AMOUNT)?,
        collapse: collapse(config)?,
        clearing: ClearingSettings {
            rate: config.number("clear.repair.rate", 40, AMOUNT)?,
            reach: config.number("clear.repair.distance", 10_000, LENGTH)?,
            half_width: config.number("clear.repair.rad", 2000, LENGTH)?,
        },
        injury: injury::read(config)?,
        civilians: CivilianSettings {
            help_chance: config.chance("civilian.help.probability", 0.1)?,
            ouch_chance: config.chance("civilian.ouch.probability", 0.1)?,
            least_conscious_hp: config.number("civilian.conscious.threshold", 2500, AMOUNT)?,
        },
        sight: SightSettings {
            range: config.number("perception.los.max-distance", 30_000, LENGTH)?,
            rays: config.number("perception.los.ray-count", 72, 0..=3600)?,
            hp_precision: config.number("perception.los.precision.hp", 1000, 1..=10_000)?,
            damage_precision: config.number("perception.los.precision.damage", 50, 1..=10_000)?,
        },
        radio: radio::read(config)?,
        fire: fire(config)?,
        legacy_score: legacy_score(config)?,
        // Last, since it tells of the others.
        proxy: ProxySettings {
            think_ms: config.number("kernel.agents.think-time", 1000, AMOUNT)?,
            connect_ms: config.number("kernel.startup.connect-time", 300_000, AMOUNT)?,
            published: published(config, map),
        },
    })
}

fn normal(config: &mut Config, prefix: &str, mean: f64, deviation: f64) -> Result<Normal> {
    Ok(Normal {
        mean: config.number(&format!("{prefix}.mean"), mean, -1e6..=1e6)?,
        deviation: config.number(&format!("{prefix}.sd"), deviation, 0.0..=1e6)?,
    })
}

fn collapse(config: &mut Config) -> Result<CollapseSettings> {
    let mut degrees = Vec::new();
    for (name, mean, by_material) in [
        ("destroyed", 100.0, [0.2, 0.2, 0.35]),
        ("severe", 75.0, [0.15, 0.2, 0.25]),
        ("moderate", 50.0, [0.15, 0.2, 0.2]),
        ("slight", 25.0, [0.1, 0.2, 0.1]),
    ] {
        let chance =
            |(material, default)| config.chance(&format!("collapse.{material}.p-{name}"), default);
        let chances = MATERIALS.into_iter().zip(by_material).map(chance).collect::<Result<_>>()?;
        degrees.push(Degree {
            chances,
            brokenness: normal(config, &format!("collapse.{name}"), mean, 5.0)?,
        });
    }
    // As in the league, this is whatever the others leave.
    MATERIALS
        .iter()
        .for_each(|material| _ = config.text(&format!("collapse.{material}.p-none"), ""));
    Ok(CollapseSettings {
        degrees,
        drops_rubble: config.flag("collapse.create-road-blockages", true)?,
        floor_height: config.number("collapse.floor-height", 7.0, 0.0..=100.0)? * METRE,
        least_extent: config.number("collapse.wall-extent.min", 0.4, 0.0..=10.0)?,
        most_extent: config.number("collapse.wall-extent.max", 1.0, 0.0..=10.0)?,
    })
}

fn fire(config: &mut Config) -> Result<FireSettings> {
    let mut fireproof = Vec::new();
    for (name, kind) in [
        ("refuge", Kind::Refuge),
        ("ambulancecenter", Kind::AmbulanceCentre),
        ("firestation", Kind::FireStation),
        ("policeoffice", Kind::PoliceOffice),
    ] {
        let can_burn = config.flag(&format!("resq-fire.{name}_inflammable"), false)?;
        fireproof.extend((!can_burn).then_some(kind as i32));
    }
    let mut temperatures = |what, defaults: [f64; 3]| {
        let read = |(material, default)| {
            config.number(&format!("resq-fire.{material}_{what}"), default, 1.0..=1e5)
        };
        ["wooden", "steel", "concrete"].into_iter().zip(defaults).map(read).collect::<Result<_>>()
    };
    Ok(FireSettings {
        ignition_temperatures: temperatures("ignition", [47.0; 3])?,
        flame_temperatures: temperatures("burning", [800.0, 850.0, 800.0])?,
        tank: config.number("fire.tank.maximum", 15_000, AMOUNT)?,
        refuge_refill: config.number("fire.tank.refill_rate", 1500, AMOUNT)?,
        hydrant_refill: config.number("fire.tank.refill_hydrant_rate", 400, AMOUNT)?,
        most_water: config.number("fire.extinguish.max-sum", 3000, AMOUNT)?,
        hose_reach: config.number("fire.extinguish.max-distance", 50_000, LENGTH)?,
        ignition_rate: config.number("ignition.random.lambda", 0.0, 0.0..=1000.0)?,
        explosion_range: config.number("ignition.gas_station.explosion.range", 50_000, LENGTH)?,
        fireproof,
    })
}

fn legacy_score(config: &mut Config) -> Result<Option<LegacyScoreSettings>> {
    const USUAL: &str = "RSL21ScoreFunction";
    match config.text("score.function", USUAL).rsplit('.').next() {
        Some("LegacyScoreFunction") => {}
        Some(USUAL) | None => return Ok(None),
        Some(other) => {
            tracing::warn!(
                "the score is {USUAL}'s, since score.function {other:.80?} is not supported"
            );
            return Ok(None);
        }
    }
    let mut worths = vec![1.0];
    for (state, default) in [
        ("heating", 0.66),
        ("burning", 0.33),
        ("inferno", 0.0),
        ("water-damage", 0.9),
        ("minor-damage", 0.75),
        ("moderate-damage", 0.5),
        ("severe-damage", 0.25),
        ("burnt-out", 0.0),
    ] {
        worths.push(config.chance(&format!("score.standard.building-fire.{state}"), default)?);
    }
    Ok(Some(LegacyScoreSettings {
        worths,
        sums_worth: config.flag("score.standard.building-fire.absolute", false)?,
        sums_hp: config.flag("score.standard.health.absolute", false)?,
    }))
}

/// What the league tells an agent when it connects.
fn published(config: &Config, map: &Map) -> BTreeMap<String, String> {
    const GROUPS: [&str; 6] =
        ["kernel.agents.", "kernel.startup.", "fire.", "comms.", "clear.", "perception.los."];
    const SECRETS: [&str; 3] = [".noise.", ".registrar", ".ray-count"];
    let mut told = config.used().clone();
    told.retain(|key, _| {
        GROUPS.iter().any(|it| key.starts_with(it)) && !SECRETS.iter().any(|it| key.contains(it))
    });
    for (key, class) in [
        ("perception", "LineOfSightPerception"),
        ("communication-model", "comms.ChannelCommunicationModel"),
    ] {
        told.insert(format!("kernel.{key}"), format!("rescuecore2.standard.kernel.{class}"));
    }
    for (key, role) in [
        ("at", Role::AmbulanceTeam),
        ("fb", Role::FireBrigade),
        ("pf", Role::PoliceForce),
        ("ac", Role::AmbulanceCentre),
        ("fs", Role::FireStation),
        ("po", Role::PoliceOffice),
    ] {
        let count = map.agents.iter().filter(|agent| agent.role() == role).count();
        told.insert(format!("scenario.agents.{key}"), count.to_string());
    }
    told
}
