//! `see`: what a player makes out, and how inexactly.

use std::f64::consts::{FRAC_PI_2, PI};

use fuss_soccer_model::pitch::{HALF_LENGTH, HALF_WIDTH, Landmark};
use fuss_soccer_model::{EPSILON, Player, Vec2, wrap};
use libfuss::Random;

use crate::body::Sensing;
use crate::names::{activity, put_player, team_name};
use crate::put;
use crate::text::{degrees, quantize};

/// Between these distances, motion and uniform numbers are seen less and less often.
const DETAIL_FADES: (f64, f64) = (20.0, 40.0);
/// Before protocol 18, so is a player's team between these.
const TEAM_FADES: (f64, f64) = (40.0, 60.0);
/// The diagonal of the pitch. Nothing further away is seen.
const HORIZON: f64 = 125.095_963_164_284_4;

/// Each line with the direction in which it lies from the centre, its distance and half its length.
const LINES: [(&str, f64, Vec2, f64, f64); 4] = [
    ("l", PI, Vec2::new(-1.0, 0.0), HALF_LENGTH, HALF_WIDTH),
    ("r", 0.0, Vec2::new(1.0, 0.0), HALF_LENGTH, HALF_WIDTH),
    ("t", -FRAC_PI_2, Vec2::new(0.0, -1.0), HALF_WIDTH, HALF_LENGTH),
    ("b", FRAC_PI_2, Vec2::new(0.0, 1.0), HALF_WIDTH, HALF_LENGTH),
];

/// One look.
pub struct Gaze<'a> {
    me: Sensing<'a>,
    /// Distances get normal noise, not rounding.
    gaussian: bool,
    random: Random,
    half_angle: f64,
    ahead: Vec2,
    /// The cosine of an angle just outside the view, which rules most things out cheaply.
    rim: f64,
    focus: Option<Vec2>,
}

/// Something that is in view, or close enough to be felt.
struct Sight {
    offset: Vec2,
    true_distance: f64,
    distance: f64,
    direction: i32,
    in_view: bool,
}

impl<'a> Gaze<'a> {
    pub fn new(me: Sensing<'a>, gaussian: bool, random: Random) -> Self {
        let half_angle = me.head.view_angle(me.settings) / 2.0;
        let facing = me.player.facing();
        let focus = me.head.focus.filter(|focus| me.protocol >= 18 && focus.length > 0.0);
        Self {
            me,
            gaussian,
            random,
            half_angle,
            ahead: Vec2::polar(1.0, facing),
            rim: libm::cos(half_angle.min(PI)) - 1e-6,
            focus: focus.map(|focus| Vec2::polar(focus.length, facing + focus.direction)),
        }
    }

    pub fn put_see(mut self, out: &mut String, landmarks: &[Landmark]) {
        let world = self.me.world;
        put!(out, "(see ", world.clock.time);
        for landmark in landmarks {
            if let Some(sight) = self.sight(landmark.pos, true) {
                let felt = if landmark.is_goal() { "G" } else { "F" };
                self.put_thing(out, (&landmark.name, felt), &sight, Vec2::ZERO);
            }
        }
        if let Some(sight) = self.sight(world.ball.pos, false) {
            self.put_thing(out, ("b", "B"), &sight, world.ball.vel);
        }
        for other in world.on_pitch() {
            if other.id != self.me.player.id
                && let Some(sight) = self.sight(other.pos, false)
            {
                self.put_other(out, other, &sight);
            }
        }
        self.put_lines(out);
        out.push(')');
    }

    fn sight(&mut self, pos: Vec2, is_landmark: bool) -> Option<Sight> {
        let player = self.me.player;
        let offset = pos - player.pos;
        let true_distance = offset.length();
        let felt = true_distance <= self.me.settings.server.visible_distance;
        if !felt && offset.dot(self.ahead) < self.rim * true_distance {
            return None;
        }
        let angle = wrap(player.bearing(pos) - player.neck);
        let in_view = angle.abs() < self.half_angle && true_distance < HORIZON;
        (in_view || felt).then(|| {
            let from_focus = self.focus.map_or(true_distance, |focus| offset.distance(focus));
            let distance = self.estimate(true_distance, from_focus, is_landmark);
            Sight { offset, true_distance, distance, direction: degrees(angle), in_view }
        })
    }

    /// Half of the error grows with the distance from the player, and half with that from its focus.
    fn estimate(&mut self, distance: f64, from_focus: f64, is_landmark: bool) -> f64 {
        let server = &self.me.settings.server;
        let (step, rate, focus_rate) = if is_landmark {
            (server.quantize_step_l, server.land_dist_noise_rate, server.land_focus_dist_noise_rate)
        } else {
            (server.quantize_step, server.dist_noise_rate, server.focus_dist_noise_rate)
        };
        if self.gaussian {
            return self
                .random
                .normal(distance, distance * rate + from_focus * focus_rate)
                .max(0.0);
        }
        let error = blurred(distance, step) - distance;
        let focus_error = self.focus.map_or(error, |_| blurred(from_focus, step) - from_focus);
        quantize((distance + (error + focus_error) / 2.0).max(0.0), 0.1)
    }

    fn fades(&mut self, sight: &Sight, (clear, gone): (f64, f64)) -> bool {
        sight.distance >= gone
            || sight.distance > clear
                && self.random.chance((sight.distance - clear) / (gone - clear))
    }

    fn put_place(&self, out: &mut String, distance: f64, direction: i32) {
        if !self.me.head.low_quality {
            put!(out, ' ', distance);
        }
        put!(out, ' ', direction);
    }

    /// How fast its distance and direction change.
    fn put_motion(&self, out: &mut String, sight: &Sight, vel: Vec2) {
        let Sight { offset, true_distance, distance, .. } = *sight;
        if true_distance == 0.0 {
            return out.push_str(" 0 0");
        }
        let (along, vel) = (offset / true_distance, vel - self.me.player.vel);
        let receding = vel.dot(along) / true_distance;
        let receding = match self.gaussian {
            true => quantize(receding * distance, 0.01),
            false => distance * quantize(receding, 0.02),
        };
        let turning = (along.cross(vel) / true_distance).to_degrees();
        put!(out, ' ', receding, ' ', if turning == 0.0 { 0.0 } else { quantize(turning, 0.1) });
    }

    fn put_thing(
        &mut self,
        out: &mut String,
        (seen, felt): (&str, &str),
        sight: &Sight,
        vel: Vec2,
    ) {
        put!(out, " ((", if sight.in_view { seen } else { felt }, ')');
        self.put_place(out, sight.distance, sight.direction);
        if sight.in_view && !self.me.head.low_quality && !self.fades(sight, DETAIL_FADES) {
            self.put_motion(out, sight, vel);
        }
        out.push(')');
    }

    fn put_other(&mut self, out: &mut String, other: &Player, sight: &Sight) {
        let Sensing { world, settings, player: me, head, protocol } = self.me;
        let team = team_name(other.side(), Some(me.side()), world, settings);
        let knows_team = sight.in_view && (protocol >= 18 || !self.fades(sight, TEAM_FADES));
        let knows_number = knows_team && !self.fades(sight, DETAIL_FADES);
        out.push_str(" (");
        match (sight.in_view, knows_team, knows_number) {
            (false, ..) => out.push_str("(P)"),
            (_, false, _) => out.push_str("(p)"),
            (_, _, false) => put!(out, "(p \"", team, "\")"),
            _ => put_player(out, other, team),
        }
        self.put_place(out, sight.distance, sight.direction);
        if knows_team && !head.low_quality {
            if knows_number {
                self.put_motion(out, sight, other.vel);
                let from_my_face = |angle: f64| degrees(wrap(angle - me.body - me.neck));
                put!(out, ' ', from_my_face(other.body), ' ', from_my_face(other.facing()));
            }
            if let Some(arm) = other.arm.filter(|_| protocol >= 8) {
                let direction = (arm.target - other.pos).angle() - me.facing();
                let seen = self.random.normal(direction, arm_deviation(sight.true_distance));
                put!(out, ' ', degrees(wrap(seen)));
            }
            out.push_str(activity(other, protocol));
        }
        out.push(')');
    }

    /// The lines that the centre of the view crosses: one from inside the pitch, two from outside.
    fn put_lines(&self, out: &mut String) {
        let player = self.me.player;
        let inside = player.pos.x.abs() < HALF_LENGTH && player.pos.y.abs() < HALF_WIDTH;
        let crossed = LINES.iter().filter_map(|&(name, outward, normal, offset, half_length)| {
            let gap = offset - player.pos.dot(normal);
            let angle =
                wrap(outward + if gap < 0.0 { PI } else { 0.0 } - player.body - player.neck);
            let distance = (angle.abs() < FRAC_PI_2).then(|| gap.abs() / libm::cos(angle))?;
            let along = normal.cross(player.pos + self.ahead * distance);
            let direction = if angle > 0.0 { angle - FRAC_PI_2 } else { angle + FRAC_PI_2 };
            (along.abs() <= half_length).then_some((name, distance, direction))
        });
        for (name, distance, direction) in crossed.take(if inside { 1 } else { 2 }) {
            let distance =
                quantize(blurred(distance, self.me.settings.server.quantize_step_l), 0.1);
            put!(out, " ((l ", name, ')');
            self.put_place(out, distance, degrees(direction));
            out.push(')');
        }
    }
}

/// A distance rounded on a logarithmic scale, so that the error grows with it.
fn blurred(distance: f64, step: f64) -> f64 {
    libm::exp(quantize(libm::log(distance + EPSILON), step))
}

/// From 1.25 degrees close by to half a turn at the horizon.
fn arm_deviation(distance: f64) -> f64 {
    let least = 1.25_f64.to_radians();
    least + (PI - least) * libm::pow(distance / HORIZON, 4.0)
}
