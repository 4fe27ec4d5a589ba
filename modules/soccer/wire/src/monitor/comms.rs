//! What is said on and around the pitch, in the words that monitors and logs get.

use fuss_soccer_model::news::{Kind, Substitution};
use fuss_soccer_model::{News, Speech, World};

/// The words of the referee, the trainer or a coach, if the news is of such.
pub fn spoken(news: &News) -> Option<String> {
    match news.kind.as_ref()? {
        Kind::Call(words) | Kind::Announcement(words) => Some(format!("(referee {words})")),
        Kind::Advice(advice) => {
            let side = advice.side.pick("left", "right");
            Some(format!("(online_coach_{side} {} {})", news.clock.time, advice.text))
        }
        _ => None,
    }
}

pub fn speech(Speech { speaker, text }: &Speech, world: &World) -> String {
    format!("((player {} {}) {text})", world[speaker.side()].name, speaker.number())
}

pub fn substitution(Substitution { player, player_type }: &Substitution) -> String {
    let new = player_type.map_or("goalie".into(), |kind| kind.to_string());
    format!("(change_player_type {} {} {new})", player.side().name(), player.number())
}
