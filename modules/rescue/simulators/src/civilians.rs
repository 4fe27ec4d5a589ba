//! Civilians call for help, and walk to a refuge if they are unhurt.

use fuss_rescue_model::area::Kind;
use fuss_rescue_model::atlas::Atlas;
use fuss_rescue_model::blocks::*;
use fuss_rescue_model::command::Order;
use fuss_rescue_model::{Command, Id, Move, Role, Speech, phases};
use fuss_sdk::{Cycle, Declaration, Module, Result};

/// More than a step's walk crosses.
const AREAS_AHEAD: usize = 12;
const VOICE: u32 = 0;

#[derive(serde::Deserialize)]
pub struct Civilians {
    /// With signposts to the refuge that is the fewest areas away.
    #[serde(skip)]
    known: Option<(Atlas, Vec<Option<usize>>)>,
}

impl Module for Civilians {
    fn declare(&self, me: &mut Declaration) {
        let phase = me.join_phase(phases::placed(phases::THINK)).reads(SETTINGS).reads(MAP);
        phase.reads(PEOPLE).reads(HEALTH).writes(COMMANDS);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let (map, settings) = (cycle.download(MAP)?, cycle.download(SETTINGS)?.civilians);
        let (atlas, signposts) = &*self.known.get_or_insert_with(|| {
            let atlas = Atlas::new(map);
            let signposts = atlas.signposts(|place| place.kind == Kind::Refuge);
            (atlas, signposts)
        });
        let health = cycle.download(HEALTH)?;
        for (id, person) in
            cycle.download(PEOPLE)?.iter().filter(|(_, p)| p.role() == Role::Civilian)
        {
            let body = health.get(id).filter(|body| body.hp >= settings.least_conscious_hp);
            let (Some(body), Some(place)) = (body, atlas.place(person.area)) else { continue };
            let (is_hurt, is_buried) = (body.damage() > 0, body.buriedness > 0);
            let mut random = cycle.random("cry", id);
            let cry =
                |word: &'static str| Order::Speak(Speech { channel: VOICE, content: word.into() });
            let ouch = (is_hurt && random.chance(settings.ouch_chance)).then(|| cry("Ouch"));
            let help = (is_buried && random.chance(settings.help_chance)).then(|| cry("Help"));
            let ahead = if is_hurt || is_buried { 0 } else { AREAS_AHEAD };
            let areas: Vec<_> =
                atlas.follow(signposts, place).take(ahead).map(|it| it.id).collect();
            let walk = (!areas.is_empty()).then_some(Order::Move(Move { areas, to: None }));
            for order in [ouch, help, walk].into_iter().filter(Option::is_some) {
                cycle.upload(COMMANDS, Command { agent: id as Id, order })?;
            }
        }
        Ok(())
    }
}
