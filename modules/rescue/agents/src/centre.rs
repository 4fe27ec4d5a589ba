//! A centre hears all that its service says, and gives each member the work that is best for the
//! whole. Members judge by the crow's flight, and a centre by the roads that are known to be open.

use std::collections::BTreeMap;

use foldhash::HashMap;
use fuss_rescue_model::atlas::Place;
use fuss_rescue_model::command::Order;
use fuss_rescue_model::geometry::METRE;
use fuss_rescue_model::senses::{Percept, Senses};
use fuss_rescue_model::{Agent, Id, Role, Subscription};
use pathfinding::prelude::dijkstra_reach;

use crate::ambulance::NEARLY_FREE;
use crate::briefing::{Briefing, Post};
use crate::brigade::DIGGING_CREW;
use crate::bulletin::Bulletins;
use crate::schema::note::Topic;
use crate::schema::{Assignment, Bulletin, Member, Mind, Note, Report};

/// The steps between two rounds of assignments. Members report in the step before.
pub const ROUND: u32 = 2;
const REPORT_LASTS: u32 = 2 * ROUND;
const MOST_NOTES: usize = 600;
/// Costs are in metres of open road. This is the most for a way on which a member is sent.
const FURTHEST: f64 = 500.0;
/// What a metre of a road that nobody has passed counts for: to the police, and to others.
const TO_CLEAR: f64 = 4.0;
const TO_WAIT: f64 = 10.0;
/// What each point of buriedness counts for: to a brigade, and to an ambulance that must wait.
const DIGGING: f64 = 5.0;
const WAITING: f64 = 10.0;
/// A brigade joins another if this much buriedness will be left when it comes. A point is dug out
/// while it gets so far.
const WORTH_JOINING: f64 = 10.0;
const DUG_IN: f64 = 8.0;
/// A buried agent comes first, since it will help the others. So does a brigade that is held up.
const COLLEAGUE: f64 = 400.0;
const NO_BRIGADE: f64 = 200.0;
/// What a member's present task gains.
const LOYALTY: f64 = 100.0;
/// The nearest jobs that are weighed for each member.
const OFFERS: usize = 12;

pub struct Centre<'a> {
    briefing: &'a Briefing,
    senses: &'a Senses<'a>,
    percept: Percept<'a>,
    post: &'a Post,
    mind: Mind,
}

/// Something for its service to do.
struct Job {
    note: Note,
    /// Beside the way there.
    cost: f64,
    /// How many more can work on it.
    room: usize,
    /// From further away, a member would come too late to be of use.
    range: f64,
}

impl<'a> Centre<'a> {
    /// One that has no radio has no post.
    pub fn new(
        briefing: &'a Briefing,
        senses: &'a Senses<'a>,
        agent: Agent,
        mind: Mind,
    ) -> Option<Self> {
        let post = briefing.posts.get(&agent.id)?;
        Some(Self { briefing, senses, percept: senses.of(agent), post, mind })
    }

    pub fn play(mut self, bulletins: &mut Bulletins<'a>) -> (Mind, Vec<Order>) {
        self.listen(bulletins);
        let mut orders = Vec::new();
        if std::mem::replace(&mut self.mind.channel, self.post.channels.first().copied()).is_none()
        {
            orders.push(Order::Subscribe(Subscription { channels: self.post.channels.clone() }));
        }
        if self.senses.step.is_multiple_of(ROUND) {
            let full_refuges = self.percept.full_refuges();
            let assignments = self.assign();
            for channel in &self.post.channels {
                let there = assignments.iter().filter(|(used, _)| used == channel);
                let assignments = there.map(|&(_, assignment)| assignment).collect();
                let bulletin = Bulletin {
                    assignments,
                    full_refuges: full_refuges.clone(),
                    ..Bulletin::default()
                };
                orders.extend(bulletin.spoken(*channel, self.senses));
            }
        }
        (self.mind, orders)
    }

    fn listen(&mut self, bulletins: &mut Bulletins<'a>) {
        let (mind, step) = (&mut self.mind, self.senses.step);
        for heard in self.percept.heard() {
            let Some(bulletin) = bulletins.read(heard, self.senses) else { continue };
            bulletin.done.iter().for_each(|&area| _ = mind.mark_done(&self.briefing.atlas, area));
            bulletin.notes.iter().for_each(|&note| mind.note(note));
            let Some(report) = bulletin.report else { continue };
            for note in mind.notes.iter_mut().filter(|note| report.task == Some(note.subject)) {
                note.buriedness = report.buriedness.or(note.buriedness);
            }
            if self.senses.map.agent(heard.speaker).is_some_and(|it| it.role() == self.post.platoon)
            {
                mind.members.retain(|member| member.agent != heard.speaker);
                mind.members.push(Member {
                    agent: heard.speaker,
                    report,
                    until: step + REPORT_LASTS,
                });
            }
        }
        mind.members.retain(|member| member.until > step);
        mind.forget_old_calls(step);
        mind.notes.drain(..mind.notes.len().saturating_sub(MOST_NOTES));
    }

    fn job(&self, note: Note) -> Option<Job> {
        let buriedness = f64::from(note.buriedness());
        let subject = self.senses.map.agent(note.subject).map(Agent::role);
        let (cost, crew) = match (self.post.platoon, note.topic(), subject) {
            (Role::FireBrigade, Topic::Buried, None) => (buriedness * DIGGING, DIGGING_CREW),
            (Role::FireBrigade, Topic::Buried, _) => {
                (buriedness * DIGGING - COLLEAGUE, DIGGING_CREW)
            }
            (Role::AmbulanceTeam, Topic::Hurt | Topic::Buried, None)
                if note.buriedness() <= NEARLY_FREE =>
            {
                (buriedness * WAITING, 1)
            }
            (Role::PoliceForce, Topic::Blocked, Some(Role::FireBrigade)) => (0.0, 1),
            (Role::PoliceForce, Topic::Blocked, _) => (NO_BRIGADE, 1),
            _ => return None,
        };
        let reports = self.mind.members.iter().map(|member| member.report);
        let is_at_it = |it: &Report| {
            (it.is_tied_up() || it.buriedness.is_some()) && it.task == Some(note.subject)
        };
        let at_it = reports.filter(is_at_it).count();
        let room = crew.checked_sub(at_it).filter(|&room| room > 0)?;
        let range = match self.post.platoon {
            Role::FireBrigade if at_it > 0 => (buriedness - WORTH_JOINING) * DUG_IN,
            _ => FURTHEST,
        };
        (range > 0.0).then_some(Job { note, cost, room, range })
    }

    /// The cheapest pair of a member and a job comes first, and so on. Each is given with the
    /// channel that its member hears.
    fn assign(&self) -> Vec<(u32, Assignment)> {
        let mut jobs: Vec<_> = self.mind.notes.iter().filter_map(|&note| self.job(note)).collect();
        let mut by_area = HashMap::<Id, Vec<usize>>::default();
        for (index, job) in jobs.iter().enumerate() {
            by_area.entry(job.note.area).or_default().push(index);
        }
        let mut offers = Vec::new();
        let free = self.mind.members.iter().filter(|it| !it.report.is_tied_up());
        for &Member { agent, report, .. } in free {
            let Some(place) = self.briefing.atlas.place(report.area) else { continue };
            let in_reach = self.distances_from(place).flat_map(|(area, distance)| {
                by_area.get(&area).into_iter().flatten().map(move |&index| (index, distance))
            });
            for (index, distance) in in_reach
                .filter(|&(index, distance)| distance < jobs[index].range)
                .take(OFFERS.min(jobs.len()))
            {
                let is_own = report.task == Some(jobs[index].note.subject);
                let cost = distance + jobs[index].cost - if is_own { LOYALTY } else { 0.0 };
                offers.push((cost as i64, agent, index, self.briefing.channels[place.index]));
            }
        }
        offers.sort_unstable();
        let mut assignments = BTreeMap::new();
        for (_, agent, index, channel) in offers {
            if jobs[index].room > 0 && !assignments.contains_key(&agent) {
                jobs[index].room -= 1;
                assignments.insert(agent, (channel, Assignment { agent, note: jobs[index].note }));
            }
        }
        assignments.into_values().collect()
    }

    /// The nearest first, as far as a member is sent. It stays where its channel is used.
    fn distances_from(&self, start: &Place) -> impl Iterator<Item = (Id, f64)> {
        let (Briefing { atlas, channels, .. }, start) = (self.briefing, start.index);
        let doubt = if self.post.platoon == Role::PoliceForce { TO_CLEAR } else { TO_WAIT };
        let onwards = move |&index: &usize| {
            let from = &atlas.places[index];
            let cost = move |to: &Place| {
                let is_open = self.mind.is_done(to) || to.kind.is_building();
                (from.centre.distance(to.centre) * if is_open { 1.0 } else { doubt }) as u64
            };
            atlas
                .neighbours(from)
                .filter(move |to| channels[to.index] == channels[start])
                .map(move |to| (to.index, cost(to)))
        };
        let reached = dijkstra_reach(&start, onwards);
        let in_metres = reached.map(|it| (atlas.places[it.node].id, it.total_cost as f64 / METRE));
        in_metres.take_while(|&(_, distance)| distance < FURTHEST)
    }
}
