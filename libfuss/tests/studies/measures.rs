use super::{TANK, column, rows};
use crate::support::{Sandbox, WALKERS};

fn measure(sandbox: &Sandbox, options: &str, measures: &[&str]) -> Vec<f64> {
    let asked = String::from_iter(measures.iter().map(|it| format!(" --measure {it}")));
    std::fs::remove_dir_all(sandbox.path().join("s")).ok();
    sandbox.rig(&format!("sweep scenario.toml --run-dir s {options} {asked}")).succeeds();
    measures.iter().map(|name| column(sandbox, "s", name)[0].parse().unwrap()).collect()
}

#[test]
fn a_value_counts_for_as_long_as_it_holds() {
    let (sandbox, all) = (
        Sandbox::new(TANK),
        ["level", "min(level)", "MAX(level)", "mean(level)", "integral(level)"],
    );
    // It starts at 10, and is 11 to 14 for a second each.
    assert_eq!(measure(&sandbox, "", &all), [14.0, 10.0, 14.0, 12.5, 50.0]);
    assert_eq!(measure(&sandbox, "--log level", &all), [14.0, 10.0, 14.0, 12.5, 50.0]);
    assert_eq!(measure(&sandbox, "--until 1500ms", &all[3..]), [17.0 / 1.5, 17.0]);
    assert_eq!(measure(&sandbox, "--steps 3", &all[3..]), [11.5, 23.0]);
    assert_eq!(measure(&sandbox, "--steps 1", &all[3..]), [11.0, 0.0]);
}

#[test]
fn tables_channels_and_arrays_have_the_figures_of_their_logs() {
    let sandbox = Sandbox::new(&format!("until = '50ms'\n{WALKERS}"));
    let asked = [
        "max(positions)",
        "positions.2",
        "mean(positions)",
        "integral(positions.1)",
        "mean(moves)",
        "journal.3",
        "min(journal)",
    ];
    let found = measure(&sandbox, "--log positions --log moves", &asked);
    let log = |block: &str, key: &str| {
        let rows = rows(&sandbox, &format!("s/runs/c1-s1/{block}.csv"));
        let own = rows.iter().filter(|row| key.is_empty() || row["key"] == key);
        Vec::from_iter(own.map(|row| row[block].parse::<f64>().unwrap()))
    };
    let (all, moves, sum) =
        (log("positions", ""), log("moves", ""), |it: &[f64]| it.iter().sum::<f64>());
    let expected = [
        all.iter().copied().fold(f64::MIN, f64::max),
        log("positions", "2")[4],
        sum(&all) / 10.0,
        sum(&log("positions", "1")) / 100.0,
        sum(&moves) / 10.0,
        moves[3],
        moves.iter().copied().fold(f64::MAX, f64::min),
    ];
    assert!(
        found.iter().zip(expected).all(|(one, other)| (one - other).abs() < 1e-12),
        "{found:?} {expected:?}"
    );
}

#[test]
fn a_measure_that_fits_no_number_is_refused_and_can_be_put_right() {
    let sandbox = Sandbox::new(&format!("steps = 2\n{WALKERS}"));
    let sweep = |measure: &str| {
        sandbox.rig(&format!("sweep scenario.toml --run-dir s --measure {measure}"))
    };
    sweep("max(cuont)").fails_with("Did you mean `count`?");
    sweep("positions").fails_with("`positions` holds several numbers");
    sweep("positions.3").fails_with("that is no number of the block");
    sweep("integral(moves)").fails_with("have no integral");
    assert!(
        sweep("median(count)").finish().stderr.contains("give last, min, max, mean or integral")
    );
    sweep("end=count").succeeds();
    assert_eq!(column(&sandbox, "s", "end"), ["2.0"]);
}
