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
        let message = text.trim_end_matches('\0');
        match (action, &mut *resident) {
            (LineAction::Send, Resident::Playing(agent)) => {
                self.commands
                    .extend(agent.receive(message).map(|commands| (line, commands + "\0")));
            }
            (LineAction::Send, Resident::AwaitsGreeting(team)) => {
                if let Some(agent) = A::admitted_by(message, team) {
                    *resident = Resident::Playing(agent);
                }
            }
            (LineAction::Close, _) => _ = self.lines.remove(&line),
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
