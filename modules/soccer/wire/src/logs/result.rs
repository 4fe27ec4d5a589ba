//! A match's result, as a file name, a row of CSV and a report for the console.

use fuss_soccer_model::{Side, Team, World};

use crate::monitor::one_line;
use crate::put;

pub const CSV_HEADER: &str = "time, left team, right team, left coach, right coach, left score, \
    right score, left pen taken, right pen taken, left pen score, right pen score, cointoss\n";

/// Four names of this length, a date and the scores make a name that any file system takes.
const LONGEST_NAME: usize = 32;

/// Such as `Left_Coach_2-vs-Right_1`. It is safe as a file name, whatever the teams are called.
pub fn title(world: &World) -> String {
    let had_shoot_out =
        world.is_drawn() && world.left.penalties_taken > 0 && world.right.penalties_taken > 0;
    let half = |team: &Team| {
        if team.name.is_empty() {
            return "null".into();
        }
        let mut out = harmless(&team.name);
        if !team.coach_name.is_empty() {
            put!(&mut out, '_', harmless(&team.coach_name));
        }
        put!(&mut out, '_', team.score);
        if had_shoot_out {
            put!(&mut out, '_', team.penalties_scored, if team.won_toss { "w" } else { "" });
        }
        out
    };
    format!("{}-vs-{}", half(&world.left), half(&world.right))
}

/// Nothing that a path or a shell gives a meaning to, nor the start of an option or hidden file.
fn harmless(name: &str) -> String {
    let keep = |(index, c): (usize, char)| match c {
        '-' | '.' if index > 0 => c,
        _ if c == '+' || c.is_ascii_alphanumeric() => c,
        _ => '_',
    };
    name.chars().take(LONGEST_NAME).enumerate().map(keep).collect()
}

/// `started` is the local time as `%Y-%m-%d %H:%M:%S`.
pub fn csv_row(world: &World, started: &str) -> String {
    let World { left, right, .. } = world;
    let names = [&left.name, &right.name, &left.coach_name, &right.coach_name];
    let penalties = [
        left.penalties_taken,
        right.penalties_taken,
        left.penalties_scored,
        right.penalties_scored,
    ];
    let penalty = |count: u32| if penalties == [0; 4] { "NULL".into() } else { count.to_string() };

    let mut cells = vec![started.to_owned()];
    cells.extend(names.map(|name| csv_name(name)));
    cells.extend([left.score, right.score].map(|score| score.to_string()));
    cells.extend(penalties.map(penalty));
    cells.push(toss_winner(world).map_or("NULL", |side| side.pick("LEFT", "RIGHT")).into());
    cells.join(", ") + "\n"
}

/// A quote that follows a space protects nothing from a strict reader, so separators go too.
fn csv_name(name: &str) -> String {
    if name.is_empty() {
        return "NULL".into();
    }
    let name = one_line(name).replace([',', ';', '"'], "_");
    let looks_like_a_formula = name.trim_start().starts_with(['=', '+', '-', '@']);
    format!("\"{}{name}\"", if looks_like_a_formula { "'" } else { "" })
}

/// As match scripts know it, down to the stray space. `started` is as for [`csv_row`].
pub fn report(world: &World, started: &str) -> String {
    let World { left, right, .. } = world;
    let name = |name: &str| match name {
        "" => "null".into(),
        name => format!("'{}'", one_line(name)),
    };
    let mut report = String::new();
    let out = &mut report;
    put!(out, "\nGame Results:\n\t", started, "\n\t", name(&left.name), " vs ", name(&right.name));
    for (label, team) in [("Left", left), ("Right", right)] {
        if !team.coach_name.is_empty() {
            put!(out, "\n\t", label, " Coach: ", name(&team.coach_name));
        }
    }
    put!(out, "\n\tScore: ", left.score, " - ", right.score, "\n ");
    if left.penalties_taken > 0 || right.penalties_taken > 0 {
        put!(out, "\tPenalties: ", left.penalties_scored, " (", left.penalties_taken, ") - ");
        put!(out, right.penalties_scored, " (", right.penalties_taken, ")\n");
    }
    if let Some(side) = toss_winner(world) {
        put!(out, "\tCoin Toss Winner: ", side.pick("Left", "Right"), " Team\n");
    }
    report
}

fn toss_winner(world: &World) -> Option<Side> {
    Side::BOTH.into_iter().find(|&side| world[side].won_toss)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn world(left: &str, right: &str) -> World {
        let team = |name: &str| Team { name: name.into(), score: 1, ..Team::default() };
        World { left: team(left), right: team(right), ..World::default() }
    }

    #[test]
    fn a_shoot_out_is_part_of_the_result() {
        let mut world = world("A", "B");
        (world.left.coach_name, world.right.won_toss) = ("Boss".into(), true);
        for side in Side::BOTH {
            (world[side].penalties_taken, world[side].penalties_scored) = (5, 3);
        }
        assert_eq!(title(&world), "A_Boss_1_3-vs-B_1_3w");
        assert_eq!(
            csv_row(&world, "NOW"),
            "NOW, \"A\", \"B\", \"Boss\", NULL, 1, 1, 5, 5, 3, 3, RIGHT\n"
        );
        assert_eq!(
            report(&world, "NOW"),
            "\nGame Results:\n\tNOW\n\t'A' vs 'B'\n\tLeft Coach: 'Boss'\n\tScore: 1 - 1\n \
             \tPenalties: 3 (5) - 3 (5)\n\tCoin Toss Winner: Right Team\n"
        );
    }

    #[test]
    fn names_do_no_harm() {
        let world = world("../../x;y", "-1,=A1");
        assert_eq!(title(&world), "_._.._x_y_1-vs-_1__A1_1");
        assert!(csv_row(&world, "NOW").starts_with("NOW, \"../../x_y\", \"'-1_=A1\", NULL, "));
    }
}
