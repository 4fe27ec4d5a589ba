//! Drawing one of several outcomes.

use fuss_sdk::Random;

/// The index of the one that happens. What their chances leave is the chance of none.
pub fn pick<'a>(chances: impl IntoIterator<Item = &'a f64>, random: &mut Random) -> Option<usize> {
    let mut lot = random.uniform(0.0, 1.0);
    chances.into_iter().position(|chance| {
        lot -= chance;
        lot < 0.0
    })
}
