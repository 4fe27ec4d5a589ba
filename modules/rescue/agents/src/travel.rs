//! Getting somewhere, by roads that are known to be open if that is not far out of the way.

use fuss_rescue_model::atlas::Place;
use fuss_rescue_model::command::Order;
use fuss_rescue_model::geometry::{self, METRE};
use fuss_rescue_model::{Id, Move, Point, Role};
use pathfinding::prelude::astar;

use crate::schema::note::Topic;
use crate::schema::{Holdup, Note};
use crate::turn::Turn;

/// More than a step's drive crosses.
const AREAS_AHEAD: usize = 24;
/// What a metre of a road that nobody has passed counts for.
const DOUBT: f64 = 5.0;
/// What a road that has held the agent up counts for, on top of its length.
const HOLDUP: f64 = 400.0 * METRE;
/// A body comes this near to a point, even in a crowd.
const ARRIVED: f64 = 3.0 * METRE;
const SHUN_ROAD: u32 = 10;
const SHUN_GOAL: u32 = 30;
/// An agent with no task calls the police only after so many steps of getting nowhere.
const TRAPPED_AFTER: u32 = 10;

impl Turn<'_> {
    pub fn take_stock_of_trip(&mut self) {
        let passed = self.mind.route.iter().position(|&area| area == self.here.id);
        for area in self.mind.route.drain(..passed.unwrap_or(0)).collect::<Vec<_>>() {
            self.announce_done(area);
        }
        let is_there = self.here.kind.is_building() || self.is_at_centre();
        let has_stopped = !(self.me.person.has_momentum || self.mind.route.len() == 1 && is_there);
        let is_held_up = std::mem::take(&mut self.mind.expects_to_move) && has_stopped;
        self.mind.held_up = if is_held_up { self.mind.held_up + 1 } else { 0 };
        if is_held_up && self.role() != Role::PoliceForce {
            self.call_police();
            self.shun(self.mind.route.get(1).copied().unwrap_or(self.here.id), SHUN_ROAD);
            self.mind.searching.take().inspect(|&building| self.shun(building, SHUN_GOAL));
            self.mind.route.clear();
        } else if passed.is_none() {
            self.mind.route.clear();
        }
    }

    pub fn is_at_centre(&self) -> bool {
        let slack = if self.senses.has_bodies { ARRIVED } else { 0.0 };
        self.me.person.at.distance(self.here.centre) <= slack
    }

    fn call_police(&mut self) {
        let is_needed = self.mind.searching.is_none()
            || self.crying().is_some()
            || self.blockade_over(self.me.person.at).is_some()
            || self.mind.held_up >= TRAPPED_AFTER;
        let Some(&goal) = self.mind.route.last().filter(|_| is_needed) else { return };
        let Point { x, y } = self.me.person.at;
        self.report(Note {
            topic: Topic::Blocked.into(),
            subject: self.me.id,
            area: self.here.id,
            step: self.senses.step,
            holdup: Some(Holdup { x, y, goal }),
            ..Note::default()
        });
    }

    /// One that it sees, and in which somebody at this point is stuck.
    pub fn blockade_over(&self, point: Point) -> Option<Id> {
        let mut blockades = self.in_sight.iter().flat_map(|seen| seen.blockades);
        blockades.find(|it| geometry::contains(&it.outline, point.vector())).map(|it| it.id)
    }

    /// To a point in the goal, or else its centre. Nothing, if the map has no way there.
    pub fn head_for(&mut self, goal: Id, to: Option<Point>) -> Option<Move> {
        if self.mind.route.last() != Some(&goal) {
            self.mind.route = self.plan(goal).unwrap_or_default();
        }
        if self.mind.route.is_empty() {
            self.shun(goal, SHUN_GOAL);
            self.mind.notes.retain(|note| note.area != goal);
            return None;
        }
        self.mind.expects_to_move = true;
        let areas = self.mind.route.iter().take(AREAS_AHEAD).copied().collect();
        Some(Move { areas, to: to.filter(|_| self.mind.route.len() <= AREAS_AHEAD) })
    }

    pub fn go_to(&mut self, goal: Id) -> Option<Order> {
        self.head_for(goal, None).map(Order::Move)
    }

    fn plan(&self, goal: Id) -> Option<Vec<Id>> {
        let atlas = &self.briefing.atlas;
        let goal = atlas.place(goal)?;
        let cost = |from: &Place, to: &Place| {
            let is_open = self.mind.is_done(to) && !to.kind.is_building();
            let length = from.centre.distance(to.centre) * if is_open { 1.0 } else { DOUBT };
            (length + if self.shuns(to.id) { HOLDUP } else { 0.0 }) as u64
        };
        let onwards = |&index: &usize| {
            let from = &atlas.places[index];
            atlas.neighbours(from).map(move |to| (to.index, cost(from, to)))
        };
        // Too high for open roads, which makes the search narrow and its result nearly as good.
        let estimate =
            |&index: &usize| (atlas.places[index].centre.distance(goal.centre) * 3.0) as u64;
        let (way, _) = astar(&self.here.index, onwards, estimate, |&index| index == goal.index)?;
        Some(way.into_iter().map(|index| atlas.places[index].id).collect())
    }
}
