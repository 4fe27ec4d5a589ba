//! The global state as numbers, in the pitch's own coordinates.

use fuss_soccer_model::pitch::{MARGIN, PITCH};
use fuss_soccer_model::{PlayMode, PlayerId, Vec2, World, wrap};

/// The time, the play mode's number, both scores, and the ball's place and velocity.
const MATCH_SIZE: usize = 8;
/// Whether it is on the pitch, its place, velocity, body, neck and stamina, and whether it kicked.
const PLAYER_SIZE: usize = 9;
pub const STATE_SIZE: usize = MATCH_SIZE + PLAYER_SIZE * PlayerId::COUNT;

pub fn put_state(world: &World, out: &mut [f64]) {
    let World { clock, mode, left, right, ball, .. } = world;
    let (first, rest) = out.split_at_mut(MATCH_SIZE);
    let counts = [clock.time, mode.number() as u32, left.score, right.score].map(f64::from);
    first
        .copy_from_slice([counts, [ball.pos.x, ball.pos.y, ball.vel.x, ball.vel.y]].as_flattened());
    for (row, it) in rest.as_chunks_mut::<PLAYER_SIZE>().0.iter_mut().zip(&world.players) {
        let (is_there, kicked) =
            (it.on_pitch.into(), it.has(fuss_soccer_model::events::KICK).into());
        *row = [
            is_there,
            it.pos.x,
            it.pos.y,
            it.vel.x,
            it.vel.y,
            it.body,
            it.neck,
            it.stamina.energy,
            kicked,
        ];
    }
}

/// The mode in which a match goes on from it. `None` for a fresh kick-off.
pub fn opening(state: &[f64]) -> Option<PlayMode> {
    match PlayMode::from_number(state[1] as usize)? {
        mode if mode == PlayMode::PlayOn || mode.taker().is_some() => Some(mode),
        PlayMode::Goal(scorer) => Some(PlayMode::KickOff(scorer.other())),
        mode => mode.offender().map(|side| PlayMode::FreeKick(side.other())),
    }
}

/// Takes the places, velocities, bodies and stamina. `state` is finite.
pub fn place(world: &mut World, state: &[f64], stamina_max: f64) {
    let (first, rest) = state.split_at(MATCH_SIZE);
    let spot = |x, y| PITCH.grown(MARGIN).clamp(Vec2::new(x, y));
    let speed = |x, y| Vec2::new(x, y).at_most(10.0);
    (world.ball.pos, world.ball.vel) = (spot(first[4], first[5]), speed(first[6], first[7]));
    let rows = rest.as_chunks::<PLAYER_SIZE>().0;
    for (player, &[is_there, x, y, vx, vy, body, _, stamina, _]) in
        world.players.iter_mut().zip(rows)
    {
        if player.on_pitch && is_there != 0.0 {
            (player.pos, player.vel, player.body) = (spot(x, y), speed(vx, vy), wrap(body));
            player.stamina.energy = stamina.min(stamina_max).max(0.0);
        }
    }
}
