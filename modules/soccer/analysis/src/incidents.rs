//! Telling passes, shots and the rest from who played the ball, and what the referee called.
//!
//! It uses only what a game log has too, so a log gives the same incidents as the live match.

use fuss_soccer_model::analysis::{Before, Touch};
use fuss_soccer_model::events::{
    CATCH, CATCH_FAULT, FOULED, KICK, KICK_FAULT, TACKLE, TACKLE_FAULT,
};
use fuss_soccer_model::incident::Kind;
use fuss_soccer_model::pitch::HALF_LENGTH;
use fuss_soccer_model::settings::ServerOptions;
use fuss_soccer_model::{Analysis, Incident, PlayMode, Player, PlayerId, Side, Vec2, World};

/// A ball that goes less far from one player to the next was not passed.
const SHORTEST_PASS: f64 = 3.0;
const LONGEST_SHOT: f64 = 35.0;
/// How far outside a post a shot may be aimed.
const WIDEST_MISS: f64 = 4.0;
/// In metres a cycle. A dribbler's touches are softer.
const SOFTEST_SHOT: f64 = 1.3;

pub fn before(world: &World) -> Before {
    let of_each = |count: fn(&Player) -> u32| world.players.iter().map(count).collect();
    Before {
        mode: world.mode,
        ball: world.ball.pos,
        kicks: of_each(|player| player.counts.kicks),
        tackles: of_each(|player| player.counts.tackles),
        cards: of_each(|player| player.cards),
    }
}

/// How much a player's count has grown since the cycle before.
pub fn growth(before: &[u32], player: PlayerId, now: u32) -> u32 {
    before.get(player.index()).map_or(0, |&then| now.saturating_sub(then))
}

pub fn detect(analysis: &mut Analysis, world: &World, server: &ServerOptions) -> Vec<Incident> {
    let first = || Before { mode: PlayMode::BeforeKickOff, ..before(world) };
    let before = analysis.before.clone().unwrap_or_else(first);
    let mut scene = Scene { analysis, world, before, incidents: Vec::new() };
    if !world.mode.is_shoot_out() {
        scene.follow_ball(server);
    }
    if world.mode != scene.before.mode && world.mode != PlayMode::PlayOn {
        scene.hear_call();
    }
    for player in &world.players {
        if growth(&scene.before.cards, player.id, player.cards) > 0 {
            let kind = if player.has_red_card() { Kind::RedCard } else { Kind::YellowCard };
            scene.report(kind, Some(player.id), None, player.pos);
        }
    }
    scene.incidents
}

struct Scene<'a> {
    analysis: &'a mut Analysis,
    world: &'a World,
    before: Before,
    incidents: Vec<Incident>,
}

impl Scene<'_> {
    fn report(
        &mut self,
        kind: Kind,
        player: Option<PlayerId>,
        other: Option<PlayerId>,
        from: Vec2,
    ) {
        let (clock, mode) = (self.world.clock, (kind == Kind::Call).then_some(self.world.mode));
        // By now the ball has been played on, or set down for a restart.
        let to = self.before.ball;
        self.incidents.push(Incident { clock, kind: kind.into(), player, other, from, to, mode });
    }

    fn has_played(&self, player: &Player) -> bool {
        let has_tackled = growth(&self.before.tackles, player.id, player.counts.tackles) > 0;
        player.has(KICK) && !player.has(KICK_FAULT)
            || player.has(CATCH) && !player.has(CATCH_FAULT)
            || has_tackled && !player.has(TACKLE_FAULT)
    }

    fn follow_ball(&mut self, server: &ServerOptions) {
        let (world, spot) = (self.world, self.before.ball);
        let players: Vec<_> = world.on_pitch().filter(|player| self.has_played(player)).collect();
        let Some(&player) = players.iter().find(|player| player.has(CATCH)).or(players.first())
        else {
            return;
        };
        let is_contested = players.iter().any(|other| other.side() != player.side());
        if is_contested && !player.has(CATCH) {
            self.analysis.touch = None;
            return;
        }
        let is_shot = world.mode == PlayMode::PlayOn && is_shot(player.side(), spot, world, server);
        let last = self.analysis.touch.replace(Touch { player: player.id, spot, is_shot });
        self.analysis.in_possession = Some(player.side());
        let Some(last) = last.filter(|last| last.player != player.id) else { return };
        let has_travelled = last.spot.distance(spot) >= SHORTEST_PASS;
        let kind = match last.player.side() == player.side() {
            true if has_travelled => Kind::Pass,
            true => return,
            false if last.is_shot && player.goalie => Kind::ShotSaved,
            false if last.is_shot => Kind::ShotBlocked,
            false if has_travelled => Kind::Interception,
            false => Kind::Challenge,
        };
        self.report(kind, Some(last.player), Some(player.id), last.spot);
    }

    fn hear_call(&mut self) {
        use PlayMode::{CornerKick, FoulCharge, FoulPush, Goal, GoalKick};
        let (world, mode) = (self.world, self.world.mode);
        if let Some(Touch { player, spot, is_shot }) = self.analysis.touch.take() {
            let kind = match mode {
                Goal(side) if side == player.side() => Some(Kind::ShotScored),
                Goal(_) => Some(Kind::OwnGoal),
                GoalKick(_) | CornerKick(_) if is_shot => Some(Kind::ShotWide),
                _ => None,
            };
            kind.into_iter().for_each(|kind| self.report(kind, Some(player), None, spot));
        }
        let nearest = |side: Side, event| {
            let distance = |player: &&Player| player.pos.distance(self.before.ball);
            let involved = world.players.iter().filter(|p| p.side() == side && p.has(event));
            involved.min_by(|a, b| distance(a).total_cmp(&distance(b))).map(|player| player.id)
        };
        let (player, other) = match mode {
            FoulCharge(side) | FoulPush(side) => {
                (nearest(side, TACKLE), nearest(side.other(), FOULED))
            }
            _ => (None, None),
        };
        self.analysis.in_possession = None;
        self.report(Kind::Call, player, other, world.ball.pos);
    }
}

/// Whether the ball, just played from `spot`, is going hard at the goal and will get there.
fn is_shot(side: Side, spot: Vec2, world: &World, server: &ServerOptions) -> bool {
    let (ball, goal) = (world.ball, Vec2::new(HALF_LENGTH * side.forward(), 0.0));
    // It is at the goal line after so many of its present velocities.
    let lengths = (goal.x - ball.pos.x) / ball.vel.x;
    spot.distance(goal) <= LONGEST_SHOT
        && ball.vel.length() >= SOFTEST_SHOT
        && ball.vel.x * side.forward() > 0.0
        && lengths * (1.0 - server.ball_decay) < 1.0
        && (ball.pos.y + lengths * ball.vel.y).abs() <= server.goal_width / 2.0 + WIDEST_MISS
}

#[cfg(test)]
mod tests {
    use fuss_soccer_model::Settings;

    use super::*;
    use crate::attacks::{Attacks, Goal};

    /// A cycle is `l7 X VX` for a kick from there, `r1 X catch`, `l7+r2 X VX`, or a play mode.
    fn check(script: &str, expected: &str) -> Vec<Goal> {
        let mut attacks = Attacks::default();
        let settings = Settings::default();
        let (mut world, mut analysis) = (World::new(&settings), Analysis::default());
        world.players.iter_mut().for_each(|p| (p.on_pitch, p.goalie) = (true, p.id.number() == 1));
        let mut found = Vec::new();
        for (time, cycle) in (0..).zip(script.split("; ")) {
            let (touch, told) = (analysis.touch.clone(), found.len());
            world.players.iter_mut().for_each(|player| player.events = 0);
            world.mode = PlayMode::from_name(cycle).unwrap_or(PlayMode::PlayOn);
            if let [names, x, speed] = cycle.split(' ').collect::<Vec<_>>()[..] {
                world.ball.pos.x = x.parse().unwrap();
                found.extend(crate::follow(&mut analysis, &world, &settings));
                world.ball.vel.x = speed.parse().unwrap_or(0.0);
                for id in names.split('+').map(|name| PlayerId::from_name(name).unwrap()) {
                    world[id].events = if speed == "catch" { CATCH } else { KICK };
                }
            }
            found.extend(crate::follow(&mut analysis, &world, &settings));
            attacks.follow(
                analysis.touch.as_ref().filter(|_| analysis.touch != touch),
                time,
                &found[told..],
            );
        }
        let words = found.iter().filter(|incident| incident.kind() != Kind::Call).map(|incident| {
            let names = incident.player.iter().chain(&incident.other).map(|id| format!(" {id}"));
            format!("{:?}{}", incident.kind(), String::from_iter(names))
        });
        assert_eq!(Vec::from_iter(words).join(", "), expected, "{script}");
        attacks.goals
    }

    #[test]
    fn a_goal_has_the_chain_since_the_ball_was_won_which_a_deflection_does_not_break() {
        let told = |goals: Vec<Goal>| {
            let attack = goals[0].attack.clone().unwrap();
            let chain = attack.chain.iter().map(|(player, time, _)| format!(" {player}@{time}"));
            (attack.origin + &String::from_iter(chain), attack.lost_by.map(PlayerId::name))
        };
        let won = check(
            "r4 0 -2; l7 -10 1; l7 -5 2; l9 40 2.5; goal_l",
            "Interception r4 l7, Pass l7 l9, ShotScored l9",
        );
        assert_eq!(told(won), ("interception l7@1 l9@3".into(), Some("r4")));
        let parried = check(
            "l7 0 2; corner_kick_l; l9 40 2.5; r1 50 1; goal_l",
            "ShotSaved l9 r1, OwnGoal r1",
        );
        assert_eq!(told(parried), ("corner_kick l9@2".into(), None));
    }

    #[test]
    fn the_next_to_play_the_ball_decides_what_a_kick_was() {
        check("l7 0 2; l9 15 1", "Pass l7 l9");
        check("l7 0 1; l7 5 1; l9 6 1", "");
        check("l7 0 2; r4 15 -1", "Interception l7 r4");
        check("l7 0 1; r4 1 -1", "Challenge l7 r4");
        check("l7 0 2; l9+r4 15 1; r5 30 -1", "");
        check("l7 0 2; kick_in_r; r4 15 -1", "");
    }

    #[test]
    fn a_set_play_that_nobody_takes_gives_nobody_the_ball() {
        let settings = Settings::default();
        let (mut world, mut analysis) = (World::new(&settings), Analysis::default());
        for mode in [PlayMode::KickOff(Side::Left), PlayMode::PlayOn] {
            world.mode = mode;
            crate::follow(&mut analysis, &world, &settings);
        }
        assert_eq!((analysis.left.possession, analysis.right.possession), (0, 0));
    }

    #[test]
    fn a_shot_is_hard_near_and_at_the_goal() {
        check("l9 40 2.5; r1 50 catch", "ShotSaved l9 r1");
        check("r9 -40 -2.5; l4 -45 1", "ShotBlocked r9 l4");
        check("l9 40 2.5; goal_kick_r", "ShotWide l9");
        check("l9 40 2.5; goal_l", "ShotScored l9");
        check("r4 40 2.5; goal_l", "OwnGoal r4");
        check("l9 40 2.5; l10 48 0.5", "Pass l9 l10");
        check("l9 40 1; r1 50 catch", "Interception l9 r1");
        check("l9 20 1.5; r1 44 catch", "Interception l9 r1");
        check("l9 10 3; r1 50 catch", "Interception l9 r1");
    }
}
