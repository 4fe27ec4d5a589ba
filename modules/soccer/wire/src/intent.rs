//! Which of a player's body commands count in a cycle.

use fuss_soccer_model::orders::Point;
use fuss_soccer_model::settings::ServerOptions;
use fuss_soccer_model::{Orders, Player, Polar, action};

use crate::player_command::PlayerCommand;

/// The first body command uses up the cycle, except that each leg can still be given a dash of its
/// own after a kick, a catch or the other leg's dash.
#[derive(Clone, Default)]
pub struct Intent {
    pub orders: Orders,
    pub action: Option<action::Kind>,
    /// Its action or turn has been carried out ahead of the cycle's end.
    pub is_spent: bool,
}

impl Intent {
    /// Takes a command for the body, the neck or the arm, and gives back any other.
    pub fn obey(
        &mut self,
        command: PlayerCommand,
        player: &Player,
        server: &ServerOptions,
    ) -> Option<PlayerCommand> {
        use PlayerCommand::*;
        match command {
            Dash(dash) if self.is_open(player) => self.dash_legs(Some(dash), Some(dash)),
            Turn(degrees) if self.is_open(player) => self.orders.turn = Some(degrees),
            Dash(_) | Turn(_) | LongKick => {}
            DashLegs { left, right } => self.dash_legs(left, right),
            Kick(kick) => self.act(action::Kind::Kick(kick), player),
            Tackle { direction, foul } => {
                self.act(action::Kind::Tackle(action::Tackle { direction, foul }), player);
            }
            Catch(direction) => self.act(action::Kind::Catch(direction), player),
            Move(spot) => self.act(action::Kind::MoveTo(spot), player),
            TurnNeck(degrees) => _ = self.orders.turn_neck.get_or_insert(degrees),
            PointTo(at) => self.point(at, server),
            other => return Some(other),
        }
        None
    }

    pub fn is_open(&self, player: &Player) -> bool {
        let Orders { turn, left_leg, right_leg, .. } = self.orders;
        !player.is_down()
            && self.action.is_none()
            && turn.is_none()
            && left_leg.or(right_leg).is_none()
    }

    /// The action or turn, unless that has been carried out.
    pub fn deed(&self) -> Option<action::Kind> {
        self.action.or(self.orders.turn.map(action::Kind::Turn)).filter(|_| !self.is_spent)
    }

    /// What is left for the end of the cycle.
    pub fn outstanding(&self) -> (Orders, Option<action::Kind>) {
        match self.is_spent {
            true => (Orders { turn: None, ..self.orders }, None),
            false => (self.orders, self.action),
        }
    }

    pub fn act(&mut self, action: action::Kind, player: &Player) {
        if self.is_open(player) {
            self.action = Some(action);
        }
    }

    /// The arm can move twice in a cycle, if the first move brings no ban.
    fn point(&mut self, at: Option<Polar>, server: &ServerOptions) {
        let earlier = self.orders.point;
        if earlier.is_none_or(|earlier| earlier.ban(server) == 0) {
            let superseded = earlier.map(|earlier| earlier.superseded().saturating_add(1));
            self.orders.point = Some(Point { at, superseded });
        }
    }

    fn dash_legs(&mut self, left: Option<Polar>, right: Option<Polar>) {
        let legs_are_busy =
            matches!(self.action, Some(action::Kind::Tackle(_) | action::Kind::MoveTo(_)));
        if !legs_are_busy && self.orders.turn.is_none() {
            self.orders.left_leg = self.orders.left_leg.or(left);
            self.orders.right_leg = self.orders.right_leg.or(right);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pointing_bans_a_second_move_of_the_arm_and_lowering_it_does_not() {
        let last_of = |moves: [Option<Polar>; 2]| {
            let mut intent = Intent::default();
            moves.into_iter().for_each(|at| intent.point(at, &ServerOptions::default()));
            intent.orders.point
        };
        let at = Some(Polar { length: 7.0, direction: 30.0 });
        assert_eq!(last_of([at, None]), Some(Point { at, superseded: None }));
        assert_eq!(last_of([None, at]), Some(Point { at, superseded: Some(1) }));
    }
}
