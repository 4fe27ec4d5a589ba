//! The flags and goals by which players find their way.

use super::{HALF_LENGTH, HALF_WIDTH, MARGIN, PENALTY_AREA_LENGTH, PENALTY_AREA_WIDTH};
use crate::Vec2;

#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Landmark {
    /// As a player sees it, without the brackets: `f p l t`, or `g r` for a goal.
    pub name: String,
    pub pos: Vec2,
}

impl Landmark {
    pub fn is_goal(&self) -> bool {
        self.name.starts_with('g')
    }
}

/// In the order in which a `see` message has them.
#[doc(hidden)]
pub fn landmarks(goal_width: f64) -> Vec<Landmark> {
    const ENDS: [(&str, f64); 2] = [("r", 1.0), ("l", -1.0)];
    const FLANKS: [(&str, f64); 2] = [("t", -1.0), ("b", 1.0)];
    let mut all = Vec::new();
    let mut add = |name: String, x, y| all.push(Landmark { name, pos: Vec2::new(x, y) });

    add("f c".into(), 0.0, 0.0);
    for (column, x) in [("c", 0.0)].into_iter().chain(ENDS) {
        for (flank, y) in FLANKS {
            add(format!("f {column} {flank}"), x * HALF_LENGTH, y * HALF_WIDTH);
        }
    }
    for (end, x) in ENDS {
        add(format!("f g {end} b"), x * HALF_LENGTH, goal_width / 2.0);
        add(format!("g {end}"), x * HALF_LENGTH, 0.0);
        add(format!("f g {end} t"), x * HALF_LENGTH, -goal_width / 2.0);
    }
    for (end, x) in ENDS {
        for (row, y) in [("b", 0.5), ("c", 0.0), ("t", -0.5)] {
            let x = x * (HALF_LENGTH - PENALTY_AREA_LENGTH);
            add(format!("f p {end} {row}"), x, y * PENALTY_AREA_WIDTH);
        }
    }
    for (flank, y) in FLANKS.map(|(flank, y)| (flank, y * (HALF_WIDTH + MARGIN))) {
        add(format!("f {flank} 0"), 0.0, y);
        for (end, x) in ENDS {
            for metres in [10.0, 20.0, 30.0, 40.0, 50.0] {
                add(format!("f {flank} {end} {metres}"), x * metres, y);
            }
        }
    }
    for (end, x) in ENDS.map(|(end, x)| (end, x * (HALF_LENGTH + MARGIN))) {
        add(format!("f {end} 0"), x, 0.0);
        for (flank, y) in FLANKS {
            for metres in [10.0, 20.0, 30.0] {
                add(format!("f {end} {flank} {metres}"), x, y * metres);
            }
        }
    }
    all
}
