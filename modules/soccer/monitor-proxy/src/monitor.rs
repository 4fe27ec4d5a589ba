//! The line to one monitor.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::io::{self, ErrorKind};
use std::net::{IpAddr, SocketAddr};
use std::task::Context;
use std::time::{Duration, Instant};

use fuss_soccer_model::request::Kind;
use fuss_soccer_model::{Clock, Settings, Side, World};
use fuss_soccer_wire::coach_command::{CoachCommand, Role, check_ball};
use fuss_soccer_wire::compression::{Inflater, compress};
use fuss_soccer_wire::monitor::Format;
use fuss_soccer_wire::monitor::command::{self, MonitorCommand};
use fuss_soccer_wire::monitor::notes::{self, Board};
use fuss_soccer_wire::{MAX_DATAGRAM, text_of};
use socket2::SockRef;
use tokio::net::UdpSocket;

/// Sorts a logo's tiles as rcssserver sends them: the last first, which tells its size.
pub type TilePlace = (Side, Reverse<(u32, u32)>);

/// Enough to place every player and the ball twice over. The rest wait for the next cycle.
pub const DATAGRAMS_PER_CYCLE: u32 = 64;

/// A request that the kernel refuses is never served, and must not silence its monitor for ever.
const PATIENCE: Duration = Duration::from_secs(5);

/// Datagrams that must wait stay in the socket, whose buffer is their bounded queue.
pub struct Monitor {
    socket: UdpSocket,
    pub address: SocketAddr,
    pub format: Format,
    pub is_gone: bool,
    pub unsent_tiles: BTreeSet<TilePlace>,
    compression: Option<u32>,
    inflater: Inflater,
    /// The datagrams that may still be read in this cycle.
    allowance: u32,
    pending: Option<Pending>,
}

/// A request that the other modules have yet to serve.
struct Pending {
    ticket: u64,
    /// Only a trainer's commands are answered.
    confirmation: Option<String>,
    since: Instant,
}

pub fn bind(address: SocketAddr) -> io::Result<std::net::UdpSocket> {
    let socket = std::net::UdpSocket::bind(address)?;
    socket.set_nonblocking(true)?;
    Ok(socket)
}

impl Monitor {
    pub fn connect(local: IpAddr, address: SocketAddr, format: Format) -> io::Result<Self> {
        let socket = bind((local, 0).into())?;
        socket.connect(address)?;
        Ok(Self {
            socket: UdpSocket::from_std(socket)?,
            address,
            format,
            is_gone: false,
            unsent_tiles: BTreeSet::new(),
            compression: None,
            inflater: Inflater::default(),
            allowance: DATAGRAMS_PER_CYCLE,
            pending: None,
        })
    }

    /// What does not fit in the socket's buffer is lost, as any datagram may be.
    pub fn send(&mut self, message: &str) {
        let mut datagram = [message.as_bytes(), b"\0"].concat();
        if let Some(level) = self.compression {
            datagram = compress(level, &datagram);
        }
        // Around tokio, which would not send on a socket that it has not polled yet.
        if let Err(error) = SockRef::from(&self.socket).send(&datagram) {
            self.is_gone |= error.kind() == ErrorKind::ConnectionRefused;
        }
    }

    pub fn tell(&mut self, text: &str, clock: Clock) {
        self.send(&notes::message(text, Board::Messages, clock, self.format));
    }

    pub fn begin_cycle(&mut self) {
        self.allowance = DATAGRAMS_PER_CYCLE;
        self.pending.take_if(|pending| pending.since.elapsed() > PATIENCE);
    }

    pub fn has_mail(&self, context: &mut Context) -> bool {
        self.may_speak() && self.socket.poll_recv_ready(context).is_ready()
    }

    /// Serves commands up to the first that needs the other modules. That one gets the `ticket`.
    pub fn read_mail(&mut self, ticket: u64, world: &World, settings: &Settings) -> Option<Kind> {
        while let Some(text) = self.receive(world.clock) {
            if let Some((kind, confirmation)) = self.obey(&text, world, settings) {
                self.pending = Some(Pending { ticket, confirmation, since: Instant::now() });
                return Some(kind);
            }
        }
        None
    }

    /// Answers the request with this ticket, if it is this monitor's.
    pub fn settle(&mut self, ticket: u64, refusal: Option<&str>, clock: Clock) {
        let settled = self.pending.take_if(|pending| pending.ticket == ticket);
        if let Some(confirmation) = settled.and_then(|pending| pending.confirmation) {
            self.tell(refusal.unwrap_or(&confirmation), clock);
        }
    }

    fn may_speak(&self) -> bool {
        self.allowance > 0 && self.pending.is_none() && !self.is_gone
    }

    fn receive(&mut self, clock: Clock) -> Option<String> {
        let mut buffer = [0; MAX_DATAGRAM];
        while self.may_speak() {
            let received = self.socket.try_recv(&mut buffer);
            let failure = received.as_ref().err().map(io::Error::kind);
            if failure == Some(ErrorKind::WouldBlock) {
                break;
            }
            self.allowance -= 1;
            self.is_gone |= failure == Some(ErrorKind::ConnectionRefused);
            let datagram = &buffer[..received.unwrap_or(0)];
            let bytes = match self.compression {
                Some(_) => self.inflater.inflate(datagram).unwrap_or_default(),
                None => datagram.to_vec(),
            };
            let Some(&last) = bytes.last() else { continue };
            if last != 0 {
                self.tell("(warning message_not_null_terminated)", clock);
            }
            return Some(text_of(&bytes).into());
        }
        None
    }

    /// Returns the request that the command needs, if any, and the answer to its success.
    fn obey(
        &mut self,
        text: &str,
        world: &World,
        settings: &Settings,
    ) -> Option<(Kind, Option<String>)> {
        match command::parse(text, settings.server.allows_trainer()) {
            Err(refusal) => self.tell(refusal, world.clock),
            Ok(MonitorCommand::Bye) => self.is_gone = true,
            Ok(MonitorCommand::Compression(level)) => {
                self.tell(&format!("(ok compression {level})"), world.clock);
                self.compression = level.try_into().ok();
            }
            Ok(MonitorCommand::Decision(kind)) => return Some((kind?, None)),
            Ok(MonitorCommand::AsTrainer(CoachCommand::CheckBall)) => {
                self.tell(&check_ball(world, settings), world.clock);
            }
            Ok(MonitorCommand::AsTrainer(command)) => {
                let confirmation = command.confirmation(Role::Trainer);
                match command.request(Role::Trainer, world, settings) {
                    Some(Ok(kind)) => return Some((kind, Some(confirmation))),
                    Some(Err(refusal)) => self.tell(refusal, world.clock),
                    None => self.tell(&confirmation, world.clock),
                }
            }
        }
        None
    }
}
