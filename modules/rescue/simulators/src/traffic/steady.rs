//! Traffic as it was in the first editions, which their recordings need. People take the shortest
//! way at a steady speed, and do not notice each other.

use fuss_rescue_model::atlas::{Atlas, Place};
use fuss_rescue_model::blocks::{PEOPLE, RUBBLE};
use fuss_rescue_model::geometry::{self, Segment};
use fuss_rescue_model::wayfinding::{Journey, Stop, Wayfinder, no_rubble};
use fuss_rescue_model::{Id, Move, Person, Point, Role, Rubble};
use fuss_sdk::{Cycle, Result, Rows};

use super::route::legs;
use super::{CIVILIAN_RADIUS, Moves, PLATOON_RADIUS, People};

/// The share of its pace that a person goes in a step that starts from rest.
const FROM_REST: f64 = 0.92;

pub struct Steady {
    for_civilians: Wayfinder,
    for_platoons: Wayfinder,
    past_walls: Wayfinder,
}

impl Default for Steady {
    fn default() -> Self {
        let [for_civilians, for_platoons, past_walls] =
            [CIVILIAN_RADIUS, PLATOON_RADIUS, 0.0].map(Wayfinder::new);
        Self { for_civilians, for_platoons, past_walls }
    }
}

impl Steady {
    pub fn run(
        &mut self,
        cycle: &Cycle,
        atlas: &Atlas,
        people: &mut People,
        moves: Moves,
    ) -> Result {
        let (before, rubble) = (cycle.download(PEOPLE)?, cycle.download(RUBBLE)?);
        for (id, order) in moves {
            if let Some((order, person)) = order.zip(people.get_mut(&id)) {
                let was_going = before.get(id.into()).is_some_and(|it| it.has_momentum);
                self.walk(atlas, rubble, person, was_going, order);
            }
        }
        Ok(())
    }

    /// Round the blockades if there is a way, and otherwise up to the one that bars it.
    fn walk(
        &mut self,
        atlas: &Atlas,
        rubble: Rows<Rubble>,
        person: &mut Person,
        was_going: bool,
        order: &Move,
    ) {
        let reach = f64::from(person.pace) * if was_going { 1.0 } else { FROM_REST };
        let Some(legs) = legs(atlas, person.area, &order.areas) else { return };
        let Some(last) = legs.last() else { return };
        let goal = order.to.filter(|to| geometry::contains(&last.outline, to.vector()));
        let start = Stop { leg: 0, at: person.at };
        let journey = Journey { start, legs: &legs, goal: goal.unwrap_or(last.centre), reach };
        let wayfinder = match person.role() {
            Role::Civilian => &mut self.for_civilians,
            _ => &mut self.for_platoons,
        };
        let rubble_on = |road: Id| rubble.get(road.into()).map_or(&[][..], |it| &it.blockades);
        let mut way = wayfinder.find(atlas, &rubble_on, journey);
        if way.is_blocked
            && let Some(&entry) = way.stops.last()
        {
            let rest = Journey { start: entry, reach: 0.0, ..journey };
            let straight = self.past_walls.find(atlas, &no_rubble, rest).stops;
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
