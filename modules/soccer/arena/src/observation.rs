//! What an agent observes, from the true state or from its beliefs. Both have one layout, which
//! `docs/learning.md` lists. The agent attacks towards positive x.

use fuss_soccer_model::pitch::{HALF_LENGTH, HALF_WIDTH};
use fuss_soccer_model::{PlayMode, PlayerId, Settings, Side, Vec2, World};
use fuss_soccer_team::tactics::THEIR_GOAL;

use crate::command::Command;
use crate::task::Task;

const OWN_SIZE: usize = 23;
const OTHER_SIZE: usize = 5;
/// Metres to an observation of 1.
const SCALE: f64 = 50.0;

#[derive(Clone, Copy)]
struct Thing {
    pos: Vec2,
    vel: Vec2,
    confidence: f64,
}

struct Me {
    pos: Vec2,
    vel: Vec2,
    heading: Vec2,
    stamina: f64,
    is_down: bool,
    can_kick: bool,
    is_goalie: bool,
    may_move: bool,
    ball: Thing,
    mode: PlayMode,
    side: Side,
}

impl Task {
    pub fn observation_size(&self) -> usize {
        OWN_SIZE + OTHER_SIZE * (2 * self.most_mates() + 1)
    }
}

/// The others are in the order of their numbers.
pub fn of_truth(
    world: &World,
    id: PlayerId,
    settings: &Settings,
    task: &Task,
    out: &mut [f32],
    mask: &mut [bool],
) {
    let (player, side) = (&world[id], id.side());
    let thing = |pos: Vec2, vel: Vec2| Thing {
        pos: pos * side.forward(),
        vel: vel * side.forward(),
        confidence: 1.0,
    };
    let me = Me {
        pos: player.pos * side.forward(),
        vel: player.vel * side.forward(),
        heading: Vec2::polar(side.forward(), player.body),
        stamina: player.stamina.energy / settings.server.stamina_max.max(1.0),
        is_down: player.is_down() || !player.on_pitch,
        can_kick: player.can_kick(world.ball.pos, settings),
        is_goalie: player.goalie,
        may_move: is_lining_up(world.mode),
        ball: thing(world.ball.pos, world.ball.vel),
        mode: world.mode,
        side,
    };
    let others = |side| world.squad(side).filter(|it| it.id != id).map(|it| thing(it.pos, it.vel));
    put(&me, others(side), others(side.other()), out);
    mask.copy_from_slice(&allowed(&me, task.has_skills));
}

/// The others are from the nearest, since their numbers are often unknown.
pub fn of_beliefs(
    world: &fuss_soccer_team::World,
    task: &Task,
    out: &mut [f32],
    mask: &mut [bool],
) {
    let ball = world.ball;
    let me = Me {
        pos: world.me.pos,
        vel: world.me.vel,
        heading: Vec2::polar(1.0, world.me.body),
        stamina: world.me.stamina / world.rules.stamina_max.max(1.0),
        is_down: world.me.down > 0,
        can_kick: world.can_kick(),
        is_goalie: world.is_goalie(),
        may_move: is_lining_up(world.mode),
        ball: Thing { pos: ball.pos, vel: ball.vel, confidence: ball.confidence() },
        mode: world.mode,
        side: world.id.side(),
    };
    let mut others = Vec::from_iter(&world.others);
    others.sort_by(|a, b| a.pos.distance(me.pos).total_cmp(&b.pos.distance(me.pos)));
    let team = |is_mate| {
        let team = others.iter().filter(move |it| it.is_mate == is_mate);
        team.map(|it| Thing { pos: it.pos, vel: it.vel, confidence: it.confidence() })
    };
    put(&me, team(true), team(false), out);
    mask.copy_from_slice(&allowed(&me, task.has_skills));
}

fn is_lining_up(mode: PlayMode) -> bool {
    matches!(mode, PlayMode::BeforeKickOff | PlayMode::Goal(_))
}

/// `out` is all zeros, which stand for nobody.
fn put(
    me: &Me,
    mates: impl Iterator<Item = Thing>,
    opponents: impl Iterator<Item = Thing>,
    out: &mut [f32],
) {
    let from_body = |it: Vec2| Vec2::new(me.heading.dot(it), me.heading.cross(it));
    let (vel, ball_vel) = (from_body(me.vel), from_body(me.ball.vel));
    let [(ball, ball_distance), (goal, goal_distance)] = [me.ball.pos, THEIR_GOAL]
        .map(|it| (from_body(it - me.pos).with_length(1.0), it.distance(me.pos)));
    let restarter = me.mode.taker().or(me.mode.offender().map(Side::other));
    #[rustfmt::skip]
    let own: [f64; OWN_SIZE] = [
        me.pos.x / HALF_LENGTH, me.pos.y / HALF_WIDTH, me.heading.x, me.heading.y, vel.x, vel.y,
        me.stamina, me.is_down.into(), me.can_kick.into(),
        ball.x, ball.y, ball_distance / SCALE, 1.0 / (1.0 + ball_distance),
        ball_vel.x, ball_vel.y, me.ball.confidence,
        goal.x, goal.y, goal_distance / SCALE,
        (me.mode == PlayMode::PlayOn).into(), (restarter == Some(me.side)).into(),
        (restarter == Some(me.side.other())).into(), me.may_move.into(),
    ];
    let (first, rest) = out.split_at_mut(OWN_SIZE);
    first.copy_from_slice(&own.map(|it| it as f32));
    let slots = rest.as_chunks_mut::<OTHER_SIZE>().0;
    let (mate_slots, opponent_slots) = slots.split_at_mut(slots.len() / 2);
    let fill = |(slot, other): (&mut [f32; OTHER_SIZE], Thing)| {
        let (pos, vel) = (from_body(other.pos - me.pos) * (1.0 / SCALE), from_body(other.vel));
        *slot = [pos.x, pos.y, vel.x, vel.y, other.confidence].map(|it| it as f32);
    };
    mate_slots.iter_mut().zip(mates).for_each(fill);
    opponent_slots.iter_mut().zip(opponents).for_each(fill);
}

/// Which kinds can have any effect. To wait is always allowed.
fn allowed(me: &Me, has_skills: bool) -> [bool; Command::KINDS] {
    let (is_near, can_kick) = (me.pos.distance(me.ball.pos) < 2.5, me.can_kick);
    let mut mask = match has_skills {
        true => [true, true, true, can_kick, can_kick, can_kick, true],
        false => [true, true, true, can_kick, is_near, is_near && me.is_goalie, me.may_move],
    };
    mask[1..].iter_mut().for_each(|allowed| *allowed &= !me.is_down);
    mask
}
