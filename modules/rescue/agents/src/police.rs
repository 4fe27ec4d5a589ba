//! A police force clears the way for agents who call, and otherwise its own way into buildings.

use fuss_rescue_model::command::Order;
use fuss_rescue_model::geometry::{self, METRE, Segment};
use fuss_rescue_model::wayfinding::{Journey, Stop, Wayfinder, no_rubble};
use fuss_rescue_model::{Blockade, ClearingSettings, Move, Point};

use crate::schema::note::Topic;
use crate::schema::{Holdup, Note};
use crate::turn::Turn;

/// It answers calls from within this many metres.
const BEAT: f64 = 150.0;
/// Near enough that a strip from here frees whoever stands there.
const BESIDE: f64 = 1.2 * METRE;
/// It clears what comes this near to its way.
const CLEARANCE: f64 = 0.6 * METRE;
/// The share of its reach that must be free before it moves on.
const FORESIGHT: f64 = 0.7;
/// The most steps that it spends on removing whole blockades, where it could cut a strip.
const PATIENCE: u64 = 12;

impl Turn<'_> {
    pub fn as_police(&mut self, wayfinder: &mut Wayfinder) -> Option<Order> {
        let order = self.answer_call().or_else(|| self.search())?;
        let clearing = self.clear_ahead(&order, wayfinder).or_else(|| self.clear_at_hand());
        self.mind.has_moved = (self.senses.has_bodies && clearing.is_none()).then_some(true);
        Some(clearing.unwrap_or(Order::Move(order)))
    }

    /// For when it has come up against a blockade that is not on its line.
    fn clear_at_hand(&self) -> Option<Order> {
        let gap =
            |it: &&Blockade| geometry::distance(&it.outline, self.me.person.at.vector()) as u64;
        let in_sight = self.in_sight.iter().flat_map(|seen| seen.blockades);
        let has_tried = self.mind.held_up > 0 && self.mind.has_moved();
        let nearest = in_sight.filter(|_| has_tried).min_by_key(gap)?;
        ((gap(&nearest) as f64) < CLEARANCE).then_some(Order::Clear(nearest.id))
    }

    /// First to the caller, and from there on to where it wants to go.
    fn answer_call(&mut self) -> Option<Move> {
        let note = self.choose(1, |me, note| {
            let is_mine = me.mind.task == Some(note.subject);
            (note.topic() == Topic::Blocked && (is_mine || me.distance_to(note.area) < BEAT))
                .then_some(if is_mine { -f64::MAX } else { 0.0 })
        })?;
        match note.holdup {
            Some(Holdup { x, y, goal }) if self.has_freed(Point { x, y }) => {
                self.mind.notes.retain(|other| other.subject != note.subject);
                self.mind.notes.push(Note { area: goal, holdup: None, ..note });
                self.head_for(goal, None)
            }
            Some(Holdup { x, y, .. }) => self.head_for(note.area, Some(Point { x, y })),
            None if self.here.id == note.area => {
                self.settle(note);
                None
            }
            None => self.head_for(note.area, None),
        }
    }

    fn has_freed(&self, caller: Point) -> bool {
        self.me.person.at.distance(caller) < BESIDE && self.blockade_over(caller).is_none()
    }

    /// If a blockade lies across the straight way and can be reached from here.
    fn clear_ahead(&self, order: &Move, wayfinder: &mut Wayfinder) -> Option<Order> {
        let (atlas, at) = (&self.briefing.atlas, self.me.person.at);
        let ClearingSettings { rate, reach, half_width } = self.senses.settings.clearing;
        let reach = f64::from(reach);
        // A strip could not use all its strength.
        let is_strong = f64::from(rate) * METRE * METRE > 2.0 * f64::from(half_width) * reach;
        let legs: Vec<_> = order.areas.iter().filter_map(|&id| atlas.place(id)).collect();
        let goal = order.to.unwrap_or(legs.last()?.centre);
        let turns: Vec<_> = if self.senses.has_bodies {
            let doors = legs.windows(2).filter_map(|pair| pair[0].door_to(pair[1].id));
            [at].into_iter()
                .chain(doors.map(|it| Point::nearest(it.at(0.5))))
                .chain([goal])
                .collect()
        } else {
            let journey = Journey { start: Stop { leg: 0, at }, legs: &legs, goal, reach: 0.0 };
            wayfinder.find(atlas, &no_rubble, journey).stops.iter().map(|stop| stop.at).collect()
        };
        let lines = turns.windows(2).map(|pair| Segment::between(pair[0], pair[1]));
        let from_here = lines.take_while(|line| line.from.distance(at.vector()) < BESIDE);
        from_here.filter(|line| line.length() > 0.0).find_map(|line| {
            let towards = |length: f64| line.at(length / line.length());
            let ahead = Segment { to: towards(line.length().min(FORESIGHT * reach)), ..line };
            let in_the_way: Vec<_> = self.blockades_on(ahead).collect();
            let cheapest = in_the_way.iter().min_by_key(|blockade| blockade.repair_cost)?;
            let cost: u64 = in_the_way.iter().map(|it| u64::from(it.repair_cost)).sum();
            Some(match is_strong && cost <= PATIENCE * u64::from(rate) {
                true => Order::Clear(cheapest.id),
                false => Order::ClearTowards(Point::nearest(towards(reach))),
            })
        })
    }

    fn blockades_on(&self, line: Segment) -> impl Iterator<Item = &Blockade> {
        let swept = line.bounds().grown(CLEARANCE);
        self.in_sight.iter().flat_map(|seen| seen.blockades).filter(move |blockade| {
            let mut near =
                geometry::sides(&blockade.outline).filter(|side| side.bounds().touches(swept));
            // What the agent is moving away from does not matter.
            let bars = |side: Segment| {
                side.gap_to(line) < (side.distance_to(line.from) - 1.0).clamp(1.0, CLEARANCE)
            };
            near.any(bars) || geometry::contains(&blockade.outline, line.from)
        })
    }
}
