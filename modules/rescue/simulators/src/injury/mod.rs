//! Burial and injury, digging out, and the refuges' beds.

mod harm;
mod ward;

use std::collections::BTreeMap;

use fuss_rescue_model::blocks::*;
use fuss_rescue_model::command::Order;
use fuss_rescue_model::{Hazard, Health, Id, Role, phases};
use fuss_sdk::{Cycle, Declaration, Module, Result};

#[derive(serde::Deserialize)]
pub struct Injury;

impl Module for Injury {
    fn declare(&self, me: &mut Declaration) {
        let injure = me.join_phase(phases::placed(phases::INJURE)).reads(SETTINGS).reads(MAP);
        injure.reads(HAZARDS).reads(RUINS).reads(PEOPLE).reads(WARDS).updates(HEALTH);
        let work = me.join_phase(phases::placed(phases::WORK)).reads(HEEDED).reads(MAP);
        work.reads(PEOPLE).updates(HEALTH).updates(WARDS);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        match cycle.phase() {
            phases::INJURE => injure(cycle),
            _ => dig(cycle).and_then(|()| ward::assign_beds(cycle)),
        }
    }
}

fn injure(cycle: &mut Cycle) -> Result {
    let (map, settings) = (cycle.download(MAP)?, &cycle.download(SETTINGS)?.injury);
    let (health, ruins, wards) =
        (cycle.download(HEALTH)?, cycle.download(RUINS)?, cycle.download(WARDS)?);
    let mut hazards = BTreeMap::<Id, Vec<&Hazard>>::new();
    for hazard in cycle.download(HAZARDS)? {
        hazards.entry(hazard.building).or_default().push(hazard);
    }
    for (id, person) in cycle.download(PEOPLE)?.iter() {
        let Some(mut body) = health.get(id).filter(|body| body.hp > 0).cloned() else { continue };
        let mut random = cycle.random("injury", id);
        for hazard in
            hazards.get(&person.area).filter(|_| person.carrier.is_none()).into_iter().flatten()
        {
            let brokenness = ruins.get(person.area.into()).map_or(0, |ruin| ruin.brokenness);
            if let Some(building) = map.area(person.area) {
                let blow = harm::Blow { hazard, building, brokenness, role: person.role() };
                blow.strike(&mut body, settings, &mut random);
            }
        }
        let has_bed =
            wards.get(person.area.into()).is_some_and(|it| it.in_beds.contains(&(id as Id)));
        if has_bed {
            harm::heal(&mut body, settings, &mut random);
        } else if person.role() != Role::Civilian && person.is_in_refuge(map) {
            body.harm.clear();
        } else {
            harm::worsen(&mut body, settings, &mut random);
        }
        cycle.upload_if_changed(HEALTH, id, body)?;
    }
    Ok(())
}

fn dig(cycle: &mut Cycle) -> Result {
    let (people, health) = (cycle.download(PEOPLE)?, cycle.download(HEALTH)?);
    let mut dug = BTreeMap::<Id, Health>::new();
    for command in cycle.download(HEEDED)? {
        if let Some(Order::Dig(target)) = command.order
            && let Some(digger) =
                people.get(command.agent.into()).filter(|it| it.role() == Role::FireBrigade)
            && people.get(target.into()).is_some_and(|victim| victim.area == digger.area)
            && let Some(before) = health.get(target.into())
        {
            let body = dug.entry(target).or_insert_with(|| before.clone());
            body.buriedness = body.buriedness.saturating_sub(1);
        }
    }
    dug.into_iter().try_for_each(|(id, body)| cycle.upload_if_changed(HEALTH, id.into(), body))
}
