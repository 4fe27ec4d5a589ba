//! Who plays which agent, and whose turn is still open. It has no socket and no clock.

use std::collections::{BTreeMap, BTreeSet};

use bytes::Bytes;
use fuss_rescue_model::command::Order;
use fuss_rescue_model::senses::Senses;
use fuss_rescue_model::{Agent, Command, Id, Role, Settings};

use crate::seat::{ClientId, Guest, MOST_BYTES, Seat};
use crate::wire::{self, Request, Welcome};

/// Of the kinds of agent that a client asks for. There are only six.
const MOST_KINDS: usize = 64;
/// An agent that has missed so many steps in a row is named.
const SILENCE: u32 = 3;
const MOST_NAMES: usize = 20;

pub enum Event {
    Request(Request),
    Fault(String),
    Closed,
}

pub struct Sessions {
    pub settings: Settings,
    welcome: Welcome,
    seats: BTreeMap<Id, Seat>,
    /// The last step that was opened, and whether its commands are still being taken.
    step: u32,
    is_open: bool,
    /// Those whose faults have been told of, once each.
    faulty: BTreeSet<ClientId>,
    /// Agents that have acknowledged a connection, even if they have gone since.
    pub visitors: BTreeSet<Id>,
    /// Until the first action has come: the steps in which one was due.
    pub idle_start: Option<u32>,
}

impl Sessions {
    pub fn new(settings: Settings, welcome: Welcome, agents: Vec<Agent>) -> Self {
        let seats = agents.into_iter().map(|agent| (agent.id, Seat::new(agent))).collect();
        let (faulty, visitors) = Default::default();
        Self {
            settings,
            welcome,
            seats,
            step: 0,
            is_open: false,
            faulty,
            visitors,
            idle_start: Some(0),
        }
    }

    pub fn seats(&self) -> usize {
        self.seats.len()
    }

    pub fn absent(&self) -> usize {
        self.seats.values().filter(|seat| !seat.is_ready()).count()
    }

    pub fn is_empty(&self) -> bool {
        self.absent() == self.seats()
    }

    /// Such as "fire brigade: 2, police office: 1".
    pub fn describe_absent(&self) -> String {
        let mut counts = BTreeMap::<_, usize>::new();
        for seat in self.seats.values().filter(|seat| !seat.is_ready()) {
            *counts.entry(seat.agent.role()).or_default() += 1;
        }
        let entry = |(role, count)| format!("{}: {count}", in_words(role));
        counts.into_iter().map(entry).collect::<Vec<_>>().join(", ")
    }

    pub fn is_anyone_awaited(&self) -> bool {
        self.seats.values().any(|seat| seat.guest.as_ref().is_some_and(|it| it.is_awaited))
    }

    pub fn free_all(&mut self) {
        self.seats.values_mut().for_each(|seat| *seat = Seat::new(seat.agent));
        self.visitors.clear();
    }

    /// Returns what each client is to be sent.
    pub fn open_step(&mut self, senses: &Senses) -> Vec<(ClientId, Bytes)> {
        (self.step, self.is_open) = (senses.step, true);
        let mut frames = Vec::new();
        for seat in self.seats.values_mut().filter(|seat| seat.is_ready()) {
            seat.open_step(senses.step);
            let (percept, Some(guest)) = (senses.of(seat.agent), &mut seat.guest) else { continue };
            if std::mem::take(&mut guest.needs_first_step) && senses.step > 1 {
                frames.push((guest.client, wire::sense(1, &percept)));
            }
            frames.push((guest.client, wire::sense(senses.step, &percept)));
        }
        frames
    }

    pub fn close_step(&mut self) -> Vec<Command> {
        self.is_open = false;
        let (mut commands, mut silent) = (Vec::new(), Vec::new());
        for (&agent, seat) in &mut self.seats {
            let orders = seat.close_step().into_iter();
            commands.extend(orders.map(|order| Command { agent, order: Some(order) }));
            let owes_an_action = seat.owes_an_action();
            let Some(guest) = &mut seat.guest else { continue };
            if self.step < self.settings.first_heeded_step {
                guest.missed = 0;
            } else if guest.missed == SILENCE && owes_an_action && !guest.is_named {
                guest.is_named = true;
                silent.push(format!("{} {agent}", in_words(seat.agent.role())));
            }
        }
        let was_due =
            self.seats.values().flat_map(|seat| &seat.guest).any(|guest| guest.missed > 0);
        let has_acted = commands.iter().flat_map(|it| &it.order).any(Order::is_action);
        self.idle_start =
            self.idle_start.filter(|_| !has_acted).map(|steps| steps + u32::from(was_due));
        if !silent.is_empty() {
            self.tell_of_silence(silent);
        }
        commands
    }

    fn tell_of_silence(&self, mut names: Vec<String>) {
        let more = names.split_off(names.len().min(MOST_NAMES)).len();
        names.extend((more > 0).then(|| format!("{more} more")));
        tracing::warn!(
            "no action has come since step {} from these agents, which are still connected: {}. \
             Each step waits {} ms for them. Look for an error in their team's output or, if they \
             are slow, raise kernel.agents.think-time.",
            self.step.saturating_sub(SILENCE),
            names.join(", "),
            self.settings.proxy.think_ms
        );
    }

    /// Returns the answer, if there is one.
    pub fn handle(&mut self, client: ClientId, event: Event) -> Option<Bytes> {
        let (now, is_open) = (self.step, self.is_open);
        match event {
            Event::Request(Request::Connect { request, kinds, needs_first_step }) => {
                let mut guest = Guest::default();
                (guest.client, guest.needs_first_step) = (client, needs_first_step);
                return Some(self.seat(guest, request, &kinds));
            }
            Event::Request(Request::Acknowledge { agent }) => {
                self.own_seat(client, agent)?.guest.as_mut()?.is_acknowledged = true;
                self.visitors.insert(agent);
            }
            Event::Request(Request::Command { agent, step, order }) if step <= now => {
                if !self.own_seat(client, agent)?.take(order, is_open && step == now, now) {
                    self.blame(
                        client,
                        &format!("its speech of one step has over {MOST_BYTES} bytes"),
                    );
                }
            }
            Event::Request(_) => {}
            Event::Fault(fault) => {
                self.blame(client, &fault);
                let guests = self.seats_of(client).flat_map(|seat| &mut seat.guest);
                guests.for_each(|guest| guest.is_awaited = false);
            }
            Event::Closed => {
                self.faulty.remove(&client);
                for seat in self.seats_of(client) {
                    seat.guest = None;
                    if now > 0 {
                        let id = seat.agent.id;
                        tracing::warn!("agent {id} has gone, and rests until another connects");
                    }
                }
            }
        }
        None
    }

    fn blame(&mut self, client: ClientId, fault: &str) {
        if self.faulty.insert(client) {
            for seat in self.seats_of(client) {
                tracing::warn!("a message of agent {} is dropped: {fault}", seat.agent.id);
            }
        }
    }

    fn seat(&mut self, guest: Guest, request: i32, kinds: &[i32]) -> Bytes {
        let free = self.seats.values_mut().filter(|seat| seat.guest.is_none());
        let ranked = free.filter_map(|seat| {
            let own = wire::kind_of(seat.agent.role());
            Some((kinds.iter().take(MOST_KINDS).position(|&kind| kind == own)?, seat))
        });
        let Some((_, seat)) = ranked.min_by_key(|(rank, _)| *rank) else {
            return wire::refusal(request);
        };
        seat.guest = Some(guest);
        self.welcome.of(seat.agent.id, request)
    }

    fn own_seat(&mut self, client: ClientId, agent: Id) -> Option<&mut Seat> {
        self.seats.get_mut(&agent).filter(|seat| is_of(seat, client))
    }

    fn seats_of(&mut self, client: ClientId) -> impl Iterator<Item = &mut Seat> {
        self.seats.values_mut().filter(move |seat| is_of(seat, client))
    }
}

fn is_of(seat: &Seat, client: ClientId) -> bool {
    seat.guest.as_ref().is_some_and(|guest| guest.client == client)
}

fn in_words(role: Role) -> String {
    role.as_str_name().to_lowercase().replace('_', " ")
}
