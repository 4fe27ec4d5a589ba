//! Staged situations for the built-in players, on the real field and with their real senses.

use fuss_soccer_model::blocks::{REQUESTS, THOUGHTS, WORLD};
use fuss_soccer_model::request::Kind;
use fuss_soccer_model::{PlayMode, Player, PlayerId, Request, Thought, Vec2, World};
use libfuss::{Program, Random, Trial};

use crate::soccer::{eventually, free_ports};

/// The cycles in which all stand still and look around.
const WARM_UP: u32 = 8;

pub fn at(x: f64, y: f64) -> Vec2 {
    Vec2::new(x, y)
}

/// Those who are not named stay off the pitch. There is no offside.
#[derive(Default)]
pub struct Stage {
    pub ball: Vec2,
    pub ball_vel: Vec2,
    /// Each begins facing the ball.
    pub players: Vec<(&'static str, Vec2)>,
    /// Those who never move.
    pub dummies: Vec<(&'static str, Vec2)>,
    /// Open play by default.
    pub mode: Option<PlayMode>,
    /// The left team's.
    pub team_file: &'static str,
}

pub struct Drill(Trial);

impl Stage {
    pub fn begin(self, seed: u64) -> Drill {
        let scenario = format!(
            "seed = {seed}
            [modules]
            field.parameters.server = {{ synch_mode = true, use_offside = false }}
            referee = {{}}
            coach = {{}}
            [modules.player-proxy.parameters]
            builtin = {{ left = 'Left', right = 'Right' }}
            team_files.left = {:?}
            expect_players = 22
            synch_wait = 'forever'
            disclose = 2
            quiet = true
            port = {}",
            self.team_file,
            own_ports()
        );
        let program = fuss_soccer_commands::add_modules(Program::new());
        let drill = Drill(Trial::start(&program, &scenario).unwrap());
        drill.0.step(2).unwrap();
        let kind = Some(Kind::ChangeMode(self.mode.unwrap_or(PlayMode::PlayOn)));
        drill.0.upload(REQUESTS, Request { kind, ..Request::default() }).unwrap();
        drill.0.step(1).unwrap();
        // Twice, since the commands that were already sent still move them.
        for cycles in [1, WARM_UP] {
            drill.change(|world| self.arrange(world));
            drill.0.step(cycles.into()).unwrap();
        }
        drill.change(|world| world.ball.vel = self.ball_vel);
        drill
    }

    fn arrange(&self, world: &mut World) {
        world.ball.pos = self.ball;
        for player in &mut world.players {
            let find = |cast: &[(&str, Vec2)]| {
                cast.iter().find(|(name, _)| *name == player.id.name()).map(|it| it.1)
            };
            let (active, dummy) = (find(&self.players), find(&self.dummies));
            let Some(pos) = active.or(dummy) else {
                player.leave_pitch();
                continue;
            };
            player.place(pos);
            player.body = (self.ball - pos).angle();
            player.foul_cycles = if active.is_some() { WARM_UP } else { u32::MAX / 4 };
        }
    }
}

impl Drill {
    pub fn world(&self) -> World {
        self.0.download(WORLD).unwrap()
    }

    pub fn change(&self, change: impl FnOnce(&mut World)) {
        let mut world = self.world();
        change(&mut world);
        self.0.upload(WORLD, world).unwrap();
    }

    pub fn after(&self, cycles: u64) -> World {
        self.0.step(cycles).unwrap();
        self.world()
    }

    /// Whether it comes true within so many cycles.
    pub fn sees(&self, cycles: u64, mut event: impl FnMut(&World) -> bool) -> bool {
        (0..cycles).any(|_| event(&self.after(1)))
    }

    pub fn thought(&self, name: &str) -> Thought {
        let index = PlayerId::from_name(name).unwrap().index() as u64;
        self.0.download(THOUGHTS).unwrap().remove(&index).unwrap()
    }
}

/// The same for all drills of a test, as soon as the last has let go of them.
fn own_ports() -> u16 {
    thread_local!(static FIRST: u16 = free_ports());
    let first = FIRST.with(|first| *first);
    let is_free = |port| std::net::UdpSocket::bind(("127.0.0.1", port)).is_ok();
    eventually(|| (first..first + 3).all(is_free).then_some(first))
}

pub fn player<'a>(world: &'a World, name: &str) -> &'a Player {
    &world[PlayerId::from_name(name).unwrap()]
}

pub fn has_ball(world: &World, name: &str) -> bool {
    player(world, name).pos.distance(world.ball.pos) < 1.1
}

/// Over some seeded tries.
pub fn mean(tries: u64, mut measure: impl FnMut(u64, &mut Random) -> f64) -> f64 {
    let results = (1..=tries).map(|seed| measure(seed, &mut Random::new(seed, "drill", 0, 0)));
    results.sum::<f64>() / tries as f64
}
