//! Bulletins as they go over the air.

use foldhash::HashMap;
use fuss_rescue_model::command::Order;
use fuss_rescue_model::senses::Senses;
use fuss_rescue_model::{Heard, Speech};
use prost::Message;

use crate::schema::Bulletin;

/// The first byte sets our bulletins apart from what outside agents and civilians say. The ADF
/// takes its top five bits for a kind of message: it skips kind 0, and fails on one that it lacks.
fn mark(senses: &Senses) -> [u8; 1] {
    if senses.has_bodies { [0x05] } else { [0xf5] }
}

/// A step's messages, each decoded once for all who hear it.
#[derive(Default)]
pub struct Bulletins<'a>(HashMap<&'a [u8], Bulletin>);

impl<'a> Bulletins<'a> {
    pub fn read(&mut self, heard: &'a Heard, senses: &Senses) -> Option<&Bulletin> {
        let bytes = heard.speech.content.strip_prefix(&mark(senses))?;
        Some(self.0.entry(bytes).or_insert_with(|| Bulletin::decode(bytes).unwrap_or_default()))
    }
}

impl Bulletin {
    /// Nothing, if it is empty.
    pub fn spoken(&self, channel: u32, senses: &Senses) -> Option<Order> {
        let content = || [&mark(senses)[..], &self.encode_to_vec()].concat().into();
        (*self != Self::default()).then(|| Order::Speak(Speech { channel, content: content() }))
    }
}
