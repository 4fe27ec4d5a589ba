//! What comes in to the proxy's sessions, and what they leave for the outside to do.

use std::net::SocketAddr;

use fuss_soccer_model::Request;
use fuss_soccer_wire::percept::Percept;
use fuss_soccer_wire::player_command::PlayerCommand;

/// One of the three public ports.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PublicPort {
    Player,
    Trainer,
    Coach,
}

/// The socket that one client has to itself, or the way to a built-in player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Line(pub u64);

pub enum Arrival<'a> {
    AtPort(PublicPort, SocketAddr, &'a [u8]),
    OnLine(Line, &'a [u8]),
    /// From a built-in player.
    Commands(Line, Vec<PlayerCommand>),
    /// Too long, or not compressed as it should be.
    Garbled(Line),
    Closed(Line),
}

/// Something for the outside to do. Each comes with a text, which may be empty.
pub enum Effect {
    Line(Line, LineAction),
    /// Answers someone who has no line.
    Answer(PublicPort, SocketAddr),
    /// The line leads to a new built-in player of the team that the text names.
    Host(Line),
    /// For a built-in player, in place of the text.
    Perceive(Line, Percept<'static>),
    /// Gives a built-in player its memory back.
    Remind(Line, Vec<u8>),
    Request(Request),
    ExplainHold,
    Print,
    /// Prints on standard error.
    Complain,
}

#[derive(Clone, Copy)]
pub enum LineAction {
    /// Port zero is any.
    Open {
        client: SocketAddr,
        own_port: u16,
    },
    /// Messages, each ended by a NUL.
    Send,
    /// A zlib level, or `None` for plain text.
    Compress(Option<u32>),
    /// Stops or resumes reading.
    Mute(bool),
    Close,
}

/// Effects in order. Their texts share one buffer, so that a cycle's messages allocate nothing.
#[derive(Default)]
pub struct Outbox {
    /// Each with the end of its text.
    effects: Vec<(Effect, usize)>,
    texts: String,
}

impl Outbox {
    pub fn is_empty(&self) -> bool {
        self.effects.is_empty()
    }

    pub fn post(&mut self, effect: Effect, write: impl FnOnce(&mut String)) {
        write(&mut self.texts);
        self.effects.push((effect, self.texts.len()));
    }

    pub fn post_text(&mut self, effect: Effect, text: &str) {
        self.post(effect, |out| out.push_str(text));
    }

    pub fn act(&mut self, line: Line, action: LineAction) {
        self.post_text(Effect::Line(line, action), "");
    }

    /// Sends one message, with the NUL that ends it. Several in a row for one client are one effect.
    pub fn write(&mut self, line: Line, write: impl FnOnce(&mut String)) {
        self.effects
            .pop_if(|(last, _)| matches!(last, Effect::Line(l, LineAction::Send) if *l == line));
        self.post(Effect::Line(line, LineAction::Send), |out| {
            write(out);
            out.push('\0');
        });
    }

    pub fn send(&mut self, line: Line, message: &str) {
        self.write(line, |out| out.push_str(message));
    }

    pub fn show(&mut self, line: Line, percept: Percept<'static>) {
        self.post_text(Effect::Perceive(line, percept), "");
    }

    pub fn drain(
        &mut self,
        mut run: impl FnMut(Effect, &str) -> fuss_sdk::Result,
    ) -> fuss_sdk::Result {
        let mut start = 0;
        for (effect, end) in self.effects.drain(..) {
            run(effect, &self.texts[start..end])?;
            start = end;
        }
        self.texts.clear();
        Ok(())
    }
}
