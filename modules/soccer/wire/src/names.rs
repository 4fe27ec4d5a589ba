//! How players and teams are named in messages.

use fuss_soccer_model::{Player, Settings, Side, World};

use crate::put;

/// A team's name as `onlooker` gets it: opponents may be given a fixed one instead.
pub fn team_name<'a>(
    team: Side,
    onlooker: Option<Side>,
    world: &'a World,
    settings: &'a Settings,
) -> &'a str {
    let fixed = team.pick(&settings.server.fixed_teamname_l, &settings.server.fixed_teamname_r);
    if onlooker == Some(team.other()) && !fixed.is_empty() { fixed } else { &world[team].name }
}

/// `(p "Left" 1 goalie)`
pub fn put_player(out: &mut String, player: &Player, team: &str) {
    let goalie = if player.goalie { " goalie" } else { "" };
    put!(out, "(p \"", team, "\" ", player.id.number(), goalie, ')');
}

/// The letter that follows a player who is tackling or, from protocol 13, has just kicked.
pub fn activity(player: &Player, protocol: u32) -> &'static str {
    match protocol {
        8.. if player.tackle_cycles > 0 => " t",
        13.. if player.kicked => " k",
        _ => "",
    }
}

/// [`activity`] with what only those who see all are told, from protocol 14: fouls and cards.
pub fn put_marks(out: &mut String, player: &Player, protocol: u32, show_fouled: bool) {
    let fouled = show_fouled && protocol >= 14 && player.foul_cycles > 0;
    match activity(player, protocol) {
        "" if fouled => out.push_str(" f"),
        activity => out.push_str(activity),
    }
    if protocol >= 14 && player.cards > 0 {
        out.push_str(if player.has_red_card() { " r" } else { " y" });
    }
}
