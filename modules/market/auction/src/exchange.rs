//! The module that keeps the accounts and matches the quotes.

use fuss_sdk::{Cycle, Declaration, Module, Phase, Result};

use crate::floor::Floor;
use crate::{ACCOUNTS, BOOK, EFFICIENCY, INTERVAL, ORDERS, Time};

#[derive(serde::Deserialize)]
pub struct Exchange {
    /// When it ends the run.
    closes: Time,
}

impl Module for Exchange {
    fn declare(&self, me: &mut Declaration) {
        let phase = me.join_phase(Phase::timer("match", INTERVAL)).reads(ORDERS);
        phase.updates(ACCOUNTS).updates(BOOK).updates(EFFICIENCY);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let accounts = cycle.download(ACCOUNTS)?.iter().map(|(_, it)| (it.trader, it.clone()));
        let mut floor = Floor { accounts: accounts.collect(), book: *cycle.download(BOOK)? };
        // The channel has them by their writers' names, which must give nobody an edge.
        let mut orders = cycle.download(ORDERS)?;
        cycle.random("queue", 0).shuffle(&mut orders);
        orders.iter().filter_map(|order| order.kind.as_ref()).for_each(|order| floor.take(order));

        let (efficiency, trades) = (floor.efficiency(), floor.book.trades);
        if cycle.time() >= self.closes.0 {
            cycle.end_run(format!(
                "{trades} trades made {:.1}% of the possible surplus",
                100.0 * efficiency
            ));
        }
        cycle.upload(EFFICIENCY, efficiency)?;
        cycle.upload(BOOK, floor.book)?;
        floor
            .accounts
            .into_iter()
            .try_for_each(|(trader, it)| cycle.upload_if_changed(ACCOUNTS, trader.into(), it))
    }
}
