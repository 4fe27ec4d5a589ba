//! A module's own reason not to linger: its calls are far apart, though the run is quick.

const MOST_PENALTY: u32 = 64;

/// After lingering in vain, a module sleeps through some waits, and through more each time.
#[derive(Default)]
pub struct Patience {
    penalty: u32,
    to_sleep_through: u32,
}

impl Patience {
    /// Ask once for each wait.
    pub fn lingers(&mut self) -> bool {
        let lingers = self.to_sleep_through == 0;
        self.to_sleep_through = self.to_sleep_through.saturating_sub(1);
        lingers
    }

    pub fn reward(&mut self) {
        self.penalty /= 2;
    }

    pub fn disappoint(&mut self) {
        self.to_sleep_through = self.penalty;
        self.penalty = (2 * self.penalty + 1).min(MOST_PENALTY);
    }
}
