//! The play modes.

use crate::Side::{self, Left, Right};
use crate::named::travels_by_name;

/// A restart names the side that takes it, and an offence the side that committed it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PlayMode {
    /// The wait for a half to start.
    #[default]
    BeforeKickOff,
    /// The match has ended.
    TimeOver,
    /// Open play.
    PlayOn,
    /// From the centre spot, at the start of a half or after a goal.
    KickOff(Side),
    /// The ball has crossed a touchline.
    KickIn(Side),
    /// After an offence, or a goalie's catch.
    FreeKick(Side),
    /// A defender has put the ball over the goal line.
    CornerKick(Side),
    /// An attacker has put the ball over the goal line.
    GoalKick(Side),
    /// The pause after this side has scored.
    Goal(Side),
    /// The referee has set the ball down for both teams. Open play follows at once.
    DropBall,
    /// The pause after an offside.
    Offside(Side),
    /// In the protocol, but the referee never calls it.
    PenaltyKick(Side),
    /// In the protocol, but the referee never calls it.
    FirstHalfOver,
    /// In the protocol, but the referee never calls it.
    Pause,
    /// In the protocol, but the referee never calls it.
    HumanJudge,
    /// The pause after a foul in a tackle.
    FoulCharge(Side),
    /// Like `FoulCharge`, but only a trainer calls it.
    FoulPush(Side),
    /// In the protocol, but the referee never calls it.
    FoulMultipleAttack(Side),
    /// In the protocol, but the referee never calls it.
    FoulBallOut(Side),
    /// The pause after a goalie has handled a teammate's pass.
    BackPass(Side),
    /// The pause after the taker of a set play has played the ball again.
    FreeKickFault(Side),
    /// The pause after a goalie has handled the ball outside its penalty area.
    CatchFault(Side),
    /// No goal counts until a second player has had the ball.
    IndirectFreeKick(Side),
    /// In a shoot-out, players take their places for this side's penalty.
    PenaltySetup(Side),
    /// The taker may kick.
    PenaltyReady(Side),
    /// The taker has kicked.
    PenaltyTaken(Side),
    /// The pause after a penalty that failed.
    PenaltyMiss(Side),
    /// The pause after a penalty that went in.
    PenaltyScore(Side),
    /// The pause after too many defenders have stayed in front of their goal.
    IllegalDefence(Side),
}

use PlayMode::*;

/// In the order of the numbers that monitors know them by, from 1.
#[rustfmt::skip]
const MODES: [(PlayMode, &str); 51] = [
    (BeforeKickOff, "before_kick_off"), (TimeOver, "time_over"), (PlayOn, "play_on"),
    (KickOff(Left), "kick_off_l"), (KickOff(Right), "kick_off_r"),
    (KickIn(Left), "kick_in_l"), (KickIn(Right), "kick_in_r"),
    (FreeKick(Left), "free_kick_l"), (FreeKick(Right), "free_kick_r"),
    (CornerKick(Left), "corner_kick_l"), (CornerKick(Right), "corner_kick_r"),
    (GoalKick(Left), "goal_kick_l"), (GoalKick(Right), "goal_kick_r"),
    (Goal(Left), "goal_l"), (Goal(Right), "goal_r"),
    (DropBall, "drop_ball"),
    (Offside(Left), "offside_l"), (Offside(Right), "offside_r"),
    (PenaltyKick(Left), "penalty_kick_l"), (PenaltyKick(Right), "penalty_kick_r"),
    (FirstHalfOver, "first_half_over"), (Pause, "pause"), (HumanJudge, "human_judge"),
    (FoulCharge(Left), "foul_charge_l"), (FoulCharge(Right), "foul_charge_r"),
    (FoulPush(Left), "foul_push_l"), (FoulPush(Right), "foul_push_r"),
    (FoulMultipleAttack(Left), "foul_multiple_attack_l"),
    (FoulMultipleAttack(Right), "foul_multiple_attack_r"),
    (FoulBallOut(Left), "foul_ballout_l"), (FoulBallOut(Right), "foul_ballout_r"),
    (BackPass(Left), "back_pass_l"), (BackPass(Right), "back_pass_r"),
    (FreeKickFault(Left), "free_kick_fault_l"), (FreeKickFault(Right), "free_kick_fault_r"),
    (CatchFault(Left), "catch_fault_l"), (CatchFault(Right), "catch_fault_r"),
    (IndirectFreeKick(Left), "indirect_free_kick_l"),
    (IndirectFreeKick(Right), "indirect_free_kick_r"),
    (PenaltySetup(Left), "penalty_setup_l"), (PenaltySetup(Right), "penalty_setup_r"),
    (PenaltyReady(Left), "penalty_ready_l"), (PenaltyReady(Right), "penalty_ready_r"),
    (PenaltyTaken(Left), "penalty_taken_l"), (PenaltyTaken(Right), "penalty_taken_r"),
    (PenaltyMiss(Left), "penalty_miss_l"), (PenaltyMiss(Right), "penalty_miss_r"),
    (PenaltyScore(Left), "penalty_score_l"), (PenaltyScore(Right), "penalty_score_r"),
    (IllegalDefence(Left), "illegal_defense_l"), (IllegalDefence(Right), "illegal_defense_r"),
];

impl PlayMode {
    /// As the referee calls it.
    pub fn name(self) -> &'static str {
        MODES[self.number() - 1].1
    }

    /// The reverse of [`Self::name`].
    pub fn from_name(name: &str) -> Option<Self> {
        MODES.iter().find(|(_, known)| *known == name).map(|&(mode, _)| mode)
    }

    #[doc(hidden)]
    pub fn from_number(number: usize) -> Option<Self> {
        Some(MODES.get(number.checked_sub(1)?)?.0)
    }

    /// Its number in the monitor protocol.
    #[doc(hidden)]
    pub fn number(self) -> usize {
        MODES.iter().position(|&(mode, _)| mode == self).unwrap_or(0) + 1
    }

    /// The side that is to put the ball back into play.
    pub fn taker(self) -> Option<Side> {
        match self {
            KickOff(side)
            | KickIn(side)
            | FreeKick(side)
            | IndirectFreeKick(side)
            | CornerKick(side)
            | GoalKick(side) => Some(side),
            _ => None,
        }
    }

    /// The side whose offence has stopped play.
    pub fn offender(self) -> Option<Side> {
        match self {
            Offside(side) | FoulCharge(side) | FoulPush(side) | BackPass(side)
            | FreeKickFault(side) | CatchFault(side) | IllegalDefence(side) => Some(side),
            _ => None,
        }
    }

    /// The side that is to put the ball back into play, now or after the pause for an offence.
    pub fn restarter(self) -> Option<Side> {
        self.taker().or(self.offender().map(Side::other))
    }

    /// Time stands still, and the ball cannot be kicked.
    pub fn stops_clock(self) -> bool {
        matches!(self, BeforeKickOff | TimeOver | Goal(_)) || self.offender().is_some()
    }

    /// Whether it is one of the five modes of a penalty shoot-out.
    pub fn is_shoot_out(self) -> bool {
        matches!(
            self,
            PenaltySetup(_) | PenaltyReady(_) | PenaltyTaken(_) | PenaltyMiss(_) | PenaltyScore(_)
        )
    }
}

travels_by_name!(PlayMode);
