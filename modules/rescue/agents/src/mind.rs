//! What platoon agents and centres both do with their memory.

use fuss_rescue_model::Id;
use fuss_rescue_model::atlas::{Atlas, Place};

use crate::schema::note::Topic;
use crate::schema::{Mind, Note};

/// The steps after which a call for the police is forgotten.
const CALL_LASTS: u32 = 20;

impl Mind {
    pub fn is_done(&self, place: &Place) -> bool {
        self.done.get(place.index / 8).is_some_and(|byte| byte >> (place.index % 8) & 1 == 1)
    }

    /// Says whether that is news.
    pub fn mark_done(&mut self, atlas: &Atlas, area: Id) -> bool {
        let Some(place) = atlas.place(area).filter(|place| !self.is_done(place)) else {
            return false;
        };
        // It is shared with the last step's mind until it changes, since it grows with the city.
        let mut done = Vec::from(std::mem::take(&mut self.done));
        done.resize(atlas.places.len().div_ceil(8), 0);
        done[place.index / 8] |= 1 << (place.index % 8);
        self.done = done.into();
        true
    }

    pub fn note_on(&self, subject: Id) -> Option<&Note> {
        self.notes.iter().find(|note| note.subject == subject)
    }

    pub fn note(&mut self, note: Note) {
        match (self.notes.iter().position(|old| old.subject == note.subject), note.topic()) {
            (Some(index), Topic::Settled) => _ = self.notes.remove(index),
            (Some(index), _) => self.notes[index] = note,
            (None, Topic::Settled) => {}
            (None, _) => self.notes.push(note),
        }
    }

    pub fn forget_old_calls(&mut self, step: u32) {
        let is_stale = |note: &Note| {
            note.topic() == Topic::Blocked && note.step.saturating_add(CALL_LASTS) < step
        };
        self.notes.retain(|note| Some(note.subject) == self.task || !is_stale(note));
    }
}
