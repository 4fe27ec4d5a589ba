//! From an agent's action, or the lack of an agent, to a body command. Training and play share this.

use fuss_soccer_model::{PlayMode, PlayerId, Vec2, wrap};
use fuss_soccer_team::{Action, Mind, skills, tactics};

use crate::command::{Command, Kind};
use crate::interface::Interface;
use crate::task::{Game, Task};

impl Task {
    pub(crate) fn built_in(&self, mind: &Mind) -> Action {
        if self.game == Game::Keepaway { tactics::keepaway(mind) } else { tactics::decide(mind) }
    }

    /// For the task's player `id`, who may play on the other side.
    pub(crate) fn carry_out(
        &self,
        id: PlayerId,
        command: Command,
        mind: &Mind,
        how: &Interface,
    ) -> Action {
        command.steering.apply(mind);
        match command.kind {
            Kind::Builtin => self.built_in(mind),
            _ => self.line_up(id, command, mind.mode, how).unwrap_or_else(|| skill(command, mind)),
        }
    }

    /// An agent goes where its episodes begin: before a half unless it moves itself, and after a goal if it
    /// has no way to.
    pub(crate) fn line_up(
        &self,
        id: PlayerId,
        command: Command,
        mode: PlayMode,
        how: &Interface,
    ) -> Option<Action> {
        let is_due = match mode {
            PlayMode::BeforeKickOff => command.kind != Kind::Move || !how.can_move(),
            PlayMode::Goal(_) => !how.can_move(),
            _ => false,
        };
        let start = is_due.then(|| self.players.get(&id))??;
        let spot = Vec2::new(start.x.middle(), start.y.middle()) * id.side().forward();
        Some(Action::Move(Vec2::new(spot.x.min(-1.0), spot.y)))
    }
}

/// One that needs the ball does nothing without it.
fn skill(command: Command, mind: &Mind) -> Action {
    let ([first, second], me) = (command.arguments, mind.me);
    let pass = |to: Vec2| skills::kick(mind, to, (1.0 + 0.07 * to.distance(me.pos)).min(2.6));
    match command.kind {
        Kind::Run => {
            let target = me.pos + Vec2::polar(10.0, me.body + command.angle());
            skills::run_to(mind, target, 2.0, command.power())
        }
        Kind::GoTo if command.point().distance(me.pos) < 1.0 => {
            skills::turn_to(mind, mind.ball.pos)
        }
        Kind::GoTo => skills::run_to(mind, command.point(), 1.0, skills::FULL_POWER),
        Kind::Dribble if mind.can_kick() => {
            let target = mind.ball.pos + Vec2::polar(5.0, command.angle());
            skills::kick(mind, target, 0.8 + 0.3 * second)
        }
        Kind::Intercept | Kind::Dribble => skills::intercept(mind),
        Kind::Hold if mind.can_kick() => tactics::hold_ball(mind),
        Kind::Pass if mind.can_kick() => {
            let mut mates = Vec::from_iter(mind.mates().map(|mate| mate.pos));
            mates.sort_by(|a, b| a.distance(me.pos).total_cmp(&b.distance(me.pos)));
            let rank = (4.5 * (first + 1.0)).round() as usize;
            mates.get(rank).or(mates.last()).map_or(Action::Wait, |&mate| pass(mate))
        }
        Kind::PassTo if mind.can_kick() => pass(command.point()),
        Kind::Shoot if mind.can_kick() => {
            let target = tactics::THEIR_GOAL + Vec2::new(0.0, first * mind.rules.goal_width / 2.0);
            skills::kick(mind, target, mind.rules.ball_speed_max)
        }
        Kind::TackleTo if skills::tackle_chance(mind) > 0.0 => {
            Action::Tackle { angle: wrap(command.angle() - me.body) }
        }
        Kind::CatchBall
            if mind.is_goalie() && mind.ball_distance() < mind.rules.catchable_area_l =>
        {
            Action::Catch { angle: me.bearing(mind.ball.pos) }
        }
        _ => command.raw(),
    }
}
