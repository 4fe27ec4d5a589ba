//! A window that lets the heat out before the room gets it.

use libfuss::{Cycle, Declaration, Module, Phase, Result};

use crate::blocks::{HEAT, TEMPERATURE};

#[derive(serde::Deserialize)]
pub struct Window {
    /// In minutes from the start.
    opens: u64,
    closes: u64,
    /// In °C a minute.
    draught: f64,
}

impl Module for Window {
    fn declare(&self, me: &mut Declaration) {
        // Tighter than the heater's 50, so the order is heater, window, room.
        me.join_phase(Phase::before("window", "room", 75)).reads(TEMPERATURE).updates(HEAT);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let minute = cycle.time().as_secs() / 60;
        if minute == self.opens || minute == self.closes {
            let state = if minute == self.closes { "closed" } else { "open" };
            println!("minute {minute:3}: {:.1} °C, window {state}", cycle.download(TEMPERATURE)?);
        }
        if (self.opens..self.closes).contains(&minute) {
            cycle.upload(HEAT, cycle.download(HEAT)? - self.draught)?;
        }
        Ok(())
    }
}
