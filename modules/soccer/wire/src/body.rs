//! `sense_body` and `fullstate`.

use fuss_soccer_model::events::{HIT_BALL, HIT_PLAYER, HIT_POST};
use fuss_soccer_model::{Head, PlayMode, Player, Settings, Vec2, World, wrap};

use crate::names::put_marks;
use crate::put;
use crate::text::{degrees, degrees_cut, quantize};

/// A player who is being told of itself.
#[derive(Clone, Copy)]
pub struct Sensing<'a> {
    pub world: &'a World,
    pub settings: &'a Settings,
    pub player: &'a Player,
    /// Newer than the world's, if the player has changed it in this cycle.
    pub head: &'a Head,
    pub protocol: u32,
}

impl Sensing<'_> {
    /// A player feels a collision once: in the message that a step brings, not in one it asks for.
    pub fn put_body(&self, out: &mut String, with_collisions: bool) {
        let Self { player, head, protocol, .. } = *self;
        let (stamina, counts) = (&player.stamina, &player.counts);
        put!(
            out,
            "(sense_body ",
            self.world.clock.time,
            " (view_mode ",
            quality(head),
            head.view_width()
        );
        put!(out, ") (stamina ", stamina.energy, ' ', stamina.effort);
        if protocol >= 13 {
            put!(out, ' ', stamina.capacity);
        }
        let (speed, course) = self.motion();
        put!(out, ") (speed ", speed, ' ', course);
        put!(out, ") (head_angle ", degrees_cut(player.neck), ") (kick ", counts.kicks);
        put!(out, ") (dash ", counts.dashes, ") (turn ", counts.turns, ") (say ", head.says);
        put!(out, ") (turn_neck ", counts.neck_turns, ") (catch ", counts.catches);
        put!(out, ") (move ", counts.moves, ") (change_view ", head.view_changes, ')');
        if protocol >= 18 {
            put!(out, " (change_focus ", head.focus_changes, ')');
        }
        if protocol >= 8 {
            let target = arm_target(player).unwrap_or_default();
            let tenths = |number: f64| (number * 10.0).round_ties_even() * 0.1;
            self.put_arm(out, tenths(target.length()), tenths(target.angle().to_degrees()) as i32);
            match head.attention {
                Some(other) => put!(out, " (focus (target ", other.side(), ' ', other.number()),
                None => put!(out, " (focus (target none"),
            }
            put!(out, ") (count ", head.attention_changes, "))");
            put!(
                out,
                " (tackle (expires ",
                player.tackle_cycles,
                ") (count ",
                counts.tackles,
                "))"
            );
        }
        if protocol >= 12 {
            put_collisions(out, if with_collisions { player.events } else { 0 });
        }
        if protocol >= 14 {
            let card = ["none", "yellow", "red"][player.cards.min(2) as usize];
            put!(out, " (foul (charged ", player.foul_cycles, ") (card ", card, "))");
        }
        if protocol >= 18 {
            put_focus(out, head);
        }
        out.push(')');
    }

    /// Its speed, and the degrees from its head to the way that it moves.
    pub(crate) fn motion(&self) -> (f64, i32) {
        let Player { vel, body, neck, .. } = *self.player;
        (quantize(vel.length(), 0.01), degrees_cut(wrap(vel.angle() - body - neck)))
    }

    pub fn put_fullstate(&self, out: &mut String) {
        let Self { world, player, head, protocol, .. } = *self;
        put!(out, "(fullstate ", world.clock.time, " (pmode ");
        match world.mode {
            PlayMode::FreeKick(side) if world.catcher.is_some() => {
                put!(out, "goalie_catch_ball_", side)
            }
            mode => put!(out, mode),
        }
        put!(out, ") (vmode ", quality(head), head.view_width(), ')');
        if protocol < 8 {
            return self.put_old_fullstate(out);
        }
        let counts = &player.counts;
        put!(out, " (count ", counts.kicks, ' ', counts.dashes, ' ', counts.turns, ' ');
        put!(out, counts.catches, ' ', counts.moves, ' ', counts.neck_turns, ' ');
        put!(out, head.view_changes, ' ', head.says);
        if protocol >= 18 {
            put!(out, ' ', head.focus_changes);
        }
        out.push(')');
        let target = arm_target(player).unwrap_or_default();
        self.put_arm(out, target.length(), degrees(target.angle()));
        let (ours, theirs) = (world[player.side()].score, world[player.side().other()].score);
        put!(
            out,
            " (score ",
            ours,
            ' ',
            theirs,
            ") ((b) ",
            world.ball.pos,
            ' ',
            world.ball.vel,
            ')'
        );
        for other in world.on_pitch() {
            put_exact_player(out, other, protocol);
        }
        out.push(')');
    }

    fn put_old_fullstate(&self, out: &mut String) {
        let world = self.world;
        // The step has single precision in rcssserver, which shows in the last digit.
        let round = |number: f64| quantize(number, f64::from(0.001_f32));
        let rounded = |vector: Vec2| Vec2::new(round(vector.x), round(vector.y));
        // rcssserver gives the right team's goals in the left team's place, and none for the right.
        put!(
            out,
            " (score ",
            world.right.score,
            " 0) (ball ",
            rounded(world.ball.pos),
            ' ',
            rounded(world.ball.vel),
            ')'
        );
        for Player { id, pos, vel, body, neck, stamina, .. } in world.on_pitch() {
            put!(
                out,
                " (",
                id.side(),
                '_',
                id.number(),
                ' ',
                rounded(*pos),
                ' ',
                rounded(*vel),
                ' '
            );
            put!(out, round(body.to_degrees()), ' ', round(neck.to_degrees()), ' ');
            put!(out, stamina.energy.trunc(), ' ', quantize(stamina.effort, 0.0001), ' ');
            put!(out, quantize(stamina.recovery, 0.0001), ')');
        }
        out.push(')');
    }

    fn put_arm(&self, out: &mut String, distance: f64, direction: i32) {
        let (player, duration) = (self.player, self.settings.server.point_to_duration);
        let expires = player.arm.map_or(0, |arm| duration.unsigned_abs().saturating_sub(arm.age));
        put!(out, " (arm (movable ", player.arm_ban, ") (expires ", expires, ") (target ");
        put!(out, distance, ' ', direction, ") (count ", player.counts.points, "))");
    }
}

fn quality(head: &Head) -> &'static str {
    if head.low_quality { "low " } else { "high " }
}

/// What the player points at, from its own face.
fn arm_target(player: &Player) -> Option<Vec2> {
    player.arm.map(|arm| (arm.target - player.pos).rotated(-player.facing()))
}

fn put_collisions(out: &mut String, events: u32) {
    out.push_str(" (collision");
    for (event, name) in [(HIT_BALL, " (ball)"), (HIT_PLAYER, " (player)"), (HIT_POST, " (post)")] {
        if events & event != 0 {
            out.push_str(name);
        }
    }
    out.push_str(if events & (HIT_BALL | HIT_PLAYER | HIT_POST) == 0 { " none)" } else { ")" });
}

fn put_focus(out: &mut String, head: &Head) {
    let focus = head.focus.unwrap_or_default();
    put!(out, " (focus_point ", focus.length, ' ', focus.direction.to_degrees(), ')');
}

fn put_exact_player(out: &mut String, player: &Player, protocol: u32) {
    let Player { id, pos, vel, body, neck, stamina, .. } = player;
    put!(out, " ((p ", id.side(), ' ', id.number(), if player.goalie { " g" } else { "" });
    if protocol >= 14 || !player.goalie {
        put!(out, ' ', player.player_type);
    }
    put!(out, ") ", pos, ' ', vel, ' ', body.to_degrees(), ' ', neck.to_degrees());
    if let Some(target) = arm_target(player) {
        // In radians, unlike every other angle: rcssserver sends it so.
        put!(out, ' ', target.length(), ' ', target.angle());
    }
    if protocol >= 18 {
        put_focus(out, &player.head);
    }
    put!(out, " (stamina ", stamina.energy, ' ', stamina.effort, ' ', stamina.recovery);
    if protocol >= 13 {
        put!(out, ' ', stamina.capacity, ')');
        put_marks(out, player, protocol, true);
        out.push(')');
    } else {
        out.push_str("))");
    }
}
