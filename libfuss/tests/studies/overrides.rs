use std::path::Path;

use fskernel_core::Scenario;
use serde_json::json;

use super::TANK;
use crate::support::{LAYOUTS, Sandbox};

#[test]
fn a_run_with_overrides_is_that_of_the_edited_file_and_replays_so() {
    let edited = Sandbox::new(&TANK.replace("area = 1.0", "area = 2.0").replace("10.0", "3.0"));
    let (expected, sandbox) =
        (edited.rig("run scenario.toml --seed 1 --json").json(), Sandbox::new(TANK));
    assert_ne!(sandbox.rig("run scenario.toml --seed 1 --json").json(), expected);
    for layout in LAYOUTS {
        let run = format!(
            "run scenario.toml --seed 1 --json --set tank.area=2 --set level=3 --record r.mcap {layout}"
        );
        assert_eq!(sandbox.rig(&run).json(), expected);
        assert_eq!(
            sandbox.rig("replay r.mcap --verify --json").json()["digest"],
            expected["digest"]
        );
    }
}

#[test]
fn a_restored_run_keeps_what_was_set_and_takes_more() {
    let sandbox = Sandbox::new(TANK);
    sandbox.rig("run scenario.toml --set tank.area=2 --steps 2 --checkpoint c.mcap").succeeds();
    for (set, level) in [("", "12.0"), ("--set tank.area=0.5", "15.0")] {
        sandbox
            .rig(&format!("run --restore c.mcap --steps 4 --log level=end.csv {set}"))
            .succeeds();
        assert!(
            sandbox.text("end.csv").ends_with(&format!(",{level}\n")),
            "{}",
            sandbox.text("end.csv")
        );
    }
    sandbox.rig("run --restore c.mcap --set level=1").fails_with("would change nothing");
}

#[test]
fn a_mistake_names_the_override_and_what_was_meant() {
    let sandbox = Sandbox::new(TANK);
    for (set, words) in [
        (
            "tank.aera=2",
            "tank.aera=2: module `tank`: it has no parameter `aera`. Did you mean `area`?",
        ),
        ("tank.fat=x", "Did you mean `fate`?"),
        (
            "tnak.area=2",
            "tnak.area=2: that is no MODULE.PARAMETER of the scenario. Did you mean `tank.area`?",
        ),
        ("area=2", "Did you mean `tank.area`?"),
        ("levle=2", "Did you mean `level`?"),
        ("tank.area=1,5", "tank.area=1,5: module `tank`: in its parameters: area: invalid type"),
        ("tank.area.x=1", "`area` has no part `x`"),
        ("tank.area=nan", "tank.area=nan: a number must be finite"),
        ("until=soon", "until=soon: \"soon\" is no time"),
    ] {
        sandbox.rig(&format!("check scenario.toml --set {set}")).fails_with(words);
    }
}

#[test]
fn names_reach_every_part_of_a_scenario_and_values_take_its_types() {
    let text = r#"
        [modules.a]
        count = 2
        parameters = { name = "x", Gain = 1.0, t = 1, list = [1, 2], inner = { "p.q" = 1 } }
        [modules.b]
        each = "b.csv"
        [modules.sun]
        data = "sun.csv"
        [blocks]
        "a.out" = { x = 1 }
        [delays]
        "a.out" = "1s"
    "#;
    let set = |all: &[&str]| {
        let overrides = Vec::from_iter(all.iter().map(|it| it.parse().unwrap()));
        Scenario::parse(Path::new("s.toml"), text).unwrap().with(&overrides).unwrap()
    };
    let changed = set(&[
        "a.name=007",
        "a.gain=2",
        "a.T=.5",
        "a.list.1=7",
        "a.inner.p.q=True",
        "a.new.deep=[1]",
        "a.count=3",
        "a.out.x=5",
    ]);
    let expected = json!({
        "name": "007", "Gain": 2.0, "t": 1, "T": 0.5, "list": [1, 7], "inner": { "p.q": true }, "new": { "deep": [1] }
    });
    assert_eq!(
        (&changed.modules["a"].parameters, changed.modules["a"].count),
        (&expected, Some(3))
    );
    assert_eq!(changed.blocks["a.out"], json!({ "x": 5 }));
    let changed = set(&[
        "sun.data=other.csv",
        "blocks.c.d=1",
        "delays.a.out.loss=0.5",
        "delays.c.d=2s",
        "b.size=1",
    ]);
    assert_eq!(changed.modules["sun"].data.as_deref(), Some("other.csv"));
    assert_eq!((&changed.blocks["c.d"], changed.delays["c.d"].by_ns), (&json!(1), 2_000_000_000));
    assert_eq!((changed.delays["a.out"].by_ns, changed.delays["a.out"].loss), (1_000_000_000, 0.5));
}

#[test]
fn an_override_wins_over_a_column_of_instances() {
    let sandbox = Sandbox::new("steps = 1\n[modules.tank]\neach = 'tanks.csv'");
    sandbox.write("tanks.csv", "name,Area\na,1\nb,2");
    sandbox.rig("run scenario.toml --set tank.area=4 --log level").succeeds();
    assert_eq!(sandbox.text("level.csv").matches(",0.25\n").count(), 2);
}
