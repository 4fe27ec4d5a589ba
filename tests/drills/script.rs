//! The language of drills. Each side has three players, who wait beside the pitch, and number 1 is
//! the goalie. A script is a list of steps with `;` between them:
//!
//! | Step | Does |
//! | --- | --- |
//! | `half_time=1` | sets an option, before anything else |
//! | `start`, `mode play_on`, `ball X Y [VX VY]`, `l2 X Y [BODY]` | as the trainer would |
//! | `l2 (kick 50 0)`, `coach (say ...)` | a player's or the left coach's command, and one cycle |
//! | `wait 30` | that many cycles |
//! | `ball?`, `l2?`, `l2 stamina?`, `l2 type?` | adds to the report |

use fuss_soccer_model::request::{Join, Kind, MoveBall, MovePlayer};
use fuss_soccer_model::settings::Options;
use fuss_soccer_model::{Nothing, PlayMode, PlayerId, Side, Vec2};
use fuss_soccer_wire::coach_command::{self, Role};
use fuss_soccer_wire::intent::Intent;
use fuss_soccer_wire::player_command;
use libfuss::Result;

use crate::drills::drill::Drill;

/// With this seed, a shoot-out at time 10 is at the right goal, and the left team begins.
const SEED: u64 = 6;
const NO_CHANCE: &str = "player_rand=0; ball_rand=0; kick_rand=0; tackle_exponent=1000; \
    foul_exponent=1000; foul_detect_probability=1; catchable_area_l_stretch_max=1";

#[track_caller]
pub fn check(script: &str, expected: &str) {
    let report = run(script).unwrap_or_else(|error| format!("cannot be run: {error}"));
    assert_eq!(report, expected, "{script}");
}

fn run(script: &str) -> Result<String> {
    let steps = NO_CHANCE.split(';').chain(script.split(';')).map(str::trim);
    let mut options = Options::default();
    for (name, value) in steps.clone().filter_map(|step| step.split_once('=')) {
        let known = Options::parameters().find(|known| known.name() == name).ok_or(name)?;
        options.set(known.full_name, value)?;
    }
    let mut drill = Drill::new(&options, SEED)?;
    for team in ["Left", "Right"] {
        for goalie in [true, false, false] {
            drill.request(Kind::Join(Join {
                team: team.into(),
                protocol: 19,
                goalie,
                side: None,
            }))?;
        }
    }
    drill.run(1)?;
    steps.filter(|step| !step.contains('=')).try_for_each(|step| perform(&mut drill, step))?;
    Ok(drill.report.join(", "))
}

fn perform(drill: &mut Drill, step: &str) -> Result {
    if let Some(question) = step.strip_suffix('?') {
        let answer = observe(drill, question)?;
        drill.report.push(format!("{question} {answer}"));
        return Ok(());
    }
    let (head, rest) = step.split_once(' ').unwrap_or((step, ""));
    let numbers: Vec<f64> = rest.split(' ').filter_map(|word| word.parse().ok()).collect();
    let pair = |at: usize| numbers.get(at..at + 2).map_or(Vec2::ZERO, |n| Vec2::new(n[0], n[1]));
    match head {
        "start" => drill.request(Kind::Start(Nothing {})),
        "mode" => drill.request(Kind::ChangeMode(PlayMode::from_name(rest).ok_or(step)?)),
        "ball" => drill.request(Kind::MoveBall(MoveBall { pos: pair(0), vel: pair(2) })),
        "wait" => drill.run(rest.parse()?),
        "coach" => {
            let role = Role::Coach(Side::Left);
            let request =
                coach_command::parse(rest, role)?.request(role, &drill.world, &drill.settings);
            drill.request(request.ok_or(step)??)?;
            drill.run(1)
        }
        name if rest.starts_with('(') => command(drill, player(name)?, rest),
        name => {
            let body = numbers.get(2).map(|degrees| degrees.to_radians());
            let placing = MovePlayer { player: player(name)?, pos: pair(0), body, vel: None };
            drill.request(Kind::MovePlayer(placing))
        }
    }
}

fn command(drill: &mut Drill, player: PlayerId, text: &str) -> Result {
    let (mut intent, command) = (Intent::default(), player_command::parse(text).next().flatten());
    match intent.obey(command.ok_or(text)?, &drill.world[player], &drill.settings.server) {
        None => drill.play(player, intent),
        Some(_) => Err(text.into()),
    }
}

/// Position, velocity and, for a player, the direction of the body.
fn observe(Drill { world, .. }: &Drill, question: &str) -> Result<String> {
    let numbers = match question.split_once(' ').unwrap_or((question, "")) {
        ("ball", _) => vec![world.ball.pos.x, world.ball.pos.y, world.ball.vel.x, world.ball.vel.y],
        (name, what) => {
            let one = &world[player(name)?];
            match what {
                "stamina" => vec![one.stamina.energy, one.stamina.effort, one.stamina.recovery],
                "type" => vec![one.player_type.into()],
                _ => vec![one.pos.x, one.pos.y, one.vel.x, one.vel.y, one.body.to_degrees()],
            }
        }
    };
    let shown = |number: &f64| ((number * 100.0).round() / 100.0 + 0.0).to_string();
    Ok(numbers.iter().map(shown).collect::<Vec<_>>().join(" "))
}

fn player(name: &str) -> Result<PlayerId> {
    Ok(PlayerId::from_name(name).ok_or(name)?)
}
