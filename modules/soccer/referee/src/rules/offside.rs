//! Offside. Each play of the ball marks those whom it finds in an offside position. The marks
//! stand until the next play, and a marked player who goes for the ball is called.

use fuss_soccer_model::notebook::Offside;
use fuss_soccer_model::notebook::offside::Mark;
use fuss_soccer_model::pitch::{HALF_LENGTH, HALF_WIDTH, PITCH, from_goal_line, goal_area};
use fuss_soccer_model::play::Kind;
use fuss_soccer_model::{Clock, Play, PlayMode, PlayerId, Rect, Side, Vec2, World};

use crate::court::Court;
use crate::placing;

/// How far from the spot the offenders must keep while play is stopped.
const ROOM: f64 = 2.5;

/// What a play, or an attempt at one, means for this rule.
enum Finding {
    Nothing,
    /// The ball has been played twice in a cycle, so nobody can say whose pass it is.
    Scramble,
    /// By a marked player, with the spot of its mark.
    Offence(Vec2),
    Pass,
}

pub fn hear(court: &mut Court, play: &Play) {
    let finding = examine(court, play);
    let (world, notes) = (&court.world, &mut court.notes.offside);
    match finding {
        Finding::Nothing => {}
        Finding::Scramble => (notes.attacking, notes.marks) = (None, Vec::new()),
        Finding::Pass => notes.marks = marks(world, play.player),
        Finding::Offence(spot) => {
            notes.spot = spot;
            if let Some(side) = notes.attacking.filter(|_| !world.mode.is_shoot_out()) {
                court.award(
                    PlayMode::Offside(side),
                    place_for_ball(spot, court.server.ckick_margin),
                );
                placing::within_margins(&mut court.world);
            }
        }
    }
}

/// Marks outlast no whistle.
pub fn on_mode(court: &mut Court) {
    let is_open_play = court.mode() == PlayMode::PlayOn;
    court.notes.offside.marks.retain(|_| is_open_play);
}

/// Whoever walks into the ball at a set play, other than a kick-off, puts nobody offside.
pub fn review(court: &mut Court) {
    use PlayMode::*;
    let marks_stand = matches!(court.mode(), PlayOn | BeforeKickOff | KickOff(_) | Offside(_));
    court.notes.offside.marks.retain(|_| marks_stand);
}

fn examine(Court { world, notes, server, .. }: &mut Court, play: &Play) -> Finding {
    let mark = notes.offside.marks.iter().find(|mark| mark.player == play.player);
    let offence = mark.map(|mark| Finding::Offence(mark.spot));
    let is_active =
        world[play.player].pos.distance(world.ball.pos) < server.offside_active_area_size;
    match play.kind() {
        Kind::MissedKick | Kind::MissedTackle => {
            offence.filter(|_| is_active).unwrap_or(Finding::Nothing)
        }
        _ if !server.use_offside => Finding::Nothing,
        _ if notes.offside.played_at == Some(world.clock) => Finding::Scramble,
        _ => {
            credit(&mut notes.offside, play, world.clock);
            offence.unwrap_or(Finding::Pass)
        }
    }
}

/// The attack is that of the side that has pushed the ball hardest since the time last moved.
fn credit(notes: &mut Offside, play: &Play, now: Clock) {
    let is_same_time = notes.played_at.replace(now).is_some_and(|then| then.time == now.time);
    let to_beat = if is_same_time { notes.force } else { 0.0 };
    notes.force = to_beat.max(play.force);
    notes.attacking = (play.force > to_beat).then_some(play.player.side()).or(notes.attacking);
}

/// The passer's teammates beyond the line. Nobody is offside from a ball that had gone out.
fn marks(world: &World, passer: PlayerId) -> Vec<Mark> {
    use PlayMode::{CornerKick, GoalKick, KickIn};
    let (side, forward) = (passer.side(), passer.side().forward());
    let (line, had_gone_out) =
        (line(world, side), matches!(world.mode, GoalKick(_) | KickIn(_) | CornerKick(_)));
    let beyond = world
        .squad(side)
        .filter(|it| !had_gone_out && it.id != passer && it.pos.x * forward > line);
    beyond.map(|it| Mark { player: it.id, spot: Vec2::new(line * forward, it.pos.y) }).collect()
}

/// How far forward a side may be: to the halfway line, the ball or the second last opponent.
fn line(world: &World, side: Side) -> f64 {
    let opponents = world.squad(side.other()).map(|it| it.pos.x * side.forward());
    let mut depths = Vec::from_iter(opponents.filter(|&depth| depth > 0.0));
    depths.sort_by(|a, b| b.total_cmp(a));
    depths.get(1).copied().unwrap_or(0.0).max(world.ball.pos.x * side.forward())
}

/// The spot, kept `margin` inside the pitch. From in or behind a goal area, it is as for a goal kick.
fn place_for_ball(spot: Vec2, margin: f64) -> Vec2 {
    let end = if spot.x > 0.0 { Side::Right } else { Side::Left };
    if spot.x.abs() > HALF_LENGTH || goal_area(end).contains(spot) {
        return placing::goal_kick_spot(end, spot);
    }
    let inside = PITCH.grown(-margin);
    if inside.contains(spot) { spot } else { inside.onto_edge(spot) }
}

/// Keeps the offending side clear of the spot, and on its own side of it.
pub fn send_back(court: &mut Court, side: Side) {
    let spot = court.notes.offside.spot;
    let allowed = Rect::across(from_goal_line(side, 0.0), spot.x, 2.0 * HALF_WIDTH);
    let retreat = Vec2::new(-court.server.offside_kick_margin * side.forward(), 0.0);
    let clear =
        |pos: Vec2| if pos.distance(spot) <= ROOM { pos.onto_circle(spot, ROOM) } else { pos };
    let behind = |pos| if allowed.contains(pos) { pos } else { allowed.onto_ends(pos) + retreat };
    court.world.squad_mut(side).for_each(|player| player.pos = behind(clear(player.pos)));
}
