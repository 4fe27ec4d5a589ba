//! Where everyone must stand for a penalty.

use fuss_soccer_model::notebook::ShootOut;
use fuss_soccer_model::pitch::{CENTRE_CIRCLE, HALF_LENGTH, PENALTY_AREA_WIDTH, from_goal_line};
use fuss_soccer_model::{PlayMode, Player, PlayerId, Side, Vec2};

use super::notes;
use crate::court::Court;
use crate::placing::flank;

/// How near the ball the taker must be, and how near its waiting place the idle goalie is put.
const NEAR: f64 = 2.0;
const SLACK: f64 = 1.5;
const IDLE_GOALIE_Y: f64 = 25.0;

/// Puts misplaced players right or, if the options forbid that, names the side at fault.
pub fn enforce(court: &mut Court) -> Option<Side> {
    let notes = notes(court).clone();
    let (shooters_in_place, defenders_in_place) =
        (shooters_in_place(court, &notes), defenders_in_place(court, &notes));
    if !court.server.pen_coach_moves_players {
        let sides =
            [(shooters_in_place, notes.shooting), (defenders_in_place, notes.shooting.other())];
        return sides.into_iter().find(|(in_place, _)| !in_place).map(|(_, side)| side);
    }
    let roles = Roles { taker: notes.taker.or_else(|| next_taker(court, &notes)), notes: &notes };
    for id in PlayerId::all() {
        let is_in_place =
            if id.side() == notes.shooting { shooters_in_place } else { defenders_in_place };
        if court.world[id].on_pitch && !is_in_place {
            court.world[id].pos = roles.station(court, &court.world[id]);
        }
    }
    None
}

/// Only one goal is used, so the other's goalie is set down near it.
pub fn fetch_goalie(court: &mut Court, goal: Side) {
    for goalie in court.world.squad_mut(goal.other()).filter(|player| player.goalie) {
        goalie.pos = Vec2::new(from_goal_line(goal, 10.0), 10.0);
    }
}

pub fn all_in_place(court: &Court) -> bool {
    let notes = court.notes.shoot_out.as_ref();
    notes.is_some_and(|notes| shooters_in_place(court, notes) && defenders_in_place(court, notes))
}

fn is_taken(court: &Court) -> bool {
    matches!(court.mode(), PlayMode::PenaltyTaken(_))
}

/// The side's goalie, and those of its other players who are outside the centre circle.
fn survey<'a>(court: &'a Court, side: Side) -> Option<(&'a Player, Vec<&'a Player>)> {
    let squad = court.world.squad(side);
    let is_outside =
        |p: &&Player| !p.goalie && p.pos.length() > CENTRE_CIRCLE - p.size(court.settings);
    Some((squad.clone().find(|player| player.goalie)?, squad.filter(is_outside).collect()))
}

fn shooters_in_place(court: &Court, notes: &ShootOut) -> bool {
    let Some((goalie, outside)) = survey(court, notes.shooting) else { return false };
    let setting_up = court.mode() == PlayMode::PenaltySetup(notes.shooting);
    let at_ball = |player: &Player| player.pos.distance(court.ball()) <= NEAR;
    let has_shot = |player: &Player| notes.have_shot.contains(&player.id);
    let goalie_is_aside = goalie.pos.x.abs() >= HALF_LENGTH - SLACK
        && goalie.pos.y.abs() >= PENALTY_AREA_WIDTH / 2.0 - SLACK;
    match outside[..] {
        [] => !(setting_up && at_ball(goalie) && has_shot(goalie)),
        [taker] => goalie_is_aside && (!setting_up || at_ball(taker) && !has_shot(taker)),
        _ => false,
    }
}

fn defenders_in_place(court: &Court, notes: &ShootOut) -> bool {
    survey(court, notes.shooting.other()).is_some_and(|(goalie, outside)| {
        let before_goal = goalie.pos.x.abs() >= HALF_LENGTH - court.server.pen_max_goalie_dist_x
            && goalie.pos.y.abs() <= court.server.goal_width / 2.0;
        outside.is_empty() && (before_goal || is_taken(court))
    })
}

/// The nearest to the ball who has not shot yet, and the goalie last of all.
fn next_taker(court: &Court, notes: &ShootOut) -> Option<PlayerId> {
    let fresh = court.world.squad(notes.shooting).filter(|p| !notes.have_shot.contains(&p.id));
    let rank = |p: &Player| if p.goalie { f64::INFINITY } else { p.pos.distance(court.ball()) };
    fresh.min_by(|a, b| rank(a).total_cmp(&rank(b))).map(|player| player.id)
}

struct Roles<'a> {
    notes: &'a ShootOut,
    taker: Option<PlayerId>,
}

impl Roles<'_> {
    /// Where the player is put. That is where it stands, if its role allows that.
    fn station(&self, court: &Court, player: &Player) -> Vec2 {
        let (goal, pos, depth) = (self.notes.goal, player.pos, court.server.pen_max_goalie_dist_x);
        let within = |radius: f64, centre: Vec2| {
            if pos.distance(centre) > radius { pos.onto_circle(centre, radius) } else { pos }
        };
        let is_off_its_line = (pos.x - from_goal_line(goal, depth)) * goal.forward() > 0.0;
        match self.of(player) {
            Role::Onlooker => within(CENTRE_CIRCLE - player.size(court.settings), Vec2::ZERO),
            Role::IdleGoalie => {
                within(NEAR, Vec2::new(from_goal_line(goal, -NEAR), IDLE_GOALIE_Y * flank(pos)))
            }
            Role::Taker | Role::Keeper if is_taken(court) => pos,
            Role::Taker => within(NEAR, court.ball()),
            Role::Keeper if is_off_its_line => Vec2::new(from_goal_line(goal, depth - SLACK), 0.0),
            Role::Keeper => pos,
        }
    }

    fn of(&self, player: &Player) -> Role {
        match (player.side() == self.notes.shooting, player.goalie) {
            (true, _) if self.taker == Some(player.id) => Role::Taker,
            (true, true) => Role::IdleGoalie,
            (false, true) => Role::Keeper,
            (_, false) => Role::Onlooker,
        }
    }
}

enum Role {
    Taker,
    Keeper,
    IdleGoalie,
    Onlooker,
}
