//! The coach's choice of player types.

use fuss_soccer_model::PlayerType;

/// The outfield numbers, from the one who needs speed most.
const NEEDIEST: [usize; 10] = [11, 2, 3, 9, 10, 4, 5, 6, 7, 8];

/// From number 1. The goalie keeps the default type, which is quick and has the surest hands.
/// With too few types for all, the server's choice stands.
pub fn choose(types: &[PlayerType]) -> Vec<usize> {
    if types.len() <= NEEDIEST.len() {
        return Vec::new();
    }
    let mut ranking: Vec<usize> = (1..types.len()).collect();
    ranking.sort_by(|&a, &b| sprint(&types[b]).total_cmp(&sprint(&types[a])));
    let mut chosen = vec![0; NEEDIEST.len() + 1];
    for (number, index) in NEEDIEST.into_iter().zip(ranking) {
        chosen[number - 1] = index;
    }
    chosen
}

/// How far off a ball may be that it reaches in ten cycles from a standstill.
fn sprint(kind: &PlayerType) -> f64 {
    let push = 100.0 * kind.dash_power_rate * kind.effort_max;
    let speeds = std::iter::successors(Some(push), |speed| {
        Some((speed * kind.player_decay + push).min(kind.player_speed_max))
    });
    speeds.take(10).sum::<f64>() + kind.kickable_margin
}

#[test]
fn the_centre_forward_is_the_quickest_and_no_type_plays_twice() {
    let types = fuss_soccer_model::Settings::default().types;
    let chosen = choose(&types);
    assert!(types[1..].iter().all(|other| sprint(other) <= sprint(&types[chosen[10]])));
    assert_eq!(std::collections::BTreeSet::from_iter(&chosen).len(), 11);
    assert!(choose(&types[..5]).is_empty());
}
