//! The rules of the auction, as Gode and Sunder had them.

use std::collections::BTreeMap;

use crate::schema::order::Kind;
use crate::schema::{Account, Book, Quote};

#[derive(Default)]
pub struct Floor {
    pub accounts: BTreeMap<u32, Account>,
    pub book: Book,
}

impl Floor {
    pub fn take(&mut self, order: &Kind) {
        match *order {
            Kind::Enter(ref account) => {
                _ = self.accounts.entry(account.trader).or_insert(account.clone())
            }
            Kind::Quote(quote) => _ = self.quote(quote),
            Kind::Leave(trader) => {
                self.accounts.entry(trader).and_modify(|account| account.has_left = true);
                for quote in [&mut self.book.bid, &mut self.book.ask] {
                    quote.take_if(|quote| quote.trader == trader);
                }
            }
        }
    }

    /// A quote must beat the best of its side. One that meets the other side's trades at that one's
    /// price, and clears the book. One that its trader cannot honour is ignored.
    fn quote(&mut self, quote: Quote) -> Option<()> {
        let (account, book) = (self.accounts.get(&quote.trader)?, &mut self.book);
        let can_pay =
            if account.is_buyer { account.cash >= quote.price.into() } else { account.goods > 0 };
        account.next_limit().filter(|_| can_pay)?;
        match (account.is_buyer, book.bid, book.ask) {
            (true, _, Some(ask)) if quote.price >= ask.price => {
                self.settle(quote.trader, ask.trader, ask.price)
            }
            (false, Some(bid), _) if quote.price <= bid.price => {
                self.settle(bid.trader, quote.trader, bid.price)
            }
            (true, bid, _) if bid.is_none_or(|it| quote.price > it.price) => book.bid = Some(quote),
            (false, _, ask) if ask.is_none_or(|it| quote.price < it.price) => {
                book.ask = Some(quote)
            }
            _ => {}
        }
        Some(())
    }

    fn settle(&mut self, buyer: u32, seller: u32, price: u32) {
        let trades = self.book.trades.saturating_add(1);
        self.book = Book { bid: None, ask: None, last_price: Some(price), trades };
        for (trader, sign) in [(buyer, 1), (seller, -1)] {
            self.accounts.entry(trader).and_modify(|it| {
                it.cash = it.cash.saturating_add_signed(-i64::from(sign) * i64::from(price));
                (it.goods, it.traded) = (it.goods.saturating_add_signed(sign), it.traded + 1);
            });
        }
    }

    /// What the trades have gained all who ever came, as a share of the most that they could.
    pub fn efficiency(&self) -> f64 {
        let (mut values, mut costs, mut gained) = (Vec::new(), Vec::new(), 0);
        for account in self.accounts.values() {
            let limits = account.limits.iter().map(|&limit| i64::from(limit));
            let traded: i64 = limits.clone().take(account.traded as usize).sum();
            gained += if account.is_buyer { traded } else { -traded };
            if account.is_buyer { &mut values } else { &mut costs }.extend(limits);
        }
        values.sort_unstable();
        costs.sort_unstable();
        let margins = values.iter().rev().zip(costs).map(|(value, cost)| (value - cost).max(0));
        gained as f64 / margins.sum::<i64>().max(1) as f64
    }
}

impl Account {
    /// That of the unit which it trades next, while it is here and has one.
    pub(crate) fn next_limit(&self) -> Option<u32> {
        self.limits.get(self.traded as usize).copied().filter(|_| !self.has_left)
    }
}

#[cfg(test)]
mod tests {
    use fuss_sdk::Random;

    use super::*;

    fn enter(trader: u32, is_buyer: bool, limits: &[u32], cash: u64, goods: u32) -> Kind {
        Kind::Enter(Account {
            trader,
            is_buyer,
            limits: limits.into(),
            cash,
            goods,
            ..Account::default()
        })
    }

    fn quote(trader: u32, price: u32) -> Kind {
        Kind::Quote(Quote { trader, price })
    }

    #[test]
    fn a_trade_is_at_the_earlier_quote_and_half_the_surplus_is_half() {
        let mut floor = Floor::default();
        let entries = [enter(1, true, &[100, 80, 10], 200, 0), enter(2, false, &[20, 0, 90], 0, 3)];
        entries
            .iter()
            .chain(&[quote(2, 60), quote(2, 70), quote(1, 50), quote(1, 90)])
            .for_each(|it| floor.take(it));
        assert_eq!(floor.book, Book { bid: None, ask: None, last_price: Some(60), trades: 1 });
        assert_eq!(
            [1, 2].map(|it| (floor.accounts[&it].cash, floor.accounts[&it].goods)),
            [(140, 1), (60, 2)]
        );
        assert_eq!(floor.efficiency(), 0.5);
    }

    #[test]
    fn whatever_traders_send_money_and_goods_are_conserved() {
        let mut trades = 0;
        for seed in 0..200 {
            let (mut random, mut floor, mut brought) =
                (Random::new(seed, "orders", 0, 0), Floor::default(), (0, 0));
            let mut below = |count| random.below(count) as u32;
            for _ in 0..300 {
                let (trader, cash, goods) = (below(8), below(300).into(), below(4));
                let order = match below(40) {
                    0 => Kind::Leave(trader),
                    1..6 => enter(trader, below(2) == 0, &[100; 6], cash, goods),
                    _ => quote(trader, below(200)),
                };
                if matches!(order, Kind::Enter(_)) && !floor.accounts.contains_key(&trader) {
                    brought = (brought.0 + cash, brought.1 + goods);
                }
                floor.take(&order);
                let held = floor
                    .accounts
                    .values()
                    .fold((0, 0), |sum, it| (sum.0 + it.cash, sum.1 + it.goods));
                assert_eq!(held, brought, "seed {seed}");
            }
            trades += floor.book.trades;
        }
        assert!(trades > 500, "{trades}");
    }
}
