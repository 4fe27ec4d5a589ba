//! Kicking off, and ending the run, with nobody at a monitor.

use fuss_soccer_model::news::Kind::{Frame, Notice};
use fuss_soccer_model::{PlayMode, PlayerId};

use super::kick_off;
use crate::court::Court;

pub fn review(court: &mut Court) {
    let server = court.server;
    if !server.auto_mode {
        return;
    }
    let over = |waited: u32, wait: i32| i64::from(waited) >= wait.into();
    let mut waits = std::mem::take(&mut court.notes.waits);
    match court.mode() {
        PlayMode::BeforeKickOff if court.time() < server.full_cycles() => {
            if court.time() > 0 || court.world.on_pitch().count() == PlayerId::COUNT {
                wait(court, &mut waits.for_kick_off, "Waiting to kick off");
            } else {
                wait(court, &mut waits.for_players, "Waiting for players to connect");
            }
            if over(waits.for_kick_off, server.kick_off_wait)
                || over(waits.for_players, server.connect_wait)
            {
                court.tell(Frame(Box::new(court.world.clone())));
                return kick_off::start_half(court);
            }
        }
        PlayMode::TimeOver => {
            wait(court, &mut waits.after_the_end, "Waiting after end of match");
            court.match_is_over = over(waits.after_the_end, server.game_over_wait);
        }
        _ => return,
    }
    court.notes.waits = waits;
}

fn wait(court: &mut Court, waited: &mut u32, notice: &str) {
    if *waited == 0 {
        court.tell(Notice(notice.into()));
    }
    *waited = waited.saturating_add(1);
}
