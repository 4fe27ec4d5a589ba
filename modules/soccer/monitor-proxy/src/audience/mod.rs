//! All the monitors: who is let in, and what they are all sent.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::future::poll_fn;
use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Once};
use std::task::Poll;

use fuss_sdk::Result;
use fuss_soccer_model::request::Kind;
use fuss_soccer_model::{Clock, Graphic, PlayMode, Settings, World};
use fuss_soccer_wire::monitor::show::{Viewer, put_show};
use fuss_soccer_wire::monitor::{Format, command, notes};
use fuss_soccer_wire::{ILLEGAL_FORM, Refusal, text_of};
use tokio::net::UdpSocket;

use crate::MonitorProxy;
use crate::console::Console;
use crate::monitor::{DATAGRAMS_PER_CYCLE, Monitor, TilePlace, bind};

/// Whatever `max_monitors` says, since each costs a socket, and a datagram in every cycle.
const MOST_MONITORS: usize = 64;
/// A longer `dispinit` is cut off.
const LONGEST_INIT: usize = 256;

pub struct Audience {
    settings: Arc<Settings>,
    console: Console,
    local: IpAddr,
    /// The proxy's own port, and the datagrams that may still be read from it in this cycle.
    door: Option<UdpSocket>,
    door_allowance: u32,
    monitors: Vec<Monitor>,
    tiles: BTreeMap<TilePlace, Graphic>,
    next_ticket: u64,
    /// Anyone can cause these warnings, so each is given once.
    binary_warning: Once,
    connection_warning: Once,
}

impl Audience {
    pub fn new(
        parameters: &MonitorProxy,
        settings: Arc<Settings>,
        console: Console,
    ) -> Result<Self> {
        let open = |port| {
            let address = SocketAddr::new(parameters.listen, port);
            bind(address).and_then(UdpSocket::from_std).map_err(|error| {
                format!("cannot take monitors at {address}: {error}. Give another `port`.")
            })
        };
        Ok(Self {
            settings,
            console,
            local: parameters.listen,
            door: parameters.port.map(open).transpose()?,
            door_allowance: DATAGRAMS_PER_CYCLE,
            monitors: Vec::new(),
            tiles: BTreeMap::new(),
            next_ticket: 0,
            binary_warning: Once::new(),
            connection_warning: Once::new(),
        })
    }

    /// No monitor is here, and none can come but through a request.
    pub fn is_absent(&self) -> bool {
        self.monitors.is_empty() && self.door.is_none()
    }

    /// Answers a `dispinit`. A second one from the same address starts that monitor afresh.
    pub fn admit(&mut self, address: SocketAddr, init: &str) {
        self.monitors.retain(|monitor| monitor.address != address);
        match self.welcome(address, init) {
            Ok(monitor) => self.monitors.push(monitor),
            Err(refusal) => {
                let datagram = [refusal.as_bytes(), b"\0"].concat();
                _ = bind((self.local, 0).into()).and_then(|from| from.send_to(&datagram, address));
            }
        }
    }

    fn welcome(&self, address: SocketAddr, init: &str) -> std::result::Result<Monitor, Refusal> {
        let protocol = command::parse_init(init).ok_or(ILLEGAL_FORM)?;
        let wanted = usize::try_from(self.settings.server.max_monitors).ok().filter(|&n| n > 0);
        if self.monitors.len() >= wanted.unwrap_or(usize::MAX).min(MOST_MONITORS) {
            return Err("(error no_more_monitor)");
        }
        if matches!(protocol, 1 | 2) {
            self.binary_warning.call_once(|| {
                tracing::warn!(
                    "the monitor at {address} asked for the binary protocol {protocol}, which is \
                     not supported. Have it ask for 3, 4, 5, or -1 for JSON."
                );
            });
        }
        let format = Format::of_monitor(protocol).ok_or("(error illegal_client_version)")?;
        let mut monitor = Monitor::connect(self.local, address, format).map_err(|error| {
            let warn = || tracing::warn!("cannot answer the monitor at {address}: {error}");
            self.connection_warning.call_once(warn);
            "(error connection_failed)"
        })?;
        let version = if format == Format::Json { "json".into() } else { format!("v{protocol}") };
        self.console.print(format_args!("A new ({version}) monitor connected."));
        format.parameters(&self.settings).iter().for_each(|message| monitor.send(message));
        monitor.unsent_tiles.extend(self.tiles.keys());
        Ok(monitor)
    }

    /// Waits until [`Self::read_mail`] has something to do.
    pub async fn has_mail(&self) {
        poll_fn(|context| {
            let door = self.door.as_ref().filter(|_| self.door_allowance > 0);
            let has_mail = door.is_some_and(|door| door.poll_recv_ready(context).is_ready())
                || self.monitors.iter().any(|monitor| monitor.has_mail(context));
            if has_mail { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
    }

    /// Returns the monitors' new requests, each with its ticket.
    pub fn read_mail(&mut self, world: &World) -> Vec<(u64, Kind)> {
        while let Some((address, init)) = self.next_at_door() {
            self.admit(address, &init);
        }
        let mut requests = Vec::new();
        for monitor in &mut self.monitors {
            if let Some(kind) = monitor.read_mail(self.next_ticket, world, &self.settings) {
                requests.push((self.next_ticket, kind));
                self.next_ticket += 1;
            }
        }
        for _ in self.monitors.extract_if(.., |monitor| monitor.is_gone) {
            self.console.print("A monitor disconnected");
        }
        requests
    }

    fn next_at_door(&mut self) -> Option<(SocketAddr, String)> {
        let door = self.door.as_ref().filter(|_| self.door_allowance > 0)?;
        let mut buffer = [0; LONGEST_INIT];
        let (length, address) = door.try_recv_from(&mut buffer).ok()?;
        self.door_allowance -= 1;
        Some((address, text_of(&buffer[..length]).into()))
    }

    pub fn settle(&mut self, ticket: u64, refusal: Option<String>, clock: Clock) {
        for monitor in &mut self.monitors {
            monitor.settle(ticket, refusal.as_deref(), clock);
        }
    }

    pub fn tell(&mut self, text: &str, clock: Clock) {
        self.monitors.iter_mut().for_each(|monitor| monitor.tell(text, clock));
    }

    /// Passes on what was said, if the options ask for that.
    pub fn overhear(&mut self, words: &str, clock: Clock) {
        if self.settings.server.send_comms {
            self.tell(words, clock);
        }
    }

    pub fn add_tile(&mut self, tile: &Graphic) {
        let place = (tile.side, Reverse((tile.x, tile.y)));
        self.tiles.insert(place, tile.clone());
        for monitor in &mut self.monitors {
            monitor.unsent_tiles.insert(place);
        }
    }

    /// Sends a cycle's frame, and begins the next cycle.
    pub fn show(&mut self, world: &World) {
        self.door_allowance = DATAGRAMS_PER_CYCLE;
        // A whole logo at once would overflow a monitor's socket.
        let tiles_per_cycle = if world.mode == PlayMode::BeforeKickOff { 32 } else { 8 };
        let mut frames = BTreeMap::<Format, String>::new();
        for monitor in &mut self.monitors {
            let format = monitor.format;
            monitor.begin_cycle();
            monitor.send(frames.entry(format).or_insert_with(|| {
                let mut frame = String::new();
                put_show(&mut frame, world, &self.settings, format, Viewer::Monitor);
                frame
            }));
            for _ in 0..tiles_per_cycle {
                let place = monitor.unsent_tiles.pop_first();
                let Some(tile) = place.and_then(|place| self.tiles.get(&place)) else { break };
                monitor.send(&notes::graphic(tile, world.clock, format));
            }
        }
    }
}

#[cfg(test)]
mod tests;
