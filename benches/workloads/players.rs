//! Two scripted teams. All 22 players act in every cycle, as the yardstick's clients do: they dash
//! twice and turn. Each team's nearest goes for the ball and shoots, so that the referee has work.

use fuss_soccer_model::blocks::*;
use fuss_soccer_model::pitch::HALF_LENGTH;
use fuss_soccer_model::request::{Join, Kind};
use fuss_soccer_model::{
    Action, Orders, Player, Polar, Request, Side, Vec2, World, action, phases,
};
use libfuss::{Cycle, Declaration, Module, Phase, Result};

#[derive(serde::Deserialize)]
pub struct Players;

impl Module for Players {
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(Phase::named(Phase::SETUP)).writes(REQUESTS);
        let play = me.join_phase(phases::placed(phases::PLAYER)).reads(SETTINGS).reads(WORLD);
        play.writes(ORDERS).writes(ACTIONS);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        if cycle.phase() == Phase::SETUP {
            return [["Left"; 11], ["Right"; 11]].concat().into_iter().try_for_each(|team| {
                let join = Join { team: team.into(), protocol: 19, goalie: false, side: None };
                cycle.upload(
                    REQUESTS,
                    Request { kind: Some(Kind::Join(join)), ..Request::default() },
                )
            });
        }
        let (world, settings) = (cycle.download(WORLD)?, cycle.download(SETTINGS)?);
        let way = |player: &&Player| (player.pos - world.ball.pos).length_squared().to_bits();
        let chasers = Side::BOTH.map(|side| world.squad(side).min_by_key(way).map(|one| one.id));
        for player in world.on_pitch() {
            let mut orders = Orders { turn_neck: Some(0.0), ..Orders::default() };
            let act = |kind| Action { player: player.id, kind: Some(kind) };
            if cycle.step() == 0 {
                cycle.upload(ACTIONS, act(line_up(player)))?;
            } else if player.can_kick(world.ball.pos, settings) {
                cycle.upload(ACTIONS, act(shoot(player)))?;
            } else {
                run(player, chasers.contains(&Some(player.id)), world, &mut orders);
            }
            cycle.upload(ORDERS, (player.id.index() as u64, orders))?;
        }
        Ok(())
    }
}

fn line_up(player: &Player) -> action::Kind {
    let (row, column) = (f64::from(player.id.number() % 4), f64::from(player.id.number() % 3));
    action::Kind::MoveTo(Vec2::new(-1.0 - 14.0 * row, 18.0 * column - 18.0))
}

fn shoot(player: &Player) -> action::Kind {
    let goal = Vec2::new(HALF_LENGTH * player.side().forward(), 0.0);
    action::Kind::Kick(Polar { length: 100.0, direction: player.bearing(goal).to_degrees() })
}

fn run(player: &Player, chases: bool, world: &World, orders: &mut Orders) {
    let (turn, power) = if chases {
        let degrees = player.bearing(world.ball.pos).to_degrees();
        ((degrees.abs() > 15.0).then_some(degrees), 100.0)
    } else {
        ((world.clock.time + player.id.number()).is_multiple_of(3).then_some(70.0), 40.0)
    };
    let leg = turn.is_none().then_some(Polar { length: power, direction: 0.0 });
    (orders.turn, orders.left_leg, orders.right_leg) = (turn, leg, leg);
}
