//! One agent in one step: it takes in the news, chooses an action, and tells the others.

mod news;

use fuss_rescue_model::atlas::Place;
use fuss_rescue_model::command::Order;
use fuss_rescue_model::geometry::METRE;
use fuss_rescue_model::senses::{Percept, SeenArea, SeenPerson, Senses};
use fuss_rescue_model::wayfinding::Wayfinder;
use fuss_rescue_model::{Agent, Id, Role};

use crate::briefing::Briefing;
use crate::bulletin::Bulletins;
use crate::schema::note::Topic;
use crate::schema::{Bulletin, Claim, Mind, Note, Rival, Shunned};

/// The steps between two claims of a task. A claim holds for three such spans.
const CLAIM_EVERY: u32 = 4;
/// How much nearer another task must be for an agent to change its mind, in metres.
const LOYALTY: f64 = 150.0;

pub struct Turn<'a> {
    pub briefing: &'a Briefing,
    pub senses: &'a Senses<'a>,
    pub percept: Percept<'a>,
    pub in_sight: Vec<SeenArea<'a>>,
    pub me: SeenPerson<'a>,
    pub here: &'a Place,
    pub mind: Mind,
    pub bulletin: Bulletin,
}

impl<'a> Turn<'a> {
    /// The dead have none.
    pub fn new(
        briefing: &'a Briefing,
        senses: &'a Senses<'a>,
        agent: Agent,
        mind: Mind,
    ) -> Option<Self> {
        let percept = senses.of(agent);
        let me = percept.me().filter(|me| me.hp > 0)?;
        let here = briefing.atlas.place(me.person.area)?;
        let in_sight = percept.areas().collect();
        Some(Self {
            briefing,
            senses,
            percept,
            in_sight,
            me,
            here,
            mind,
            bulletin: Bulletin::default(),
        })
    }

    pub fn play(
        mut self,
        bulletins: &mut Bulletins<'a>,
        wayfinder: &mut Wayfinder,
    ) -> (Mind, Vec<Order>) {
        let step = self.senses.step;
        self.mind.shunned.retain(|shunned| shunned.until > step);
        self.mind.rivals.retain(|rival| rival.until > step);
        self.listen(bulletins);
        self.look();
        self.take_stock_of_trip();
        let action = match self.role() {
            _ if self.me.buriedness > 0 => None,
            Role::AmbulanceTeam => self.as_ambulance(),
            Role::FireBrigade => self.as_brigade(),
            _ => self.as_police(wayfinder),
        };
        let talk = self.speak(action.as_ref());
        let orders = action.into_iter().chain(talk).collect();
        (self.mind, orders)
    }

    pub fn role(&self) -> Role {
        self.me.person.role()
    }

    /// In metres, as the crow flies.
    pub fn distance_to(&self, area: Id) -> f64 {
        let centre = self.briefing.atlas.place(area).map(|place| place.centre);
        centre.map_or(f64::INFINITY, |centre| centre.distance(self.me.person.at) / METRE)
    }

    /// Of those that it does not shun, if there are any.
    pub fn nearest(&self, areas: &[Id]) -> Option<Id> {
        areas.iter().copied().min_by_key(|&id| (self.shuns(id), self.distance_to(id) as u64))
    }

    /// Takes on the note that costs least, of those to which fewer than `crew` colleagues are
    /// nearer. The cost is in metres, and is added to the distance.
    pub fn choose(
        &mut self,
        crew: usize,
        cost: impl Fn(&Self, &Note) -> Option<f64>,
    ) -> Option<Note> {
        let priced = self.mind.notes.iter().filter_map(|note| {
            let (cost, distance) = (cost(self, note)?, self.distance_to(note.area));
            let is_mine = self.mind.task == Some(note.subject);
            match self.mind.assignment {
                Some(_)
                    if is_mine && note.area == self.here.id && note.topic() == Topic::Buried =>
                {
                    return Some((f64::NEG_INFINITY, *note));
                }
                Some(subject) if subject == note.subject => return Some((f64::MIN, *note)),
                _ => {}
            }
            let is_ahead = |Rival { agent, claim, .. }: &&Rival| {
                claim.subject == note.subject
                    && (!is_mine || (claim.metres, *agent) < (distance as u32, self.me.id))
            };
            let has_room = self.mind.rivals.iter().filter(is_ahead).count() < crew;
            has_room.then_some((cost + distance - if is_mine { LOYALTY } else { 0.0 }, *note))
        });
        let (_, note) = priced.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let is_new = self.mind.task.replace(note.subject) != Some(note.subject);
        if is_new || (self.senses.step + self.me.id).is_multiple_of(CLAIM_EVERY) {
            self.bulletin.claim =
                Some(Claim { subject: note.subject, metres: self.distance_to(note.area) as u32 });
        }
        self.mind.searching = None;
        Some(note)
    }

    pub fn shun(&mut self, area: Id, steps: u32) {
        self.mind.shunned.retain(|shunned| shunned.area != area);
        self.mind.shunned.push(Shunned { area, until: self.senses.step + steps });
    }

    pub fn shuns(&self, area: Id) -> bool {
        self.mind.shunned.iter().any(|shunned| shunned.area == area)
    }

    pub fn announce_done(&mut self, area: Id) {
        if self.mind.mark_done(&self.briefing.atlas, area) {
            self.bulletin.done.push(area);
        }
    }
}
