//! One agent's place at a proxy: who has it, what it has asked for, and whether to wait for it.

use fuss_rescue_model::Agent;
use fuss_rescue_model::command::Order;

/// Of the speech and subscriptions of one step. Each counts for some bytes beside its content.
pub const MOST_BYTES: usize = 1 << 20;
const BYTES_OF_AN_ORDER: usize = 16;
/// The steps in which a centre is waited for, once it has spoken too late.
const SLOW_FOR: u32 = 10;

/// Numbers a connection.
pub type ClientId = u64;

pub struct Seat {
    pub agent: Agent,
    pub guest: Option<Guest>,
    orders: Vec<Order>,
    has_acted: bool,
    bytes: usize,
}

/// The client that plays it.
#[derive(Default)]
pub struct Guest {
    pub client: ClientId,
    pub is_acknowledged: bool,
    pub needs_first_step: bool,
    pub is_awaited: bool,
    /// The steps in a row whose think time it has let pass.
    pub missed: u32,
    /// For its silence, which is told once.
    pub is_named: bool,
    /// A centre has no action but to rest, and many never do.
    ever_rests: bool,
    slow_until: u32,
}

impl Seat {
    pub fn new(agent: Agent) -> Self {
        Self { agent, guest: None, orders: Vec::new(), has_acted: false, bytes: 0 }
    }

    pub fn is_ready(&self) -> bool {
        self.guest.as_ref().is_some_and(|guest| guest.is_acknowledged)
    }

    /// Whether it has to act in each step, and so is amiss if it does not.
    pub fn owes_an_action(&self) -> bool {
        !self.agent.role().is_centre() || self.guest.as_ref().is_some_and(|it| it.ever_rests)
    }

    pub fn open_step(&mut self, step: u32) {
        let owes_an_action = self.owes_an_action();
        if let Some(guest) = &mut self.guest {
            guest.is_awaited = owes_an_action || step < guest.slow_until;
        }
    }

    pub fn close_step(&mut self) -> Vec<Order> {
        if let Some(guest) = &mut self.guest {
            guest.missed = if std::mem::take(&mut guest.is_awaited) { guest.missed + 1 } else { 0 };
        }
        (self.has_acted, self.bytes) = (false, 0);
        std::mem::take(&mut self.orders)
    }

    /// Says whether it was within the limit. `now` is the step that is open, or was last.
    pub fn take(&mut self, order: Order, is_in_time: bool, now: u32) -> bool {
        let owes_an_action = self.owes_an_action();
        let Some(guest) = &mut self.guest else { return true };
        guest.ever_rests |= order.is_action();
        if is_in_time {
            guest.is_awaited &= owes_an_action && !order.is_action();
        } else if order.is_action() || guest.missed > 0 && owes_an_action {
            return true;
        } else {
            // The step went on before the think time was over, so this is said in the next.
            guest.slow_until = now.saturating_add(SLOW_FOR);
        }
        let content = match &order {
            Order::Speak(speech) => speech.content.len(),
            Order::Subscribe(wish) => size_of_val(&wish.channels[..]),
            _ => {
                self.orders
                    .extend((!std::mem::replace(&mut self.has_acted, true)).then_some(order));
                return true;
            }
        };
        self.bytes += BYTES_OF_AN_ORDER + content;
        self.orders.extend((self.bytes <= MOST_BYTES).then_some(order));
        self.bytes <= MOST_BYTES
    }
}
