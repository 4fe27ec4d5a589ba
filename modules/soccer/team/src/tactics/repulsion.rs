//! Gliders2015's flocking: a place in the formation shies away from opponents.

use fuss_soccer_model::Vec2;

const RADIUS: f64 = 10.0;
const MOST_OPPONENTS: usize = 3;

/// `opponents` are from the nearest to the player.
pub fn shift(place: Vec2, opponents: impl Iterator<Item = Vec2>) -> Vec2 {
    let ways = opponents.map(|it| place - it).filter(|way| way.length() <= RADIUS);
    ways.take(MOST_OPPONENTS).fold(Vec2::ZERO, |sum, way| {
        let nearness = 1.0 - way.length() / RADIUS;
        sum + way.with_length(nearness * nearness)
    })
}

#[test]
fn the_papers_example_holds_and_only_three_near_opponents_count() {
    let (place, [y, z]) = (Vec2::new(45.0, 0.0), [Vec2::new(47.0, 2.0), Vec2::new(46.0, -2.0)]);
    let example = shift(place, [y, Vec2::new(30.0, 0.0), z].into_iter());
    assert!(example.distance(Vec2::new(-0.63325, 0.17547)) < 1e-5, "{example:?}");
    assert_eq!(shift(place, [y, z, y, z].into_iter()), shift(place, [y, z, y].into_iter()));
}
