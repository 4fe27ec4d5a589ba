//! Incidents in plain English.

use fuss_soccer_model::incident::Kind;
use fuss_soccer_model::pitch::{HALF_LENGTH, penalty_area};
use fuss_soccer_model::{Incident, News, PlayMode, PlayerId, Remark, Side, Vec2, World, news};

const ROUTINE: u32 = 0;
const NOTABLE: u32 = 1;
const MAJOR: u32 = 2;
const LONG_PASS: f64 = 25.0;

/// What a trainer or a coach says to the players, and the calls that are no play mode.
pub fn on_news(News { clock, kind }: &News) -> Option<Remark> {
    let (text, side, weight) = match kind.as_ref()? {
        news::Kind::Announcement(words) => (format!("An announcement: {words}"), None, ROUTINE),
        news::Kind::Advice(advice) => {
            (format!("From the bench: {}", advice.text), Some(advice.side), ROUTINE)
        }
        news::Kind::Call(call) => match &**call {
            "half_time" => ("Half time.".into(), None, MAJOR),
            "time_extended" => ("The match goes into extra time.".into(), None, MAJOR),
            "drop_ball" => ("The referee drops the ball.".into(), None, NOTABLE),
            _ => return None,
        },
        _ => return None,
    };
    Some(Remark { clock: *clock, text, side, weight })
}

/// `incidents` are those of one cycle.
pub fn on_incidents(incidents: &[&Incident], world: &World) -> Vec<Remark> {
    let goalie_has_it = incidents.iter().any(|it| it.other.is_some_and(|id| world[id].goalie));
    let remark = |incident: &&Incident| {
        let (text, side, weight) = match incident.mode {
            Some(PlayMode::FreeKick(_)) if goalie_has_it => return None,
            Some(mode) => on_call(incident, mode, world)?,
            None => on_play(incident, world)?,
        };
        Some(Remark { clock: incident.clock, text, side, weight })
    };
    incidents.iter().filter_map(remark).collect()
}

fn on_play(incident: &Incident, world: &World) -> Option<(String, Option<Side>, u32)> {
    let (side, from, to) = (incident.player?.side(), incident.from, incident.to);
    let [player, other] = [incident.player, incident.other].map(|id| name(id, world));
    let range = from.distance(Vec2::new(HALF_LENGTH * side.forward(), 0.0));
    let shoots = format!("{player} shoots from {range:.0} m");
    let (text, side, weight) = match incident.kind() {
        Kind::Pass => (pass(&player, &other, from, to, side), side, ROUTINE),
        Kind::Interception => {
            (format!("{other} intercepts a ball from {player}."), side.other(), ROUTINE)
        }
        Kind::Challenge => (format!("{other} takes the ball off {player}."), side.other(), ROUTINE),
        Kind::ShotWide => (format!("{shoots}, but it goes wide."), side, NOTABLE),
        Kind::ShotBlocked => (format!("{shoots}, and {other} blocks it."), side, NOTABLE),
        Kind::ShotSaved => (format!("{shoots}, and the goalie saves."), side, NOTABLE),
        Kind::ShotScored => (format!("{shoots}, and scores!"), side, NOTABLE),
        Kind::OwnGoal => (format!("It goes in off {player}."), side.other(), NOTABLE),
        Kind::YellowCard => (format!("A yellow card for {player}."), side, MAJOR),
        Kind::RedCard => (format!("{player} is sent off."), side, MAJOR),
        _ => return None,
    };
    Some((text, Some(side), weight))
}

fn pass(player: &str, other: &str, from: Vec2, to: Vec2, side: Side) -> String {
    let (area, gain) = (penalty_area(side.other()), (to.x - from.x) * side.forward());
    if area.contains(to) && !area.contains(from) {
        format!("{player} finds {other} in the box.")
    } else if from.distance(to) >= LONG_PASS {
        format!("A long ball from {player} reaches {other}.")
    } else if gain > from.distance(to) / 2.0 {
        format!("{player} plays it forward to {other}.")
    } else if -gain > from.distance(to) / 2.0 {
        format!("{player} goes back to {other}.")
    } else {
        format!("{player} passes to {other}.")
    }
}

fn on_call(call: &Incident, mode: PlayMode, world: &World) -> Option<(String, Option<Side>, u32)> {
    use PlayMode::*;
    let [left, right] = Side::BOTH.map(|side| team_name(side, world));
    let score = format!("{left} {} – {} {right}", world.left.score, world.right.score);
    let side = match mode {
        Goal(side) | PenaltyScore(side) | PenaltyMiss(side) => Some(side),
        _ => mode.taker().or(mode.offender()),
    };
    let team = side.map_or("", |side| team_name(side, world));
    let (text, weight) = match mode {
        Goal(_) => (format!("Goal for {team}! {score}."), MAJOR),
        TimeOver => (format!("The match is over. {score}.{}", shoot_out(world)), MAJOR),
        KickOff(_) => (format!("Kick-off for {team}."), NOTABLE),
        CornerKick(_) => (format!("A corner for {team}."), NOTABLE),
        KickIn(_) => (format!("Out of play, and a kick-in for {team}."), ROUTINE),
        GoalKick(_) => (format!("A goal kick for {team}."), ROUTINE),
        FreeKick(_) => (format!("A free kick for {team}."), ROUTINE),
        IndirectFreeKick(_) => (format!("An indirect free kick for {team}."), NOTABLE),
        Offside(_) => (format!("Offside against {team}."), NOTABLE),
        FoulCharge(_) | FoulPush(_) if call.player.and(call.other).is_some() => {
            (format!("{} fouls {}.", name(call.player, world), name(call.other, world)), NOTABLE)
        }
        FoulCharge(_) | FoulPush(_) => (format!("A foul by {team}."), NOTABLE),
        BackPass(_) => (format!("The goalie of {team} has caught a back pass."), NOTABLE),
        FreeKickFault(_) => (format!("The taker for {team} has played the ball twice."), NOTABLE),
        CatchFault(_) => (format!("The goalie of {team} handles it outside the box."), NOTABLE),
        IllegalDefence(_) => (format!("Too many defenders of {team} are in their goal."), NOTABLE),
        PenaltyScore(_) => (format!("The penalty for {team} goes in."), MAJOR),
        PenaltyMiss(_) => (format!("The penalty for {team} is missed."), MAJOR),
        _ => return None,
    };
    Some((text, side, weight))
}

/// How it has ended, if there was one.
fn shoot_out(world: &World) -> String {
    let merit = |side: Side| (world[side].penalties_scored, world[side].won_toss);
    let winner = Side::BOTH.into_iter().find(|&side| merit(side) > merit(side.other()));
    let lead = winner.unwrap_or(Side::Left);
    let goals = format!("{} – {}", merit(lead).0, merit(lead.other()).0);
    match winner.map(|side| (team_name(side, world), world[side].won_toss)) {
        _ if world.left.penalties_taken + world.right.penalties_taken == 0 => String::new(),
        Some((team, true)) => format!(" The shoot-out ends {goals}, and {team} wins the toss."),
        Some((team, false)) => format!(" {team} wins the shoot-out {goals}."),
        None => format!(" The shoot-out ends {goals}."),
    }
}

/// A team that nobody has joined has none of its own.
fn team_name(side: Side, world: &World) -> &str {
    Some(&*world[side].name).filter(|it| !it.is_empty()).unwrap_or(side.pick("Left", "Right"))
}

fn name(player: Option<PlayerId>, world: &World) -> String {
    player.map(|id| format!("{} {}", team_name(id.side(), world), id.number())).unwrap_or_default()
}
