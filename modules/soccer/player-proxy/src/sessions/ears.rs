//! What a player listens to, and what it has yet to hear.

use std::rc::Rc;

use fuss_soccer_model::roster::Ear;
use fuss_soccer_model::settings::ServerOptions;
use fuss_soccer_model::{Side, Speech};

pub struct Ears {
    pub left: Ear,
    pub right: Ear,
    pub from_trainer: Vec<String>,
    pub from_players: Vec<Rc<Speech>>,
}

impl Ears {
    pub fn new(server: &ServerOptions) -> Self {
        let ear = Ear { complete: true, partial: false, capacity: server.hear_max };
        Self { left: ear, right: ear, from_trainer: Vec::new(), from_players: Vec::new() }
    }

    /// For one side, or for both.
    pub fn set(&mut self, side: Option<Side>, on: bool, partial: bool, complete: bool) {
        for side in Side::BOTH.into_iter().filter(|&one| side.is_none_or(|side| side == one)) {
            let ear = self.toward(side);
            ear.partial = if partial { on } else { ear.partial };
            ear.complete = if complete { on } else { ear.complete };
        }
    }

    pub fn toward(&mut self, side: Side) -> &mut Ear {
        side.pick(&mut self.left, &mut self.right)
    }
}
