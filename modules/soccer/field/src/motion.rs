//! How a body moves through one cycle: noise, wind, posts and decay.

use fuss_sdk::Random;
use fuss_soccer_model::pitch::{HALF_LENGTH, POST_RADIUS};
use fuss_soccer_model::{EPSILON, Settings, Vec2};

/// rcssserver's scale between a weight and the wind.
const WIND_WEIGHT: f64 = 10_000.0;
/// More than a body at any sensible speed can make between two posts.
const MOST_BOUNCES: usize = 8;

/// What the ball and a player differ in.
pub struct Body {
    pub size: f64,
    pub weight: f64,
    pub decay: f64,
    pub unsteadiness: f64,
    pub top_speed: f64,
    pub top_push: f64,
}

pub struct Motion {
    pub pos: Vec2,
    pub vel: Vec2,
    pub hit_post: bool,
}

pub struct Weather<'a> {
    pub settings: &'a Settings,
    pub reversed: bool,
}

impl Body {
    pub fn advance(
        &self,
        pos: Vec2,
        vel: Vec2,
        push: Vec2,
        weather: &Weather,
        random: &mut Random,
    ) -> Motion {
        let mut vel = vel;
        if push != Vec2::ZERO {
            vel = (vel + push.at_most(self.top_push)).at_most(self.top_speed);
        }
        if vel != Vec2::ZERO && self.unsteadiness > 0.0 {
            vel += Vec2::noise(self.unsteadiness * vel.length(), random);
        }
        vel += weather.gust(random) * (vel.length() / (self.weight * WIND_WEIGHT));
        let mut motion = Motion { pos, vel, hit_post: false };
        motion.travel(self.size + POST_RADIUS, weather.settings.server.goal_width);
        Motion { vel: motion.vel * self.decay, ..motion }
    }
}

impl Weather<'_> {
    fn gust(&self, random: &mut Random) -> Vec2 {
        let (wind, noise) = (self.settings.wind, self.settings.wind_noise);
        if noise < EPSILON {
            return Vec2::ZERO;
        }
        let steady = if self.reversed { -wind } else { wind };
        steady + Vec2::new(random.uniform(-noise, noise), random.uniform(-noise, noise))
    }
}

impl Motion {
    /// Moves by the velocity, bouncing wherever the centre comes within `clearance` of a post's.
    fn travel(&mut self, clearance: f64, goal_width: f64) {
        if self.pos.x.abs() + self.vel.x.abs() + clearance < HALF_LENGTH - 2.0 * POST_RADIUS {
            return self.pos += self.vel;
        }
        let post_by = |to: Vec2| {
            let toward = |coordinate: f64| if coordinate > 0.0 { 1.0 } else { -1.0 };
            let (x, y) = (HALF_LENGTH - POST_RADIUS, goal_width / 2.0 + POST_RADIUS);
            Vec2::new(toward(to.x) * x, toward(to.y) * y)
        };
        let post = post_by(self.pos);
        if self.pos.distance(post) < clearance {
            // If rounding leaves it inside, rcssserver adds a hundredth, which clients can see.
            let rim = self.pos.onto_circle(post, clearance);
            self.bounce(post, clearance * if rim.distance(post) < clearance { 1.01 } else { 1.0 });
        }
        let mut time_left = 1.0;
        for _ in 0..MOST_BOUNCES {
            let way = self.vel * time_left;
            let posts = [post_by(self.pos), post_by(self.pos + way)];
            let hit = posts
                .into_iter()
                .find_map(|post| Some((post, entry(self.pos - post, way, clearance)?)));
            let Some((post, share)) = hit else { break };
            self.pos += way * share;
            self.bounce(post, clearance);
            time_left *= 1.0 - share;
        }
        self.pos += self.vel * time_left;
    }

    fn bounce(&mut self, post: Vec2, clearance: f64) {
        self.pos = self.pos.onto_circle(post, clearance + EPSILON);
        self.vel = self.vel.reflected((self.pos - post).with_length(1.0));
        self.hit_post = true;
    }
}

/// The share of `way` after which a point at `start` enters a circle around the origin.
fn entry(start: Vec2, way: Vec2, radius: f64) -> Option<f64> {
    let approach = -start.dot(way);
    let discriminant =
        approach * approach - way.length_squared() * (start.length_squared() - radius * radius);
    if approach <= 0.0 || discriminant <= 0.0 {
        return None;
    }
    Some((approach - discriminant.sqrt()) / way.length_squared())
        .filter(|share| (0.0..=1.0).contains(share))
}
