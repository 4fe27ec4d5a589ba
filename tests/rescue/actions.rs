//! What single actions do, as measured in the league's simulator.

use fuss_rescue_model::blocks::*;
use fuss_rescue_model::command::Order::{self, Clear, ClearTowards, Dig, Load};
use fuss_rescue_model::{Extinguish, Move, Nothing, Ward};

use crate::rescue::drill::*;
use crate::rescue::street::{HOUSE, REFUGE};

const UNLOAD: Order = Order::Unload(Nothing {});
const FLATTENED: &str = "collapse.wood.p-destroyed: 1\ncollapse.destroyed.sd: 0";
const ACROSS: [f64; 2] = [0.0, 6.0];

#[test]
fn only_the_first_action_of_a_step_counts_from_step_3_and_not_for_the_buried() {
    let drill = Drill::with(1, "policeforce@5 policeforce@7", "", "");
    for _ in 1..=2 {
        drill.step([(A, go([6]))]);
        assert_eq!(drill.x(A), 135.0);
    }
    drill.hurt(B, 10_000, 5, [0.0; 2]);
    drill.step([(A, go([4])), (A, go([6])), (B, go([6]))]);
    assert!(drill.x(A) < 110.0 && drill.x(B) == 195.0);
}

#[test]
fn buildings_break_in_step_1_and_bury_in_step_2_but_not_in_a_refuge() {
    let settings = format!("{FLATTENED}\ncollapse.floor-height: 4\ncollapse.wall-extent.min: 1");
    let drill = Drill::with(1, "civilian@11 civilian@12", &settings, "").after(1);
    assert_eq!((drill.trial.download(RUINS).unwrap().len(), drill.health(A).buriedness), (5, 0));
    // A band of 4 by 20 m with a quarter circle at each end is 105 m².
    assert_eq!(drill.costs(), [104; 5]);
    drill.wait(1);
    let buried = drill.health(A);
    assert_eq!((buried.buriedness, buried.hp + buried.damage()), (60, 10_000));
    assert!(buried.damage() > 0 && drill.health(B).buriedness == 0);
}

#[test]
fn platoons_go_42_m_a_step_and_civilians_12_and_92_percent_of_that_from_rest() {
    let two_steps = |seed, cast| {
        let drill = Drill::with(seed, cast, "", "").after(2);
        [(); 2].map(|()| {
            let before = drill.x(A);
            drill.step([(A, go(drill.person(A).area..=10))]);
            drill.x(A) - before
        })
    };
    let walks = Vec::from_iter((0..100).map(|seed| two_steps(seed, "policeforce@1")));
    let mean = walks.iter().map(|it| it[0]).sum::<f64>() / 100.0;
    let variance = walks.iter().map(|it| (it[0] - mean) * (it[0] - mean)).sum::<f64>() / 100.0;
    assert!((mean - 38.6).abs() < 1.5 && (variance.sqrt() - 5.5).abs() < 1.0, "{mean} {variance}");
    assert!(walks.iter().all(|[first, second]| (first / second - 0.92).abs() < 0.005));
    assert!((11.6..12.4).contains(&two_steps(1, "civilian@1")[1]));
}

#[test]
fn a_move_ends_at_its_point_or_the_centre_and_a_path_that_jumps_leads_nowhere() {
    let drill = Drill::new("policeforce@1");
    let ends = |order, area, at| {
        drill.step([(A, order)]);
        assert!(drill.person(A).area == area && drill.person(A).at.distance(at) < 100.0);
    };
    let towards = |areas: &[u32], to| Order::Move(Move { areas: areas.into(), to: Some(to) });
    ends(go([1, 2, 4]), 1, point(15.0, 3.0));
    ends(towards(&[1, 2], point(33.0, 1.0)), 2, point(33.0, 1.0));
    ends(towards(&[2], point(25.0, 3.0)), 1, point(25.0, 3.0));
    drill.step([(A, go([2, REFUGE]))]);
    ends(go([REFUGE]), REFUGE, point(45.0, 11.0));
}

#[test]
fn people_push_each_other_apart_but_one_at_work_stands_firm() {
    let drill = Drill::new("policeforce@1 policeforce@3 policeforce@5");
    [(A, 14.5), (B, 15.5), (C, 15.0)].into_iter().for_each(|(id, x)| drill.put(id, x, 3.0));
    drill.step([(C, Clear(BLOCKADE))]);
    assert!(drill.x(A) < 12.0 && drill.x(B) > 18.0 && drill.x(C) == 15.0);
}

#[test]
fn a_flat_blockade_stops_an_agent_half_a_metre_before_it_and_a_slanted_one_lets_it_slide_by() {
    let flat =
        |[west, east]: [f64; 2], gap| vec![(west, gap), (east, gap), (east, 6.0), (west, 6.0)];
    let slanted =
        |gap| vec![(20.0, 3.5), (22.0, gap), (25.0, gap), (27.0, 3.5), (27.0, 6.0), (20.0, 6.0)];
    for (outline, stop) in [
        (flat([20.0, 25.0], 0.0), 19.5),
        (flat([20.0, 25.0], 2.8), 19.5),
        (flat([25.0, 30.0], 2.0), 24.5),
        (flat([10.0, 20.0], 2.0), 14.0),
        (slanted(2.0), 45.0),
        (slanted(0.8), 45.0),
    ] {
        let drill = Drill::new("policeforce@1");
        drill.put(A, 14.0, 3.0);
        drill.heap(&outline, 1);
        (0..3).for_each(|_| drill.step([(A, go([2]))]));
        assert!((drill.x(A) - stop).abs() < 0.1, "{outline:?}: {}", drill.x(A));
    }
}

#[test]
fn only_an_unhurt_civilian_walks_to_a_refuge_and_it_stays_there() {
    let drill = Drill::with(1, "civilian@11 civilian@11", "", "civilians");
    drill.hurt(B, 10_000, 0, [1.0, 0.0]);
    drill.wait(20);
    assert_eq!([A, B].map(|id| drill.person(id).area), [REFUGE, HOUSE]);
}

#[test]
fn police_shrink_a_blockade_within_10_m_by_15_each() {
    let drill = Drill::new("policeforce@1 policeforce@1 firebrigade@1");
    drill.block([16.0, 26.0], ACROSS);
    drill.put(A, 5.9, 3.0);
    drill.step([(A, Clear(BLOCKADE)), (C, Clear(BLOCKADE))]);
    drill.step([(C, ClearTowards(point(30.0, 3.0)))]);
    assert_eq!(drill.costs(), [60]);
    drill.put(A, 6.1, 3.0);
    drill.step([(A, Clear(BLOCKADE))]);
    let outline = drill.blockades().remove(0).outline;
    assert_eq!(
        (drill.costs(), outline[0], outline[2]),
        (vec![45], point(17.25, 0.75), point(24.75, 5.25))
    );
    drill.put(A, 15.0, 3.0);
    drill.step([(A, Clear(BLOCKADE)), (B, Clear(BLOCKADE))]);
    assert_eq!(drill.costs(), [15]);
    drill.step([(A, Clear(BLOCKADE))]);
    assert!(drill.costs().is_empty());
}

#[test]
fn a_strip_takes_15_square_metres_at_most_and_ends_after_10_m() {
    let drill = Drill::new("policeforce@1");
    drill.block([16.0, 26.0], ACROSS);
    drill.step([(A, go([2]))]);
    for cost in [45, 30, 21, 21] {
        drill.step([(A, ClearTowards(point(99.0, 3.0)))]);
        assert_eq!((drill.costs(), drill.blockades()[0].id), (vec![cost], BLOCKADE));
    }
    drill.step([(A, go([2]))]);
    drill.step([(A, ClearTowards(point(99.0, 3.0)))]);
    assert_eq!(drill.costs(), [10, 10]);
    assert!(drill.blockades().iter().all(|piece| piece.id != BLOCKADE));
}

#[test]
fn a_strip_ends_at_its_point_and_frees_an_agent_from_the_middle_of_a_blockade() {
    let drill = Drill::new("policeforce@1");
    drill.block([5.0, 25.0], ACROSS);
    drill.step([(A, ClearTowards(point(17.0, 3.0)))]);
    // 4 by 2.51 m are gone, and each piece is rounded down.
    assert!((108..=109).contains(&drill.costs().iter().sum::<u32>()), "{:?}", drill.costs());
    drill.step([(A, go([2]))]);
    assert!((drill.x(A) - 16.5).abs() < 0.1);
}

#[test]
fn only_brigades_in_the_same_area_dig_and_the_injury_goes_on() {
    let drill = Drill::new(
        "civilian@11 firebrigade@11 firebrigade@11 ambulanceteam@11 policeforce@11 firebrigade@1",
    );
    drill.hurt(A, 10_000, 3, [0.0, 15.0]);
    drill.step((B..=D + 2).map(|id| (id, Dig(A))));
    assert_eq!(drill.health(A).buriedness, 1);
    drill.step([(B, Dig(A)), (D, Load(A))]);
    assert_eq!((drill.health(A).buriedness, drill.person(A).carrier), (0, None));
    drill.wait(8);
    assert!(drill.health(A).hp < 9850 && drill.health(A).damage() == 16);
}

#[test]
fn an_ambulance_carries_one_civilian_of_its_area_who_goes_on_losing_hp() {
    let drill =
        Drill::new("civilian@11 civilian@11 ambulanceteam@11 policeforce@11 ambulanceteam@1");
    drill.hurt(A, 10_000, 0, [0.0, 15.0]);
    drill.step([(C, Load(D)), (D, Load(A)), (D + 1, Load(A))]);
    assert_eq!((drill.person(A).carrier, drill.person(C).passenger), (None, None));
    for order in [Load(A), Load(B), go([1]), UNLOAD] {
        drill.step([(C, order)]);
    }
    let civilian = drill.person(A);
    assert_eq!((civilian.area, civilian.at, civilian.carrier), (1, drill.person(C).at, None));
    assert_eq!((drill.person(B).area, drill.health(A).hp), (HOUSE, 10_000 - 4 * 15 - 16));
}

#[test]
fn an_untreated_injury_runs_a_course_like_the_one_that_was_measured() {
    let cast = "civilian@11 ".repeat(40);
    let drill = Drill::with(1, &cast, "", "").after(1);
    (A..A + 40).for_each(|id| drill.hurt(id, 10_000, 0, [2.0, 15.0]));
    for (steps, damage, hp) in [(1, 17, 9983), (48, 28, 8884), (50, 42, 7131), (100, 86, 1034)] {
        drill.wait(steps);
        let all = drill.trial.download(HEALTH).unwrap();
        assert!(
            all.values().any(|it| it.damage() == damage)
                && all.values().all(|it| it.hp.abs_diff(hp) < 200)
        );
        assert!(
            all.values().any(|it| it.hp <= hp) && all.values().any(|it| it.hp >= hp),
            "{all:?}"
        );
    }
}

#[test]
fn a_bed_stops_the_loss_of_hp_and_then_goes_to_the_next_in_the_queue() {
    let drill = Drill::new("civilian@12 civilian@12 ambulanceteam@12 ambulanceteam@12");
    let ward = || drill.trial.download(WARDS).unwrap().remove(&REFUGE.into()).unwrap();
    drill.step([(C, Load(B)), (D, Load(A))]);
    drill.hurt(A, 9000, 0, [0.0, 3.0]);
    drill.hurt(B, 9000, 0, [7.5, 20.8]);
    drill.hurt(C, 9000, 0, [5.0, 0.0]);
    drill.step([(C, UNLOAD)]);
    assert_eq!((ward().in_beds, drill.health(B).hp), (vec![B], 9000 - 29));
    assert_eq!((drill.health(C).damage(), drill.health(C).hp), (0, 9000));
    drill.step([(D, UNLOAD)]);
    drill.wait(88);
    assert_eq!(ward(), Ward { in_beds: vec![B], waiting: vec![A] });
    drill.wait(8);
    assert_eq!(
        (ward().in_beds, drill.health(B).damage(), drill.health(B).hp),
        (vec![A], 0, 9000 - 29)
    );
    assert!(drill.health(A).hp < 8500 && drill.person(B).area == REFUGE);
}

#[test]
fn fire_spreads_and_hurts_but_spares_a_refuge() {
    let drill = Drill::with(1, "civilian@13 fire@13", "", "fire").after(100);
    let fires = drill.trial.download(FIRES).unwrap();
    assert_eq!(
        [11, 12, 13, 14, 15].map(|id| fires.get(&id).map_or(0, |fire| fire.fieryness)),
        [0, 0, 8, 8, 8]
    );
    assert_eq!((drill.health(A).hp, drill.trial.download(SCORE).unwrap().burnt_area), (0, 600));
}

#[test]
fn a_brigade_sprays_within_its_reach_and_its_limits_and_refills_in_a_refuge() {
    let drill =
        Drill::with(1, "firebrigade@2 firebrigade@5 policeforce@2 fire@13", "", "fire").after(3);
    let spray = |litres| Order::Extinguish(Extinguish { building: 13, litres });
    let fieryness = || drill.trial.download(FIRES).unwrap()[&13].fieryness;
    let used = || drill.trial.download(WATER_USED).unwrap()[&A.into()];
    drill.step([(A, spray(3001)), (B, spray(3000)), (C, spray(3000))]);
    assert_eq!(fieryness(), 1);
    drill.step([(A, spray(3000))]);
    assert_eq!((fieryness(), used()), (5, 3000));
    drill.step([(A, go([REFUGE]))]);
    assert_eq!(used(), 1500);
}

#[test]
fn an_aftershock_brings_down_more() {
    let folder = tempfile::tempdir().unwrap();
    crate::rescue::street::write(
        folder.path(),
        "",
        &format!("{FLATTENED}\ncollapse.wall-extent.max: 0.4"),
    );
    let scenario = r#"<scenario><aftershock time="5" intensity="0.5"/></scenario>"#;
    std::fs::write(folder.path().join("map/scenario.xml"), scenario).unwrap();
    let drill = Drill {
        trial: crate::rescue::trial(1, &format!("folder = {:?}", folder.path()), "").unwrap(),
    }
    .after(4);
    assert_eq!(drill.costs().len(), 5);
    drill.wait(1);
    assert_eq!(drill.costs().len(), 10);
}
