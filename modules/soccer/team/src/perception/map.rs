//! Finding our own place and heading from the flags and lines in view.

use std::collections::BTreeMap;
use std::f64::consts::{FRAC_PI_2, PI};

use fuss_soccer_model::{Side, Vec2, pitch, wrap};

use super::senses::{Sight, Sighting};

/// The pitch, turned so that the goal of `home` is at negative x.
pub struct Map {
    pub home: Side,
    landmarks: BTreeMap<String, Vec2>,
}

impl Map {
    pub fn new(home: Side, goal_width: f64) -> Self {
        let landmarks = pitch::landmarks(goal_width).into_iter();
        Self { home, landmarks: landmarks.map(|l| (l.name, l.pos * home.forward())).collect() }
    }

    /// The way the head faces.
    pub fn face(&self, sight: &Sight) -> Option<f64> {
        self.face_by_line(sight).or_else(|| self.face_by_landmarks(sight))
    }

    /// Errors grow with distance, so near landmarks count for more.
    pub fn position(&self, sight: &Sight, face: f64) -> Option<Vec2> {
        let (mut sum, mut total_weight) = (Vec2::ZERO, 0.0);
        for (seen, pos) in self.known(sight) {
            let weight = 1.0 / (seen.distance * seen.distance + 25.0);
            sum += (pos - seen.offset(face)) * weight;
            total_weight += weight;
        }
        (total_weight > 0.0).then(|| sum / total_weight)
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

    fn face_by_landmarks(&self, sight: &Sight) -> Option<f64> {
        let mut known = self.known(sight);
        let (first, origin) = known.next()?;
        let (second, pos) =
            known.max_by(|a, b| a.1.distance(origin).total_cmp(&b.1.distance(origin)))?;
        Some(wrap((pos - origin).angle() - (second.offset(0.0) - first.offset(0.0)).angle()))
    }

    fn known<'a>(&self, sight: &'a Sight) -> impl Iterator<Item = (&'a Sighting<'a>, Vec2)> {
        sight.landmarks.iter().filter_map(|seen| Some((seen, *self.landmarks.get(seen.name)?)))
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
        let face = map.face(&sight).unwrap();
        assert!(wrap(face - degrees.to_radians()).abs() < 0.02, "{}", face.to_degrees());
        assert!(map.position(&sight, face).unwrap().distance(pos) < 0.3);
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
