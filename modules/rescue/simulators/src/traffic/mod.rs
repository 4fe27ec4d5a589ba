//! People walk and drive, and ambulances load and unload.

mod body;
mod crowd;
mod detour;
mod ground;
mod patch;
mod route;
mod steady;

use std::collections::BTreeMap;

use fuss_rescue_model::area::Kind;
use fuss_rescue_model::atlas::Atlas;
use fuss_rescue_model::blocks::*;
use fuss_rescue_model::command::Order;
use fuss_rescue_model::{BODIES_EDITION, Id, Move, Person, Role, phases};
use fuss_sdk::{Cycle, Declaration, Module, Result};

use self::body::Body;
use self::ground::{Ground, Patches};
use self::route::Route;
use self::steady::Steady;

/// Of their bodies.
const CIVILIAN_RADIUS: f64 = 200.0;
const PLATOON_RADIUS: f64 = 500.0;

type People = BTreeMap<Id, Person>;
/// All who are neither at work nor carried, with their orders to move.
type Moves<'a> = BTreeMap<Id, Option<&'a Move>>;

#[derive(serde::Deserialize)]
pub struct Traffic {
    #[serde(skip)]
    atlas: Option<Atlas>,
    #[serde(skip)]
    patches: Patches,
    #[serde(skip)]
    steady: Steady,
}

impl Module for Traffic {
    fn declare(&self, me: &mut Declaration) {
        let phase = me.join_phase(phases::placed(phases::TRAFFIC)).reads(HEEDED).reads(MAP);
        phase.reads(RUBBLE).reads(HEALTH).updates(PEOPLE);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let map = cycle.download(MAP)?;
        let (before, health) = (cycle.download(PEOPLE)?, cycle.download(HEALTH)?);
        let at_rest = |(id, person): (u64, &Person)| {
            (id as Id, Person { trail: Vec::new(), has_momentum: false, ..*person })
        };
        let mut people: People = before.iter().map(at_rest).collect();
        let mut moves = Moves::from_iter(before.iter().map(|(id, _)| (id as Id, None)));
        // Loading goes first, so that nobody walks away from it.
        for command in cycle.download(HEEDED)? {
            let (agent, is_dug_out) = (command.agent, |id: Id| {
                health.get(id.into()).is_some_and(|it| it.buriedness == 0)
            });
            let is_at_work = match &command.order {
                Some(Order::Move(order)) => {
                    moves.entry(agent).and_modify(|it| *it = Some(order));
                    false
                }
                Some(Order::Load(target)) => {
                    is_dug_out(*target) && load(&mut people, agent, *target).is_some()
                }
                Some(Order::Unload(_)) => unload(&mut people, agent).is_some(),
                Some(Order::Rest(_)) | None => false,
                Some(other) => other.is_action(),
            };
            if is_at_work {
                moves.remove(&agent);
            }
        }
        let rides = |person: Option<&Person>| person.is_some_and(|it| it.carrier.is_some());
        moves.retain(|id, _| !rides(people.get(id)) && !rides(before.get((*id).into())));
        let atlas = self.atlas.get_or_insert_with(|| Atlas::new(map));
        if cycle.edition() < BODIES_EDITION {
            self.steady.run(cycle, atlas, &mut people, moves)?;
        } else {
            let ground = Ground::new(atlas, cycle.download(RUBBLE)?, &mut self.patches);
            move_bodies(cycle, ground, &mut people, moves)?;
        }
        let rides: Vec<_> =
            people.values().filter_map(|it| Some((it.passenger?, it.area, it.at))).collect();
        for (passenger, area, at) in rides {
            people.entry(passenger).and_modify(|it| (it.area, it.at) = (area, at));
        }
        people
            .into_iter()
            .try_for_each(|(id, person)| cycle.upload_if_changed(PEOPLE, id.into(), person))
    }
}

/// Who cannot move is not in the way either, as in the league.
fn move_bodies(cycle: &Cycle, mut ground: Ground, people: &mut People, moves: Moves) -> Result {
    let (health, atlas) = (cycle.download(HEALTH)?, ground.atlas);
    let body = |(id, order): (Id, Option<&Move>)| {
        let (person, health) = (people.get(&id)?, health.get(id.into())?);
        let place = atlas.place(person.area)?;
        let stays =
            person.role() == Role::Civilian && (health.damage() > 0 || place.kind == Kind::Refuge);
        let is_mobile =
            health.can_act() && !stays && !ground.patch(place).is_covered(person.at.vector());
        is_mobile.then(|| {
            Body::new(id, person, place, order.and_then(|it| Route::new(atlas, person, it)))
        })
    };
    let mut bodies: Vec<_> = moves.into_iter().filter_map(body).collect();
    crowd::run(&mut bodies, &mut ground, |id| cycle.random("scatter", id.into()));
    for body in bodies {
        people.entry(body.id).and_modify(|person| body.leave(person));
    }
    Ok(())
}

fn load(people: &mut People, agent: Id, target: Id) -> Option<()> {
    let is_free = |it: &&Person| it.role() == Role::AmbulanceTeam && it.passenger.is_none();
    let &Person { area, at, .. } = people.get(&agent).filter(is_free)?;
    let waits =
        |it: &&mut Person| it.role() == Role::Civilian && it.carrier.is_none() && it.area == area;
    let civilian = people.get_mut(&target).filter(waits)?;
    (civilian.carrier, civilian.at) = (Some(agent), at);
    people.get_mut(&agent)?.passenger = Some(target);
    Some(())
}

fn unload(people: &mut People, agent: Id) -> Option<()> {
    let passenger = people.get_mut(&agent)?.passenger.take()?;
    people.get_mut(&passenger)?.carrier = None;
    Some(())
}
