//! Finding our own place and heading from the flags and lines in view.

use std::collections::BTreeMap;
use std::f64::consts::{FRAC_PI_2, PI};
use std::sync::Arc;

use fuss_soccer_model::{Side, Vec2, pitch, wrap};

use super::senses::Sight;

/// One over the variance of the face that a line gives, and of the one that we reckon without.
const LINE_WEIGHT: f64 = 40_000.0;
const GUESS_WEIGHT: f64 = 100.0;

pub struct Fix {
    pub pos: Vec2,
    /// The way the head faces.
    pub face: f64,
    /// The variance of `pos`.
    pub doubt: f64,
}

/// The pitch, turned so that the goal of `home` is at negative x.
#[derive(Clone, Debug)]
pub struct Map {
    pub home: Side,
    landmarks: Arc<BTreeMap<String, Vec2>>,
}

impl Map {
    pub fn new(home: Side, goal_width: f64) -> Self {
        let landmarks = pitch::landmarks(goal_width).into_iter();
        Self {
            home,
            landmarks: Arc::new(landmarks.map(|l| (l.name, l.pos * home.forward())).collect()),
        }
    }

    /// Lays the landmarks that we see over the true ones. `face` is our guess before looking.
    pub fn fix(&self, sight: &Sight, face: f64) -> Option<Fix> {
        let pairs = Vec::from_iter(sight.landmarks.iter().filter_map(|seen| {
            // Errors grow with distance, so near landmarks count for more.
            let noise = 0.02 + 0.004 * seen.distance;
            Some((seen.offset(0.0), *self.landmarks.get(seen.name)?, 1.0 / (noise * noise)))
        }));
        let total: f64 = pairs.iter().map(|pair| pair.2).sum();
        let (seen_centre, true_centre) =
            pairs.iter().fold((Vec2::ZERO, Vec2::ZERO), |sum, &(seen, pos, weight)| {
                (sum.0 + seen * (weight / total), sum.1 + pos * (weight / total))
            });
        // Each witness pulls the face its way, as hard as it is sure.
        let by_line = self.face_by_line(sight).map(|it| Vec2::polar(LINE_WEIGHT, it));
        let mut pull = by_line.unwrap_or(Vec2::polar(GUESS_WEIGHT, face));
        for &(seen, pos, weight) in &pairs {
            let (seen, pos) = (seen - seen_centre, pos - true_centre);
            pull += Vec2::new(seen.dot(pos), seen.cross(pos)) * weight;
        }
        let (face, doubt) =
            (pull.angle(), 1.0 / total + seen_centre.length_squared() / pull.length());
        let pos = true_centre - seen_centre.rotated(face);
        (total > 0.0 && doubt.is_finite()).then_some(Fix { pos, face, doubt })
    }

    fn face_by_line(&self, sight: &Sight) -> Option<f64> {
        // From off the pitch we see two lines, and only the farther one from its inner side.
        let line = sight.lines.iter().max_by(|a, b| a.distance.total_cmp(&b.distance))?;
        let outward = match line.name {
            "l r" => 0.0,
            "l b" => FRAC_PI_2,
            "l l" => PI,
            "l t" => -FRAC_PI_2,
            _ => return None,
        };
        let face = outward - line.direction + FRAC_PI_2.copysign(line.direction);
        // Seen exactly end on, a line does not tell one way along it from the other.
        (line.direction != 0.0).then(|| wrap(face + self.home.pick(0.0, PI)))
    }
}

#[cfg(test)]
mod tests {
    use fuss_soccer_wire::sexp::Reader;

    use super::*;

    #[track_caller]
    fn check(home: Side, objects: &str, pos: Vec2, degrees: f64) {
        let (map, text) = (Map::new(home, 14.02), format!("0 {objects})"));
        let sight = Sight::read(Reader::new(&text)).unwrap();
        let fix = map.fix(&sight, 0.0).unwrap();
        assert!(wrap(fix.face - degrees.to_radians()).abs() < 0.02, "{}", fix.face.to_degrees());
        assert!(fix.pos.distance(pos) < 0.3);
    }

    #[test]
    fn a_line_and_a_flag_are_enough() {
        let objects = "((f c) 10 -20) ((l r) 66.5 70)";
        check(Side::Left, objects, Vec2::new(-10.0, 0.0), 20.0);
        check(Side::Right, objects, Vec2::new(10.0, 0.0), -160.0);
        check(Side::Left, "((f c) 10 20) ((l r) 66.5 -70)", Vec2::new(-10.0, 0.0), -20.0);
    }

    #[test]
    fn off_the_pitch_the_farther_line_counts() {
        let objects = "((f c) 37 10) ((l t) 3 -80) ((l b) 72.1 -80)";
        check(Side::Left, objects, Vec2::new(0.0, -37.0), 80.0);
    }

    #[test]
    fn two_flags_do_without_a_line() {
        check(Side::Left, "((f b 0) 4 0) ((f b r 10) 10.8 -68)", Vec2::new(0.0, 35.0), 90.0);
    }
}
