//! Making blockades.

use fuss_rescue_model::{Blockade, Id, geometry};
use fuss_sdk::Result;

use crate::clipping::Outline;

/// One for each part of a square metre or more, with no ids yet.
pub fn of(parts: Vec<Outline>) -> Vec<Blockade> {
    let blockade = |outline: Outline| Blockade {
        id: 0,
        repair_cost: geometry::square_metres(&outline) as u32,
        outline,
    };
    parts.into_iter().map(blockade).filter(|blockade| blockade.repair_cost > 0).collect()
}

pub fn new_id(last_id: &mut i64) -> Result<Id> {
    *last_id += 1;
    let id = i32::try_from(*last_id).map_err(|_| "the ids of blockades have run out")?;
    Ok(id.unsigned_abs())
}
