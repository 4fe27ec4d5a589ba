//! Finding our own place and heading from the flags and lines in view.

use fuss_soccer_model::{Side, Vec2};
use fuss_soccer_wire::percept::{Seen, What};

use super::view::{direction, turned};

/// One over the variance of the face that a line gives, and of the one that we reckon without.
const LINE_WEIGHT: f64 = 40_000.0;
const GUESS_WEIGHT: f64 = 100.0;

pub struct Fix {
    pub pos: Vec2,
    /// The way the head faces.
    pub face: Vec2,
    /// The variance of `pos`.
    pub doubt: f64,
}

/// The pitch, turned so that the goal of `home` is at negative x.
pub struct Map<'a> {
    pub home: Side,
    /// Where they are before it is turned.
    pub landmarks: &'a [Vec2],
}

impl Map<'_> {
    /// Lays the landmarks that we see over the true ones. `face` is our guess before looking.
    pub fn fix(&self, sight: &[Seen], face: Vec2) -> Option<Fix> {
        let (mut total, [mut seen_sum, mut true_sum, mut pull]) = (0.0, [Vec2::ZERO; 3]);
        for seen in sight {
            let What::Landmark(index) = seen.what else { continue };
            // Errors grow with distance, so near landmarks count for more.
            let noise = 0.02 + 0.004 * seen.distance;
            let (weight, pos) =
                (1.0 / (noise * noise), *self.landmarks.get(index)? * self.home.forward());
            let offset = direction(seen.direction) * (seen.distance * weight);
            (total, seen_sum, true_sum) =
                (total + weight, seen_sum + offset, true_sum + pos * weight);
            pull += Vec2::new(offset.dot(pos), offset.cross(pos));
        }
        // Each witness pulls the face its way, as hard as it is sure: the landmarks about their centre.
        let (seen_centre, true_centre) = (seen_sum / total, true_sum / total);
        let of_centres = Vec2::new(seen_sum.dot(true_centre), seen_sum.cross(true_centre));
        let by_line = self.face_by_line(sight).map(|it| it * LINE_WEIGHT);
        let pull = pull - of_centres + by_line.unwrap_or(face * GUESS_WEIGHT);
        let (face, doubt) =
            (pull.with_length(1.0), 1.0 / total + seen_centre.length_squared() / pull.length());
        let pos = true_centre - turned(seen_centre, face);
        (total > 0.0 && doubt.is_finite()).then_some(Fix { pos, face, doubt })
    }

    fn face_by_line(&self, sight: &[Seen]) -> Option<Vec2> {
        // From off the pitch we see two lines, and only the farther one from its inner side.
        let lines = sight.iter().filter(|it| matches!(it.what, What::Line(_)));
        let line = lines.max_by(|a, b| a.distance.total_cmp(&b.distance))?;
        let What::Line(outward) = line.what else { return None };
        let face = outward - line.direction + 90 * line.direction.signum();
        // Seen exactly end on, a line does not tell one way along it from the other.
        (line.direction != 0).then(|| direction(face) * self.home.forward())
    }
}

#[cfg(test)]
mod tests {
    use fuss_soccer_model::{pitch, wrap};
    use fuss_soccer_wire::percept::Percept;

    use super::*;

    #[track_caller]
    fn check(home: Side, objects: &str, pos: Vec2, degrees: f64) {
        let landmarks = Vec::from_iter(pitch::landmarks(14.02).iter().map(|it| it.pos));
        let text = format!("(see 0 {objects})");
        let Some(Percept::Sight(sight)) = Percept::read(&text, "") else { panic!("{text}") };
        let fix = Map { home, landmarks: &landmarks }.fix(&sight, direction(0)).unwrap();
        assert!(wrap(fix.face.angle() - degrees.to_radians()).abs() < 0.02, "{:?}", fix.face);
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
