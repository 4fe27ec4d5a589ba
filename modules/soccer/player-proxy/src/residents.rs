//! The built-in players that live inside the proxy. They get the same text as any client.

use std::collections::BTreeMap;

use fuss_soccer_wire::agent::Agent;
use libfuss::Result;

use crate::mail::{Line, LineAction};

enum Resident<A> {
    /// Of the team with this name.
    AwaitsGreeting(String),
    Playing(A),
}

impl<A: Agent> Resident<A> {
    /// Returns its commands, if it has any.
    fn receive(&mut self, message: &str) -> Option<String> {
        match self {
            Self::Playing(agent) => agent.receive(message),
            Self::AwaitsGreeting(team) => {
                *self = Self::Playing(A::admitted_by(message, team)?);
                None
            }
        }
    }
}

pub struct Residents<A> {
    lines: BTreeMap<Line, Resident<A>>,
    /// What they have sent, in order.
    pub commands: Vec<(Line, String)>,
}

impl<A: Agent> Residents<A> {
    pub fn new() -> Self {
        Self { lines: BTreeMap::new(), commands: Vec::new() }
    }

    pub fn host(&mut self, line: Line, team: &str) {
        self.lines.insert(line, Resident::AwaitsGreeting(team.into()));
    }

    /// Says whether the line is one of theirs.
    pub fn act(&mut self, line: Line, action: LineAction, text: &str) -> bool {
        let Some(resident) = self.lines.get_mut(&line) else { return false };
        match action {
            LineAction::Send => {
                let commands =
                    text.split_terminator('\0').filter_map(|text| resident.receive(text));
                self.commands.extend(commands.map(|commands| (line, commands + "\0")));
            }
            LineAction::Close => _ = self.lines.remove(&line),
            _ => {}
        }
        true
    }

    pub fn memory(&self, line: Line) -> Option<Vec<u8>> {
        let Resident::Playing(agent) = self.lines.get(&line)? else { return None };
        Some(agent.memory())
    }

    pub fn remind(&mut self, line: Line, memory: &[u8]) -> Result {
        let Some(Resident::Playing(agent)) = self.lines.get_mut(&line) else { return Ok(()) };
        Ok(agent
            .recall(memory)
            .map_err(|error| format!("a player's saved memory is unreadable: {error}"))?)
    }
}
