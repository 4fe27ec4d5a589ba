//! Who plays which agent, and whose turn is still open. It has no socket and no clock.

use std::collections::{BTreeMap, BTreeSet};

use bytes::Bytes;
use fuss_rescue_model::command::Order;
use fuss_rescue_model::senses::Senses;
use fuss_rescue_model::{Agent, Command, Id, Map, Person, Role, Settings};

use crate::wire::{self, Request};

/// Of speech and subscriptions, from one agent in one step.
const MOST_ORDERS: usize = 64;
/// Of the kinds of agent that a client asks for. There are only six.
const MOST_KINDS: usize = 64;

/// Numbers a connection.
pub type ClientId = u64;

pub enum Event {
    Request(Request),
    Fault(String),
    Closed,
}

pub struct Sessions {
    map: Map,
    pub settings: Settings,
    platoons: Vec<(Id, Person)>,
    seats: BTreeMap<Id, Seat>,
    /// The step whose commands are being taken.
    open_step: Option<u32>,
    /// Those whose faults have been told of, once each.
    faulty: BTreeSet<ClientId>,
}

struct Seat {
    agent: Agent,
    client: Option<ClientId>,
    is_acknowledged: bool,
    is_awaited: bool,
    orders: Vec<Order>,
}

impl Sessions {
    pub fn new(
        map: Map,
        settings: Settings,
        platoons: Vec<(Id, Person)>,
        agents: Vec<Agent>,
    ) -> Self {
        let seat = |agent: Agent| {
            (
                agent.id,
                Seat {
                    agent,
                    client: None,
                    is_acknowledged: false,
                    is_awaited: false,
                    orders: Vec::new(),
                },
            )
        };
        let seats = agents.into_iter().map(seat).collect();
        Self { map, settings, platoons, seats, open_step: None, faulty: BTreeSet::new() }
    }

    pub fn seats(&self) -> usize {
        self.seats.len()
    }

    pub fn absent(&self) -> usize {
        self.seats.values().filter(|seat| !seat.is_acknowledged).count()
    }

    /// Such as "fire brigade: 2, police office: 1".
    pub fn describe_absent(&self) -> String {
        let mut counts = BTreeMap::<_, usize>::new();
        for seat in self.seats.values().filter(|seat| !seat.is_acknowledged) {
            *counts.entry(seat.agent.role()).or_default() += 1;
        }
        let entry = |(role, count): (Role, _)| {
            format!("{}: {count}", role.as_str_name().to_lowercase().replace('_', " "))
        };
        counts.into_iter().map(entry).collect::<Vec<_>>().join(", ")
    }

    pub fn is_anyone_awaited(&self) -> bool {
        self.seats.values().any(|seat| seat.is_awaited)
    }

    /// Returns what each client is to be sent.
    pub fn open_step(&mut self, senses: &Senses) -> Vec<(ClientId, Bytes)> {
        self.open_step = Some(senses.step);
        let sense = |seat: &mut Seat| {
            let client = seat.client.filter(|_| seat.is_acknowledged)?;
            seat.is_awaited = true;
            Some((client, wire::sense(senses.step, &senses.of(seat.agent))))
        };
        self.seats.values_mut().filter_map(sense).collect()
    }

    pub fn close_step(&mut self) -> Vec<Command> {
        self.open_step = None;
        let mut commands = Vec::new();
        for (&agent, seat) in &mut self.seats {
            seat.is_awaited = false;
            commands
                .extend(seat.orders.drain(..).map(|order| Command { agent, order: Some(order) }));
        }
        commands
    }

    /// Returns the answer, if there is one.
    pub fn handle(&mut self, client: ClientId, event: Event) -> Option<Bytes> {
        match event {
            Event::Request(Request::Connect { request, kinds }) => {
                return Some(self.seat(client, request, &kinds));
            }
            Event::Request(Request::Acknowledge { agent }) => {
                self.own_seat(client, agent)?.is_acknowledged = true
            }
            Event::Request(Request::Command { agent, step, order })
                if self.open_step == Some(step) =>
            {
                self.own_seat(client, agent)?.take(order);
            }
            Event::Request(_) => {}
            Event::Fault(fault) => {
                let is_first = self.faulty.insert(client);
                for seat in self.seats_of(client) {
                    seat.is_awaited = false;
                    if is_first {
                        tracing::warn!("a message of agent {} is dropped: {fault}", seat.agent.id);
                    }
                }
            }
            Event::Closed => {
                self.faulty.remove(&client);
                for seat in self.seats_of(client) {
                    tracing::warn!(
                        "agent {} has gone, and rests until another connects",
                        seat.agent.id
                    );
                    (seat.client, seat.is_acknowledged, seat.is_awaited) = (None, false, false);
                }
            }
        }
        None
    }

    fn seat(&mut self, client: ClientId, request: i32, kinds: &[i32]) -> Bytes {
        let free = self.seats.values_mut().filter(|seat| seat.client.is_none());
        let ranked = free.filter_map(|seat| {
            let own = wire::kind_of(seat.agent.role());
            Some((kinds.iter().take(MOST_KINDS).position(|&kind| kind == own)?, seat))
        });
        let Some((_, seat)) = ranked.min_by_key(|(rank, _)| *rank) else {
            return wire::refusal(request);
        };
        seat.client = Some(client);
        wire::welcome(request, seat.agent, &self.map, &self.platoons, &self.settings)
    }

    fn own_seat(&mut self, client: ClientId, agent: Id) -> Option<&mut Seat> {
        self.seats.get_mut(&agent).filter(|seat| seat.client == Some(client))
    }

    fn seats_of(&mut self, client: ClientId) -> impl Iterator<Item = &mut Seat> {
        self.seats.values_mut().filter(move |seat| seat.client == Some(client))
    }
}

impl Seat {
    fn take(&mut self, order: Order) {
        self.is_awaited &= !order.is_action();
        let has_room = match order.is_action() {
            true => !self.orders.iter().any(Order::is_action),
            false => self.orders.len() < MOST_ORDERS,
        };
        self.orders.extend(has_room.then_some(order));
    }
}
