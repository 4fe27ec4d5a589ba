//! The messages of `fuss.soccer.v1`. Those with more than a method have files of their own.
#![allow(missing_docs, reason = "a field whose name says it all has no comment in the schema")]

use crate::settings::ServerOptions;

include!(concat!(env!("OUT_DIR"), "/fuss.soccer.v1.rs"));

// prost cannot see that the `PlayerId` in these is `Copy`.
impl Copy for Head {}
impl Copy for Language {}
impl Copy for Orders {}

impl Play {
    /// One that gave the ball no push.
    #[doc(hidden)]
    pub fn of(player: crate::PlayerId, kind: play::Kind) -> Self {
        Self { player, kind: kind.into(), ..Self::default() }
    }
}

impl Incident {
    /// Whether it is a shot, however that ended.
    pub fn is_shot(&self) -> bool {
        use incident::Kind::*;
        matches!(self.kind(), ShotWide | ShotBlocked | ShotSaved | ShotScored)
    }
}

impl orders::Point {
    /// For how many cycles it keeps the arm from moving. Lowering it counts as having pointed for
    /// the whole duration.
    #[doc(hidden)]
    pub fn ban(&self, server: &ServerOptions) -> u32 {
        let served = if self.at.is_some() { 0 } else { server.point_to_duration.unsigned_abs() };
        server.point_to_ban.unsigned_abs().saturating_sub(served)
    }
}
