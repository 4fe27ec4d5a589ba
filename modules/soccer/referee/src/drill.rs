//! A module that starts a match from a moment of another, and ends it early.

use std::collections::BTreeMap;
use std::f64::consts::PI;

use fuss_sdk::{Cycle, Declaration, Module, Phase, Result, Value};
use fuss_soccer_model::blocks::*;
use fuss_soccer_model::{PlayMode, Player, PlayerId, Side, Vec2, World, phases};
use serde::{Deserialize, Serialize};

use crate::court::Court;
use crate::judge;

const DRILL: &str = "drill";
/// The cycles since kick-off in which the moment has been set up.
const HELD: Value<i64> = Value::new("soccer.drill-held");
/// Players get so many cycles to see where they are, in a mode in which the clock stands and
/// nobody may kick. Before kick-off they would not trust their eyes.
const LOOK_AROUND: i64 = 15;
const HOLDING: PlayMode = PlayMode::BackPass(Side::Left);

#[derive(Deserialize)]
pub struct Drill {
    from: Moment,
    /// It also ends at a goal.
    cycles: u32,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct Moment {
    mode: String,
    ball: Motion,
    /// Those on the pitch, by names such as l7.
    players: BTreeMap<String, Pose>,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
struct Motion {
    pos: [f64; 2],
    vel: [f64; 2],
}

#[derive(Clone, Copy, Deserialize, Serialize)]
struct Pose {
    motion: Motion,
    /// In radians.
    body: f64,
    stamina: f64,
    recovery: f64,
    capacity: f64,
}

impl Moment {
    /// Only while the ball is in play, or waits for a kick. Mirrored, each side has the other's part.
    pub fn of(world: &World, is_mirrored: bool) -> Option<Self> {
        use PlayMode::*;
        let turn = if is_mirrored { -1.0 } else { 1.0 };
        let part = |side: Side| if is_mirrored { side.other() } else { side };
        let mode = match world.mode {
            PlayOn | DropBall => PlayOn,
            KickOff(side) => KickOff(part(side)),
            KickIn(side) => KickIn(part(side)),
            CornerKick(side) => CornerKick(part(side)),
            GoalKick(side) => GoalKick(part(side)),
            FreeKick(side) => FreeKick(part(side)),
            IndirectFreeKick(side) => IndirectFreeKick(part(side)),
            _ => return None,
        };
        let turned = |it: Vec2| [it.x * turn, it.y * turn];
        let motion = |pos, vel| Motion { pos: turned(pos), vel: turned(vel) };
        let pose = |it: &Player| {
            let body = if is_mirrored { it.body - PI.copysign(it.body) } else { it.body };
            let (stamina, recovery, capacity) =
                (it.stamina.energy, it.stamina.recovery, it.stamina.capacity);
            let pose = Pose { motion: motion(it.pos, it.vel), body, stamina, recovery, capacity };
            Some((PlayerId::new(part(it.side()), it.id.number())?.name().into(), pose))
        };
        let (ball, players) =
            (motion(world.ball.pos, world.ball.vel), world.on_pitch().filter_map(pose).collect());
        Some(Self { mode: mode.name().into(), ball, players })
    }

    /// The mode, if all is as a match could have it.
    fn check(&self) -> Result<PlayMode> {
        let motions = self.players.values().map(|pose| pose.motion).chain([self.ball]);
        let lengths = motions.flat_map(|it| [it.pos, it.vel]).flatten();
        let rest =
            self.players.values().flat_map(|it| [it.body, it.stamina, it.recovery, it.capacity]);
        let is_sound = lengths.chain(rest).all(f64::is_finite)
            && self.players.keys().all(|it| PlayerId::from_name(it).is_some());
        let mode = PlayMode::from_name(&self.mode).filter(|_| is_sound);
        Ok(mode.ok_or("its moment is damaged. Give --from a log and a cycle again.")?)
    }

    /// At rest, until it `is_released`.
    fn place(&self, world: &mut World, is_released: bool) {
        let vector = |[x, y]: [f64; 2]| Vec2::new(x, y);
        let state =
            |it: Motion| (vector(it.pos), if is_released { vector(it.vel) } else { Vec2::ZERO });
        (world.ball.pos, world.ball.vel) = state(self.ball);
        for player in world.on_pitch_mut() {
            let Some(pose) = self.players.get(player.id.name()) else { continue };
            ((player.pos, player.vel), player.body) = (state(pose.motion), pose.body);
            let stamina = &mut player.stamina;
            (stamina.energy, stamina.recovery, stamina.capacity) =
                (pose.stamina, pose.recovery, pose.capacity);
        }
    }

    /// Without a mode, all is held where it is.
    fn set_up(&self, court: &mut Court, mode: Option<PlayMode>) {
        let present = Vec::from_iter(court.world.on_pitch().map(|player| player.id));
        for id in present.into_iter().filter(|id| !self.players.contains_key(id.name())) {
            court.show_card(id, true);
        }
        self.place(&mut court.world, mode.is_some());
        court.notes.last_ball = court.ball();
        if court.mode() != mode.unwrap_or(HOLDING) {
            court.world.restarting = mode.and_then(PlayMode::restarter);
            court.set_mode(mode.unwrap_or(HOLDING));
        }
    }
}

impl Module for Drill {
    /// After the coaches, whose substitutions at kick-off would restore stamina.
    fn declare(&self, me: &mut Declaration) {
        let phase = me.join_phase(Phase::after(DRILL, phases::FIELD, 60)).reads(SETTINGS);
        phase.updates(HELD).updates(WORLD).updates(NOTEBOOK).writes(NEWS);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let (world, held) = (cycle.download(WORLD)?, *cycle.download(HELD)?);
        let is_starting = held <= LOOK_AROUND;
        let is_over = matches!(world.mode, PlayMode::Goal(_)) || world.clock.time >= self.cycles;
        if matches!(world.mode, PlayMode::BeforeKickOff | PlayMode::TimeOver)
            || !(is_starting || is_over)
        {
            return Ok(());
        }
        let notes = cycle.download(NOTEBOOK)?.clone();
        let mut court = judge::open(world.clone(), notes, cycle.download(SETTINGS)?, DRILL);
        if is_starting {
            let mode = self.from.check()?;
            self.from.set_up(&mut court, (held == LOOK_AROUND).then_some(mode));
            cycle.upload(HELD, held + 1)?;
        } else {
            court.call("time_up");
            court.set_mode(PlayMode::TimeOver);
        }
        court.news.into_iter().try_for_each(|news| cycle.upload(NEWS, news))?;
        cycle.upload(WORLD, court.world)?;
        cycle.upload(NOTEBOOK, court.notes)
    }
}
