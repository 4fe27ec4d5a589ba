//! Whose pass the ball is, for when a goalie handles it.

use fuss_soccer_model::play::Kind;
use fuss_soccer_model::{Play, PlayMode, PlayerId, Side};

use crate::court::Court;

/// A kick or a tackle is a pass, and other plays are not. A ball that both sides have had in one
/// cycle is nobody's.
pub fn played(court: &mut Court, play: &Play) {
    let (player, notes) = (play.player, &mut court.notes.back_pass);
    if matches!(play.kind(), Kind::Kick | Kind::Tackle) {
        let last = notes.passer.replace(player);
        notes.passer_before = if last == Some(player) { notes.passer_before } else { last };
        notes.pass_time = court.world.clock.time;
    }
    notes.involved.extend(Some(player.side()).filter(|side| !notes.involved.contains(side)));
    if notes.involved.len() == Side::BOTH.len() {
        forget(court);
    }
}

pub fn on_mode(court: &mut Court) {
    if court.mode() != PlayMode::PlayOn {
        forget(court);
    }
}

pub fn end_cycle(court: &mut Court) {
    court.notes.back_pass.involved.clear();
}

pub fn forget(court: &mut Court) {
    (court.notes.back_pass.passer, court.notes.back_pass.passer_before) = (None, None);
}

/// The teammate whose pass this save is of, if that is forbidden.
pub fn passer(court: &Court, save: &Play) -> Option<PlayerId> {
    let (notes, goalie) = (&court.notes.back_pass, save.player);
    let passer =
        notes.passer.filter(|it| court.server.back_passes && it.side() == goalie.side())?;
    let was_ours = notes.passer_before.map(|before| before.side() == goalie.side());
    let is_on_its_way = notes.pass_time != court.world.clock.time;
    let counts = match was_ours {
        // A goalie may stop an opponent's shot with its foot first.
        Some(false) => is_on_its_way && passer != goalie,
        // If this kick came with the catch, the pass before it counts.
        Some(true) => is_on_its_way || save.kind() == Kind::Catch,
        None => is_on_its_way,
    };
    counts.then_some(passer)
}
