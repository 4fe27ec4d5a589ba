//! Which of a player's body commands count in a cycle.

use fuss_soccer_model::{Orders, Player, Polar, action};

/// The first body command uses up the cycle, except that each leg can still be given a dash of its
/// own after a kick, a catch or the other leg's dash.
#[derive(Default)]
pub struct Intent {
    pub orders: Orders,
    pub action: Option<action::Kind>,
}

impl Intent {
    pub fn is_open(&self, player: &Player) -> bool {
        let Orders { turn, left_leg, right_leg, .. } = self.orders;
        !player.is_down()
            && self.action.is_none()
            && turn.is_none()
            && left_leg.or(right_leg).is_none()
    }

    pub fn act(&mut self, action: action::Kind, player: &Player) {
        if self.is_open(player) {
            self.action = Some(action);
        }
    }

    pub fn turn(&mut self, degrees: f64, player: &Player) {
        if self.is_open(player) {
            self.orders.turn = Some(degrees);
        }
    }

    pub fn dash(&mut self, dash: Polar, player: &Player) {
        if self.is_open(player) {
            self.dash_legs(Some(dash), Some(dash));
        }
    }

    pub fn dash_legs(&mut self, left: Option<Polar>, right: Option<Polar>) {
        let legs_are_busy =
            matches!(self.action, Some(action::Kind::Tackle(_) | action::Kind::MoveTo(_)));
        if !legs_are_busy && self.orders.turn.is_none() {
            self.orders.left_leg = self.orders.left_leg.or(left);
            self.orders.right_leg = self.orders.right_leg.or(right);
        }
    }
}
