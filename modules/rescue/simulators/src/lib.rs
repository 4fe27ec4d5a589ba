//! The modules that make the disaster and carry out what agents do. They meet only in shared memory.
//!
//! This crate is internal to `fuss`, and may change in any release.
#![doc(hidden)]

mod blockades;
mod chance;
mod civilians;
mod clearing;
mod clipping;
mod collapse;
mod dispatch;
mod injury;
mod perception;
mod radio;
mod score;
mod traffic;

pub use civilians::Civilians;
pub use clearing::Clearing;
pub use collapse::Collapse;
pub use dispatch::Dispatch;
pub use injury::Injury;
pub use perception::Perception;
pub use radio::Radio;
pub use score::Scorer;
pub use traffic::Traffic;
