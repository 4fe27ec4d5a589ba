//! An agent's action: one of the protocol's commands, or one of the built-in team's skills.

use std::f64::consts::PI;

use fuss_soccer_model::Vec2;
use fuss_soccer_model::pitch::{HALF_LENGTH, HALF_WIDTH};
use fuss_soccer_team::skills::{self, FULL_POWER};
use fuss_soccer_team::{Action, Mind, tactics};

use crate::task::{Game, Task};

/// The arguments lie between -1 and 1.
#[derive(Clone, Copy)]
pub struct Command {
    kind: usize,
    arguments: [f64; 2],
}

impl Command {
    pub const RAW: [&str; 7] = ["wait", "dash", "turn", "kick", "tackle", "catch", "move"];
    pub const SKILLS: [&str; 7] = ["wait", "run", "intercept", "hold", "pass", "shoot", "builtin"];
    pub const KINDS: usize = Self::RAW.len();

    pub fn new(kind: i64, arguments: [f64; 2]) -> Result<Self, String> {
        let known = usize::try_from(kind).ok().filter(|&kind| kind < Self::KINDS);
        let kind =
            known.ok_or_else(|| format!("the kind is {kind}. Give 0 to {}.", Self::KINDS - 1))?;
        if !arguments.iter().all(|argument| argument.is_finite()) {
            return Err(format!("the arguments are {arguments:?}. Give numbers from -1 to 1."));
        }
        Ok(Self { kind, arguments: arguments.map(|argument| argument.clamp(-1.0, 1.0)) })
    }

    pub(crate) fn raw(self) -> Action {
        let [first, second] = self.arguments;
        let (power, angle) = (FULL_POWER * (second + 1.0) / 2.0, PI * first);
        match Self::RAW[self.kind] {
            "dash" => Action::Dash { power, angle },
            "turn" => Action::Turn { moment: angle },
            "kick" => Action::Kick { power, angle },
            "tackle" => Action::Tackle { angle },
            "catch" => Action::Catch { angle },
            "move" => Action::Move(Vec2::new(first * HALF_LENGTH, second * HALF_WIDTH)),
            _ => Action::Wait,
        }
    }

    /// One that needs the ball does nothing without it.
    fn skill(self, mind: &Mind, built_in: fn(&Mind) -> Action) -> Action {
        let ([first, second], me) = (self.arguments, mind.me);
        match Self::SKILLS[self.kind] {
            "run" => {
                let target = me.pos + Vec2::polar(10.0, me.body + PI * first);
                skills::run_to(mind, target, 2.0, FULL_POWER * (second + 1.0) / 2.0)
            }
            "intercept" => skills::intercept(mind),
            "hold" if mind.can_kick() => tactics::hold_ball(mind),
            "pass" if mind.can_kick() => {
                let mut mates = Vec::from_iter(mind.mates().map(|mate| mate.pos));
                mates.sort_by(|a, b| a.distance(me.pos).total_cmp(&b.distance(me.pos)));
                let rank = (4.5 * (first + 1.0)).round() as usize;
                mates.get(rank).or(mates.last()).map_or(Action::Wait, |&mate| {
                    skills::kick(mind, mate, (1.0 + 0.07 * mate.distance(me.pos)).min(2.6))
                })
            }
            "shoot" if mind.can_kick() => {
                let target =
                    tactics::THEIR_GOAL + Vec2::new(0.0, first * mind.rules.goal_width / 2.0);
                skills::kick(mind, target, mind.rules.ball_speed_max)
            }
            "builtin" => built_in(mind),
            _ => Action::Wait,
        }
    }
}

impl Task {
    /// With no command, the player is a built-in one.
    pub(crate) fn carry_out(&self, command: Option<Command>, mind: &Mind) -> Action {
        let built_in =
            if self.game == Game::Keepaway { tactics::keepaway } else { tactics::decide };
        match command {
            Some(command) if self.has_skills => command.skill(mind, built_in),
            Some(command) => command.raw(),
            None => built_in(mind),
        }
    }
}
