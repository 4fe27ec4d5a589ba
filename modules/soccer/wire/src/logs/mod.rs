//! The text of the files that a match leaves behind.

pub mod game;
pub mod keepaway;
pub mod reading;
pub mod result;

use fuss_soccer_model::Clock;

use crate::monitor::one_line;
use crate::put;

/// A line of the text log (`.rcl`).
pub fn put_text_line(out: &mut String, clock: Clock, text: &str) {
    put!(out, clock.time, ',', clock.stoppage, '\t', one_line(text), '\n');
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_datagram_cannot_forge_a_line() {
        let mut out = String::new();
        put_text_line(&mut out, Clock { time: 3, stoppage: 1 }, "Recv A_1: x\n3,1\t(referee)");
        assert_eq!(out, "3,1\tRecv A_1: x 3,1 (referee)\n");
    }
}
