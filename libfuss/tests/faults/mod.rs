//! The result stays the same whatever happens to a run, and what goes wrong is named.

mod access;
mod checkpoints;
mod damage;
mod determinism;
mod endings;
mod files;
mod fixtures;
mod guest;
mod hangs;
mod hosts;
mod lanes;
mod limits;
mod logs;
mod refusals;
mod replays;
mod reports;
mod restarts;
mod stage;
mod stress;
mod travel;
