//! Keepaway: the left team keeps the ball from the right in a small region, episode after episode.

use fuss_soccer_model::news::{Episode, Kind};
use fuss_soccer_model::notebook::Keepaway;
use fuss_soccer_model::{Nothing, PlayMode, Side, Vec2};

use crate::court::Court;

/// Takers must have the ball for this many cycles.
const CYCLES_TO_TAKE: u32 = 4;
/// Players start within this distance of their corner, along each side.
const CORNER_SIZE: f64 = 3.0;
const KEEPER_CORNERS: [(f64, f64); 3] = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0)];
const TAKER_CORNER: (f64, f64) = (-1.0, 1.0);
const BALL_INSET: f64 = 4.0;

pub fn on_mode(court: &mut Court) {
    if court.server.keepaway && court.mode() == PlayMode::PlayOn && court.notes.keepaway.is_none() {
        court.tell(Kind::Keepaway(Nothing {}));
        start_episode(court, 1, 0);
    }
}

pub fn review(court: &mut Court) {
    let server = court.server;
    if !server.keepaway {
        return;
    }
    let Some(mut notes) = court.notes.keepaway.filter(|_| court.mode() == PlayMode::PlayOn) else {
        let clock = court.world.clock;
        let elapsed_ms =
            i64::from(clock.time.max(clock.stoppage)) * i64::from(server.simulator_step);
        if server.keepaway_start >= 0 && elapsed_ms > i64::from(server.keepaway_start) * 1000 {
            court.set_mode(PlayMode::PlayOn);
        }
        return;
    };
    let ball = court.ball();
    let inside =
        ball.x.abs() < server.keepaway_length / 2.0 && ball.y.abs() < server.keepaway_width / 2.0;
    if !inside || notes.taken_for >= CYCLES_TO_TAKE {
        court.tell(Kind::Episode(Episode {
            number: notes.episode,
            start: notes.start,
            taken: inside,
        }));
        court.call("training Keepaway 1");
        return start_episode(court, notes.episode + 1, court.world.clock.time);
    }
    let reach = server.player_size + server.kickable_margin + server.ball_size;
    let has_ball = |side| court.world.squad(side).any(|player| player.pos.distance(ball) < reach);
    if has_ball(Side::Right) {
        notes.taken_for += 1;
    } else if has_ball(Side::Left) {
        notes.taken_for = 0;
    }
    court.notes.keepaway = Some(notes);
}

fn start_episode(court: &mut Court, episode: u32, start: u32) {
    court.notes.keepaway = Some(Keepaway { episode, start, taken_for: 0 });
    let half = Vec2::new(court.server.keepaway_length, court.server.keepaway_width) / 2.0;
    let keepers = court.world.squad(Side::Left).count();
    let first_place = court.random.below(keepers);
    let random = &mut court.random;
    // The left team comes first, so a keeper's index counts keepers only.
    for (index, player) in court.world.on_pitch_mut().enumerate() {
        let corner = match player.side() {
            Side::Left => KEEPER_CORNERS.get((first_place + index) % keepers),
            Side::Right => Some(&TAKER_CORNER),
        };
        let mut inset = |length: f64| length - random.uniform(0.0, CORNER_SIZE);
        player.place(match corner {
            Some((x, y)) => Vec2::new(x * inset(half.x), y * inset(half.y)),
            None => Vec2::new(random.uniform(-1.0, 1.0), random.uniform(-1.0, 1.0)),
        });
    }
    court.place_ball(Vec2::new(BALL_INSET, BALL_INSET) - half, None);
    court.world.recover_players(court.settings);
}
