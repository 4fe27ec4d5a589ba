//! Who gets a bed.

use std::collections::{BTreeMap, BTreeSet};

use fuss_rescue_model::blocks::*;
use fuss_rescue_model::{Id, Role, Ward};
use fuss_sdk::{Cycle, Result};

pub fn assign_beds(cycle: &mut Cycle) -> Result {
    let (map, health, wards) =
        (cycle.download(MAP)?, cycle.download(HEALTH)?, cycle.download(WARDS)?);
    let mut patients: BTreeMap<_, _> =
        wards.iter().map(|(id, _)| (id as Id, BTreeSet::new())).collect();
    for (id, person) in cycle.download(PEOPLE)?.iter() {
        let needs_bed = || health.get(id).is_some_and(|body| body.hp > 0 && body.damage() > 0);
        if person.role() == Role::Civilian && person.is_in_refuge(map) && needs_bed() {
            patients.entry(person.area).or_default().insert(id as Id);
        }
    }
    for (refuge, present) in patients {
        let beds = map.area(refuge).map_or(0, |area| area.beds);
        let ward = admit(wards.get(refuge.into()).unwrap_or(&Ward::default()), present, beds);
        cycle.upload_if_changed(WARDS, refuge.into(), ward)?;
    }
    Ok(())
}

/// Those who were there keep their order, and newcomers go last.
fn admit(before: &Ward, mut patients: BTreeSet<Id>, beds: u32) -> Ward {
    let earlier = before.in_beds.iter().chain(&before.waiting);
    let mut in_beds: Vec<_> = earlier.copied().filter(|id| patients.remove(id)).collect();
    in_beds.extend(patients);
    let waiting = in_beds.split_off(in_beds.len().min(beds as usize));
    Ward { in_beds, waiting }
}
