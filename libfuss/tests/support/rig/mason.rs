//! A module that spends its time on large blocks, and fails if any that it reads is torn or stale.

use libfuss::{Array, Channel, Cycle, Declaration, Module, Phase, Result, Table};
use serde::Deserialize;

use crate::tick;

const WALLS: Table<Array<f64>> = Table::new("walls");
/// Each is too small to be lent, and together they are more than a lane has room for.
const BRICKS: Table<Vec<u8>> = Table::new("bricks");
const LOADS: Channel<Vec<f64>> = Channel::new("loads");

#[derive(Deserialize)]
pub struct Mason {
    row: u64,
    /// It only looks, and is not waited for.
    #[serde(default)]
    observes: bool,
    /// A wall of some steps ago, whose memory must not have been used again.
    #[serde(skip)]
    kept: Option<(u64, Array<f64>)>,
}

impl Module for Mason {
    fn declare(&self, me: &mut Declaration) {
        if self.observes {
            me.join_phase(Phase::before("inspect", "tick", 0)).reads(WALLS).observes();
        } else {
            me.join_phase(tick()).updates(WALLS).updates(BRICKS).updates(LOADS);
        }
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let step = cycle.step();
        for (_, wall) in cycle.download(WALLS)?.iter() {
            check(wall.items(), step as f64)?;
            if step % 10 == 1 {
                self.kept = Some((step, wall.clone()));
            }
        }
        self.kept.iter().try_for_each(|(step, wall)| check(wall.items(), *step as f64))?;
        if self.observes {
            return Ok(());
        }
        cycle.download(BRICKS)?.iter().try_for_each(|(_, brick)| check(brick, step as u8))?;
        cycle.download(LOADS)?.into_iter().try_for_each(|load| check(load, step as f64))?;

        let (next, length) = (step + 1, 3000 + cycle.random("wall", self.row).below(20_000));
        let wall = Array::from_items([length], std::iter::repeat_n(next as f64, length))?;
        cycle.upload(WALLS, (self.row, wall))?;
        for brick in 0..3 {
            cycle.upload(BRICKS, (3 * self.row + brick, vec![next as u8; 25_000]))?;
        }
        cycle.upload(LOADS, vec![next as f64; 5000])
    }
}

fn check<T: PartialEq + std::fmt::Debug>(items: &[T], expected: T) -> Result {
    match items.iter().find(|&item| *item != expected) {
        Some(item) => Err(format!("it found {item:?} among {expected:?}").into()),
        None => Ok(()),
    }
}
