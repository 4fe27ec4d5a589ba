//! All that the example `million` works out, in plain loops over two vectors.

use std::hint::black_box;

use libfuss::{Cycle, Declaration, Module, Phase, Result};

use crate::cars::{ROAD, ROAD_WORKS, next_position, next_speed};
use crate::stopwatch::INTERVAL;

#[derive(serde::Deserialize)]
pub struct PlainCars {
    count: usize,
    #[serde(skip)]
    columns: (Vec<f32>, Vec<f32>),
}

impl Module for PlainCars {
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(Phase::timer("drive", INTERVAL));
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let (positions, speeds) = &mut self.columns;
        if positions.is_empty() {
            let mut random = cycle.random("parking", 0);
            (0..self.count).for_each(|_| positions.push(random.uniform(0.0, ROAD.into()) as f32));
            speeds.resize(self.count, 0.0);
        }
        let mut in_road_works = 0;
        for (position, speed) in positions.iter_mut().zip(speeds) {
            in_road_works += u32::from(*position < ROAD_WORKS);
            *speed = next_speed(*position, *speed);
            *position = next_position(*position, *speed);
        }
        black_box(in_road_works);
        Ok(())
    }
}
