//! What a player makes out in one look, and how inexactly.

use std::f64::consts::{FRAC_PI_2, PI};

use fuss_sdk::Random;
use fuss_soccer_model::pitch::{HALF_LENGTH, HALF_WIDTH, Landmark};
use fuss_soccer_model::{EPSILON, Player, Vec2, wrap};
use fuss_soccer_wire::body::Sensing;
use fuss_soccer_wire::names::{activity, team_name};
use fuss_soccer_wire::percept::Seen;
use fuss_soccer_wire::see::{Name, Sighting};
use fuss_soccer_wire::text::{degrees, quantize};

/// Between these distances, motion and uniform numbers are seen less and less often.
const DETAIL_FADES: (f64, f64) = (20.0, 40.0);
/// Before protocol 18, so is a player's team between these.
const TEAM_FADES: (f64, f64) = (40.0, 60.0);
/// The diagonal of the pitch. Nothing further away is seen.
const HORIZON: f64 = 125.095_963_164_284_4;

/// Each line with the direction in which it lies from the centre, its distance and half its length.
const LINES: [(&str, f64, Vec2, f64, f64); 4] = [
    ("l l", PI, Vec2::new(-1.0, 0.0), HALF_LENGTH, HALF_WIDTH),
    ("l r", 0.0, Vec2::new(1.0, 0.0), HALF_LENGTH, HALF_WIDTH),
    ("l t", -FRAC_PI_2, Vec2::new(0.0, -1.0), HALF_WIDTH, HALF_LENGTH),
    ("l b", FRAC_PI_2, Vec2::new(0.0, 1.0), HALF_WIDTH, HALF_LENGTH),
];

/// One look.
pub struct Gaze<'a> {
    me: Sensing<'a>,
    /// Distances get normal noise, not rounding.
    gaussian: bool,
    random: Random,
    spare_normal: Option<f64>,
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
            spare_normal: None,
            half_angle,
            ahead: Vec2::polar(1.0, facing),
            rim: libm::cos(half_angle.min(PI)) - 1e-6,
            focus: focus.map(|focus| Vec2::polar(focus.length, facing + focus.direction)),
        }
    }

    /// For a player with no socket.
    pub fn percept(self, landmarks: &[Landmark], sight: &mut Vec<Seen>) {
        const USUAL_SIGHTINGS: usize = 64;
        sight.reserve(USUAL_SIGHTINGS);
        let side = self.me.player.side();
        self.look(landmarks, &mut |sighting: &Sighting| sight.extend(Seen::of(sighting, side)));
    }

    /// Gives `see` each thing that is made out, in the order of the message.
    pub fn look(mut self, landmarks: &[Landmark], see: &mut (impl FnMut(&Sighting) + ?Sized)) {
        let world = self.me.world;
        for index in self.near_view(landmarks.iter().map(|it| it.pos)) {
            let landmark = &landmarks[index];
            if let Some(sight) = self.sight(landmark.pos, true) {
                let name = match sight.in_view {
                    true => Name::Landmark(index, &landmark.name),
                    false => Name::Plain(if landmark.is_goal() { "G" } else { "F" }),
                };
                see(&self.thing(name, &sight, Vec2::ZERO));
            }
        }
        if let Some(sight) = self.sight(world.ball.pos, false) {
            let name = Name::Plain(if sight.in_view { "b" } else { "B" });
            see(&self.thing(name, &sight, world.ball.vel));
        }
        for other in
            self.near_view(world.players.iter().map(|it| it.pos)).map(|it| &world.players[it])
        {
            if other.on_pitch
                && other.id != self.me.player.id
                && let Some(sight) = self.sight(other.pos, false)
            {
                see(&self.player(other, &sight));
            }
        }
        self.lines().for_each(|line| see(&line));
    }

    /// The indexes of those of at most 64 places that may be in view or felt. Most are not, and this finds
    /// that out with no root and no branch.
    fn near_view<I: DoubleEndedIterator<Item = Vec2>>(
        &self,
        places: I,
    ) -> impl Iterator<Item = usize> + use<I> {
        let (feeling, rim) =
            (self.me.settings.server.visible_distance + 1e-6, self.rim * self.rim.abs());
        let mut bits = places.rfold(0_u64, |bits, pos| {
            let offset = pos - self.me.player.pos;
            let (along, squared) = (offset.dot(self.ahead), offset.length_squared());
            bits << 1
                | u64::from((along * along.abs() >= rim * squared) | (squared <= feeling * feeling))
        });
        std::iter::from_fn(move || {
            let index = (bits != 0).then(|| bits.trailing_zeros() as usize);
            bits &= bits.wrapping_sub(1);
            index
        })
    }

    #[inline(always)]
    fn sight(&mut self, pos: Vec2, is_landmark: bool) -> Option<Sight> {
        let offset = pos - self.me.player.pos;
        let (true_distance, angle) = (offset.length(), self.angle_of(pos));
        let felt = true_distance <= self.me.settings.server.visible_distance;
        let in_view = angle.abs() < self.half_angle && true_distance < HORIZON;
        (in_view || felt).then(|| {
            let from_focus = self.focus.map_or(true_distance, |focus| offset.distance(focus));
            let distance = self.estimate(true_distance, from_focus, is_landmark);
            Sight { offset, true_distance, distance, direction: degrees(angle), in_view }
        })
    }

    /// From the face. It is exact only where that decides its whole degrees, or whether it is in view.
    #[inline]
    fn angle_of(&self, pos: Vec2) -> f64 {
        /// The series is off by less than a third of this.
        const DOUBT: f64 = 1e-4;
        let (player, offset) = (self.me.player, pos - self.me.player.pos);
        let (along, across) = (self.ahead.dot(offset), self.ahead.cross(offset));
        let (slope, square) = (across / along, (across / along) * (across / along));
        let terms = [1.0, -1.0 / 3.0, 1.0 / 5.0, -1.0 / 7.0, 1.0 / 9.0, -1.0 / 11.0, 1.0 / 13.0];
        let rough = slope * terms.iter().rfold(0.0, |sum, term| term + square * sum);
        let is_sure = (along > 1e-3)
            & (slope.abs() < 0.59)
            & (degrees(rough - DOUBT) == degrees(rough + DOUBT))
            & ((rough.abs() - self.half_angle).abs() > DOUBT);
        if is_sure { rough } else { wrap(player.bearing(pos) - player.neck) }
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
            return (distance + (distance * rate + from_focus * focus_rate) * self.normal())
                .max(0.0);
        }
        let error = blurred(distance, step) - distance;
        let focus_error = self.focus.map_or(error, |_| blurred(from_focus, step) - from_focus);
        quantize((distance + (error + focus_error) / 2.0).max(0.0), 0.1)
    }

    /// By Marsaglia's polar method, which gives two for one logarithm and needs no cosine.
    fn normal(&mut self) -> f64 {
        loop {
            if let Some(spare) = self.spare_normal.take() {
                return spare;
            }
            let [x, y] = [(); 2].map(|()| self.random.uniform(-1.0, 1.0));
            let squared = x * x + y * y;
            if squared < 1.0 && squared > 0.0 {
                let scale = (-2.0 * libm::log(squared) / squared).sqrt();
                self.spare_normal = Some(y * scale);
                return x * scale;
            }
        }
    }

    fn fades(&mut self, sight: &Sight, (clear, gone): (f64, f64)) -> bool {
        sight.distance >= gone
            || sight.distance > clear
                && self.random.chance((sight.distance - clear) / (gone - clear))
    }

    /// With no detail.
    fn placed<'n>(&self, name: Name<'n>, distance: f64, direction: i32) -> Sighting<'n> {
        let distance = (!self.me.head.low_quality).then_some(distance);
        Sighting { name, distance, direction, motion: None, pose: None, arm: None, activity: "" }
    }

    /// How fast its distance and direction change.
    #[inline(always)]
    fn motion(&self, sight: &Sight, vel: Vec2) -> [f64; 2] {
        let Sight { offset, true_distance, distance, .. } = *sight;
        if true_distance == 0.0 {
            return [0.0; 2];
        }
        let (along, vel) = (offset / true_distance, vel - self.me.player.vel);
        let receding = vel.dot(along) / true_distance;
        let receding = match self.gaussian {
            true => quantize(receding * distance, 0.01),
            false => distance * quantize(receding, 0.02),
        };
        let turning = (along.cross(vel) / true_distance).to_degrees();
        [receding, if turning == 0.0 { 0.0 } else { quantize(turning, 0.1) }]
    }

    #[inline(always)]
    fn thing<'n>(&mut self, name: Name<'n>, sight: &Sight, vel: Vec2) -> Sighting<'n> {
        let is_clear =
            sight.in_view && !self.me.head.low_quality && !self.fades(sight, DETAIL_FADES);
        let motion = is_clear.then(|| self.motion(sight, vel));
        Sighting { motion, ..self.placed(name, sight.distance, sight.direction) }
    }

    #[inline(always)]
    fn player(&mut self, other: &'a Player, sight: &Sight) -> Sighting<'a> {
        let Sensing { world, settings, player: me, head, protocol } = self.me;
        let team = team_name(other.side(), Some(me.side()), world, settings);
        let knows_team = sight.in_view && (protocol >= 18 || !self.fades(sight, TEAM_FADES));
        let knows_number = knows_team && !self.fades(sight, DETAIL_FADES);
        let name = match (sight.in_view, knows_team, knows_number) {
            (false, ..) => Name::Plain("P"),
            (_, false, _) => Name::Plain("p"),
            (_, _, false) => Name::Somebody(other.side(), team),
            _ => Name::Player(other, team),
        };
        let mut sighting = self.placed(name, sight.distance, sight.direction);
        if knows_team && !head.low_quality {
            let from_my_face = |angle: f64| degrees(wrap(angle - me.body - me.neck));
            sighting.motion = knows_number.then(|| self.motion(sight, other.vel));
            sighting.pose = knows_number.then(|| [other.body, other.facing()].map(from_my_face));
            sighting.arm = other.arm.filter(|_| protocol >= 8).map(|arm| {
                let direction = (arm.target - other.pos).angle() - me.facing();
                degrees(wrap(self.random.normal(direction, arm_deviation(sight.true_distance))))
            });
            sighting.activity = activity(other, protocol);
        }
        sighting
    }

    /// The lines that the centre of the view crosses: one from inside the pitch, two from outside.
    fn lines(&self) -> impl Iterator<Item = Sighting<'static>> {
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
        crossed.take(if inside { 1 } else { 2 }).map(|(name, distance, direction)| {
            let distance =
                quantize(blurred(distance, self.me.settings.server.quantize_step_l), 0.1);
            self.placed(Name::Plain(name), distance, degrees(direction))
        })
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
