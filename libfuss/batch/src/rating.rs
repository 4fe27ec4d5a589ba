//! Ratings on Elo's scale, fitted to all results at once (Bradley and Terry), so that the order of
//! the matches does not count.

/// The gap at which a team takes ten points for each of the other's.
const SCALE: f64 = 400.0;
const MEAN: f64 = 1500.0;
const MOST_SWEEPS: usize = 10_000;

/// What two teams made of their matches: 1 for a win, and a half for a draw.
#[derive(Clone, Copy)]
pub struct Meetings {
    pub teams: [usize; 2],
    pub points: [f64; 2],
}

/// Each team also counts as having drawn once with a team of middling strength. Otherwise one that
/// has won every match would have no finite rating.
pub fn ratings(teams: usize, meetings: &[Meetings]) -> Vec<f64> {
    let mut strengths = vec![1.0; teams];
    for _ in 0..MOST_SWEEPS {
        let mut tallies = Vec::from_iter(strengths.iter().map(|own| (0.5, 1.0 / (own + 1.0))));
        for &Meetings { teams: [one, other], points } in meetings {
            let weight = (points[0] + points[1]) / (strengths[one] + strengths[other]);
            for (team, points) in [one, other].into_iter().zip(points) {
                tallies[team] = (tallies[team].0 + points, tallies[team].1 + weight);
            }
        }
        let next = Vec::from_iter(tallies.iter().map(|(points, weight)| points / weight));
        let has_settled =
            next.iter().zip(&strengths).all(|(new, old): (_, &f64)| (new / old - 1.0).abs() < 1e-9);
        strengths = next;
        if has_settled {
            break;
        }
    }
    let logs = Vec::from_iter(strengths.iter().map(|&it| libm::log10(it)));
    let middle = logs.iter().sum::<f64>() / teams as f64;
    logs.iter().map(|log| MEAN + SCALE * (log - middle)).collect()
}

#[test]
fn ratings_give_back_the_odds_and_stay_finite() {
    let met = |teams, points| Meetings { teams, points };
    let chain = ratings(3, &[met([0, 1], [1000.0, 100.0]), met([1, 2], [1000.0, 100.0])]);
    assert!(
        chain.iter().zip([1900.0, 1500.0, 1100.0]).all(|(it, right)| (it - right).abs() < 2.0),
        "{chain:?}"
    );
    let rout = ratings(2, &[met([0, 1], [10.0, 0.0])]);
    assert!((1600.0..2000.0).contains(&rout[0]) && (rout[0] + rout[1] - 3000.0).abs() < 1e-6);
}
