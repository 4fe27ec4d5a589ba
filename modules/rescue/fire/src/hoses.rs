//! The fire brigades' water.

use std::collections::{BTreeMap, BTreeSet};

use fuss_rescue_model::area::Kind;
use fuss_rescue_model::atlas::Atlas;
use fuss_rescue_model::blocks::*;
use fuss_rescue_model::command::Order;
use fuss_rescue_model::{Extinguish, Id, Role};
use fuss_sdk::{Cycle, Result};

/// Empties and refills the tanks, and returns the litres that land on buildings.
pub fn spray(cycle: &mut Cycle, atlas: &Atlas) -> Result<Vec<(Id, u32)>> {
    let (settings, people) = (&cycle.download(SETTINGS)?.fire, cycle.download(PEOPLE)?);
    let mut used: BTreeMap<_, _> =
        cycle.download(WATER_USED)?.iter().map(|(id, &litres)| (id, litres)).collect();
    let mut sprayed = Vec::new();
    for command in cycle.download(HEEDED)? {
        if let Some(Order::Extinguish(Extinguish { building, litres })) = command.order
            && let Some(brigade) =
                people.get(command.agent.into()).filter(|it| it.role() == Role::FireBrigade)
            && let Some(target) = atlas.place(building).filter(|place| place.kind.is_building())
            && target.centre.distance(brigade.at) <= settings.hose_reach.into()
            && let used = used.entry(command.agent.into()).or_default()
            && litres <= settings.most_water
            && i64::from(litres) <= i64::from(settings.tank).saturating_sub(*used)
        {
            *used += i64::from(litres);
            sprayed.push((building, litres));
        }
    }
    let mut busy_hydrants = BTreeSet::new();
    for (id, litres) in used {
        let place =
            people.get(id).and_then(|brigade| atlas.place(brigade.area)).filter(|_| litres > 0);
        let refill = place.map_or(0, |place| match place.kind {
            Kind::Refuge => settings.refuge_refill,
            Kind::Hydrant if busy_hydrants.insert(place.id) => settings.hydrant_refill,
            _ => 0,
        });
        cycle.upload_if_changed(WATER_USED, id, litres.saturating_sub(refill.into()).max(0))?;
    }
    Ok(sprayed)
}
