//! The lines of a command log.

use fuss_soccer_model::Clock;

/// What a player has sent.
pub struct Received<'a> {
    pub clock: Clock,
    pub team: &'a str,
    pub number: u32,
    pub text: &'a str,
}

impl<'a> Received<'a> {
    /// `None` for a coach's line, the referee's and any other.
    pub fn read(line: &'a str) -> Option<Self> {
        let (clock, rest) = line.trim_start_matches('\u{feff}').split_once("Recv ")?;
        let (time, stoppage) = clock.trim().split_once(',').unwrap_or((clock.trim(), "0"));
        let (player, text) = rest.split_once(": ")?;
        let (team, number) = player.rsplit_once('_')?;
        let clock = Clock { time: time.parse().ok()?, stoppage: stoppage.parse().ok()? };
        Some(Self { clock, team, number: number.parse().ok()?, text: text.trim_end() })
    }
}
