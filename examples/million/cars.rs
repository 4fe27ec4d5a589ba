//! Cars on a ring road, who slow down for its road works.

use std::time::Duration;

use libfuss::{Array, Cycle, Declaration, Module, Phase, Result, Table};

/// Each table is one column for all cars, and each of its rows is the part that one module writes.
const POSITION: Table<Array<f32>> = Table::new("position");
const SPEED: Table<Array<f32>> = Table::new("speed");

const STEP: Duration = Duration::from_millis(100);
/// In metres. The road works are at its start.
pub const ROAD: f32 = 10_000.0;
pub const ROAD_WORKS: f32 = 1000.0;

#[derive(serde::Deserialize)]
pub struct Cars {
    part: u64,
    count: usize,
}

impl Module for Cars {
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(Phase::named(Phase::SETUP)).writes(POSITION).writes(SPEED);
        me.join_phase(Phase::timer("drive", STEP))
            .reads_rows(POSITION, [self.part])
            .reads_rows(SPEED, [self.part])
            .writes(POSITION)
            .writes(SPEED);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let (position, speed) = match cycle.phase() {
            Phase::SETUP => self.park(cycle)?,
            _ => self.drive(cycle)?,
        };
        cycle.upload(POSITION, (self.part, position))?;
        cycle.upload(SPEED, (self.part, speed))
    }
}

impl Cars {
    fn park(&self, cycle: &Cycle) -> Result<(Array<f32>, Array<f32>)> {
        let mut random = cycle.random("parking", self.part);
        let position = (0..self.count).map(|_| random.uniform(0.0, ROAD.into()) as f32);
        let speed = vec![0.0; self.count];
        Ok((Array::from_items([self.count], position)?, Array::new([self.count], speed)?))
    }

    /// The old columns are read where they lie, and the new ones are written where they will be read.
    fn drive(&self, cycle: &Cycle) -> Result<(Array<f32>, Array<f32>)> {
        let own = |column: Table<Array<f32>>| -> Result<_> {
            Ok(cycle.download(column)?.get(self.part).ok_or("it has no cars")?.items())
        };
        let (position, speed) = (own(POSITION)?, own(SPEED)?);
        let speed = position.iter().zip(speed).map(|(&at, &speed)| next_speed(at, speed));
        let speed = Array::from_items([self.count], speed)?;
        let position = position.iter().zip(speed.items()).map(|(&at, &by)| next_position(at, by));
        Ok((Array::from_items([self.count], position)?, speed))
    }
}

pub fn next_speed(position: f32, speed: f32) -> f32 {
    let limit = if position < ROAD_WORKS { 10.0 } else { 30.0 };
    speed + 0.05 * (limit - speed)
}

pub fn next_position(position: f32, speed: f32) -> f32 {
    let ahead = position + speed * STEP.as_secs_f32();
    if ahead < ROAD { ahead } else { ahead - ROAD }
}

#[test]
fn cars_are_slower_in_the_road_works_and_stay_on_the_road() -> Result {
    let mut test = libfuss::Harness::new(Cars { part: 1, count: 2 });
    test.upload(POSITION, (1, Array::new([2], vec![0.0, ROAD - 1.0])?))?;
    test.upload(SPEED, (1, Array::new([2], vec![30.0, 30.0])?))?;
    test.cycle("drive")?;
    assert_eq!(test.download(SPEED)?.get(1).map(Array::items), Some(&[29.0, 30.0][..]));
    assert_eq!(test.download(POSITION)?.get(1).map(|it| it.items()[1]), Some(2.0));
    Ok(())
}
