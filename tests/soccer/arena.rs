//! The learning environment beside the server.

use fuss_soccer_arena::{Arena, Command, STATE_SIZE, Task, put_state};
use fuss_soccer_model::blocks::{REQUESTS, WORLD};
use fuss_soccer_model::request::Kind;
use fuss_soccer_model::{PlayMode, PlayerId, Request, Side, World};
use libfuss::{Random, Trial};

use crate::soccer::client::Client;
use crate::soccer::free_ports;

const SEED: u64 = 5;

fn state_of(world: &World) -> Vec<f64> {
    let mut state = vec![0.0; STATE_SIZE];
    put_state(world, &mut state);
    state
}

/// It goes for the ball, or kicks or tackles it anywhere. The angle is in half turns.
fn command(world: &World, id: PlayerId, random: &mut Random) -> (i64, f64, String) {
    let player = &world[id];
    // Few bits, so that text and radians both keep them.
    let coarse = |half_turns: f64| (half_turns * 8.0).round() / 8.0;
    let (bearing, anywhere) = (
        coarse(player.bearing(world.ball.pos).to_degrees() / 180.0),
        coarse(random.uniform(-1.0, 1.0)),
    );
    match player.pos.distance(world.ball.pos) {
        ..1.0 => (3, anywhere, format!("(kick 100 {})", 180.0 * anywhere)),
        ..1.5 if random.chance(0.2) => (4, anywhere, format!("(tackle {})", 180.0 * anywhere)),
        _ if bearing != 0.0 => (2, bearing, format!("(turn {})", 180.0 * bearing)),
        _ => (1, 0.0, "(dash 100 0)".into()),
    }
}

#[test]
fn a_trajectory_is_the_servers_for_the_same_seed_and_commands() {
    let ids = Vec::from_iter(PlayerId::all().filter(|id| id.number() <= 3));
    let start = |id: &PlayerId| {
        format!(
            r#""{id}": {{"x": {}, "y": 1}}"#,
            -12.0 * id.side().forward() * f64::from(id.number())
        )
    };
    let players = Vec::from_iter(ids.iter().map(start)).join(",");
    let task = format!(r#"{{"game": "match", "players": {{{players}}}}}"#);
    let mut arena = Arena::new(Task::from_json(&task, false, false).unwrap(), 1, 1, false).unwrap();
    let first = arena.reset(&[true], Some(&[SEED]), None).states;

    let port = free_ports();
    let scenario = format!(
        "seed = {SEED}
        [modules]
        field.parameters = {{ server.synch_mode = true, player.allow_mult_default_type = true }}
        referee = {{}}
        coach = {{}}
        player-proxy.parameters = {{ port = {port}, synch_wait = 'forever', quiet = true }}"
    );
    let server = Trial::start(&fuss_sim::program(), &scenario).unwrap();
    let join = |id: &PlayerId| {
        let role = if id.number() == 1 { " (goalie)" } else { "" };
        Client::knock(
            port,
            &format!("(init {} (version 19){role})", id.side().pick("Left", "Right")),
        )
        .0
    };
    let mut clients = Vec::from_iter(ids.iter().map(join));
    let mut world = server.download(WORLD).unwrap();
    for &id in &ids {
        let row = &first[8 + 9 * id.index()..];
        (world[id].pos.x, world[id].pos.y, world[id].body, world[id].next_body) =
            (row[1], row[2], row[5], None);
    }
    server.upload(WORLD, world).unwrap();
    server
        .upload(
            REQUESTS,
            Request { kind: Some(Kind::Start(Default::default())), ..Request::default() },
        )
        .unwrap();
    crate::soccer::eventually(|| {
        (server.download(WORLD).unwrap().mode == PlayMode::KickOff(Side::Left)).then_some(())
    });

    let (mut random, mut modes) =
        (Random::new(1, "commands", 0, 0), std::collections::HashSet::new());
    for step in 0..1500 {
        let world = server.download(WORLD).unwrap();
        let commands = Vec::from_iter(ids.iter().zip(&mut clients).map(|(&id, client)| {
            let (kind, angle, text) = command(&world, id, &mut random);
            // The answer to `score` shows that the command has arrived.
            client.ask(&format!("{text}(done)(score)"), "(score ");
            Command::new(kind, [angle, 1.0]).unwrap()
        }));
        server.step(1).unwrap();
        let (ours, theirs) =
            (arena.step(&commands).states, state_of(&server.download(WORLD).unwrap()));
        let differences =
            Vec::from_iter(ours.iter().zip(&theirs).enumerate().filter(|(_, (a, b))| a != b));
        assert!(differences.is_empty(), "step {step}, in {}: {differences:?}", world.mode);
        modes.insert(world.mode);
    }
    assert!(modes.len() >= 5, "{modes:?}");
}
