//! Keeping notes of what is seen and heard, and passing them on.

use fuss_rescue_model::area::Kind;
use fuss_rescue_model::command::Order;
use fuss_rescue_model::senses::SeenPerson;
use fuss_rescue_model::{Health, Id, Role, Subscription};

use super::{CLAIM_EVERY, Turn};
use crate::bulletin::Bulletins;
use crate::centre::ROUND;
use crate::schema::note::Topic;
use crate::schema::{Claim, Note, Report, Rival};

/// In metres. What is further away is left to others, so a larger city makes no agent slower.
const HORIZON: f64 = 450.0;
const MOST_NOTES: usize = 60;
/// What is still so after this many steps is told again, since messages get lost.
const RETELL_AFTER: u32 = 12;
/// In steps: what it takes at the least to get a freed civilian into a bed.
const TRANSPORT: u32 = 12;
/// With no more buriedness left, a brigade asks for its next task.
const NEARLY_DUG: u32 = 12;

impl<'a> Turn<'a> {
    pub fn listen(&mut self, bulletins: &mut Bulletins<'a>) {
        let me = self.me.id;
        for heard in self.percept.heard().iter().filter(|heard| heard.speaker != me) {
            let Some(bulletin) = bulletins.read(heard, self.senses) else { continue };
            bulletin
                .done
                .iter()
                .for_each(|&area| _ = self.mind.mark_done(&self.briefing.atlas, area));
            for note in &bulletin.notes {
                if note.topic() == Topic::Settled || self.distance_to(note.area) < HORIZON {
                    self.mind.note(*note);
                }
            }
            bulletin.claim.inspect(|claim| self.note_rival(heard.speaker, *claim));
            bulletin
                .assignments
                .iter()
                .filter(|it| it.agent == me)
                .for_each(|it| self.obey(it.note));
            if self.role() == Role::AmbulanceTeam {
                bulletin.full_refuges.iter().for_each(|&refuge| self.shun(refuge, 2 * ROUND));
            }
        }
        self.mind.forget_old_calls(self.senses.step);
        self.mind.assignment = self.mind.assignment.filter(|&it| self.mind.note_on(it).is_some());
        if self.mind.notes.len() > MOST_NOTES {
            let mut notes = std::mem::take(&mut self.mind.notes);
            notes.sort_by_cached_key(|note| self.distance_to(note.area) as u64);
            notes.truncate(MOST_NOTES);
            self.mind.notes = notes;
        }
    }

    pub fn look(&mut self) {
        let (percept, step) = (self.senses.of(self.percept.agent), self.senses.step);
        for seen in percept.people() {
            let (subject, area, buriedness) = (seen.id, seen.person.area, Some(seen.buriedness));
            if let Some(topic) = self.need_of(seen) {
                self.report(Note {
                    topic: topic.into(),
                    subject,
                    area,
                    step,
                    buriedness,
                    ..Note::default()
                });
            }
        }
        for seen in self.in_sight.clone().iter().filter(|seen| seen.area.kind().is_building()) {
            let topic = if seen.fire.is_burning() { Topic::Burning } else { Topic::Settled };
            let (subject, area) = (seen.area.id, seen.area.id);
            self.report(Note { topic: topic.into(), subject, area, step, ..Note::default() });
            if seen.brokenness == 0 {
                self.announce_done(area);
            }
        }
        if self.is_at_centre() {
            let is_gone = |note: &&Note| {
                matches!(note.topic(), Topic::Buried | Topic::Hurt)
                    && note.area == self.here.id
                    && !percept.people().any(|seen| seen.id == note.subject)
            };
            for note in self.mind.notes.iter().filter(is_gone).copied().collect::<Vec<_>>() {
                self.settle(note);
            }
        }
    }

    /// Nothing, if one cannot tell by looking.
    fn need_of(&self, seen: SeenPerson) -> Option<Topic> {
        let known = self.mind.note_on(seen.id).map(Note::topic);
        let area = self.senses.map.area(seen.person.area)?;
        let is_cared_for = seen.person.carrier.is_some() || area.kind() == Kind::Refuge;
        let is_lost = seen.hp <= seen.damage.saturating_mul(seen.buriedness / 4 + TRANSPORT)
            && seen.buriedness > 0;
        let has_cried = || self.percept.heard().iter().any(|heard| heard.speaker == seen.id);
        match seen.person.role() {
            _ if seen.hp == 0 || is_lost => Some(Topic::Settled),
            _ if seen.buriedness > 0 => Some(Topic::Buried),
            Role::Civilian if is_cared_for => Some(Topic::Settled),
            Role::Civilian => {
                (known.is_some() || seen.hp < Health::FULL_HP || seen.damage > 0 || has_cried())
                    .then_some(Topic::Hurt)
            }
            _ => (known == Some(Topic::Buried)).then_some(Topic::Settled),
        }
    }

    pub fn settle(&mut self, note: Note) {
        self.report(Note {
            topic: Topic::Settled.into(),
            subject: note.subject,
            area: note.area,
            ..Note::default()
        });
    }

    /// Notes it, and tells the others if they may not know.
    pub fn report(&mut self, note: Note) {
        let is_news = match self.mind.note_on(note.subject) {
            Some(old) => {
                old.topic != note.topic || old.step.saturating_add(RETELL_AFTER) <= note.step
            }
            None => note.topic() != Topic::Settled,
        };
        if is_news {
            self.bulletin.notes.push(note);
            self.mind.note(note);
        } else if let Some(old) = self.mind.notes.iter_mut().find(|old| old.subject == note.subject)
        {
            old.buriedness = note.buriedness;
        }
    }

    /// Of its own area it knows more than the centre.
    fn obey(&mut self, note: Note) {
        if self.mind.note_on(note.subject).is_none() && note.area != self.here.id {
            self.mind.note(note);
        }
        self.mind.assignment = Some(note.subject);
    }

    fn note_rival(&mut self, agent: Id, claim: Claim) {
        if self.senses.map.agent(agent).is_some_and(|it| it.role() == self.role()) {
            self.mind.rivals.retain(|rival| rival.agent != agent);
            let rival = Rival { agent, claim, until: self.senses.step + 3 * CLAIM_EVERY };
            self.mind.rivals.extend(self.mind.note_on(claim.subject).map(|_| rival));
        }
    }

    fn own_report(&self, action: Option<&Order>) -> Report {
        let mut dug_for = self.percept.people().filter(|seen| action == Some(&Order::Dig(seen.id)));
        let buriedness = dug_for.next().map(|seen| seen.buriedness);
        let is_tied_up = self.me.buriedness > 0
            || self.me.person.passenger.is_some()
            || buriedness > Some(NEARLY_DUG)
            || self.role() == Role::PoliceForce && self.mind.task.is_some();
        Report {
            area: self.here.id,
            task: self.mind.task,
            is_tied_up: is_tied_up.then_some(true),
            buriedness,
        }
    }

    pub fn speak(&mut self, action: Option<&Order>) -> Vec<Order> {
        let Some(&channel) = self.briefing.channels.get(self.here.index) else { return Vec::new() };
        let is_new = self.mind.channel.replace(channel) != Some(channel);
        let subscription =
            is_new.then(|| Order::Subscribe(Subscription { channels: vec![channel] }));
        if self.briefing.has_centre(self.role(), channel)
            && (self.senses.step + 1).is_multiple_of(ROUND)
        {
            self.bulletin.report = Some(self.own_report(action));
        }
        subscription.into_iter().chain(self.bulletin.spoken(channel, self.senses)).collect()
    }
}
