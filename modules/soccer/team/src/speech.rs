//! What to say, and whom to listen to. A player hears one teammate in a cycle.

use fuss_soccer_model::PlayMode;

use crate::call::{BallNews, Call};
use crate::mind::Wishes;
use crate::perception::{Other, Rumour, World};
use crate::race::Race;

/// Beyond this, a player's place is seen too inexactly to pass on.
const FARTHEST_NEWS: f64 = 30.0;

/// `world` already expects this cycle's action.
pub fn call(world: &World, wishes: &Wishes, ball_within: f64) -> Option<Call> {
    if ball_within <= 0.0 || world.mode == PlayMode::BeforeKickOff || world.mode.is_shoot_out() {
        return None;
    }
    let World { ball, me, .. } = world;
    let knows_ball =
        wishes.receiver.is_some() || ball.vel_age == 0 && world.ball_distance() < ball_within;
    // One who has the ball, or is about to, has more use for news of the players.
    let is_ours = ball.receiver.is_some() && wishes.receiver.is_none();
    let ball_news = (knows_ball && !is_ours).then(|| BallNews {
        pos: ball.pos + ball.vel,
        vel: ball.vel * world.rules.ball_decay,
        receiver: wishes.receiver,
    });
    let mut seen = Vec::from_iter(
        world.others.iter().filter(|it| it.age == 0 && it.pos.distance(me.pos) < FARTHEST_NEWS),
    );
    let remoteness = |it: &Other| it.pos.distance(ball.pos) + if it.is_mate { 15.0 } else { 0.0 };
    seen.sort_by(|a, b| remoteness(a).total_cmp(&remoteness(b)));
    let myself =
        Rumour { pos: me.pos + me.vel * 2.0, is_mate: true, number: Some(world.id.number()) };
    let others = seen.iter().map(|it| Rumour {
        pos: it.pos + it.vel * 2.0,
        is_mate: it.is_mate,
        number: it.number,
    });
    Some(Call { ball: ball_news, players: [myself].into_iter().chain(others).take(3).collect() })
}

/// The teammate who is first to the ball or, if that is us, those around it in turn.
pub fn attention(world: &World, race: &Race) -> Option<u32> {
    if race.mate.cycles < race.me.cycles {
        return race.mate_number;
    }
    let near = world.mates().filter(|it| {
        !it.is_goalie && it.pos.distance(race.me.point) < 30.0 && it.pos.x > race.me.point.x - 12.0
    });
    let turn = world.time as usize % near.clone().count().max(1);
    let mut numbers = Vec::from_iter(near.map(|it| it.number));
    numbers.sort_unstable();
    numbers.get(turn).copied().flatten()
}
