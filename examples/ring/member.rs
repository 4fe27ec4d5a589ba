//! One member of the ring.

use libfuss::{Cycle, Declaration, Module, Phase, Result, Value};

use crate::stopwatch::INTERVAL;

const MINE: Value<Vec<u8>> = Value::new("mine");
const NEIGHBOUR: Value<Vec<u8>> = Value::new("neighbour");

#[derive(serde::Deserialize)]
pub struct Member {
    bytes: usize,
}

impl Module for Member {
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(Phase::timer("ring", INTERVAL)).reads(NEIGHBOUR).writes(MINE);
    }

    /// A payload starts with the time at which it is to be read.
    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let stamp = |time: std::time::Duration| (time.as_millis() as u64).to_le_bytes();
        let now = cycle.time();
        if !now.is_zero() && !cycle.download(NEIGHBOUR)?.starts_with(&stamp(now)) {
            return Err("the neighbour's payload is not that of the step before".into());
        }
        let mut payload = Vec::with_capacity(self.bytes);
        payload.extend(stamp(now + INTERVAL));
        payload.resize(self.bytes, 0);
        cycle.upload(MINE, payload)
    }
}

#[test]
fn a_payload_of_another_step_fails_the_run() -> Result {
    let mut test = libfuss::Harness::new(Member { bytes: 16 });
    test.cycle("ring")?;
    test.upload(NEIGHBOUR, test.download(MINE)?.clone())?;
    test.set_time(1, INTERVAL);
    test.cycle("ring")?;
    test.set_time(2, INTERVAL * 2);
    assert!(test.cycle("ring").is_err());
    Ok(())
}
