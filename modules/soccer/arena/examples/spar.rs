//! Plays a match between two built-in teams, and prints what `experiments/train_team` learns from.
//!
//! Its arguments are the seed and, for each team, how many play and the text of its file.

use fuss_sdk::Result;
use fuss_soccer_arena::{Arena, Command, Interface, Kind, Task};
use fuss_soccer_model::play::Kind as Play;
use fuss_soccer_model::{PlayMode, PlayerId, Side};
use serde_json::{Map, json};

/// A small team has the first of these numbers.
const SELECTION: [u32; 11] = [1, 11, 2, 6, 9, 3, 10, 7, 8, 4, 5];

fn main() -> Result {
    let arguments = <[String; 5]>::try_from(Vec::from_iter(std::env::args().skip(1)));
    let [seed, left_size, left, right_size, right] =
        arguments.map_err(|_| "give a seed and, for each team, its size and its file's text")?;
    let task = task([left_size.parse()?, right_size.parse()?], [&left, &right])?;
    let interface = Interface { kinds: vec![Kind::Builtin], ..Interface::default() };
    let mut arena = Arena::new(vec![task], &[0], interface, 1, false)?;
    arena.reset(&[true], Some(&[seed.parse()?]), None);
    let mut as_built_in = Command::default();
    as_built_in.kind = Kind::Builtin;

    let (mut steps, mut choices) = (Vec::new(), [Vec::new(), Vec::new()]);
    while arena.world(0).mode != PlayMode::TimeOver {
        arena.step(&[as_built_in]);
        for (player, signs) in arena.signs(0) {
            choices[player.side().pick(0, 1)].push(json!({ "step": steps.len(), "signs": signs }));
        }
        let (world, plays) = (arena.world(0), &arena.evidence(0).1.plays);
        let touches =
            plays.iter().filter(|it| matches!(it.kind(), Play::Kick | Play::Tackle | Play::Catch));
        steps.push(json!({
            "is_open_play": world.mode == PlayMode::PlayOn,
            "has_touched": Side::BOTH.map(|side| touches.clone().any(|it| it.player.side() == side)),
            "score": [world.left.score, world.right.score],
        }));
    }
    println!("{}", json!({ "steps": steps, "choices": choices }));
    Ok(())
}

/// A task needs an agent, so the left goalie is one.
fn task([left_size, right_size]: [usize; 2], [left, right]: [&str; 2]) -> Result<Task> {
    let plays = |id: &PlayerId| {
        SELECTION.iter().take(id.side().pick(left_size, right_size)).any(|&it| it == id.number())
    };
    let player = |id: PlayerId| {
        (id.name().into(), json!({ "by": if id.index() == 0 { "agent" } else { "builtin" } }))
    };
    let task = json!({
        "game": "match",
        "mode": "before_kick_off",
        "types": "coach",
        "players": Map::from_iter(PlayerId::all().filter(plays).map(player)),
        "teams": { "left": left, "right": right },
    });
    Task::from_json(&task.to_string())
}
