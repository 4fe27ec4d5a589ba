//! The module that gives one team's orders. Its robots see the whole pitch, as in TeamBots.

mod opponents;
mod roles;
mod specialising;
mod view;

use glam::DVec2;
use libfuss::{Cycle, Declaration, Module, Result};
use serde::Deserialize;

use self::view::View;
use crate::model::*;

/// By how much the centre-heavy team multiplies the centre's stimulus.
const CENTRE_WEIGHT: f64 = 3.0;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Strategy {
    Base,
    Specialising,
    CentreHeavy,
    Dave,
    Aik,
    Brian,
    Cd,
    Schema,
    Matti,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Side {
    Left,
    Right,
}

#[derive(Deserialize)]
pub struct Team {
    side: Side,
    team: Strategy,
}

impl Module for Team {
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(thinking()).reads(GAME).writes(ORDERS).updates(SPECIALISTS).writes(HISTORY);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let (side, views) = (self.side as u64, self.views(cycle.download(GAME)?)?);
        let orders = match self.team {
            Strategy::Base => views.map(|it| roles::fixed(&it)),
            Strategy::Specialising => specialise(cycle, side, &views, 1.0)?,
            Strategy::CentreHeavy => specialise(cycle, side, &views, CENTRE_WEIGHT)?,
            Strategy::Dave => views.map(|it| opponents::dave(&it)),
            Strategy::Aik => views.map(|it| opponents::aik(&it)),
            Strategy::Brian => views.map(|it| opponents::brian(&it)),
            Strategy::Cd => views.map(|it| opponents::cd(&it)),
            Strategy::Schema => views.map(|it| opponents::schema(&it)),
            Strategy::Matti => views.map(|it| opponents::matti(&it)),
        };
        let robots = orders.map(|it| Order { way: self.turned(it.way).into(), ..it }).into();
        cycle.upload(ORDERS, (side, Orders { robots }))
    }
}

impl Team {
    /// From the pitch's coordinates to the team's, or back.
    fn turned(&self, vector: Vector) -> DVec2 {
        match self.side {
            Side::Left => vector.into(),
            Side::Right => -DVec2::from(vector),
        }
    }

    fn views(&self, game: &Game) -> Result<[View; PER_SIDE]> {
        let (teams @ [_, _], []) = game.robots.as_chunks::<PER_SIDE>() else {
            return Err("the game must have ten robots. Add the module `bots-field`.".into());
        };
        let (ours, theirs) = (teams[self.side as usize], teams[1 - self.side as usize]);
        let [team, opponents] = [ours, theirs].map(|robots| robots.map(|it| self.turned(it.pos)));
        Ok(std::array::from_fn(|index| {
            let (heading, ball) = (self.turned(ours[index].heading), self.turned(game.ball));
            View { index, me: team[index], heading, ball, team, opponents }
        }))
    }
}

/// The goalkeeper, like a queen, takes no part in the division of labour.
fn specialise(
    cycle: &mut Cycle,
    side: u64,
    views: &[View; PER_SIDE],
    centre_weight: f64,
) -> Result<[Order; PER_SIDE]> {
    let mut team = cycle.download(SPECIALISTS)?.get(side).cloned().unwrap_or_default();
    team.robots.resize_with(PER_SIDE - 1, Specialist::default);
    let mut random = cycle.random("tasks", side);
    let orders = views.map(|view| match view.index.checked_sub(1) {
        Some(index) => {
            specialising::play(&view, &mut team.robots[index], centre_weight, &mut random)
        }
        None => view.keep_goal(),
    });
    if cycle.time().as_millis().is_multiple_of(2000) {
        cycle.upload(HISTORY, (2 * cycle.time().as_secs() + side, team.clone()))?;
    }
    cycle.upload(SPECIALISTS, (side, team)).map(|()| orders)
}
