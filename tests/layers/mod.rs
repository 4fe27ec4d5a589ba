//! Dependencies point one way, as `docs/architecture.md` says.

mod crates;
mod files;
