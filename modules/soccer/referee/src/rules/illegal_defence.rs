//! Too many defenders in front of their goal, for too long.

use fuss_soccer_model::events::ILLEGAL_DEFENCE;
use fuss_soccer_model::pitch::from_goal_line;
use fuss_soccer_model::{PlayMode, Player, PlayerId, Side, Vec2};

use crate::court::Court;

const PENALTY_SPOT: f64 = 11.0;

/// A ball that both teams kick in one cycle is nobody's.
pub fn kicked(court: &mut Court, kicker: PlayerId) {
    let (time, notes) = (court.world.clock.time, &mut court.notes.defence);
    let contested =
        notes.kick_time.replace(time) == Some(time) && notes.attacking != Some(kicker.side());
    notes.attacking = (!contested).then_some(kicker.side());
}

pub fn review(court: &mut Court) {
    let server = court.server;
    if server.illegal_defense_number == 0 || court.mode() != PlayMode::PlayOn {
        return;
    }
    for side in Side::BOTH {
        let depth = |pos: Vec2| (pos.x - from_goal_line(side, 0.0)) * side.forward();
        let is_parked = |player: &Player| {
            depth(player.pos) < server.illegal_defense_dist_x
                && player.pos.y.abs() < server.illegal_defense_width / 2.0
        };
        let under_attack = court.notes.defence.attacking == Some(side.other())
            && court.ball().x * side.forward() < 0.0;
        let parked = court.world.squad(side).filter(|player| is_parked(player)).count();
        let notes = &mut court.notes.defence;
        let cycles = side.pick(&mut notes.left_cycles, &mut notes.right_cycles);
        if under_attack && parked >= server.illegal_defense_number.unsigned_abs() as usize {
            *cycles += 1;
            court
                .world
                .squad_mut(side)
                .filter(|p| is_parked(p))
                .for_each(|p| p.events |= ILLEGAL_DEFENCE);
        } else {
            *cycles = 0;
        }
        if *cycles >= server.illegal_defense_duration.unsigned_abs() {
            *cycles = 0;
            court.award(
                PlayMode::IllegalDefence(side),
                Vec2::new(from_goal_line(side, PENALTY_SPOT), 0.0),
            );
        }
    }
}
