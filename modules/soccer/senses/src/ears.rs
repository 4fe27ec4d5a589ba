//! What a player listens to, and what it has yet to hear.

use std::sync::Arc;

use fuss_sdk::Random;
use fuss_soccer_model::roster::Ear;
use fuss_soccer_model::settings::ServerOptions;
use fuss_soccer_model::{PlayerId, Side, Speech, World};

#[derive(Clone)]
pub struct Ears {
    pub left: Ear,
    pub right: Ear,
    pub from_trainer: Vec<String>,
    pub from_players: Vec<Arc<Speech>>,
}

pub enum Heard<'a> {
    Own(&'a Speech),
    Words(&'a Speech),
    /// Only that this one has said something.
    Murmur(PlayerId),
}

impl<'a> Heard<'a> {
    /// If they are those of another player of this side.
    pub fn words_from(self, side: Side) -> Option<&'a Speech> {
        if let Self::Words(speech) = self {
            (speech.speaker.side() == side).then_some(speech)
        } else {
            None
        }
    }
}

pub fn is_in_earshot(
    listener: PlayerId,
    speaker: PlayerId,
    world: &World,
    server: &ServerOptions,
) -> bool {
    world[listener].pos.distance(world[speaker].pos) <= server.audio_cut_dist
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

    /// In each cycle, once its speech has spread.
    pub fn rest(&mut self, server: &ServerOptions) {
        for ear in [&mut self.left, &mut self.right] {
            ear.capacity = ear.capacity.saturating_add(server.hear_inc).min(server.hear_max);
        }
    }

    /// Its own words first, then those of whom it attends to, and then the others' by lot.
    pub(crate) fn hear<'a>(
        &mut self,
        (me, attention): (PlayerId, Option<PlayerId>),
        said: &mut Vec<&'a Speech>,
        mut lot: Random,
        server: &ServerOptions,
        mut tell: impl FnMut(Heard<'a>),
    ) {
        said.extract_if(.., |speech| speech.speaker == me).for_each(|own| tell(Heard::Own(own)));
        lot.shuffle(said);
        let mut attended = 0;
        for index in 0..said.len() {
            if Some(said[index].speaker) == attention {
                said[attended..=index].rotate_right(1);
                attended += 1;
            }
        }
        for &speech in &*said {
            if [self.left, self.right]
                .iter()
                .all(|it| it.capacity < server.hear_decay && !it.partial)
            {
                break;
            }
            let ear = self.toward(speech.speaker.side());
            let has_capacity = ear.capacity >= server.hear_decay;
            if has_capacity && ear.complete {
                ear.capacity -= server.hear_decay;
                tell(Heard::Words(speech));
            } else if !has_capacity && ear.partial {
                tell(Heard::Murmur(speech.speaker));
            }
        }
    }
}
