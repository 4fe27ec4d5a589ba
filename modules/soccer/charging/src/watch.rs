//! From a cycle of a 2D match to the model's contacts, and back to calls.

use fuss_soccer_model::events::{
    CATCH, CATCH_FAULT, HIT_BALL, KICK, KICK_FAULT, TACKLE, TACKLE_FAULT,
};
use fuss_soccer_model::{Contact, PlayMode, Player, PlayerId, Settings, Vec2, World, pitch};

use crate::thresholds::Thresholds;
use crate::verdict::{Party, Reason, judge};

/// By a player's index, the milliseconds for which it cannot be called.
pub type Immunities = [f64; PlayerId::COUNT];

pub struct Call {
    pub offender: PlayerId,
    pub victim: PlayerId,
    pub reason: Reason,
}

/// `contacts` are those of the step that has just led to `world`.
pub fn watch(
    immunities: &mut Immunities,
    contacts: &[&Contact],
    world: &World,
    settings: &Settings,
    limits: &Thresholds,
) -> Vec<Call> {
    let step = f64::from(settings.server.simulator_step);
    for (player, left) in world.players.iter().zip(immunities.iter_mut()) {
        let earned = if has_touched_ball(player) { 1000.0 * limits.immunity_time } else { 0.0 };
        *left = (*left - step).max(earned);
    }
    // The model is for two opponents alone, and not for a crowd.
    let is_alone = |id| contacts.iter().filter(|it| it.first == id || it.second == id).count() == 1;
    let duels = contacts.iter().filter(|it| {
        world.mode == PlayMode::PlayOn
            && it.first.side() != it.second.side()
            && is_alone(it.first)
            && is_alone(it.second)
    });
    let mut calls = Vec::new();
    for &&Contact { first, second, first_vel, second_vel } in duels {
        let party = |player: &Player, vel: Vec2| Party {
            pos: player.pos,
            // A contact's velocity has already decayed.
            vel: vel * (1000.0 / step / settings.type_of(player).player_decay.max(0.01)),
            is_down: player.is_down(),
            is_keeping_goal: player.goalie
                && pitch::penalty_area(player.side()).contains(player.pos),
            immunity: immunities[player.id.index()] / 1000.0,
        };
        let parties = [party(&world[first], first_vel), party(&world[second], second_vel)];
        let verdicts = judge(parties, world.ball.pos, limits);
        for (verdict, (offender, victim)) in verdicts.iter().zip([(first, second), (second, first)])
        {
            immunities[offender.index()] = (1000.0 * verdict.immunity).round();
            calls.extend(verdict.foul.map(|reason| Call { offender, victim, reason }));
        }
    }
    calls
}

fn has_touched_ball(player: &Player) -> bool {
    let attempts = [(KICK, KICK_FAULT), (TACKLE, TACKLE_FAULT), (CATCH, CATCH_FAULT)];
    player.has(HIT_BALL) || attempts.iter().any(|&(it, fault)| player.has(it) && !player.has(fault))
}
