use super::{TANK, column, rows};
use crate::support::Sandbox;

const STUDY: &str = "sweep scenario.toml --vary tank.area=1,2,4 --vary level=0,1 --set tank.noise=0.1 --measure max(level)";

#[test]
fn each_row_is_the_run_that_its_values_and_seed_give() {
    let sandbox = Sandbox::new(TANK);
    sandbox.rig(&format!("{STUDY} --seeds 2 --seed 7 --run-dir s")).succeeds();
    assert!(
        sandbox
            .text("s/results.csv")
            .starts_with("tank.area,level,seed,max(level),digest,error,run\n1,0,7,")
    );
    assert_eq!(column(&sandbox, "s", "level").concat(), "001100110011");
    for row in rows(&sandbox, "s/results.csv").into_iter().step_by(5) {
        let set = format!(
            "--set tank.area={} --set level={} --set tank.noise=0.1",
            row["tank.area"], row["level"]
        );
        let run =
            sandbox.rig(&format!("run scenario.toml --json --seed {} {set}", row["seed"])).json();
        assert_eq!(run["digest"], row["digest"]);
    }
    assert!(!sandbox.path().join("s/runs").exists());
    let figures = Vec::from_iter(
        column(&sandbox, "s", "max(level)").iter().map(|it| it.parse::<f64>().unwrap()),
    );
    let first = &rows(&sandbox, "s/summary.csv")[0];
    // Student's t for two seeds.
    let high =
        (figures[0] + figures[1]) / 2.0 + 12.706_204_7 * (figures[0] - figures[1]).abs() / 2.0;
    assert!((first["max(level) high"].parse::<f64>().unwrap() - high).abs() < 1e-6, "{first:?}");
    let plot = sandbox.text("s/summary.svg");
    assert!(["tank.area", "max(level)", "level = 1"].iter().all(|label| plot.contains(label)));
}

#[test]
fn the_table_is_the_same_however_the_work_is_shared_out() {
    let sandbox = Sandbox::new(TANK);
    let sweep = |options: &str| sandbox.rig(&format!("{STUDY} {options}")).succeeds();
    sweep("--seeds 3 --jobs 1 --run-dir one");
    sweep("--seeds 3 --jobs 5 --run-dir five");
    sweep("--seeds 3 --log level --run-dir logged");
    sweep("--seeds 1 --run-dir grown");
    sandbox.rig("sweep --run-dir grown --seeds 3").succeeds();
    for shard in 1..=3 {
        sweep(&format!("--seeds 3 --shard {shard}/3 --run-dir part{shard}"));
        sweep(&format!("--seeds 3 --shard {shard}/3 --run-dir shared"));
        assert_eq!(column(&sandbox, &format!("part{shard}"), "run").len(), 6);
    }
    sandbox.rig("sweep --run-dir merged --merge part3 part1 part2").succeeds();
    sandbox
        .shell(&format!(
            "RIG_THREAD=1 rig {} --seeds 3 --run-dir threads",
            STUDY.replace("max(level)", "'max(level)'")
        ))
        .succeeds();
    assert_eq!(column(&sandbox, "one", "run").len(), 18);
    for folder in ["five", "logged", "grown", "shared", "merged", "threads"] {
        for file in ["results.csv", "summary.csv", "summary.svg"] {
            assert_eq!(
                sandbox.text(&format!("{folder}/{file}")),
                sandbox.text(&format!("one/{file}")),
                "{folder}"
            );
        }
    }
    assert!(sandbox.text("logged/runs/c3-s2/output.txt").starts_with("the area is 2\n"));
    assert_eq!(sandbox.text("logged/runs/c3-s2/level.csv").lines().count(), 6);
}

#[test]
fn no_state_passes_from_one_run_to_the_next() {
    let sandbox = Sandbox::new(TANK);
    for (folder, variable) in [("forked", ""), ("started", "RIG_THREAD=1")] {
        sandbox.shell(&format!("{variable} rig sweep scenario.toml --seeds 3 -j 1 --measure steps-in-process --run-dir {folder}")).succeeds();
        assert_eq!(column(&sandbox, folder, "steps-in-process"), ["4.0"; 3]);
    }
}

#[test]
fn a_design_keeps_its_order_however_it_was_saved() {
    let sandbox = Sandbox::new(TANK);
    let sweep = |folder: usize, design: &str| {
        sandbox.write("design.csv", design);
        sandbox.rig(&format!(
            "sweep scenario.toml --design design.csv --measure end=level --run-dir s{folder}"
        ))
    };
    let designs = [
        "tank.area,level\n4,0.5\n0.25,-1\n2,1000\n",
        "\u{feff}My cases\r\n\r\nTank.Area;LEVEL\r\n4;0,5\r\n;\r\n0,25;-1\r\n2;1.000\r\n",
        ",tank.area [m2],level\n0,4,0.5\n1,0.25,-1\n2,2,1000",
    ];
    for (folder, design) in designs.into_iter().enumerate() {
        sweep(folder, design).succeeds();
        assert_eq!(sandbox.text(&format!("s{folder}/results.csv")), sandbox.text("s0/results.csv"));
    }
    assert_eq!(column(&sandbox, "s0", "end"), ["1.5", "15.0", "1002.0"]);
    sweep(0, "tank.area,level\n4,0.5\n0.25,-1\n2,999\n").fails_with("differs in its design");
    sweep(9, "tank.area,level\n4,1\n,2\n")
        .fails_with("design.csv:3: column `tank.area` has no value");
    sweep(9, "tnak.area\n4\n").fails_with("Did you mean `tank.area`?");
    sweep(9, "tank.area,seed\n4,1\n").fails_with("every case gets the same seeds");
    sandbox.rig("sweep --run-dir whole --merge s1").succeeds();
    assert_eq!(sandbox.text("whole/results.csv"), sandbox.text("s0/results.csv"));
}

#[test]
fn all_cases_branch_from_one_checkpoint() {
    let sandbox = Sandbox::new(TANK);
    sandbox
        .rig("run scenario.toml --seed 5 --set tank.noise=1 --steps 2 --checkpoint warm.mcap")
        .succeeds();
    let sweep = "sweep --from warm.mcap --until 6s --seeds 2";
    sandbox.rig(&format!("{sweep} --vary tank.area=1,2 --run-dir s")).succeeds();
    assert_eq!(column(&sandbox, "s", "seed"), ["5", "6", "5", "6"]);
    for row in rows(&sandbox, "s/results.csv") {
        let run = format!(
            "run --restore warm.mcap --until 6s --json --set tank.area={} --seed {}",
            row["tank.area"], row["seed"]
        );
        assert_eq!(sandbox.rig(&run).json()["digest"], row["digest"]);
    }
    sandbox.rig(&format!("{sweep} --vary level=1,2")).fails_with("would change nothing");
    sandbox.rig("run scenario.toml --steps 2 --checkpoint warm.mcap").succeeds();
    sandbox
        .rig("sweep --from warm.mcap --until 4s --measure integral(level) --run-dir later")
        .succeeds();
    // From the checkpoint's time, which is that of its last step.
    assert_eq!(column(&sandbox, "later", "integral(level)"), ["39.0"]);
}

#[test]
fn text_stays_text_in_the_table_and_the_plot() {
    let sandbox = Sandbox::new(TANK);
    sandbox
        .rig("sweep scenario.toml --vary tank.fate==1+1,<b>,\"7\" --measure end=level --run-dir s")
        .succeeds();
    assert_eq!(column(&sandbox, "s", "tank.fate"), ["'=1+1", "<b>", "'7"]);
    assert!(sandbox.text("s/summary.svg").contains("&lt;b&gt;"));
}
