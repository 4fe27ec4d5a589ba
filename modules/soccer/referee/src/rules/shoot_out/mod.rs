//! The penalty shoot-out. Each penalty goes through setup, ready and taken, to a score or a miss.

mod places;
mod score;

use PlayMode::{PenaltyMiss, PenaltyReady, PenaltyScore, PenaltySetup, PenaltyTaken};
use fuss_soccer_model::notebook::ShootOut;
use fuss_soccer_model::pitch::from_goal_line;
use fuss_soccer_model::play::Kind;
use fuss_soccer_model::{Play, PlayMode, PlayerId, Side, Vec2};

use self::score::settle;
use crate::court::Court;

/// A trainer can call a penalty mode with no shoot-out under way, and the notes then start blank.
fn notes<'a>(court: &'a mut Court) -> &'a mut ShootOut {
    court.notes.shoot_out.get_or_insert_default()
}

pub fn on_mode(court: &mut Court) {
    let (mode, server) = (court.mode(), court.server);
    let (side, wait) = match mode {
        PenaltySetup(side) => (side, server.pen_setup_wait),
        PenaltyReady(side) => (side, server.pen_ready_wait),
        PenaltyTaken(side) => (side, server.pen_taken_wait),
        PenaltyMiss(side) | PenaltyScore(side) => (side, server.pen_before_setup_wait),
        _ => return,
    };
    let notes = notes(court);
    (notes.shooting, notes.timer) = (side, wait.unsigned_abs());
    notes.taker.take_if(|_| mode != PenaltyTaken(side));
}

pub fn review(court: &mut Court) {
    if is_due(court) {
        begin(court);
    }
    let mode = court.mode();
    if !mode.is_shoot_out() {
        return;
    }
    let ShootOut { goal, shooting, timer, decided, .. } = *notes(court);
    if decided {
        return court.set_mode(PlayMode::TimeOver);
    }
    notes(court).timer = timer.saturating_sub(1);
    if let PenaltyMiss(_) | PenaltyScore(_) = mode {
        return if timer == 0 { set_up(court, shooting.other()) } else { stop_ball(court) };
    }
    // During setup, players have until the end to find their places.
    if mode == PenaltySetup(shooting) && timer > 0 && !places::all_in_place(court) {
        return;
    }
    match (places::enforce(court), mode) {
        (Some(side), _) => foul(court, side),
        (None, PenaltySetup(_)) if timer == 0 => court.set_mode(PenaltyReady(shooting)),
        _ if timer == 0 => settle(court, false),
        _ if court.ball_past_goal_line() || court.ball_past_touch_line() => {
            let scored = court.ball_entered_goal(goal);
            stop_ball(court);
            if mode == PenaltyTaken(shooting) {
                settle(court, scored);
            }
        }
        _ => {}
    }
}

/// A kick or a tackle.
pub fn kicked(court: &mut Court, play: &Play, is_foul: bool) {
    let (mode, kicker, shooting) = (court.mode(), play.player, notes(court).shooting);
    if let PenaltyMiss(_) | PenaltyScore(_) = mode {
        if play.kind() == Kind::Kick {
            stop_ball(court);
        }
    } else if is_foul {
        foul(court, kicker.side());
    } else if let Some(side) = blame(court, kicker) {
        foul(court, side);
        stop_ball(court);
    } else {
        notes(court).taker = Some(kicker);
        if mode == PenaltyReady(shooting) {
            // If it was the defending goalie who kicked, the shooter with its number loses the turn.
            note_shot(notes(court), PlayerId::new(shooting, kicker.number()).unwrap_or(kicker));
            court.set_mode(PenaltyTaken(shooting));
        }
    }
}

/// The side at fault, if this player may not kick the ball now.
fn blame(court: &mut Court, kicker: PlayerId) -> Option<Side> {
    let (mode, may_dribble, is_goalie) =
        (court.mode(), court.server.pen_allow_mult_kicks, court.world[kicker].goalie);
    let ShootOut { shooting, taker, ref have_shot, .. } = *notes(court);
    let may_kick = match mode {
        PenaltySetup(_) => return Some(kicker.side()),
        _ if kicker.side() != shooting => is_goalie,
        PenaltyReady(_) => !have_shot.contains(&kicker),
        _ => may_dribble,
    };
    // A taker who loses the ball is at fault, even if it is the goalie who has won it.
    let has_lost_it = taker.is_some_and(|taker| taker.side() == shooting && taker != kicker);
    has_lost_it.then_some(shooting).or((!may_kick).then_some(kicker.side()))
}

/// A catch or a parry.
pub fn handled(court: &mut Court, goalie: PlayerId) {
    let ShootOut { goal, shooting, .. } = *notes(court);
    match court.mode() {
        PenaltyTaken(_) if goalie.side() != shooting && court.ball_in_penalty_area(goal) => {
            settle(court, false)
        }
        PenaltyTaken(_) | PenaltyReady(_) => foul(court, goalie.side()),
        _ => {}
    }
    stop_ball(court);
}

fn is_due(court: &Court) -> bool {
    let server = court.server;
    let time_is_up = match server.half_cycles() {
        ..0 => server.nr_normal_halfs == 0 && server.nr_extra_halfs == 0,
        _ => court.time() >= server.full_cycles(),
    };
    // Notes in any other mode are of penalties that a trainer has called.
    let begun = court.notes.shoot_out.is_some()
        && (court.mode().is_shoot_out() || court.mode() == PlayMode::TimeOver);
    server.penalty_shoot_outs
        && time_is_up
        && !begun
        && court.world.is_drawn()
        && court.mode() != PlayMode::BeforeKickOff
}

fn begin(court: &mut Court) {
    let [goal, first] = [(); 2].map(|()| Side::BOTH[court.random.below(2)]);
    notes(court).goal = goal;
    court.call(format!("penalty_onfield_{goal}"));
    places::fetch_goalie(court, goal);
    set_up(court, first);
}

fn set_up(court: &mut Court, shooting: Side) {
    let spot = Vec2::new(from_goal_line(notes(court).goal, court.server.pen_dist_x), 0.0);
    court.award(PenaltySetup(shooting), spot);
}

/// Nobody shoots again before all eleven have.
fn note_shot(notes: &mut ShootOut, taker: PlayerId) {
    notes.have_shot.push(taker);
    let is_teammate = |player: &PlayerId| player.side() == taker.side();
    if notes.have_shot.iter().filter(|player| is_teammate(player)).count()
        >= PlayerId::PER_SIDE.into()
    {
        notes.have_shot.retain(|player| !is_teammate(player));
    }
}

fn stop_ball(court: &mut Court) {
    court.place_ball(court.ball(), None);
}

/// The shooting side's foul is a miss, and the other's a goal.
fn foul(court: &mut Court, side: Side) {
    court.call(format!("penalty_foul_{side}"));
    let scored = side != notes(court).shooting;
    settle(court, scored);
}
