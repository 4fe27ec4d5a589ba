//! The module that gives one team's orders. Its robots see the whole pitch, as in TeamBots.

mod opponents;
mod roles;
mod specialising;
mod view;

use fuss_sdk::{Channel, Cycle, Declaration, Module, Phase, Result};
use glam::DVec2;
use serde::Deserialize;

pub use self::specialising::{HISTORY, Specialists};
use self::specialising::{SPECIALISTS, specialise};
use self::view::View;
use crate::model::blocks::{GAME, ORDERS};
use crate::model::*;

/// The key of the side that each team has taken, so that a clash is told in the game's own terms.
const SIDES: Channel<i64> = Channel::new("soccerbots.sides");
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

#[derive(Deserialize)]
pub struct Team {
    side: Side,
    team: Strategy,
}

impl Module for Team {
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(Phase::named(Phase::SETUP)).writes(SIDES);
        let think = me.join_phase(phases::placed(phases::THINK)).reads(SIDES).reads(GAME);
        think.writes(ORDERS).updates(SPECIALISTS).writes(HISTORY);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let side = self.side.key();
        if cycle.phase() == Phase::SETUP {
            return cycle.upload(SIDES, side.cast_signed());
        }
        self.check_side(&cycle.download(SIDES)?)?;
        let views = self.views(cycle.download(GAME)?)?;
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
    fn check_side(&self, taken: &[&i64]) -> Result {
        if taken.iter().filter(|key| key.cast_unsigned() == self.side.key()).count() < 2 {
            return Ok(());
        }
        let [side, other] =
            [self.side, self.side.other()].map(|it| format!("{it:?}").to_lowercase());
        let advice = format!("Give one of them `side = \"{other}\"`.");
        Err(format!("two teams have `side = \"{side}\"`. {advice}").into())
    }

    /// From the pitch's coordinates to the team's, or back.
    fn turned(&self, vector: Vector) -> DVec2 {
        match self.side {
            Side::Left => vector.into(),
            Side::Right => -DVec2::from(vector),
        }
    }

    fn views(&self, game: &Game) -> Result<[View; PER_SIDE]> {
        let robots = |side| <[Robot; PER_SIDE]>::try_from(game.team(side));
        let (Ok(ours), Ok(theirs)) = (robots(self.side), robots(self.side.other())) else {
            let count = game.robots.len();
            return Err(format!("`soccerbots.game` has {count} robots, and must have ten").into());
        };
        let [team, opponents] = [ours, theirs].map(|robots| robots.map(|it| self.turned(it.pos)));
        Ok(std::array::from_fn(|index| {
            let (heading, ball) = (self.turned(ours[index].heading), self.turned(game.ball));
            View { index, me: team[index], heading, ball, team, opponents }
        }))
    }
}
