//! A ball that stays in one place for too long is dropped.

use fuss_soccer_model::PlayMode;
use fuss_soccer_model::notebook::Stuck;

use crate::court::Court;

pub fn review(court: &mut Court) {
    let (radius, patience) = (court.server.ball_stuck_area, court.server.drop_ball_time);
    if radius <= 0.0 || patience <= 0 {
        return;
    }
    let stuck =
        court.mode() == PlayMode::PlayOn && court.ball().distance(court.notes.stuck.near) <= radius;
    court.notes.stuck.cycles += 1;
    if !stuck || court.notes.stuck.cycles >= patience.unsigned_abs() {
        court.notes.stuck = Stuck { near: court.ball(), cycles: 0 };
        if stuck {
            court.drop_ball();
        }
    }
}
