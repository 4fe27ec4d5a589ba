//! One thing that a player could do with the ball.

use fuss_soccer_model::Vec2;

use super::forecast::Forecast;
use crate::action::Action;
use crate::mind::Mind;
use crate::skills;
use crate::tactics::THEIR_GOAL;

#[derive(Clone, Copy)]
pub enum Deed {
    Kick {
        vel: Vec2,
        receiver: Option<u32>,
        /// A first touch must set the ball up.
        takes_two: bool,
    },
    Dribble {
        vel: Vec2,
    },
    /// Goes on with a dribble, without a kick.
    Follow,
    Shield {
        vel: Vec2,
    },
    /// Leaves the ball at our feet, and turns to their goal.
    LookUp,
}

#[derive(Clone, Copy)]
pub struct Choice {
    pub deed: Deed,
    pub forecast: Forecast,
}

impl Choice {
    /// The ball's velocity after it.
    pub fn vel(&self, mind: &Mind) -> Vec2 {
        match self.deed {
            Deed::Kick { vel, .. } | Deed::Dribble { vel } | Deed::Shield { vel } => vel,
            Deed::Follow | Deed::LookUp => mind.ball.vel,
        }
    }

    pub fn describe(&self, mind: &Mind) -> String {
        let end = mind.spot(self.forecast.end);
        match self.deed {
            Deed::Kick { .. } if self.forecast.scored > self.forecast.kept => "Shoot".into(),
            Deed::Kick { .. } if !self.forecast.is_hopeful() => "Clear the ball".into(),
            Deed::Kick { receiver: Some(number), .. } => format!("Pass to {number} at {end}"),
            Deed::Kick { .. } => format!("Pass to {end}"),
            Deed::Dribble { .. } | Deed::Follow => format!("Dribble to {end}"),
            Deed::Shield { .. } => "Shield the ball".into(),
            Deed::LookUp => "Keep the ball and look up".into(),
        }
    }

    pub fn carry_out(&self, mind: &Mind) -> Action {
        let (me, Forecast { end, cycles, .. }) = (Some(mind.id.number()), self.forecast);
        let (action, receiver) = match self.deed {
            Deed::Kick { vel, receiver, takes_two: false } => (skills::push(mind, vel), receiver),
            Deed::Kick { vel, .. } => {
                mind.look_at(mind.ball.pos + vel * 5.0);
                (skills::kick(mind, mind.ball.pos + vel * 6.0, vel.length()), me)
            }
            Deed::Dribble { vel } | Deed::Shield { vel } => (skills::push(mind, vel), me),
            Deed::Follow => (skills::meet(mind, end, cycles as u32, mind.kick_range()), me),
            Deed::LookUp => (skills::turn_to(mind, THEIR_GOAL), me),
        };
        mind.play_to(receiver);
        action
    }
}
