//! A team whose outfield players have a mind of their own: the nearest fetches the ball and kicks
//! it at the goal, and the others keep level with it. The library does all else.
//!
//! `fuss soccer match --left 'target/debug/examples/new-player {host}:{port} {name}'`

use fuss_soccer_team::skills::{self, FULL_POWER};
use fuss_soccer_team::tactics::{self, THEIR_GOAL};
use fuss_soccer_team::{Action, Agreement, Mind, PlayMode, Team, Vec2};

fn decide(mind: &Mind) -> Action {
    if mind.is_goalie() || mind.mode != PlayMode::PlayOn || mind.ball.confidence() < 0.8 {
        tactics::decide(mind)
    } else if mind.can_kick() {
        let is_in_range = mind.ball.pos.distance(THEIR_GOAL) < 20.0;
        skills::kick(mind, THEIR_GOAL, if is_in_range { 3.0 } else { 1.0 })
    } else if mind.is_first_to_ball() {
        skills::intercept(mind)
    } else {
        let number = f64::from(mind.id.number());
        let x = (mind.ball.pos.x + 3.0 * (number - 9.0)).max(-45.0).min(mind.offside_line() - 1.0);
        let place = Vec2::new(x, 10.0 * (number % 5.0 - 2.0));
        match mind.me.pos.distance(place) {
            3.0.. => skills::run_to(mind, place, 2.0, FULL_POWER / 2.0),
            _ => skills::turn_to(mind, mind.ball.pos),
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let server = arguments.next().unwrap_or("127.0.0.1:6000".into());
    let server = server.parse().map_err(|_| "give the server as IP:PORT")?;
    let name = arguments.next().unwrap_or("Newcomers".into());
    Ok(Team::join(server, &name, Agreement::default())?.play(decide)?)
}
