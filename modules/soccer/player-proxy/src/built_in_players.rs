//! The built-in players that live inside the proxy. They perceive what any client would.

use std::collections::BTreeMap;

use fuss_sdk::Result;
use fuss_soccer_model::{PlayerId, Thought};
use fuss_soccer_wire::agent::{Agent, read_greeting};
use fuss_soccer_wire::percept::Percept;
use fuss_soccer_wire::player_command::PlayerCommand;

use crate::outbox::{Line, LineAction};
use crate::parameters::Parameters;

enum BuiltIn<A> {
    /// Of the team with this name.
    AwaitsGreeting(String),
    Playing(PlayerId, A),
}

pub struct BuiltInPlayers<A: Agent> {
    lines: BTreeMap<Line, BuiltIn<A>>,
    /// The left team's and the right one's.
    agreements: [A::Agreement; 2],
    depth: u32,
    /// What they have sent, in order.
    pub commands: Vec<(Line, Vec<PlayerCommand>)>,
    pub thoughts: Vec<(PlayerId, Thought)>,
}

impl<A: Agent> BuiltInPlayers<A> {
    pub fn new(Parameters { team_files, disclose, .. }: &Parameters) -> Result<Self> {
        let agreements = [
            A::agree("team_files.left", &team_files.left)?,
            A::agree("team_files.right", &team_files.right)?,
        ];
        let (lines, commands, thoughts) = Default::default();
        Ok(Self { lines, agreements, depth: *disclose, commands, thoughts })
    }

    pub fn host(&mut self, line: Line, team: &str) {
        self.lines.insert(line, BuiltIn::AwaitsGreeting(team.into()));
    }

    pub fn show(&mut self, line: Line, percept: &Percept) {
        let Some(BuiltIn::Playing(id, agent)) = self.lines.get_mut(&line) else { return };
        let commands = agent.perceive(percept);
        if !commands.is_empty() {
            self.commands.push((line, commands));
            self.thoughts.extend(agent.thought().map(|thought| (*id, thought)));
        }
    }

    fn deliver(&mut self, line: Line, message: &str) -> Option<()> {
        match self.lines.get_mut(&line)? {
            BuiltIn::Playing(_, agent) => agent.learn(message),
            BuiltIn::AwaitsGreeting(team) => {
                let (id, _) = read_greeting(message)?;
                let agreement = &self.agreements[id.side().pick(0, 1)];
                let agent = A::admitted_by(message, team, agreement, self.depth)?;
                self.lines.insert(line, BuiltIn::Playing(id, agent));
            }
        }
        Some(())
    }

    /// Says whether the line is one of theirs.
    pub fn act(&mut self, line: Line, action: LineAction, text: &str) -> bool {
        if !self.lines.contains_key(&line) {
            return false;
        }
        match action {
            LineAction::Send => {
                text.split_terminator('\0').for_each(|it| _ = self.deliver(line, it))
            }
            LineAction::Close => _ = self.lines.remove(&line),
            _ => {}
        }
        true
    }

    pub fn memory(&self, line: Line) -> Option<Vec<u8>> {
        let BuiltIn::Playing(_, agent) = self.lines.get(&line)? else { return None };
        Some(agent.memory())
    }

    pub fn remind(&mut self, line: Line, memory: &[u8]) -> Result {
        let Some(BuiltIn::Playing(_, agent)) = self.lines.get_mut(&line) else { return Ok(()) };
        Ok(agent
            .recall(memory)
            .map_err(|error| format!("a player's saved memory is unreadable: {error}"))?)
    }
}
