//! What to say, and whom to listen to. A player hears one teammate in a cycle.

use fuss_soccer_model::{PlayMode, Vec2};

use crate::call::{BallNews, Call};
use crate::mind::Wishes;
use crate::perception::{Other, Rumour, World, least};

/// Beyond this, a player's place is seen too inexactly to pass on.
const FARTHEST_NEWS: f64 = 30.0;
/// So early we begin to listen to the one whom the ball is rolling to.
const CYCLES_AHEAD: f64 = 3.0;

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
    let most_telling = |but: Option<usize>| {
        least(&world.others, |it| {
            let is_near = (it.pos - me.pos).length_squared() < FARTHEST_NEWS * FARTHEST_NEWS;
            let is_told = but.is_some_and(|index| std::ptr::eq(it, &world.others[index]));
            let remoteness = it.pos.distance(ball.pos) + 15.0 * f64::from(it.is_mate);
            ((it.age == 0) & is_near & !is_told, remoteness)
        })
    };
    let first = ball_news.is_none().then(|| most_telling(None)).flatten();
    let second = first.and_then(|_| most_telling(first));
    let myself =
        Rumour { pos: me.pos + me.vel * 2.0, is_mate: true, number: Some(world.id.number()) };
    let [first, second] = [first, second].map(|index| {
        index.map(|index| &world.others[index]).map(|it| Rumour {
            pos: it.pos + it.vel * 2.0,
            is_mate: it.is_mate,
            number: it.number,
        })
    });
    Some(Call { ball: ball_news, players: [Some(myself), first, second] })
}

/// The teammate who is nearest to where the ball is going or, if that is us, those around it in turn.
pub fn attention(world: &World) -> Option<u32> {
    let ball = world.ball.pos + world.ball.vel * CYCLES_AHEAD;
    let remoteness = |pos: Vec2| (pos - ball).length_squared();
    let counts = |it: &Other| it.is_mate & !it.is_goalie & it.number.is_some() & (it.age < 15);
    let nearest = &world.others[least(&world.others, |it| (counts(it), remoteness(it.pos)))?];
    if remoteness(nearest.pos) < remoteness(world.me.pos) {
        return nearest.number;
    }
    let is_around = |it: &Other| it.pos.distance(ball) < FARTHEST_NEWS && it.pos.x > ball.x - 12.0;
    let around = world.others.iter().filter(|it| counts(it) && is_around(it));
    let mut numbers = Vec::from_iter(around.flat_map(|it| it.number));
    numbers.sort_unstable();
    numbers.get(world.time as usize % numbers.len().max(1)).copied()
}
