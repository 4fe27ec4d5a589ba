//! The end of each half, and of the match.

use fuss_soccer_model::{PlayMode, Side, Vec2};

use super::kick_off;
use crate::court::Court;

pub fn review(court: &mut Court) {
    let (server, time) = (court.server, court.time());
    if court.mode().stops_clock() || server.half_cycles() <= 0 {
        return;
    }
    let drawn = court.world.is_drawn();
    let half = i64::from(court.notes.halves_played) + 1;
    let extra_halves = half - i64::from(server.nr_normal_halfs);
    let end_of_half = match extra_halves {
        ..0 => server.half_cycles() * half,
        _ => server.normal_cycles() + server.extra_half_cycles() * extra_halves,
    };
    if time >= server.full_cycles() {
        if !(drawn && server.penalty_shoot_outs) {
            end_match(court, "time_up");
        }
    } else if time < server.normal_cycles() {
        if time >= end_of_half {
            end_half(court, "half_time", end_of_half);
        }
    } else if Side::BOTH.iter().any(|&side| court.world[side].name.is_empty()) {
        end_match(court, "time_up_without_a_team");
    } else if !drawn && (server.golden_goal || extra_halves == 0) {
        end_match(court, "time_up");
    } else if time >= end_of_half {
        end_half(court, "time_extended", end_of_half);
    }
}

fn end_match(court: &mut Court, call: &str) {
    court.call(call);
    court.set_mode(PlayMode::TimeOver);
}

fn end_half(court: &mut Court, call: &str, end_of_half: i64) {
    court.notes.halves_played += 1;
    let halves = court.notes.halves_played;
    court.call(call);
    court.place_ball(
        Vec2::ZERO,
        Some(if halves.is_multiple_of(2) { Side::Left } else { Side::Right }),
    );
    court.set_mode(PlayMode::BeforeKickOff);
    // A stoppage may have carried the clock past the end of the half.
    court.world.clock.time = end_of_half as u32;
    court.world.wind_reversed ^= true;
    if halves == court.server.nr_normal_halfs.unsigned_abs() {
        // Extra time brings a fresh capacity, which this cycle's rest already draws on.
        for stamina in court.world.on_pitch_mut().map(|player| &mut player.stamina) {
            stamina.capacity = court.server.stamina_capacity - stamina.regained();
        }
    }
    kick_off::into_own_halves(court);
}
