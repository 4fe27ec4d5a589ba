//! All that an agent may know of the present. Built-in agents and proxies both get it from here.

use fuss_sdk::{Cycle, Membership, Result, Rows};

use crate::area::Kind;
use crate::blocks::*;
use crate::*;

#[derive(Clone, Copy)]
pub struct Senses<'a> {
    pub map: &'a Map,
    pub settings: &'a Settings,
    pub step: u32,
    /// Whether people are bodies, which steer by doors and never stop on a point exactly.
    pub has_bodies: bool,
    sights: Rows<'a, Sight>,
    hearings: Rows<'a, Hearing>,
    people: Rows<'a, Person>,
    health: Rows<'a, Health>,
    ruins: Rows<'a, Ruin>,
    rubble: Rows<'a, Rubble>,
    wards: Rows<'a, Ward>,
    fires: Rows<'a, Fire>,
    water_used: Rows<'a, i64>,
}

/// One agent's.
pub struct Percept<'a> {
    pub agent: Agent,
    senses: &'a Senses<'a>,
}

/// Only an agent's own HP and damage are exact.
#[derive(Clone, Copy)]
pub struct SeenPerson<'a> {
    pub id: Id,
    pub person: &'a Person,
    pub hp: u32,
    pub damage: u32,
    pub buriedness: u32,
}

#[derive(Clone, Copy)]
pub struct SeenArea<'a> {
    pub area: &'a Area,
    pub brokenness: u32,
    pub fire: Fire,
    pub blockades: &'a [Blockade],
}

impl<'a> Senses<'a> {
    pub fn declare(phase: Membership<'_>) -> Membership<'_> {
        let phase = phase.reads(MAP).reads(SETTINGS).reads(SIGHTS).reads(HEARINGS);
        let phase = phase.reads(PEOPLE).reads(HEALTH).reads(RUINS).reads(RUBBLE);
        phase.reads(WARDS).reads(FIRES).reads(WATER_USED)
    }

    pub fn download(cycle: &Cycle<'a>) -> Result<Self> {
        Ok(Self {
            map: cycle.download(MAP)?,
            settings: cycle.download(SETTINGS)?,
            step: step_of(cycle),
            has_bodies: cycle.edition() >= BODIES_EDITION,
            sights: cycle.download(SIGHTS)?,
            hearings: cycle.download(HEARINGS)?,
            people: cycle.download(PEOPLE)?,
            health: cycle.download(HEALTH)?,
            ruins: cycle.download(RUINS)?,
            rubble: cycle.download(RUBBLE)?,
            wards: cycle.download(WARDS)?,
            fires: cycle.download(FIRES)?,
            water_used: cycle.download(WATER_USED)?,
        })
    }

    pub fn of(&'a self, agent: Agent) -> Percept<'a> {
        Percept { agent, senses: self }
    }
}

impl<'a> Percept<'a> {
    /// A centre has no body.
    pub fn me(&self) -> Option<SeenPerson<'a>> {
        self.person(self.agent.id)
    }

    /// The agent itself among them.
    pub fn people(&self) -> impl Iterator<Item = SeenPerson<'a>> {
        self.sight().into_iter().flat_map(|sight| &sight.people).filter_map(|&id| self.person(id))
    }

    pub fn areas(&self) -> impl Iterator<Item = SeenArea<'a>> {
        let Senses { map, ruins, fires, rubble, .. } = *self.senses;
        self.sight().into_iter().flat_map(|sight| &sight.areas).filter_map(move |&id| {
            Some(SeenArea {
                area: map.area(id)?,
                brokenness: ruins.get(id.into()).map_or(0, |ruin| ruin.brokenness),
                fire: fires.get(id.into()).copied().unwrap_or_default(),
                blockades: rubble.get(id.into()).map_or(&[], |rubble| &rubble.blockades),
            })
        })
    }

    /// That of the refuge in which the agent is or, for an ambulance centre, all.
    pub fn wards(&self) -> Vec<(&'a Area, Ward)> {
        let Senses { map, wards, .. } = *self.senses;
        let areas = match self.me() {
            Some(me) => map.area(me.person.area).map_or(&[][..], std::slice::from_ref),
            None if self.agent.role() == Role::AmbulanceCentre => &map.areas,
            None => &[],
        };
        let refuges = areas.iter().filter(|area| area.kind() == Kind::Refuge);
        refuges.map(|area| (area, wards.get(area.id.into()).cloned().unwrap_or_default())).collect()
    }

    /// Those of its wards that have no free bed.
    pub fn full_refuges(&self) -> Vec<Id> {
        let wards = self.wards().into_iter();
        let full = wards.filter(|(refuge, ward)| ward.in_beds.len() >= refuge.beds as usize);
        full.map(|(refuge, _)| refuge.id).collect()
    }

    pub fn heard(&self) -> &'a [Heard] {
        self.senses.hearings.get(self.agent.id.into()).map_or(&[], |hearing| &hearing.messages)
    }

    /// Of a fire brigade, in litres.
    pub fn water(&self) -> u32 {
        let used = self.senses.water_used.get(self.agent.id.into()).copied().unwrap_or(0);
        self.senses.settings.fire.tank.saturating_sub(used as u32)
    }

    fn sight(&self) -> Option<&'a Sight> {
        self.senses.sights.get(self.agent.id.into())
    }

    fn person(&self, id: Id) -> Option<SeenPerson<'a>> {
        let (health, sight) = (self.senses.health.get(id.into())?, self.senses.settings.sight);
        let blurred = |amount: u32, precision: u32| {
            let unit = if id == self.agent.id { 1 } else { precision.max(1) };
            amount.saturating_add(unit / 2) / unit * unit
        };
        Some(SeenPerson {
            id,
            person: self.senses.people.get(id.into())?,
            hp: blurred(health.hp, sight.hp_precision),
            damage: blurred(health.damage(), sight.damage_precision),
            buriedness: health.buriedness,
        })
    }
}
