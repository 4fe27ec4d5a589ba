//! Starting a half, and keeping players in their own half until the kick-off is taken.

use fuss_soccer_model::news::Kind::Notice;
use fuss_soccer_model::pitch::{CENTRE_CIRCLE, half};
use fuss_soccer_model::{PlayMode, Side, Vec2};

use crate::court::Court;

/// Does nothing unless the clock stands at the start of a half, or the match has no end.
pub fn start_half(court: &mut Court) {
    let (server, time) = (court.server, court.time());
    if server.keepaway {
        return court.set_mode(PlayMode::PlayOn);
    }
    let (since, length) = match time - server.normal_cycles() {
        ..=0 => (time, server.half_cycles()),
        extra => (extra, server.extra_half_cycles()),
    };
    if server.half_cycles() > 0 && since.checked_rem(length) != Some(0) {
        return;
    }
    if time < server.normal_cycles() {
        court.world.recover_players(court.settings);
    }
    // An endless match is all extra time, and the sides take turns by the length of its halves.
    let side = if length <= 0 || since / length % 2 == 0 { Side::Left } else { Side::Right };
    court.kick_off = Some(court.world.clock);
    court.award(PlayMode::KickOff(side), Vec2::ZERO);
    court.tell(Notice(side.pick("Kick_off_left", "Kick_off_right").into()));
}

pub fn review(court: &mut Court) {
    if court.server.use_offside
        && court.server.forbid_kick_off_offside
        && matches!(court.mode(), PlayMode::BeforeKickOff | PlayMode::KickOff(_))
    {
        into_own_halves(court);
    }
}

pub fn into_own_halves(court: &mut Court) {
    let about_to_start =
        court.server.forbid_kick_off_offside && matches!(court.mode(), PlayMode::KickOff(_));
    let kicking_off = court.world.restarting;
    for player in court.world.on_pitch_mut() {
        let (side, size) = (player.side(), player.size(court.settings));
        if player.pos.x * side.forward() > 0.0 {
            player.pos = match about_to_start {
                true => Vec2 { x: -size * side.forward(), ..player.pos },
                false => half(side).random_point(&mut court.random),
            };
        }
        if kicking_off != Some(side) && player.pos.length() <= CENTRE_CIRCLE + size {
            player.pos = player.pos.onto_circle(Vec2::ZERO, CENTRE_CIRCLE + size);
        }
    }
}
