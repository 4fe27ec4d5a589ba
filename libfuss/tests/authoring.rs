//! What a module's author uses with no kernel: the harness, and chance.

use std::time::Duration;

use libfuss::{Channel, Cycle, Declaration, Harness, Module, Phase, Random, Result, Table, Value};

const ORDERS: Channel<i64> = Channel::new("orders");
const STOCK: Table<f64> = Table::new("stock");
const PRICE: Value<f64> = Value::new("price");

/// A module whose work the test gives.
struct Shop(fn(&mut Cycle) -> Result);

impl Module for Shop {
    fn declare(&self, me: &mut Declaration) {
        let sell = Phase::timer("sell", Duration::from_secs(1));
        me.join_phase(sell).reads(ORDERS).updates(STOCK).writes(PRICE);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        self.0(cycle)
    }
}

#[test]
fn the_harness_keeps_rows_and_delivers_messages_once() -> Result {
    let mut test = Harness::new(Shop(|cycle| {
        let orders = cycle.download(ORDERS)?;
        if orders.is_empty() {
            cycle.end_run("no orders");
        }
        orders.into_iter().try_for_each(|&item| cycle.remove(STOCK, item as u64))
    }));
    test.upload(STOCK, (1, 0.5))?;
    test.upload(STOCK, (2, 1.5))?;
    test.upload(ORDERS, 1)?;
    test.cycle("sell")?;
    assert_eq!(test.download(STOCK)?.iter().collect::<Vec<_>>(), [(2, &1.5)]);
    assert_eq!(test.outcome(), None);
    test.cycle("sell")?;
    assert_eq!(test.outcome(), Some("no orders"));
    Ok(())
}

#[test]
fn a_negative_zero_survives_its_encoding() -> Result {
    let mut test = Harness::new(Shop(|cycle| cycle.upload(PRICE, -0.0)));
    test.cycle("sell")?;
    assert!(test.download(PRICE)?.is_sign_negative());
    Ok(())
}

#[test]
fn an_undeclared_use_of_a_block_says_what_to_add() {
    let error = |work| Harness::new(Shop(work)).cycle("sell").unwrap_err().to_string();
    assert!(error(|cycle| cycle.download(PRICE).map(drop)).contains("Add `.reads(..)`"));
    assert!(error(|cycle| cycle.upload(ORDERS, 1)).contains("Add `.writes(..)`"));
}

/// Counts its calls outside shared memory.
struct Counter(u8);

impl Module for Counter {
    fn declare(&self, me: &mut Declaration) {
        me.private_state();
        me.join_phase(Phase::named("count")).writes(PRICE);
        me.join_phase(Phase::named(Phase::SAVE));
        me.join_phase(Phase::named(Phase::LOAD));
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        match cycle.phase() {
            Phase::SAVE => cycle.save_state(vec![self.0])?,
            Phase::LOAD => self.0 = cycle.saved_state().map_or(0, |state| state[0]),
            _ => {
                self.0 += 1;
                cycle.upload(PRICE, self.0.into())?;
            }
        }
        Ok(())
    }
}

#[test]
fn the_harness_carries_private_state_from_one_instance_to_the_next() -> Result {
    let (mut first, mut next) = (Harness::new(Counter(6)), Harness::new(Counter(0)));
    first.cycle("count")?;
    next.load_state(first.save_state()?)?;
    next.cycle("count")?;
    assert_eq!(*next.download(PRICE)?, 8.0);
    Ok(())
}

/// A change here changes the result of every seeded run.
#[test]
fn random_streams_never_change() {
    let mut random = Random::new(7, "noise", 3, 100);
    let mut order = [0, 1, 2, 3, 4, 5];
    random.shuffle(&mut order);
    let draws = (random.uniform(-1.0, 1.0), random.normal(10.0, 2.0), random.below(1000));
    assert_eq!(order, [4, 0, 2, 3, 1, 5]);
    assert_eq!(draws, (-0.6278430660253125, 13.700170689054621, 311));
}

#[test]
fn each_part_of_the_key_gives_another_stream() {
    let first =
        |(seed, purpose, entity, clock)| Random::new(seed, purpose, entity, clock).below(1 << 30);
    let keys = [(0, "a", 0, 0), (1, "a", 0, 0), (0, "b", 0, 0), (0, "a", 1, 0), (0, "a", 0, 1)];
    assert_eq!(std::collections::BTreeSet::from(keys.map(first)).len(), keys.len());
}
