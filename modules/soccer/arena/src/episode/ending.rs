//! Whether an episode is over, and why.

use fuss_soccer_model::news::Kind as News;
use fuss_soccer_model::{PlayMode, Side};

use super::Episode;
use crate::task::Game;

/// By the number of each [`Ending`]. Zero is none.
pub const ENDINGS: [&str; 11] = [
    "",
    "goal",
    "out",
    "foul",
    "catch",
    "stoppage",
    "cleared",
    "taken",
    "time_over",
    "cycles",
    "user",
];

/// Snapshots hold the numbers.
#[derive(Clone, Copy, Debug, PartialEq, prost::Enumeration)]
#[repr(i32)]
pub enum Ending {
    Goal = 1,
    Out = 2,
    Foul = 3,
    Catch = 4,
    Stoppage = 5,
    Cleared = 6,
    Taken = 7,
    TimeOver = 8,
    /// It is cut off, and has not come to its end.
    Cycles = 9,
    User = 10,
}

pub fn of_keepaway(news: &[News]) -> Option<Ending> {
    news.iter().find_map(|news| match news {
        News::Episode(episode) => Some(if episode.taken { Ending::Taken } else { Ending::Out }),
        _ => None,
    })
}

impl Episode {
    /// `before` is the mode before the step. A set play that an episode begins with does not end it.
    pub(super) fn find_ending(&self, before: PlayMode, news: &[News]) -> Option<Ending> {
        use PlayMode::*;
        let (world, settings, task) = (&self.world, &self.conditions.settings, &self.template.task);
        let has_ball = |side| world.squad(side).any(|it| it.can_kick(world.ball.pos, settings));
        let is_cleared =
            || world.ball.pos.x < 0.0 || has_ball(Side::Right) && !has_ball(Side::Left);
        let ending = match (task.game, world.mode) {
            (Game::Keepaway, _) if let Some(ending) = of_keepaway(news) => Some(ending),
            (_, TimeOver) => Some(Ending::TimeOver),
            (Game::Match, _) | (Game::Keepaway, PlayOn) => None,
            (Game::Offence, PlayOn) => is_cleared().then_some(Ending::Cleared),
            (_, mode) if mode == before => None,
            (_, Goal(_)) => Some(Ending::Goal),
            (_, KickIn(_) | CornerKick(_) | GoalKick(_)) => Some(Ending::Out),
            (_, mode) if mode.offender().is_some() => Some(Ending::Foul),
            _ if world.catcher.is_some() => Some(Ending::Catch),
            _ => Some(Ending::Stoppage),
        };
        ending.or((self.cycles >= task.cycles).then_some(Ending::Cycles))
    }
}
