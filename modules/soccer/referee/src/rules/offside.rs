//! Offside: players are marked when a teammate plays the ball, and called when they go for it.

use fuss_soccer_model::notebook::offside::Mark;
use fuss_soccer_model::pitch::{HALF_LENGTH, HALF_WIDTH, PITCH, from_goal_line, goal_area};
use fuss_soccer_model::{Play, PlayMode, PlayerId, Rect, Side, Vec2, World};

use crate::court::Court;
use crate::placing;

/// How far from the spot the offenders must keep while play is stopped.
const ROOM: f64 = 2.5;

pub fn on_mode(court: &mut Court) {
    if court.mode() != PlayMode::PlayOn {
        court.notes.offside.marks.clear();
    }
}

/// Whoever walks into the ball at a set play puts nobody offside.
pub fn review(court: &mut Court) {
    use PlayMode::*;
    if !matches!(court.mode(), PlayOn | BeforeKickOff | KickOff(_) | Offside(_)) {
        court.notes.offside.marks.clear();
    }
}

pub fn played(court: &mut Court, play: &Play) {
    if !court.server.use_offside {
        return;
    }
    let (clock, notes) = (court.world.clock, &mut court.notes.offside);
    let before = notes.played_at.replace(clock);
    // Nobody can say who played a ball that was played twice in a cycle.
    if before == Some(clock) {
        notes.attacking = None;
        return notes.marks.clear();
    }
    if before.is_none_or(|before| before.time != clock.time) {
        notes.force = 0.0;
    }
    if play.force > notes.force {
        (notes.attacking, notes.force) = (Some(play.player.side()), play.force);
    }
    if !call_if_marked(court, play.player) {
        court.notes.offside.marks = match court.mode() {
            PlayMode::GoalKick(_) | PlayMode::KickIn(_) | PlayMode::CornerKick(_) => Vec::new(),
            _ => marks(&court.world, play.player),
        };
    }
}

/// Going for the ball is enough.
pub fn missed(court: &mut Court, player: PlayerId) {
    if court.world[player].pos.distance(court.ball()) < court.server.offside_active_area_size {
        call_if_marked(court, player);
    }
}

/// The passer's teammates beyond the halfway line, the ball and the second last opponent.
fn marks(world: &World, passer: PlayerId) -> Vec<Mark> {
    let forward = passer.side().forward();
    let depths = world.squad(passer.side().other()).map(|opponent| opponent.pos.x * forward);
    let (_, second_last) = depths.fold((0.0_f64, 0.0_f64), |(last, second), depth| {
        (last.max(depth), second.max(last.min(depth)))
    });
    let line = second_last.max(world.ball.pos.x * forward);
    let beyond = world.squad(passer.side()).filter(|p| p.id != passer && p.pos.x * forward > line);
    beyond.map(|p| Mark { player: p.id, spot: Vec2::new(line * forward, p.pos.y) }).collect()
}

/// Says whether the player was marked.
fn call_if_marked(court: &mut Court, player: PlayerId) -> bool {
    let notes = &mut court.notes.offside;
    let Some(mark) = notes.marks.iter().find(|mark| mark.player == player) else { return false };
    notes.spot = mark.spot;
    let spot = mark.spot;
    if let Some(side) = notes.attacking.filter(|_| !court.world.mode.is_shoot_out()) {
        let end = if spot.x > 0.0 { Side::Right } else { Side::Left };
        let inside = PITCH.grown(-court.server.ckick_margin);
        let pos = match spot {
            _ if spot.x.abs() > HALF_LENGTH || goal_area(end).contains(spot) => {
                placing::goal_kick_spot(end, spot)
            }
            _ if inside.contains(spot) => spot,
            _ => inside.onto_edge(spot),
        };
        court.award(PlayMode::Offside(side), pos);
        placing::within_margins(&mut court.world);
    }
    true
}

/// Keeps the offending side on its own side of the spot.
pub fn send_back(court: &mut Court, side: Side) {
    let spot = court.notes.offside.spot;
    let allowed = Rect::across(from_goal_line(side, 0.0), spot.x, 2.0 * HALF_WIDTH);
    let retreat = Vec2::new(-court.server.offside_kick_margin * side.forward(), 0.0);
    for player in court.world.squad_mut(side) {
        if player.pos.distance(spot) <= ROOM {
            player.pos = player.pos.onto_circle(spot, ROOM);
        }
        if !allowed.contains(player.pos) {
            player.pos = allowed.onto_ends(player.pos) + retreat;
        }
    }
}
