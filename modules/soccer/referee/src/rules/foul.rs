//! Fouls in a tackle, and their cards.

use std::f64::consts::FRAC_PI_2;

use fuss_soccer_model::events::FOULED;
use fuss_soccer_model::play::Rival;
use fuss_soccer_model::{Play, PlayMode, PlayerId, Side, wrap};

use crate::court::Court;
use crate::placing;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Foul {
    Charge,
    Yellow,
    Red,
}

/// The worst that the referee sees in a play.
pub fn spot(court: &mut Court, tackle: &Play) -> Option<Foul> {
    if court.server.keepaway {
        return None;
    }
    if court.ball_placed {
        // Another rule has stopped play first, so nobody was fouled.
        for rival in tackle.rivals.iter().filter(|_| tackle.foul) {
            let victim = &mut court.world[rival.player];
            (victim.foul_cycles, victim.events) = (0, victim.events & !FOULED);
        }
        return None;
    }
    let alertness = court.settings.type_of(&court.world[tackle.player]).foul_detect_probability;
    let fouls = tackle.rivals.iter().filter_map(|rival| {
        let dangerous = is_from_behind(court, tackle.player, rival);
        let seen = (tackle.foul || dangerous) && court.random.chance(alertness);
        let harsh = dangerous && court.random.chance(court.server.red_card_probability);
        seen.then_some(match (tackle.foul && dangerous, harsh) {
            (false, false) => Foul::Charge,
            (true, true) => Foul::Red,
            _ => Foul::Yellow,
        })
    });
    fouls.max()
}

/// The rival was running away from the tackler, and between it and the ball.
fn is_from_behind(court: &Court, tackler: PlayerId, rival: &Rival) -> bool {
    let (tackler, victim) = (&court.world[tackler], &court.world[rival.player]);
    let to_ball = court.ball() - tackler.pos;
    let offset = (victim.pos - tackler.pos).rotated(-to_ball.angle());
    let shoulders = victim.size(court.settings) + tackler.size(court.settings);
    let in_the_way =
        offset.x >= 0.0 && offset.y.abs() <= shoulders && offset.length() <= to_ball.length();
    rival.dashing && in_the_way && wrap(victim.body - to_ball.angle()).abs() <= FRAC_PI_2
}

pub fn punish(court: &mut Court, tackler: PlayerId, foul: Foul) {
    let outside = |pos, side| placing::outside_goal_area(side, pos);
    let pos = Side::BOTH.into_iter().fold(court.world[tackler].pos, outside);
    let side = tackler.side();
    court.award(PlayMode::FoulCharge(side), placing::outside_penalty_area(side.other(), pos));
    if foul != Foul::Charge {
        court.show_card(tackler, foul == Foul::Red);
    }
}
