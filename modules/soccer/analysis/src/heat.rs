//! The grid on which players' whereabouts are counted.

use fuss_soccer_model::pitch::{HALF_LENGTH, HALF_WIDTH};
use fuss_soccer_model::{PlayMode, PlayerId, Vec2, World};

const COLUMNS: usize = 21;
const ROWS: usize = 14;
const SIZE: Vec2 = Vec2::new(2.0 * HALF_LENGTH / COLUMNS as f64, 2.0 * HALF_WIDTH / ROWS as f64);

/// A player in a cell of about five by five metres.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    pub player: PlayerId,
    row: usize,
    column: usize,
}

impl Cell {
    /// One for each player, in open play. One who is beyond the lines counts at the edge.
    pub fn occupied(world: &World) -> impl Iterator<Item = Self> {
        world.on_pitch().filter(|_| world.mode == PlayMode::PlayOn).map(|player| Self {
            player: player.id,
            row: (((player.pos.y + HALF_WIDTH) / SIZE.y) as usize).min(ROWS - 1),
            column: (((player.pos.x + HALF_LENGTH) / SIZE.x) as usize).min(COLUMNS - 1),
        })
    }

    pub fn key(self) -> usize {
        (self.player.index() * ROWS + self.row) * COLUMNS + self.column
    }

    pub fn centre(self) -> Vec2 {
        let (x, y) = (self.column as f64 + 0.5, self.row as f64 + 0.5);
        Vec2::new(x * SIZE.x - HALF_LENGTH, y * SIZE.y - HALF_WIDTH)
    }
}
