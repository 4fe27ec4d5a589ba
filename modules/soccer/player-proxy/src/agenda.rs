//! What is sent when, within one cycle.

use std::collections::VecDeque;
use std::time::Duration;

use fuss_soccer_model::settings::ServerOptions;

/// rcssserver looks at its timers this often, in milliseconds.
const TICK: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Item {
    /// `sense_body`, `fullstate` and `hear`.
    Body,
    /// A beat of the unsynchronised `see`, which has four to a `send_step`.
    Beat,
    SynchSee,
    CoachSee,
    /// For players and the trainer.
    Think,
    /// For online coaches. It follows [`Self::Think`], at no set time.
    CoachThink,
}

/// Items with their times from the start of the cycle, in order.
pub type Agenda = VecDeque<(Duration, Item)>;

/// The agenda of the cycle that starts at virtual time `start`.
pub fn of_cycle(start: Duration, server: &ServerOptions) -> Agenda {
    let mut agenda = Agenda::new();
    for offset in (0..server.simulator_step).step_by(TICK) {
        let now = start.as_millis() as f64 + f64::from(offset);
        let every = |period: f64| (now / period).floor() > ((now - TICK as f64) / period).floor();
        let once_at =
            |time: i32| (0..TICK as i32).contains(&(offset - time.min(last_tick(server))));
        let items = [
            (Item::Body, every(server.sense_body_step.into())),
            (Item::Beat, every(f64::from(server.send_step) / 4.0)),
            (Item::SynchSee, once_at(server.synch_see_offset)),
            (Item::CoachSee, every(server.send_vi_step.into())),
            (Item::Think, server.synch_mode && once_at(server.synch_offset)),
        ];
        let time = Duration::from_millis(offset.unsigned_abs().into());
        agenda.extend(items.into_iter().filter(|&(_, due)| due).map(|(item, _)| (time, item)));
    }
    agenda
}

fn last_tick(server: &ServerOptions) -> i32 {
    (server.simulator_step - 1) / TICK as i32 * TICK as i32
}

#[cfg(test)]
mod tests {
    use super::Item::*;
    use super::*;

    fn items(start_ms: u64, server: &ServerOptions) -> Vec<(u128, Item)> {
        let agenda = of_cycle(Duration::from_millis(start_ms), server);
        agenda.into_iter().map(|(time, item)| (time.as_millis(), item)).collect()
    }

    #[test]
    fn unsynchronised_beats_come_three_three_and_two_to_a_cycle() {
        let server = ServerOptions::default();
        let beats = |start| -> Vec<_> {
            items(start, &server)
                .into_iter()
                .filter(|(_, item)| *item == Beat)
                .map(|(ms, _)| ms)
                .collect()
        };
        assert_eq!(
            [0, 100, 200, 300].map(beats),
            [&[0, 40, 80][..], &[20, 50, 90], &[30, 70], &[0, 40, 80]]
        );
    }

    #[test]
    fn think_comes_once_even_if_its_offset_is_past_the_cycle() {
        let mut server = ServerOptions::default();
        (server.synch_mode, server.synch_offset) = (true, 500);
        let expected =
            [(0, Body), (0, SynchSee), (0, CoachSee), (30, Beat), (70, Beat), (90, Think)];
        assert_eq!(items(200, &server), expected);
    }
}
