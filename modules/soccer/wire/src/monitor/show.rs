//! A cycle's frame: where the ball and the players are.

use std::fmt::Write;

use fuss_soccer_model::{Player, Polar, Settings, Vec2, World};

use super::Format;
use super::notes::{put_json_clock, put_json_teams, put_teams};
use crate::put;
use crate::text::quantize;

pub(crate) const STANDING: u32 = 0x1;
pub(crate) const GOALIE: u32 = 0x8;
pub(crate) const YELLOW_CARD: u32 = 0x4_0000;
pub(crate) const RED_CARD: u32 = 0x8_0000;

/// A monitor gets the play mode and the score in every frame, and a log only when they change.
#[derive(Clone, Copy, PartialEq)]
pub enum Viewer {
    Monitor,
    Log,
}

pub fn put_show(
    out: &mut String,
    world: &World,
    settings: &Settings,
    format: Format,
    viewer: Viewer,
) {
    match format {
        Format::Text(protocol) => put_text(out, world, settings, protocol, viewer),
        Format::Json => put_json(out, world, settings, viewer),
    }
}

fn put_text(out: &mut String, world: &World, settings: &Settings, protocol: i32, viewer: Viewer) {
    put!(out, "(show ", world.clock.time);
    if viewer == Viewer::Monitor {
        put!(out, " (pm ", world.mode.number(), ") (tm ");
        put_teams(out, world);
        out.push(')');
    }
    put!(out, " ((b) ", point(world.ball.pos), ' ', point(world.ball.vel), ')');
    for player in &world.players {
        put_text_player(out, player, settings, protocol);
    }
    out.push(')');
}

fn put_text_player(out: &mut String, player: &Player, settings: &Settings, protocol: i32) {
    let Player { id, head, stamina, .. } = player;
    put!(out, " ((", id.side(), ' ', id.number(), ") ", player.player_type);
    match state(player) {
        0 => out.push_str(" 0"),
        bits => _ = write!(out, " {bits:#x}"),
    }
    put!(out, ' ', point(player.pos), ' ', point(player.vel));
    put!(out, ' ', angle(player.body), ' ', angle(player.neck));
    if let Some(target) = pointed_at(player, settings) {
        put!(out, ' ', target);
    }
    put!(out, " (v ", quality(player), ' ', angle(head.view_angle(settings)), ')');
    if protocol >= 5 {
        let Polar { length: distance, direction } = head.focus.unwrap_or_default();
        put!(out, " (fp ", length(distance), ' ', length(direction.to_degrees()), ')');
    }
    put!(out, " (s ", stamina.energy, ' ', stamina.effort, ' ', stamina.recovery);
    if protocol >= 4 {
        put!(out, ' ', stamina.capacity);
    }
    out.push(')');
    if let Some(heeded) = head.attention.filter(|_| player.on_pitch) {
        put!(out, " (f ", heeded.side(), ' ', heeded.number(), ')');
    }
    out.push_str(" (c");
    for (_, count) in counts(player).iter().take(if protocol >= 5 { 12 } else { 11 }) {
        put!(out, ' ', count);
    }
    out.push_str("))");
}

fn put_json(out: &mut String, world: &World, settings: &Settings, viewer: Viewer) {
    out.push_str(r#"{"show":{"#);
    put_json_clock(out, world.clock);
    if viewer == Viewer::Monitor {
        put!(out, r#","mode":""#, world.mode, r#"","team":{"#);
        put_json_teams(out, world);
        out.push('}');
    }
    out.push_str(r#","ball":{"#);
    put_json_motion(out, world.ball.pos, world.ball.vel);
    out.push_str(r#"},"players":["#);
    for (index, player) in world.players.iter().enumerate() {
        out.push_str(if index == 0 { "{" } else { ",{" });
        put_json_player(out, player, settings, viewer);
        out.push('}');
    }
    out.push_str("]}}");
}

/// As in rcssserver, only a monitor gets the focus, and only a log the counts.
fn put_json_player(out: &mut String, player: &Player, settings: &Settings, viewer: Viewer) {
    let Player { id, head, stamina, .. } = player;
    put!(out, r#""side":""#, id.side(), r#"","unum":"#, id.number());
    put!(out, r#","type":"#, player.player_type, r#","state":"#, state(player), ',');
    put_json_motion(out, player.pos, player.vel);
    put!(out, r#","body":"#, angle(player.body), r#","neck":"#, angle(player.neck));
    if let Some(target) = pointed_at(player, settings) {
        put!(out, r#","px":"#, target.x, r#","py":"#, target.y);
    }
    put!(out, r#","vq":""#, quality(player), r#"","vw":"#, angle(head.view_angle(settings)));
    if viewer == Viewer::Monitor {
        let focus = head.focus.unwrap_or_default();
        put!(out, r#","fdist":"#, length(focus.length), r#","fdir":"#, angle(focus.direction));
    }
    put!(out, r#","stamina":"#, stamina.energy, r#","effort":"#, stamina.effort);
    put!(out, r#","recovery":"#, stamina.recovery, r#","capacity":"#, stamina.capacity);
    if let Some(heeded) = head.attention.filter(|_| player.on_pitch) {
        put!(out, r#","fside":""#, heeded.side(), r#"","fnum":"#, heeded.number());
    }
    if viewer == Viewer::Log {
        for (name, count) in counts(player) {
            put!(out, ",\"", name, "\":", count);
        }
    }
}

fn put_json_motion(out: &mut String, pos: Vec2, vel: Vec2) {
    let (pos, vel) = (point(pos), point(vel));
    put!(out, r#""x":"#, pos.x, r#","y":"#, pos.y, r#","vx":"#, vel.x, r#","vy":"#, vel.y);
}

fn state(player: &Player) -> u32 {
    let bit = |bit, is_set| if is_set { bit } else { 0 };
    player.events
        | bit(STANDING, player.on_pitch)
        | bit(GOALIE, player.on_pitch && player.goalie)
        | bit(YELLOW_CARD, player.has_yellow_card())
        | bit(RED_CARD, player.has_red_card())
}

fn counts(Player { counts, head, .. }: &Player) -> [(&'static str, u32); 12] {
    [
        ("kick", counts.kicks),
        ("dash", counts.dashes),
        ("turn", counts.turns),
        ("catch", counts.catches),
        ("move", counts.moves),
        ("turn_neck", counts.neck_turns),
        ("change_view", head.view_changes),
        ("say", head.says),
        ("tackle", counts.tackles),
        ("pointto", counts.points),
        ("attentionto", head.attention_changes),
        ("change_focus", head.focus_changes),
    ]
}

fn pointed_at(player: &Player, settings: &Settings) -> Option<Vec2> {
    let duration = settings.server.point_to_duration.unsigned_abs();
    player.arm.filter(|arm| arm.age < duration).map(|arm| point(arm.target))
}

fn quality(player: &Player) -> char {
    if player.head.low_quality { 'l' } else { 'h' }
}

fn length(metres: f64) -> f64 {
    quantize(metres, 0.0001)
}

fn point(point: Vec2) -> Vec2 {
    Vec2::new(length(point.x), length(point.y))
}

fn angle(radians: f64) -> f64 {
    quantize(radians.to_degrees(), 0.001)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::monitor::example;

    fn show(format: Format, viewer: Viewer) -> String {
        let ((world, settings), mut out) = (example(), String::new());
        put_show(&mut out, &world, &settings, format, viewer);
        out
    }

    #[test]
    fn each_text_protocol_adds_to_the_last() {
        let start = "(show 7 (pm 3) (tm Left null 1 0) ((b) 1.3319 -0.5 0 0) \
                     ((l 1) 0 0xb -3 -37 0 0 57.296 0 4 5 (v h 90)";
        for (protocol, rest) in [
            (3, "(s 8000 1 1) (f r 2) (c 3 0 0 0 0 0 0 0 0 0 0))"),
            (4, "(s 8000 1 1 130600) (f r 2) (c 3 0 0 0 0 0 0 0 0 0 0))"),
            (5, "(fp 12 28.6479) (s 8000 1 1 130600) (f r 2) (c 3 0 0 0 0 0 0 0 0 0 0 0))"),
        ] {
            let show = show(Format::Text(protocol), Viewer::Monitor);
            assert!(show.starts_with(&format!("{start} {rest} ((l 2) 0 0 -6 -37 ")), "{show}");
            assert!(show.contains("((r 1) 0 0x80000 3 -37 "), "{show}");
        }
        assert!(show(Format::Text(5), Viewer::Log).starts_with("(show 7 ((b) "));
    }

    #[test]
    fn json_differs_for_monitors_and_logs() {
        let [monitor, log]: [Value; 2] = [Viewer::Monitor, Viewer::Log]
            .map(|viewer| serde_json::from_str(&show(Format::Json, viewer)).unwrap());
        assert_eq!(
            monitor["show"]["players"][0],
            json!({
                "side": "l", "unum": 1, "type": 0, "state": 11, "x": -3, "y": -37, "vx": 0, "vy": 0,
                "body": 57.296, "neck": 0, "px": 4, "py": 5, "vq": "h", "vw": 90, "fdist": 12,
                "fdir": 28.648, "stamina": 8000, "effort": 1, "recovery": 1, "capacity": 130600,
                "fside": "r", "fnum": 2
            })
        );
        assert_eq!(monitor["show"]["team"]["r"], json!({"name": null, "score": 0}));
        assert_eq!(log["show"]["stime"], 2);
        assert_eq!(log["show"]["players"][0]["kick"], 3);
        assert_eq!(log["show"]["mode"], Value::Null);
    }
}
