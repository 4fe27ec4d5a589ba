//! The league's score, and the end of the run.

use fuss_rescue_model::blocks::*;
use fuss_rescue_model::{Health, Id, LegacyScoreSettings, Role, Score, phases, step_of};
use fuss_sdk::{Cycle, Declaration, Module, Result};

#[derive(serde::Deserialize)]
pub struct Scorer;

impl Module for Scorer {
    fn declare(&self, me: &mut Declaration) {
        let phase = me.join_phase(phases::placed(phases::SCORE)).reads(SETTINGS).reads(MAP);
        phase.reads(PEOPLE).reads(HEALTH).reads(RUINS).reads(RUBBLE).reads(FIRES).writes(SCORE);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let mut score = count_civilians(cycle)?;
        count_damage(cycle, &mut score)?;
        if let Some(settings) = &cycle.download(SETTINGS)?.legacy_score {
            score.score = legacy_score(cycle, settings, score)?;
        }
        if step_of(cycle) >= cycle.download(SETTINGS)?.steps {
            cycle.end_run("time is up");
        }
        cycle.upload(SCORE, score)
    }
}

fn count_civilians(cycle: &Cycle) -> Result<Score> {
    let (map, health) = (cycle.download(MAP)?, cycle.download(HEALTH)?);
    let (mut score, mut full_hp) = (Score::default(), 0.0);
    for (id, person) in cycle.download(PEOPLE)?.iter() {
        let Some(body) = health.get(id).filter(|_| person.role() == Role::Civilian) else {
            continue;
        };
        score.civilians_in_refuge += u32::from(person.is_in_refuge(map));
        score.civilians_alive += u32::from(body.hp > 0);
        score.civilians_buried += u32::from(body.buriedness > 0);
        score.civilian_hp += u64::from(body.hp);
        full_hp += f64::from(Health::FULL_HP);
    }
    let lost = 1.0 - score.civilian_hp as f64 / full_hp.max(1.0);
    Ok(Score { score: f64::from(score.civilians_alive) * libm::exp(-5.0 * lost), ..score })
}

fn legacy_score(cycle: &Cycle, settings: &LegacyScoreSettings, counted: Score) -> Result<f64> {
    let (fires, mut left, mut whole) = (cycle.download(FIRES)?, 0.0, 0.0);
    for it in cycle.download(MAP)?.buildings() {
        let worth = it.ground_area().floor() * f64::from(it.floors) * f64::from(it.importance);
        let fieryness = fires.get(it.id.into()).map_or(0, |fire| fire.fieryness);
        left += worth * settings.worths.get(fieryness as usize).unwrap_or(&0.0);
        whole += worth;
    }
    let civilians = cycle.download(PEOPLE)?.iter().filter(|(_, it)| it.role() == Role::Civilian);
    let full_hp = civilians.count() as f64 * f64::from(Health::FULL_HP);
    let share = |part: f64, whole: f64, is_sum| if is_sum { part } else { part / whole.max(1.0) };
    let health = share(counted.civilian_hp as f64, full_hp, settings.sums_hp);
    Ok((f64::from(counted.civilians_alive) + health)
        * share(left, whole, settings.sums_worth).sqrt())
}

fn count_damage(cycle: &Cycle, score: &mut Score) -> Result {
    score.broken_buildings = cycle.download(RUINS)?.iter().count() as u32;
    for blockade in cycle.download(RUBBLE)?.iter().flat_map(|(_, rubble)| &rubble.blockades) {
        score.blockades += 1;
        score.repair_cost += u64::from(blockade.repair_cost);
    }
    let map = cycle.download(MAP)?;
    for (id, fire) in cycle.download(FIRES)?.iter().filter(|(_, fire)| fire.fieryness > 0) {
        let floor_area =
            map.area(id as Id).map_or(0.0, |it| it.ground_area() * f64::from(it.floors));
        score.burning_buildings += u32::from(fire.is_burning());
        score.burnt_area += (floor_area * fire.burnt) as u64;
    }
    Ok(())
}
