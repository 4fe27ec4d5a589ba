//! Counting penalties, and knowing when one side has won.

use fuss_soccer_model::notebook::ShootOut;
use fuss_soccer_model::{PlayMode, Side};

use super::notes;
use crate::court::Court;

/// Ends the penalty under way.
pub fn settle(court: &mut Court, scored: bool) {
    let side = notes(court).shooting;
    court.set_mode(if scored { PlayMode::PenaltyScore(side) } else { PlayMode::PenaltyMiss(side) });
    if court.world[side].name.is_empty() {
        let ShootOut { left_vacant_turns, right_vacant_turns, .. } = notes(court);
        *side.pick(left_vacant_turns, right_vacant_turns).get_or_insert(0) += 1;
    } else {
        court.world[side].penalties_taken += 1;
        court.world[side].penalties_scored += u32::from(scored);
    }
    let vacant_turns = (notes(court).left_vacant_turns(), notes(court).right_vacant_turns());

    let regular = i64::from(court.server.pen_nr_kicks);
    let taken = |side: Side| {
        i64::from(court.world[side].penalties_taken + side.pick(vacant_turns.0, vacant_turns.1))
    };
    let goals = |side: Side| i64::from(court.world[side].penalties_scored);
    let all_taken = taken(Side::Left) + taken(Side::Right);
    // After the regular penalties, the sides get one more each for as long as it is a draw.
    let due = regular.max(taken(Side::Left)).max(taken(Side::Right));
    let out_of_reach = |&side: &Side| goals(side) > goals(side.other()) + due - taken(side.other());
    let mut winner = Side::BOTH.into_iter().find(out_of_reach);

    // rcssserver gives up one penalty after the last extra pair, whether or not that one went in.
    if all_taken > 2 * (regular + i64::from(court.server.pen_max_extra_kicks)) {
        winner = court.server.pen_random_winner.then(|| Side::BOTH[court.random.below(2)]);
        match winner {
            Some(side) => court.world[side].won_toss = true,
            None => court.call("penalty_draw"),
        }
        notes(court).decided = true;
    }
    if let Some(winner) = winner {
        court.call(format!("penalty_winner_{winner}"));
        notes(court).decided = true;
        // It also ends the match a cycle sooner for the right team, within the regular penalties.
        if winner == Side::Right && all_taken <= 2 * regular {
            court.set_mode(PlayMode::TimeOver);
        }
    }
}
