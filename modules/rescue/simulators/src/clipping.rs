//! Cutting outlines out of each other, exactly and in whole millimetres.

use fuss_rescue_model::Point;
use fuss_rescue_model::geometry::{self, Bounds, Vector};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::Overlay;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;

pub type Outline = Vec<Point>;

/// The width of the cut that opens a hole, since a blockade cannot have one.
const SLIT: f64 = 10.0;

/// What lies in any of `shapes`, which run anticlockwise, and in `frame`.
pub fn common_parts(shapes: &[Outline], frame: &[Point]) -> Vec<Outline> {
    combine(shapes, frame, OverlayRule::Intersect)
}

pub fn remainders(shape: &[Point], removed: &[Point]) -> Vec<Outline> {
    combine(&[shape.to_vec()], removed, OverlayRule::Difference)
}

fn combine(shapes: &[Outline], other: &[Point], rule: OverlayRule) -> Vec<Outline> {
    let given = |outline: &[Point]| outline.iter().map(|p| IntPoint::new(p.x, p.y)).collect();
    let taken =
        |contour: &Vec<IntPoint>| contour.iter().map(|p| Point { x: p.x, y: p.y }).collect();
    let shapes: Vec<Vec<_>> = shapes.iter().map(|shape| given(shape)).collect();
    let mut parts = Vec::new();
    for shape in
        Overlay::from_subj_and_clip(&shapes, &given(other)).overlay(rule, FillRule::NonZero)
    {
        let contours: Vec<Outline> = shape.iter().map(taken).collect();
        // A hole too thin to be slit is filled.
        let is_wide = |hole: &&Outline| geometry::square_metres(hole) >= 1.0;
        match contours.iter().skip(1).find(is_wide) {
            None => parts.extend(contours.into_iter().next()),
            Some(hole) => {
                let slit = slit_through(hole, Bounds::of(&contours[0]));
                parts.extend(combine(&contours, &slit, OverlayRule::Difference));
            }
        }
    }
    parts
}

fn slit_through(hole: &[Point], Bounds { low, high }: Bounds) -> [Point; 4] {
    let x = f64::from(geometry::interior(hole).x);
    [(x, low.y), (x + SLIT, low.y), (x + SLIT, high.y), (x, high.y)]
        .map(|corner| Point::nearest(Vector::from(corner)))
}
