//! Messages that each reader gets once.

use std::collections::{BTreeMap, VecDeque};

use fuss_proto::Payload;

use super::Reader;

/// How many messages may wait in a channel. Sized for a reader that runs once in thousands of
/// steps of a writer that sends dozens in each.
pub const CAPACITY: usize = 1 << 18;

/// Messages are numbered from the start of the run.
#[derive(Default)]
pub struct Channel {
    messages: VecDeque<Payload>,
    first: u64,
    /// Set while a request phase serves the channel: readers see only the messages before it.
    gate: Option<u64>,
    places: BTreeMap<Reader, Place>,
}

/// A reader that is lost between `delivered` and `committed` gets those messages again.
struct Place {
    committed: u64,
    delivered: u64,
}

impl Channel {
    fn end(&self) -> u64 {
        self.first + self.messages.len() as u64
    }

    fn visible_end(&self) -> u64 {
        self.gate.unwrap_or(self.end())
    }

    pub(super) fn subscribe(&mut self, reader: Reader) {
        let now = self.visible_end();
        let place = self.places.entry(reader).or_insert(Place { committed: now, delivered: now });
        place.delivered = place.committed;
    }

    pub(super) fn unsubscribe(&mut self, reader: Reader) {
        self.places.remove(&reader);
        self.forget_read();
    }

    pub(super) fn push(&mut self, message: Payload) {
        self.messages.push_back(message);
        if self.places.is_empty() {
            self.forget_read();
        }
    }

    pub(super) fn deliver(&mut self, reader: Reader) -> impl Iterator<Item = Payload> {
        let end = self.visible_end();
        let place = self.places.get_mut(&reader);
        let start = place.map_or(end, |place| std::mem::replace(&mut place.delivered, end));
        self.messages.range((start - self.first) as usize..(end - self.first) as usize).cloned()
    }

    pub(super) fn backlog(&self) -> impl Iterator<Item = &Payload> {
        self.messages.iter()
    }

    /// How many of the backlog each reader has read.
    pub fn places(&self) -> impl Iterator<Item = (Reader, u64)> {
        self.places.iter().map(|(&reader, place)| (reader, place.committed - self.first))
    }

    /// How many of the backlog have been served, if they are requests.
    pub fn served(&self) -> Option<u64> {
        self.gate.map(|gate| gate - self.first)
    }

    /// The reverse of `backlog`, `served` and `places`. A reader that had no place starts from now.
    pub fn restore(
        &mut self,
        backlog: impl Iterator<Item = Payload>,
        served: Option<u64>,
        read: impl Fn(Reader) -> Option<u64>,
    ) {
        (self.messages, self.first) = (backlog.collect(), 0);
        let end = self.end();
        self.gate = self.gate.map(|_| served.unwrap_or(end).min(end));
        let now = self.visible_end();
        for (&reader, place) in &mut self.places {
            let at = read(reader).unwrap_or(now).min(now);
            *place = Place { committed: at, delivered: at };
        }
        self.forget_read();
    }

    pub fn room(&self) -> usize {
        CAPACITY.saturating_sub(self.messages.len())
    }

    pub fn has_news_for(&self, reader: Reader) -> bool {
        self.places.get(&reader).is_some_and(|place| place.delivered < self.visible_end())
    }

    /// The reader is done with what it was given.
    pub fn commit_place(&mut self, reader: Reader) {
        if let Some(place) = self.places.get_mut(&reader)
            && place.committed < place.delivered
        {
            place.committed = place.delivered;
            self.forget_read();
        }
    }

    /// The reader has had this many of its next messages in another way.
    pub fn skip(&mut self, reader: Reader, count: u64) {
        let end = self.visible_end();
        self.places
            .entry(reader)
            .and_modify(|place| place.delivered = end.min(place.committed + count));
        self.commit_place(reader);
    }

    pub fn slowest_reader(&self) -> Option<Reader> {
        self.places.iter().min_by_key(|(_, place)| place.committed).map(|(&reader, _)| reader)
    }

    /// Says whether a request phase serves the channel.
    pub fn set_gated(&mut self, gated: bool) {
        self.gate = gated.then(|| self.visible_end());
    }

    pub fn has_request(&self) -> bool {
        self.visible_end() < self.end()
    }

    /// Lets one more message through the gate, if one is waiting.
    pub fn admit_request(&mut self) -> bool {
        if !self.has_request() {
            return false;
        }
        self.gate = self.gate.map(|gate| gate + 1);
        self.forget_read();
        true
    }

    fn forget_read(&mut self) {
        let slowest = self.places.values().map(|place| place.committed).min();
        let needed = slowest.unwrap_or(self.visible_end());
        self.messages.drain(..(needed - self.first) as usize);
        self.first = needed;
    }
}
