//! A team whose outfield players have a mind of their own: the nearest fetches the ball and kicks
//! it at the goal, and the others keep level with it. The library does all else.

use fuss_soccer_team::skills::{self, FULL_POWER};
use fuss_soccer_team::tactics::{self, THEIR_GOAL};
use fuss_soccer_team::{Action, Agreement, Mind, PlayMode, Team, Vec2};

/// Called once a cycle for each player, with what that player believes.
fn decide(mind: &Mind) -> Action {
    if mind.is_goalie() || mind.mode != PlayMode::PlayOn || mind.ball.confidence() < 0.8 {
        tactics::decide(mind)
    } else if mind.can_kick() {
        let is_in_range = mind.ball.pos.distance(THEIR_GOAL) < 20.0;
        skills::kick(mind, THEIR_GOAL, if is_in_range { 3.0 } else { 1.0 })
    } else if mind.is_first_to_ball() {
        skills::intercept(mind)
    } else {
        let place = place(mind.id.number(), mind.ball.pos, mind.offside_line());
        match mind.me.pos.distance(place) {
            3.0.. => skills::run_to(mind, place, 2.0, FULL_POWER / 2.0),
            _ => skills::turn_to(mind, mind.ball.pos),
        }
    }
}

/// Where a player waits. The team attacks towards positive x.
fn place(number: u32, ball: Vec2, offside_line: f64) -> Vec2 {
    let number = f64::from(number);
    let x = (ball.x + 3.0 * (number - 9.0)).max(-45.0).min(offside_line - 1.0);
    Vec2::new(x, 10.0 * (number % 5.0 - 2.0))
}

/// Takes the server's IP:PORT, and the team's name.
fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let server = arguments.next().unwrap_or("127.0.0.1:6000".into());
    let server = server.parse().map_err(|_| "give the server as IP:PORT")?;
    let name = arguments.next().unwrap_or("Newcomers".into());
    Ok(Team::join(server, &name, Agreement::default())?.play(decide)?)
}

#[test]
fn a_forward_waits_ahead_of_the_ball_but_not_offside() {
    assert_eq!(place(11, Vec2::new(10.0, 0.0), 30.0).x, 16.0);
    assert_eq!(place(11, Vec2::new(10.0, 0.0), 12.0).x, 11.0);
}
