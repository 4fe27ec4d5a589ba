//! Bulletins as they go over the air.

use foldhash::HashMap;
use fuss_rescue_model::command::Order;
use fuss_rescue_model::{Heard, Speech};
use prost::Message;

use crate::schema::Bulletin;

/// Sets our bulletins apart from what outside agents and civilians say.
const MARK: &[u8] = b"\xf5";

/// A step's messages, each decoded once for all who hear it.
#[derive(Default)]
pub struct Bulletins<'a>(HashMap<&'a [u8], Bulletin>);

impl<'a> Bulletins<'a> {
    pub fn read(&mut self, heard: &'a Heard) -> Option<&Bulletin> {
        let bytes = heard.speech.content.strip_prefix(MARK)?;
        Some(self.0.entry(bytes).or_insert_with(|| Bulletin::decode(bytes).unwrap_or_default()))
    }
}

impl Bulletin {
    /// Nothing, if it is empty.
    pub fn spoken(&self, channel: u32) -> Option<Order> {
        let content = || [MARK, &self.encode_to_vec()].concat().into();
        (*self != Self::default()).then(|| Order::Speak(Speech { channel, content: content() }))
    }
}
