//! The learning environment beside the server.

use fuss_soccer_arena::{Arena, EVENTS, Interface, Kind as Skill, STATE_SIZE, Task, put_state};
use fuss_soccer_model::blocks::{REQUESTS, WORLD};
use fuss_soccer_model::request::Kind;
use fuss_soccer_model::{
    Head, PlayMode, PlayerId, Request, Settings, Side, ViewWidth, World, pitch,
};
use fuss_soccer_senses::Gaze;
use fuss_soccer_wire::body::Sensing;
use fuss_soccer_wire::percept::{Body, Percept};
use fuss_soccer_wire::see::put_see;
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
    let (tasks, how) = (vec![Task::from_json(&task).unwrap()], Interface::default());
    let mut arena = Arena::new(tasks, &[0], how.clone(), 1, false).unwrap();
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
            how.command(kind, [angle, 1.0], [0; 4]).unwrap()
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

/// Of agents who do as the built-in player would, against that. `more` is for the task and the scenario.
fn play_beside_the_server(cycles: u32, [more_keys, more_modules]: [&str; 2]) -> (World, usize) {
    let player =
        |id: PlayerId| format!(r#""{id}": {{"by": "{}"}}"#, id.side().pick("agent", "builtin"));
    let players = Vec::from_iter(PlayerId::all().map(player)).join(",");
    let task = format!(
        r#"{{"game": "match", "mode": "before_kick_off", "types": "coach", {more_keys} "players": {{{players}}}}}"#
    );
    let how = Interface { is_noisy: true, kinds: vec![Skill::Builtin], ..Interface::default() };
    let commands = [how.command(0, [0.0; 2], [0; 4]).unwrap(); 11];
    let mut arena = Arena::new(vec![Task::from_json(&task).unwrap()], &[0], how, 1, false).unwrap();
    arena.reset(&[true], Some(&[SEED]), None);

    let scenario = format!(
        "seed = {SEED}
        [modules]
        referee = {{}}
        coach = {{}}
        {more_modules}
        player-proxy.parameters = {{ port = {}, builtin = {{ left = 'Left', right = 'Right' }}, expect_players = 22, quiet = true }}
        [modules.field.parameters.server]
        synch_mode = true
        auto_mode = true
        kick_off_wait = 5
        nr_extra_halfs = 0
        penalty_shoot_outs = false",
        free_ports()
    );
    let server = Trial::start(&fuss_sim::program(), &scenario).unwrap();
    let (mut fouls, mut has_call) = (0, false);
    while arena.world(0).mode != PlayMode::TimeOver && arena.world(0).clock.time < cycles {
        server.step(1).unwrap();
        // The server has served an added referee's request by now, and the arena does in its next step.
        if !has_call {
            assert_eq!(arena.world(0), &server.download(WORLD).unwrap());
        }
        let events = arena.step(&commands).events;
        let foul = EVENTS.iter().position(|&it| it == "foul").unwrap();
        has_call = !more_keys.is_empty() && events.chunks(EVENTS.len()).any(|it| it[foul]);
        fouls += usize::from(has_call);
    }
    (arena.world(0).clone(), fouls)
}

#[test]
fn an_added_referee_has_the_same_effect_as_on_the_server() {
    for penalty in ["free-kick", "beam"] {
        let key = format!(r#""charging": {{"penalty": "{penalty}"}},"#);
        let module = format!("charging-referee.parameters.penalty = '{penalty}'");
        assert!(play_beside_the_server(900, [&key, &module]).1 >= 2);
    }
}

#[test]
fn a_whole_match_with_noisy_senses_speech_and_types_is_the_servers() {
    let World { clock, players, .. } = play_beside_the_server(u32::MAX, ["", ""]).0;
    assert!(clock.time >= 6000 && players.iter().all(|it| it.head.says > 1000));
    assert!(players.iter().all(|it| (it.player_type > 0) != it.goalie));
}

#[test]
fn what_a_player_perceives_is_what_it_would_read() {
    let players = Vec::from_iter(
        PlayerId::all().map(|id| format!(r#""{id}": {{"x": [-55, 55], "y": [-36, 36]}}"#)),
    );
    let task =
        format!(r#"{{"game": "match", "mode": "play_on", "players": {{{}}}}}"#, players.join(","));
    let (how, settings) = (Interface::default(), Settings::default());
    let mut arena =
        Arena::new(vec![Task::from_json(&task).unwrap()], &[0], how.clone(), 1, false).unwrap();
    let (mut random, landmarks) = (Random::new(1, "commands", 0, 0), pitch::landmarks(14.02));
    for step in 0..200 {
        let mut any = |id| {
            let (kind, angle, _) = command(arena.world(0), id, &mut random);
            how.command(kind, [angle, 1.0], [0; 4]).unwrap()
        };
        let commands = Vec::from_iter(PlayerId::all().map(&mut any));
        arena.step(&commands);
        let world = arena.world(0);
        for player in world.on_pitch() {
            let mut head =
                Head { attention: PlayerId::new(player.side(), step % 12), ..player.head };
            head.set_view_width(
                [ViewWidth::Narrow, ViewWidth::Normal, ViewWidth::Wide][step as usize % 3],
            );
            let sensing = Sensing { world, settings: &settings, player, head: &head, protocol: 19 };
            let gaze = || Gaze::new(sensing, step % 2 == 0, random.clone());
            let (mut body, mut see, mut sight) = (String::new(), String::new(), Vec::new());
            sensing.put_body(&mut body, true);
            put_see(&mut see, 0, |see| gaze().look(&landmarks, see));
            gaze().percept(&landmarks, &mut sight);
            let read = |text| Percept::read(text, &world[player.side()].name);
            assert_eq!(read(&body), Some(Percept::Body(Body::of(&sensing))));
            assert_eq!(read(&see), Some(Percept::Sight(sight.into())));
        }
    }
}
