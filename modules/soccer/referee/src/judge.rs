//! The order in which the rules are heard. It is rcssserver's, and it shows: a rule sees the calls
//! of those before it.

use fuss_soccer_model::events::{CATCH_FAULT, KICK_FAULT};
use fuss_soccer_model::pitch::PITCH;
use fuss_soccer_model::play::{Kind, Overlap};
use fuss_soccer_model::request::{self, Award, Card};
use fuss_soccer_model::{EPSILON, Notebook, Play, PlayMode, PlayerId, Settings, World};

use crate::court::Court;
use crate::placing;
use crate::rules::*;

pub fn open<'a>(world: World, notes: Notebook, settings: &'a Settings, phase: &str) -> Court<'a> {
    Court::new(world, notes, settings, phase, mode_change)
}

/// After the field's step. `touches` happened during it.
pub fn step(court: &mut Court, touches: &[&Play]) {
    let before = court.world.previous_mode;
    if court.server.has_referee() && before != PlayMode::TimeOver {
        let now = std::mem::replace(&mut court.world.clock, court.world.previous_clock);
        plays(court, touches);
        court.world.clock = now;
        positions(court);
    }
    // Time moves on in the very cycle in which a stoppage ends.
    if (before.offender().is_some() || matches!(before, PlayMode::Goal(_)))
        && court.mode() != before
    {
        court.world.clock = court.world.clock.ticked();
    }
    auto_mode::review(court);
}

fn positions(court: &mut Court) {
    time::review(court);
    stuck_ball::review(court);
    if !court.mode().is_shoot_out() {
        let offside = matches!(court.mode(), PlayMode::Offside(_));
        kick_off::review(court);
        offside::review(court);
        // So the free kick for offside loses one cycle of its time, and no other does.
        if offside {
            stoppage::review(court);
        }
        set_play::review(court);
        if !offside {
            stoppage::review(court);
        }
        boundary::review(court);
        goalie::review(court);
        back_pass::end_cycle(court);
        illegal_defence::review(court);
    }
    keepaway::review(court);
    shoot_out::review(court);
    court.notes.last_ball = court.ball();
}

/// What players did to the ball, in the order in which they did it.
pub fn plays(court: &mut Court, plays: &[&Play]) {
    for play in plays {
        if court.ball_placed {
            void(court, play);
            continue;
        }
        if play.kind() == Kind::Catch && !court.mode().is_shoot_out() {
            court.call(format!("goalie_catch_ball_{}", play.player.side()));
        }
        if court.server.has_referee() {
            judge_play(court, play);
        }
    }
}

fn judge_play(court: &mut Court, play: &Play) {
    match play.kind() {
        Kind::MissedKick | Kind::MissedTackle => offside::hear(court, play),
        Kind::Kick | Kind::Tackle => {
            played(court, play);
            illegal_defence::kicked(court, play.player);
            let foul = foul::spot(court, play);
            if court.mode().is_shoot_out() {
                shoot_out::kicked(court, play, foul.is_some());
            } else if let Some(foul) = foul {
                foul::punish(court, play.player, foul);
            }
        }
        Kind::Touch => collided(court, play),
        Kind::Catch | Kind::Parry => {
            played(court, play);
            if court.mode().is_shoot_out() {
                shoot_out::handled(court, play.player);
            } else {
                goalie::handled(court, play);
            }
        }
        _ => {}
    }
}

/// The ball has been played, in whatever way.
fn played(court: &mut Court, play: &Play) {
    offside::hear(court, play);
    set_play::played(court, play);
    boundary::played(court, play);
    indirect::played(court, play.player);
    back_pass::played(court, play);
}

/// A collision is judged as things stood before ball and player were pushed apart.
fn collided(court: &mut Court, play: &Play) {
    let id = play.player;
    let apart = (court.ball(), court.world[id].pos);
    if let Some(Overlap { ball, player }) = play.overlap {
        (court.world.ball.pos, court.world[id].pos) = (ball, player);
    }
    played(court, play);
    if court.ball_placed {
        follow_ball(court, id);
    } else {
        (court.world.ball.pos, court.world[id].pos) = apart;
    }
}

/// rcssserver makes its call in the middle of a collision, and then finishes that collision at the
/// ball's new place. The player has had its rebound already.
fn follow_ball(court: &mut Court, id: PlayerId) {
    let (ball, player) = (court.ball(), &mut court.world[id]);
    let reach = player.size(court.settings) + court.server.ball_size + EPSILON;
    player.pos = player.pos.onto_circle(ball, reach);
    let vel = player.vel;
    court.world.separate_bodies(court.settings);
    court.world[id].vel = vel;
}

/// The field carried this out before the referee could stop play.
fn void(court: &mut Court, play: &Play) {
    let player = &mut court.world[play.player];
    let (count, fault) = match play.kind() {
        Kind::Kick => (&mut player.counts.kicks, KICK_FAULT),
        Kind::Catch | Kind::Parry => (&mut player.counts.catches, CATCH_FAULT),
        _ => return,
    };
    *count = count.saturating_sub(1);
    player.events |= fault;
}

/// The mode has just been set.
fn mode_change(court: &mut Court) {
    if court.server.has_referee() {
        stoppage::on_mode(court);
        offside::on_mode(court);
        second_touch::on_mode(court);
        goal_kick::on_mode(court);
        set_play::on_mode(court);
        boundary::on_mode(court);
        indirect::on_mode(court);
        back_pass::on_mode(court);
        keepaway::on_mode(court);
        shoot_out::on_mode(court);
    }
}

/// A decision by the trainer, or by someone at a monitor.
pub fn request(court: &mut Court, request: &request::Kind) {
    match *request {
        request::Kind::Start(_) => kick_off::start_half(court),
        request::Kind::ChangeMode(mode) => court.set_mode(mode),
        request::Kind::Award(Award { pos, side: None }) => court.drop_ball_at(pos),
        request::Kind::Award(Award { pos, side: Some(side) }) if !court.mode().is_shoot_out() => {
            court.call(format!("foul_{}", side.other()));
            court.award(PlayMode::FreeKick(side), PITCH.clamp(pos));
            placing::within_margins(&mut court.world);
        }
        request::Kind::Card(Card { player, red }) if court.world[player].on_pitch => {
            court.show_card(player, red);
        }
        _ => {}
    }
}
