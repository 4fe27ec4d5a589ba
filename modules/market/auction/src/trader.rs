//! Gode and Sunder's budget-constrained trader: it quotes at random, but never at a loss.

use std::time::Duration;

use fuss_sdk::{Cycle, Declaration, Module, Phase, Random, Result};
use serde::{Deserialize, Deserializer};

use crate::schema::order::Kind;
use crate::schema::{Account, Order, Quote};
use crate::{ACCOUNTS, INTERVAL, ORDERS, Time};

const HIGHEST_PRICE: u32 = 200;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Role {
    Buyer,
    Seller,
}

#[derive(Deserialize)]
#[serde(default)]
pub struct Trader {
    id: u32,
    role: Role,
    units: u8,
    #[serde(deserialize_with = "interval")]
    every: Time,
    /// Its waits are random, and `every` is their mean.
    irregular: bool,
    arrives: Time,
    leaves: Option<Time>,
    /// When it first asked for an account. It serves only to find out that nobody answers.
    #[serde(skip)]
    asked_at: Option<Duration>,
}

fn interval<'de, D: Deserializer<'de>>(text: D) -> std::result::Result<Time, D::Error> {
    let time = Some(Time::deserialize(text)?).filter(|time| time.0.as_millis() > 0);
    time.ok_or_else(|| serde::de::Error::custom("give at least \"1ms\""))
}

impl Default for Trader {
    fn default() -> Self {
        let (every, arrives) = (Time(Duration::from_secs(1)), Time(Duration::ZERO));
        let (role, irregular) = (Role::Buyer, false);
        Self { id: 0, role, units: 5, every, irregular, arrives, leaves: None, asked_at: None }
    }
}

impl Module for Trader {
    /// Irregular traders share a phase, and so do others of one interval.
    fn declare(&self, me: &mut Declaration) {
        let name =
            format!("trade-every-{}", humantime::format_duration(self.every.0)).replace(' ', "");
        let phase =
            if self.irregular { Phase::event("trade") } else { Phase::timer(&name, self.every.0) };
        me.join_phase(phase).reads_rows(ACCOUNTS, [self.id.into()]).writes(ORDERS);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let (time, mut random) = (cycle.time(), cycle.random("trader", self.id.into()));
        let is_due_to_leave = self.leaves.is_some_and(|it| time >= it.0);
        let account = cycle.download(ACCOUNTS)?.get(self.id.into());
        let kind = match account {
            None if self.asked_at.is_some_and(|it| time > it + INTERVAL) => {
                return Err("no exchange has opened this trader's account. Add one to the \
                            scenario's [modules], as in `exchange.parameters.closes = \"10m\"`."
                    .into());
            }
            None if time < self.arrives.0 || is_due_to_leave => None,
            None => {
                self.asked_at.get_or_insert(time);
                Some(Kind::Enter(self.endowment(&mut random)))
            }
            Some(account) if account.is_buyer != (self.role == Role::Buyer) => {
                return Err(format!(
                    "a buyer and a seller both have the id {}. Give each trader its own.",
                    self.id
                )
                .into());
            }
            Some(account) if is_due_to_leave => (!account.has_left).then_some(Kind::Leave(self.id)),
            Some(account) => account.next_limit().map(|limit| {
                let (low, high) =
                    if account.is_buyer { (1, limit) } else { (limit, HIGHEST_PRICE) };
                Kind::Quote(Quote { trader: self.id, price: between(low, high, &mut random) })
            }),
        };
        if self.irregular
            && let Some(next) = self.next_call(time, account, &mut random)
        {
            cycle.wake_at(next)?;
        }
        kind.map_or(Ok(()), |kind| cycle.upload(ORDERS, Order { kind: Some(kind) }))
    }
}

impl Trader {
    /// It sleeps until it arrives, and whenever it has nothing left to trade.
    fn next_call(
        &self,
        now: Duration,
        account: Option<&Account>,
        random: &mut Random,
    ) -> Option<Duration> {
        let leaves = self.leaves.map(|it| it.0);
        let leaves_later = leaves.filter(|&it| it > now);
        match account {
            _ if now < self.arrives.0 => Some(self.arrives.0),
            Some(account) if account.next_limit().is_none() => leaves_later,
            None if leaves.is_some_and(|it| now > it.saturating_add(INTERVAL)) => None,
            _ => {
                let wait = Duration::from_micros(
                    (self.every.0.as_secs_f64() * random.uniform(0.0, 2e6)) as u64,
                );
                Some(leaves_later.unwrap_or(Duration::MAX).min(now + wait))
            }
        }
    }

    /// Its best unit comes first. A buyer brings what they are worth to it, and a seller the goods.
    fn endowment(&self, random: &mut Random) -> Account {
        let mut limits = Vec::from_iter((0..self.units).map(|_| between(1, HIGHEST_PRICE, random)));
        limits.sort_unstable();
        let account = Account { trader: self.id, ..Account::default() };
        if self.role == Role::Seller {
            return Account { goods: self.units.into(), limits, ..account };
        }
        limits.reverse();
        Account { is_buyer: true, cash: limits.iter().sum::<u32>().into(), limits, ..account }
    }
}

fn between(low: u32, high: u32, random: &mut Random) -> u32 {
    low + random.below(high.saturating_sub(low) as usize + 1) as u32
}
