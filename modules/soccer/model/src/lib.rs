//! What the soccer modules share: the state of a match, its parameters, and the blocks and phases
//! through which the modules work together. A module that adds to the game needs only this crate
//! and `libfuss`.

pub mod blocks;
mod collision;
pub mod events;
mod geometry;
mod ids;
mod mode;
mod named;
pub mod phases;
pub mod pitch;
mod player;
pub mod settings;
mod world;

pub use collision::Collisions;
pub use geometry::{EPSILON, Rect, bound, wrap};
pub use ids::{PlayerId, Side};
pub use mode::PlayMode;
pub use schema::*;
pub use settings::{PlayerType, Settings};

/// `fuss.soccer.v1`
mod schema {
    include!(concat!(env!("OUT_DIR"), "/fuss.soccer.v1.rs"));

    // prost cannot see that the `PlayerId` in these is `Copy`.
    impl Copy for Head {}
    impl Copy for Language {}
    impl Copy for Orders {}
}
