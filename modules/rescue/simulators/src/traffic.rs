//! People walk and drive, and ambulances load and unload.

use std::collections::BTreeMap;

use fuss_rescue_model::atlas::{Atlas, Place};
use fuss_rescue_model::blocks::*;
use fuss_rescue_model::command::Order;
use fuss_rescue_model::geometry::{self, Segment};
use fuss_rescue_model::wayfinding::{Journey, Stop, Wayfinder, no_rubble};
use fuss_rescue_model::{Id, Move, Person, Point, Role, Rubble, phases};
use fuss_sdk::{Cycle, Declaration, Module, Result, Rows};

/// The share of its pace that a person goes in a step that starts from rest.
const FROM_REST: f64 = 0.92;
/// Of their bodies.
const CIVILIAN_RADIUS: f64 = 200.0;
const PLATOON_RADIUS: f64 = 500.0;

#[derive(serde::Deserialize)]
pub struct Traffic {
    #[serde(skip)]
    roads: Option<Roads>,
}

struct Roads {
    atlas: Atlas,
    for_civilians: Wayfinder,
    for_platoons: Wayfinder,
    past_walls: Wayfinder,
}

impl Module for Traffic {
    fn declare(&self, me: &mut Declaration) {
        let phase = me.join_phase(phases::placed(phases::TRAFFIC)).reads(HEEDED).reads(MAP);
        phase.reads(RUBBLE).reads(HEALTH).updates(PEOPLE);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let map = cycle.download(MAP)?;
        let roads = self.roads.get_or_insert_with(|| Roads {
            atlas: Atlas::new(map),
            for_civilians: Wayfinder::new(CIVILIAN_RADIUS),
            for_platoons: Wayfinder::new(PLATOON_RADIUS),
            past_walls: Wayfinder::new(0.0),
        });
        let (before, rubble, health) =
            (cycle.download(PEOPLE)?, cycle.download(RUBBLE)?, cycle.download(HEALTH)?);
        let at_rest = |(id, person): (u64, &Person)| {
            (id as Id, Person { trail: Vec::new(), has_momentum: false, ..*person })
        };
        let mut people: BTreeMap<_, _> = before.iter().map(at_rest).collect();
        let commands = cycle.download(HEEDED)?;
        // Loading goes first, so that nobody walks away from it.
        for command in &commands {
            match command.order {
                Some(Order::Load(target))
                    if health.get(target.into()).is_some_and(|it| it.buriedness == 0) =>
                {
                    load(&mut people, command.agent, target);
                }
                Some(Order::Unload(_)) => _ = unload(&mut people, command.agent),
                _ => {}
            }
        }
        for command in &commands {
            if let Some(Order::Move(order)) = &command.order
                && let Some(start) =
                    before.get(command.agent.into()).filter(|it| it.carrier.is_none())
                && let Some(person) =
                    people.get_mut(&command.agent).filter(|it| it.carrier.is_none())
            {
                let reach =
                    f64::from(person.pace) * if start.has_momentum { 1.0 } else { FROM_REST };
                roads.walk(person, order, reach, rubble);
                let (area, at) = (person.area, person.at);
                if let Some(passenger) = person.passenger.and_then(|id| people.get_mut(&id)) {
                    (passenger.area, passenger.at) = (area, at);
                }
            }
        }
        people
            .into_iter()
            .try_for_each(|(id, person)| cycle.upload_if_changed(PEOPLE, id.into(), person))
    }
}

fn load(people: &mut BTreeMap<Id, Person>, agent: Id, target: Id) -> Option<()> {
    let is_free = |it: &&Person| it.role() == Role::AmbulanceTeam && it.passenger.is_none();
    let &Person { area, at, .. } = people.get(&agent).filter(is_free)?;
    let waits =
        |it: &&mut Person| it.role() == Role::Civilian && it.carrier.is_none() && it.area == area;
    let civilian = people.get_mut(&target).filter(waits)?;
    (civilian.carrier, civilian.at) = (Some(agent), at);
    people.get_mut(&agent)?.passenger = Some(target);
    Some(())
}

fn unload(people: &mut BTreeMap<Id, Person>, agent: Id) -> Option<()> {
    let passenger = people.get_mut(&agent)?.passenger.take()?;
    people.get_mut(&passenger)?.carrier = None;
    Some(())
}

impl Roads {
    /// Round the blockades if there is a way, and otherwise up to the one that bars it.
    fn walk(&mut self, person: &mut Person, order: &Move, reach: f64, rubble: Rows<Rubble>) {
        let Some(legs) = legs(&self.atlas, person.area, &order.areas) else { return };
        let Some(last) = legs.last() else { return };
        let goal = order.to.filter(|to| geometry::contains(&last.outline, to.vector()));
        let start = Stop { leg: 0, at: person.at };
        let journey = Journey { start, legs: &legs, goal: goal.unwrap_or(last.centre), reach };
        let wayfinder = match person.role() {
            Role::Civilian => &mut self.for_civilians,
            _ => &mut self.for_platoons,
        };
        let rubble_on = |road: Id| rubble.get(road.into()).map_or(&[][..], |it| &it.blockades);
        let mut way = wayfinder.find(&self.atlas, &rubble_on, journey);
        if way.is_blocked
            && let Some(&entry) = way.stops.last()
        {
            let rest = Journey { start: entry, reach: 0.0, ..journey };
            let straight = self.past_walls.find(&self.atlas, &no_rubble, rest).stops;
            for pair in straight.windows(2).take_while(|pair| pair[0].leg == entry.leg) {
                let at = wayfinder.advance(legs[entry.leg].id, pair[0].at, pair[1].at);
                way.stops.push(Stop { at, ..entry });
                if at != pair[1].at {
                    break;
                }
            }
        }
        follow(person, &way.stops, &legs, reach);
    }
}

/// Nothing, if the path jumps.
fn legs<'a>(atlas: &'a Atlas, start: Id, path: &[Id]) -> Option<Vec<&'a Place>> {
    let mut legs = vec![atlas.place(start)?];
    for &id in path {
        match legs.last()? {
            last if last.id == id => {}
            last if last.opens_to(id) => legs.push(atlas.place(id)?),
            _ => return None,
        }
    }
    Some(legs)
}

fn follow(person: &mut Person, stops: &[Stop], legs: &[&Place], mut reach: f64) {
    let mut trail = vec![person.at];
    for stop in stops {
        let line = Segment::between(person.at, stop.at);
        person.has_momentum = line.length() > reach;
        if person.has_momentum {
            person.at = Point::nearest(line.at(reach / line.length()));
            trail.push(person.at);
            break;
        }
        reach -= line.length();
        (person.at, person.area) = (stop.at, legs[stop.leg].id);
        trail.push(person.at);
    }
    trail.dedup();
    if trail.len() > 1 {
        person.trail = trail;
    }
}
