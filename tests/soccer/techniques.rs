//! What each of the published techniques does, off and on.

use fuss_soccer_model::events::CATCH_FAULT;
use fuss_soccer_model::{PlayMode, Side, Vec2};
use libfuss::Random;

use crate::soccer::drill::{Drill, Stage, at, has_ball, mean, player};

macro_rules! off_and_on {
    ($technique:literal) => {
        [
            concat!("techniques.", $technique, " = false"),
            concat!("techniques.", $technique, " = true"),
        ]
    };
}

/// For each team file, the mean over the same ten tries.
fn compare<const N: usize>(
    files: [&'static str; N],
    stage: impl Fn(&mut Random) -> Stage,
    measure: impl Fn(&Drill) -> f64,
) -> [f64; N] {
    files.map(|team_file| {
        mean(10, |seed, random| measure(&Stage { team_file, ..stage(random) }.begin(seed)))
    })
}

/// From an opponent to the nearest of our players, once they have had time to get there.
fn slack(drill: &Drill, opponent: &str) -> f64 {
    let world = drill.after(40);
    let gaps = world.squad(Side::Left).map(|it| it.pos.distance(player(&world, opponent).pos));
    gaps.fold(f64::INFINITY, f64::min)
}

#[test]
fn repulsion_moves_a_place_away_from_opponents() {
    let stage = |_: &mut Random| Stage {
        players: vec![("l3", at(-20.0, 5.0))],
        dummies: vec![
            ("l7", at(0.6, 0.0)),
            ("r9", at(-11.0, 6.5)),
            ("r10", at(-10.0, 7.0)),
            ("r11", at(-12.0, 7.0)),
        ],
        ..Stage::default()
    };
    let [off, on] =
        compare(off_and_on!("repulsion"), stage, |it| player(&it.after(20), "l3").pos.y);
    assert!(on < off - 1.0, "{off} {on}");
}

#[test]
fn the_potential_field_draws_play_to_the_corner_only_as_printed() {
    let files = [
        "",
        "techniques.potential_field = true",
        "techniques = { potential_field = true, potential_favours_centre = true }",
    ];
    let stage = |_: &mut Random| Stage {
        ball: at(5.6, 32.0),
        players: vec![("l7", at(5.0, 32.0))],
        dummies: vec![("r2", at(40.0, 10.0)), ("r3", at(40.0, 0.0)), ("r4", at(40.0, -10.0))],
        ..Stage::default()
    };
    let [plain, printed, central] = compare(files, stage, |it| it.after(30).ball.pos.y);
    assert!(printed > plain.max(central) + 4.0, "{plain} {printed} {central}");
}

/// Theirs, with our outfield players about to take their places.
fn free_kick(opponents: &[(&'static str, Vec2)]) -> Stage {
    let names = ["l2", "l3", "l4", "l5", "l6", "l7", "l8", "l9", "l10", "l11"];
    let row = |(name, index)| (name, at(-28.0, 4.0 * f64::from(index) - 18.0));
    Stage {
        ball: at(-20.0, 30.0),
        players: names.into_iter().zip(0..).map(row).collect(),
        dummies: [&[("r7", at(-19.0, 30.0))], opponents].concat(),
        mode: Some(PlayMode::FreeKick(Side::Right)),
        ..Stage::default()
    }
}

#[test]
fn set_play_marking_leaves_nobody_free_but_those_near_the_ball() {
    let stage = |_: &mut Random| free_kick(&[("r8", at(-18.0, 27.0)), ("r9", at(-15.0, 8.0))]);
    let [off, on] = compare(off_and_on!("set_play_marking"), stage, |it| slack(it, "r9"));
    assert!(on < 3.0 && off > 5.0, "{off} {on}");
    let [_, near] = compare(off_and_on!("set_play_marking"), stage, |it| slack(it, "r8"));
    assert!(near > 5.0, "{near}");
}

#[test]
fn the_mark_analyzer_leaves_no_two_on_one_opponent_and_another_free() {
    let opponents = [("r9", at(-26.0, 2.0)), ("r10", at(-16.0, 6.0)), ("r11", at(-38.0, 10.0))];
    let stage = |_: &mut Random| free_kick(&opponents);
    let pack = |drill: &Drill| {
        let world = drill.after(40);
        let markers = |(_, pos): (_, Vec2)| {
            world.squad(Side::Left).filter(|it| it.pos.distance(pos) < 3.5).count().abs_diff(1)
        };
        opponents.map(markers).iter().sum::<usize>() as f64
    };
    let files = [
        "techniques = { set_play_marking = true, mark_analyzer = false }",
        "techniques = { set_play_marking = true, mark_analyzer = true }",
    ];
    let [off, on] = compare(files, stage, pack);
    assert!(on < 1.0 && off > 3.0, "{off} {on}");
}

fn in_goal(ball: Vec2, ball_vel: Vec2) -> Stage {
    Stage { ball, ball_vel, players: vec![("l1", at(-49.5, 0.0))], ..Stage::default() }
}

#[test]
fn the_goalie_comes_out_for_a_lead_pass() {
    let stage = |random: &mut Random| Stage {
        dummies: vec![("r11", at(-25.0, 8.0))],
        ..in_goal(at(-22.0, random.uniform(-3.0, 3.0)), at(-1.3, 0.0))
    };
    let gets_it =
        |it: &Drill| it.sees(25, |world| world.catcher.is_some() || has_ball(world, "l1")).into();
    let [off, on] = compare(off_and_on!("goalie"), stage, gets_it);
    assert!(on > 0.8 && off < 0.2, "{off} {on}");
}

#[test]
fn the_goalie_closes_the_angle_at_a_post() {
    let stage = |_: &mut Random| Stage {
        dummies: vec![("r11", at(-45.4, 10.5))],
        ..in_goal(at(-46.0, 10.0), Vec2::ZERO)
    };
    let gap = |it: &Drill| player(&it.after(15), "l1").pos.distance(at(-46.0, 10.0));
    let [off, on] = compare(off_and_on!("goalie"), stage, gap);
    assert!(on < off - 2.0, "{off} {on}");
}

#[test]
fn the_goalie_meets_a_shot_where_it_passes_nearest() {
    let stage =
        Stage { team_file: "techniques.goalie = true", ..in_goal(at(-34.0, 3.0), at(-2.6, 0.0)) };
    let drill = stage.begin(1);
    drill.after(3);
    let aim = drill.thought("l1").reasons.into_iter().find(|it| it.layer == 1).unwrap().text;
    let spot = aim.strip_prefix("Save the shot at (").unwrap().trim_end_matches(')');
    let (x, y) = spot.split_once(", ").unwrap();
    assert!(at(x.parse().unwrap(), y.parse().unwrap()).distance(at(-49.5, 3.0)) < 2.0, "{aim}");
}

#[test]
fn the_goalie_does_not_grasp_at_what_it_cannot_catch() {
    let stage = |random: &mut Random| {
        // Just beyond the length of its hands, and within their corners.
        in_goal(at(-49.5, 0.0) + Vec2::polar(1.24, random.uniform(-1.0, 1.0)), Vec2::ZERO)
    };
    let misses = |it: &Drill| it.sees(8, |world| player(world, "l1").has(CATCH_FAULT)).into();
    let [off, on] = compare(off_and_on!("goalie"), stage, misses);
    assert!(on < off, "{off} {on}");
}

#[test]
fn the_network_shifts_a_far_ball_and_not_a_near_one() {
    let shift = |distance: f64| {
        let stage = |_: &mut Random| Stage {
            dummies: vec![("l2", at(-30.0, 0.0))],
            ball: at(distance - 30.0, 0.0),
            ..Stage::default()
        };
        let [off, on] =
            compare(off_and_on!("ball_error_network"), stage, |it| it.thought("l2").ball.x.into());
        (on - off).abs()
    };
    let (near, far) = (shift(0.8), shift(50.0));
    assert!(near < 0.02 && far > 5.0 * near, "{near} {far}");
}
