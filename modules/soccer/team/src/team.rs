//! The sockets of the eleven players, all served by one thread.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use fuss_soccer_model::{PlayMode, PlayerId};
use fuss_soccer_wire::MAX_DATAGRAM;
use fuss_soccer_wire::agent::{Agent, PROTOCOL};
use mio::net::UdpSocket;
use mio::{Events, Interest, Poll, Token};

use crate::action::Action;
use crate::agreement::Agreement;
use crate::brain::{Behaviour, Brain, as_text};
use crate::mind::Mind;
use crate::{coach, line_up, tactics};

const TICK: Duration = Duration::from_millis(10);
/// In real time, a player whose sight is this late acts without it.
const SIGHT_WAIT: Duration = Duration::from_millis(50);
const KNOCK: Duration = Duration::from_millis(50);
const JOIN_WAIT: Duration = Duration::from_secs(10);
const SILENCE: Duration = Duration::from_secs(15);
/// After the last whistle, or once a port has closed, which may only mean that its player was sent
/// off.
const SILENCE_AT_THE_END: Duration = Duration::from_secs(2);

/// Eleven players whom a server has admitted.
pub struct Team {
    name: String,
    agreement: Arc<Agreement>,
    poll: Poll,
    events: Events,
    clients: Vec<Client>,
    /// When the server counts as gone, unless it speaks first.
    deadline: Instant,
}

impl Team {
    /// Joins the players one after another, the goalie first, and lets a coach choose their types.
    /// Waits up to ten seconds for the port to open. A server in synch mode waits for them from now
    /// on, so call [`Team::play`] soon.
    pub fn join(server: SocketAddr, name: &str, agreement: Agreement) -> io::Result<Self> {
        let team = Self::join_uncoached(server, name, agreement, PlayerId::PER_SIDE.into())?;
        // Without a coach, the types are those that the server deals out.
        let _ = team.coach(server);
        Ok(team)
    }

    #[doc(hidden)]
    pub fn join_uncoached(
        server: SocketAddr,
        name: &str,
        agreement: Agreement,
        size: u32,
    ) -> io::Result<Self> {
        wait_for_port(server)?;
        let mut team = Self {
            name: name.to_owned(),
            agreement: agreement.into(),
            poll: Poll::new()?,
            events: Events::with_capacity(PlayerId::COUNT),
            clients: Vec::new(),
            deadline: Instant::now() + SILENCE,
        };
        for index in 0..size {
            let role = if index == 0 { " (goalie)" } else { "" };
            team.admit(server, &format!("(init {name} (version {PROTOCOL}){role})\0"))?;
        }
        Ok(team)
    }

    /// Plays until the server has gone. `behaviour` is asked once in a cycle for each player, and
    /// [`tactics::decide`] is the built-in one.
    pub fn play(self, mut behaviour: impl FnMut(&Mind) -> Action) -> io::Result<()> {
        self.play_while(|| true, &mut behaviour)
    }

    #[doc(hidden)]
    pub fn play_while(
        mut self,
        goes_on: impl Fn() -> bool,
        behaviour: Behaviour,
    ) -> io::Result<()> {
        self.deadline = Instant::now() + SILENCE;
        while goes_on() && Instant::now() < self.deadline {
            self.serve(behaviour)?;
        }
        Ok(())
    }

    fn coach(&self, server: SocketAddr) -> io::Result<()> {
        let goalie = self.clients.first().and_then(|client| client.brain.as_ref());
        let Some(world) = goalie.map(Brain::world).filter(|world| world.time == 0) else {
            return Ok(());
        };
        // A proxy, or a port that is forwarded, has other numbers than those that it tells.
        let port = i32::from(server.port()) + world.rules.olcoach_port - world.rules.port;
        let port = u16::try_from(port).map_err(io::Error::other)?;
        let socket = std::net::UdpSocket::bind(local_address(server))?;
        let types = line_up::choose(world.rules.types());
        coach::line_up(&socket, SocketAddr::new(server.ip(), port), &self.name, &types)
    }

    /// Sends `init` just once: if a slow server got two, it would admit two players.
    fn admit(&mut self, server: SocketAddr, init: &str) -> io::Result<()> {
        let mut socket = UdpSocket::bind(local_address(server))?;
        let index = self.clients.len();
        self.poll.registry().register(&mut socket, Token(index), Interest::READABLE)?;
        socket.send_to(init.as_bytes(), server)?;
        self.clients.push(Client { socket, brain: None, last_heard: Instant::now() });

        let deadline = Instant::now() + JOIN_WAIT;
        while self.clients[index].brain.is_none() {
            if Instant::now() > deadline {
                let problem = format!("{server} did not answer player {}", index + 1);
                return Err(io::Error::new(ErrorKind::TimedOut, problem));
            }
            self.serve(&mut tactics::decide)?;
        }
        Ok(())
    }

    /// Waits a tick at most, and answers all that has come.
    fn serve(&mut self, behaviour: Behaviour) -> io::Result<()> {
        match self.poll.poll(&mut self.events, Some(TICK)) {
            Err(error) if error.kind() == ErrorKind::Interrupted => return Ok(()),
            result => result?,
        }
        let mut buffer = [0; MAX_DATAGRAM];
        for event in &self.events {
            let client = &mut self.clients[event.token().0];
            loop {
                let patience =
                    match client.answer_next(&mut buffer, &self.name, &self.agreement, behaviour) {
                        Ok(()) if client.has_heard_last_whistle() => SILENCE_AT_THE_END,
                        Ok(()) => SILENCE,
                        Err(error) => match error.kind() {
                            ErrorKind::WouldBlock => break,
                            ErrorKind::ConnectionRefused => SILENCE_AT_THE_END,
                            _ => return Err(error),
                        },
                    };
                self.deadline = Instant::now() + patience;
            }
        }
        for client in self.clients.iter_mut().filter(|it| it.last_heard.elapsed() > SIGHT_WAIT) {
            if let Some(commands) =
                client.brain.as_mut().and_then(|it| as_text(&it.act_if_due(behaviour)))
            {
                // A closed port is dealt with when we next listen.
                let _ = client.socket.send((commands + "\0").as_bytes());
            }
        }
        Ok(())
    }
}

struct Client {
    socket: UdpSocket,
    /// `None` until the server has admitted the player.
    brain: Option<Brain>,
    last_heard: Instant,
}

impl Client {
    fn has_heard_last_whistle(&self) -> bool {
        self.brain.as_ref().is_some_and(|brain| brain.world().mode == PlayMode::TimeOver)
    }

    fn answer_next(
        &mut self,
        buffer: &mut [u8],
        team: &str,
        agreement: &Arc<Agreement>,
        behaviour: Behaviour,
    ) -> io::Result<()> {
        let (length, sender) = self.socket.recv_from(buffer)?;
        self.last_heard = Instant::now();
        let message = String::from_utf8_lossy(&buffer[..length]);
        let message = message.trim_end_matches(['\0', '\n']);
        if let Some(brain) = &mut self.brain {
            if let Some(commands) = brain.answer(message, behaviour) {
                self.socket.send((commands + "\0").as_bytes())?;
            }
        } else if let Some(brain) = Brain::admitted_by(message, team, agreement, 0) {
            // The server answers each player from a port of its own.
            self.socket.connect(sender)?;
            self.brain = Some(brain);
        } else if message.starts_with("(error") {
            return Err(io::Error::other(format!("the server refused a player: {message}")));
        }
        Ok(())
    }
}

/// Only a connected socket learns that a port is closed, and a player's socket cannot be connected
/// before its reply has come from another port. So a spare one knocks, with an empty message.
fn wait_for_port(server: SocketAddr) -> io::Result<()> {
    let socket = std::net::UdpSocket::bind(local_address(server))?;
    socket.connect(server)?;
    socket.set_read_timeout(Some(KNOCK))?;
    let deadline = Instant::now() + JOIN_WAIT;
    while Instant::now() < deadline {
        match socket.send(b"\0").and_then(|_| socket.recv(&mut [0; 64])) {
            Err(error) if error.kind() == ErrorKind::ConnectionRefused => std::thread::sleep(KNOCK),
            _ => return Ok(()),
        }
    }
    Err(io::Error::new(ErrorKind::ConnectionRefused, format!("no server listens at {server}")))
}

/// Any free port, and one that other machines cannot reach if the server is on this one.
fn local_address(server: SocketAddr) -> SocketAddr {
    let ip: IpAddr = match (server.is_ipv4(), server.ip().is_loopback()) {
        (true, true) => Ipv4Addr::LOCALHOST.into(),
        (true, false) => Ipv4Addr::UNSPECIFIED.into(),
        (false, true) => Ipv6Addr::LOCALHOST.into(),
        (false, false) => Ipv6Addr::UNSPECIFIED.into(),
    };
    SocketAddr::new(ip, 0)
}
