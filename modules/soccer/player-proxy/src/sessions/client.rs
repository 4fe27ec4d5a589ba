//! What the proxy keeps for each client.

use std::collections::VecDeque;
use std::net::SocketAddr;

use fuss_soccer_model::{PlayerId, Side, World};
pub use fuss_soccer_senses::Seat as PlayerSeat;
use fuss_soccer_wire::Refusal;
use fuss_soccer_wire::coach_command::{CoachCommand, Role};
use fuss_soccer_wire::player_command::PlayerCommand;

use crate::outbox::PublicPort;

/// How many commands a client may send in a cycle. Real players send about six, and a coach that
/// uploads its whole logo at once 256.
const PLAYER_ALLOWANCE: usize = 128;
const COACH_ALLOWANCE: usize = 1024;

pub struct Client {
    /// As the command log has it: `Left_7`, `Left_Coach` or `Coach`.
    pub name: String,
    /// `None` for a built-in player.
    pub address: Option<SocketAddr>,
    pub compression: Option<u32>,
    pub protocol: u32,
    pub seat: Seat,
    /// Commands that wait behind a request.
    pub backlog: VecDeque<Command>,
    pub awaits_request: bool,
    pub owes_done: bool,
    /// How many more commands it may send in this cycle.
    pub allowance: usize,
    pub has_flooded: bool,
}

pub enum Seat {
    Player(Box<PlayerSeat>),
    Coach(CoachSeat),
}

pub struct CoachSeat {
    pub role: Role,
    pub eye: bool,
    pub ear: bool,
    /// An online coach that has yet to get this cycle's `(think)`.
    pub awaits_cue: bool,
}

pub enum Command {
    Player(PlayerCommand),
    Coach(CoachCommand),
    /// Only calls for this answer, in its turn.
    Faulty(Refusal),
}

impl Client {
    pub fn new(address: Option<SocketAddr>, protocol: u32, seat: Seat, world: &World) -> Self {
        let name = match (&seat, seat.side().map(|side| &world[side].name)) {
            (Seat::Player(seat), Some(team)) => format!("{team}_{}", seat.id.number()),
            (_, Some(team)) => format!("{team}_Coach"),
            (_, None) => "Coach".into(),
        };
        Self {
            name,
            address,
            compression: None,
            protocol,
            allowance: seat.allowance(),
            seat,
            backlog: VecDeque::new(),
            awaits_request: false,
            owes_done: false,
            has_flooded: false,
        }
    }

    pub fn player(&self) -> Option<PlayerId> {
        match &self.seat {
            Seat::Player(seat) => Some(seat.id),
            Seat::Coach(_) => None,
        }
    }
}

impl Seat {
    pub fn allowance(&self) -> usize {
        match self {
            Self::Player(_) => PLAYER_ALLOWANCE,
            Self::Coach(_) => COACH_ALLOWANCE,
        }
    }

    pub fn public_port(&self) -> PublicPort {
        match self {
            Self::Player(_) => PublicPort::Player,
            Self::Coach(CoachSeat { role: Role::Trainer, .. }) => PublicPort::Trainer,
            Self::Coach(_) => PublicPort::Coach,
        }
    }

    /// `None` for the trainer.
    pub fn side(&self) -> Option<Side> {
        match self {
            Self::Player(seat) => Some(seat.id.side()),
            Self::Coach(seat) => seat.side(),
        }
    }
}

impl CoachSeat {
    /// Only the trainer has to ask to hear.
    pub fn new(role: Role) -> Self {
        Self { role, eye: false, ear: role != Role::Trainer, awaits_cue: false }
    }

    pub fn side(&self) -> Option<Side> {
        match self.role {
            Role::Trainer => None,
            Role::Coach(side) => Some(side),
        }
    }
}
