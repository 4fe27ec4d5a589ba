//! Two scripted teams that play badly in every way, so that most rules have work. They never
//! change, and so a digest that moves with them has moved for the simulator's sake.

use fuss_soccer_model::action::{Kind as Deed, Tackle};
use fuss_soccer_model::blocks::*;
use fuss_soccer_model::request::{Join, Kind};
use fuss_soccer_model::{Action, Orders, Player, Polar, Request, Settings, Vec2, World, phases};
use libfuss::{Cycle, Data, Declaration, Module, Phase, Random, Result, Value};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// A hash of every cycle so far, so that the last digest vouches for them all.
const COURSE: Value<i64> = Value::new("course");

#[derive(serde::Deserialize)]
pub struct Players {
    sizes: [usize; 2],
}

impl Module for Players {
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(Phase::named(Phase::SETUP)).writes(REQUESTS);
        let play = me.join_phase(phases::placed(phases::PLAYER)).reads(SETTINGS).reads(WORLD);
        play.reads(NOTEBOOK).updates(COURSE).writes(ORDERS).writes(ACTIONS);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        if cycle.phase() == Phase::SETUP {
            return self.join(cycle);
        }
        let (world, settings) = (cycle.download(WORLD)?, cycle.download(SETTINGS)?);
        let state = [world.to_bytes(), cycle.download(NOTEBOOK)?.to_bytes()].concat();
        let course = xxh3_64_with_seed(&state, cycle.download(COURSE)?.cast_unsigned());
        cycle.upload(COURSE, course.cast_signed())?;
        for player in world.on_pitch() {
            let random = &mut cycle.random("script", player.id.index() as u64);
            let deed = deed(player, world, settings, random);
            let orders =
                if deed.is_none() { run(player, world, random) } else { Orders::default() };
            cycle.upload(ORDERS, (player.id.index() as u64, orders))?;
            if deed.is_some() {
                cycle.upload(ACTIONS, Action { player: player.id, kind: deed })?;
            }
        }
        Ok(())
    }
}

impl Players {
    fn join(&self, cycle: &mut Cycle) -> Result {
        for (team, size) in ["Left", "Right"].into_iter().zip(self.sizes) {
            for index in 0..size {
                let join = Join { team: team.into(), protocol: 19, goalie: index == 0, side: None };
                let request = Request { kind: Some(Kind::Join(join)), ..Request::default() };
                cycle.upload(REQUESTS, request)?;
            }
        }
        Ok(())
    }
}

/// Where it lurks, in its team's own coordinates. The forwards' places are offside.
fn post(player: &Player) -> Vec2 {
    let number = f64::from(player.id.number());
    Vec2::new(9.6 * number - 58.0, if player.goalie { 0.0 } else { number * 23.0 % 60.0 - 30.0 })
}

fn deed(player: &Player, world: &World, settings: &Settings, random: &mut Random) -> Option<Deed> {
    let (ball, forward) = (world.ball.pos, player.side().forward());
    let aim = Vec2::new(55.0 * forward, ball.y * random.uniform(-1.0, 1.5));
    let (length, direction) = (random.uniform(20.0, 120.0), player.bearing(aim).to_degrees());
    Some(match player.pos.distance(ball) {
        _ if world.mode.stops_clock() && random.chance(0.3) => Deed::MoveTo(post(player) / 2.0),
        ..1.5 if player.goalie && random.chance(0.5) => {
            Deed::Catch(player.bearing(ball).to_degrees())
        }
        ..2.0 if random.chance(0.1) => Deed::Tackle(Tackle { direction, foul: random.chance(0.2) }),
        ..3.0 if player.can_kick(ball, settings) || random.chance(0.1) => {
            Deed::Kick(Polar { length, direction })
        }
        _ => return None,
    })
}

fn run(player: &Player, world: &World, random: &mut Random) -> Orders {
    let way = |it: &Player| it.pos.distance(world.ball.pos);
    let is_nearest = world.squad(player.side()).all(|mate| way(mate) >= way(player));
    let goal = if is_nearest { world.ball.pos } else { post(player) * player.side().forward() };
    let bearing = player.bearing(goal).to_degrees();
    let mut any_dash = || {
        let dash = Polar {
            length: random.uniform(-120.0, 120.0),
            direction: random.uniform(-200.0, 200.0),
        };
        random.chance(0.8).then_some(dash)
    };
    let (wild, straight) =
        ((any_dash(), any_dash()), Some(Polar { length: 100.0, direction: 0.0 }));
    let (turn, (left_leg, right_leg)) = match random.below(12) {
        0 => (None, wild),
        1 => (None, (wild.0, wild.0)),
        _ if bearing.abs() > 15.0 => (Some(bearing), (None, None)),
        _ => (None, (straight, straight)),
    };
    Orders { turn, left_leg, right_leg, ..Orders::default() }
}
