//! One building's temperature and fuel. Rates are for a step.

use fuss_rescue_model::atlas::{Atlas, Place};
use fuss_rescue_model::geometry::{METRE, sides};
use fuss_rescue_model::{Area, Fire, FireSettings, Id};

/// The share of a fire's temperature that a building beside it gains. It falls off with the gap.
const RADIATION: f64 = 0.02;
const FALL_OFF: f64 = 12.0 * METRE;
const WIDEST_GAP: f64 = 30.0 * METRE;
/// The share of its temperature that a building loses while it does not burn.
const COOLING: f64 = 0.1;
/// Degrees, until the flame's temperature is reached.
const FLARING: f64 = 40.0;
/// The share that burns at the flame's temperature, by material.
const BURN_RATES: [f64; 3] = [1.0 / 40.0, 1.0 / 30.0, 1.0 / 25.0];
/// The degrees that a litre on each square metre of ground takes away.
const WATER_COOLING: f64 = 40.0;

const WET: u32 = 4;
const BURNT_OUT: u32 = 8;

/// What reaches a building from outside.
#[derive(Clone, Copy, Default)]
pub struct Exposure {
    pub is_lit: bool,
    pub warmth: f64,
    pub litres: f64,
}

pub fn advance(before: Fire, exposure: Exposure, building: &Area, settings: &FireSettings) -> Fire {
    let material = building.material() as usize;
    let of_material =
        |temperatures: &[f64]| temperatures.get(material).copied().unwrap_or(f64::MAX);
    let (ignition, flame) =
        (of_material(&settings.ignition_temperatures), of_material(&settings.flame_temperatures));
    let Fire { mut temperature, mut burnt, .. } = before;
    if before.is_burning() {
        burnt = (burnt + BURN_RATES[material] * temperature / flame).min(1.0);
        temperature = (temperature + FLARING + exposure.warmth).min(flame);
    } else {
        temperature = temperature * (1.0 - COOLING) + exposure.warmth;
    }
    if exposure.is_lit {
        temperature = temperature.max(ignition);
    }
    temperature -= exposure.litres * WATER_COOLING / building.ground_area().max(1.0);
    let stage = (burnt * 3.0) as u32;
    let fieryness = match burnt {
        1.0.. => BURNT_OUT,
        _ if temperature >= ignition => 1 + stage,
        _ if burnt > 0.0 => WET + 1 + stage,
        _ if exposure.litres > 0.0 || before.fieryness == WET => WET,
        _ => 0,
    };
    // Below a degree it is cold, and its row stops changing.
    Fire { fieryness, burnt, temperature: if temperature < 1.0 { 0.0 } else { temperature } }
}

pub fn has_just_caught(fire: &Fire) -> bool {
    fire.is_burning() && fire.burnt == 0.0
}

/// The buildings that a fire warms, each with the share of its temperature that they gain.
pub fn radiation(atlas: &Atlas, source: &Place) -> Vec<(Id, f64)> {
    let share = |other: &Place| {
        let gaps =
            sides(&source.outline).flat_map(|a| sides(&other.outline).map(move |b| a.gap_to(b)));
        let gap = gaps.fold(f64::INFINITY, f64::min);
        (gap <= WIDEST_GAP).then(|| (other.id, RADIATION * libm::exp(-gap / FALL_OFF)))
    };
    let near = atlas.near(source.bounds.grown(WIDEST_GAP));
    near.filter(|other| other.kind.is_building() && other.id != source.id)
        .filter_map(share)
        .collect()
}
