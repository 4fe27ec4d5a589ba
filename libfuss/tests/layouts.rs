//! A program's modules behave the same as processes and inside one process.

use crate::support::{LAYOUTS, Sandbox, WALKERS};

#[test]
fn the_seed_decides_the_digest_and_the_layout_does_not() {
    let sandbox = Sandbox::new(WALKERS);
    let run = |seed, layout| {
        sandbox.rig(&format!("run scenario.toml --steps 50 --json --seed {seed} {layout}")).json()
    };
    let [processes, single] = LAYOUTS.map(|layout| run(7, layout));
    assert_eq!(processes, single);
    assert_eq!((&single["seed"], &single["steps"]), (&7.into(), &50.into()));
    assert_ne!(run(8, "")["digest"], single["digest"]);
}

#[test]
fn members_of_a_phase_run_at_once() {
    for layout in LAYOUTS {
        for kind in ["meeter", "meeting-edge"] {
            let sandbox = Sandbox::new(&format!(
                "modules.a = {{ kind = 'meeter', parameters = {{ me = 'a', partner = 'b' }} }}
                 modules.b = {{ kind = '{kind}', parameters = {{ me = 'b', partner = 'a' }} }}"
            ));
            let report = sandbox.rig(&format!("run scenario.toml --steps 20 --json {layout}"));
            assert_eq!(report.json()["steps"], 20);
        }
    }
}

#[test]
fn an_edge_holds_the_step_until_its_request_is_served() {
    let sandbox = Sandbox::new("steps = 5\n[modules.counter]\n[modules.asker]\n[modules.doubler]");
    for layout in LAYOUTS {
        let printed = sandbox.rig(&format!("run scenario.toml {layout}")).succeeds();
        assert!(
            printed.starts_with("input 0\ninput 2\ninput 6\ninput 14\ninput 30\n"),
            "{printed}"
        );
    }
}

#[test]
fn an_observer_sees_every_step_before_the_run_reports() {
    let sandbox = Sandbox::new("steps = 1000\n[modules.counter]\n[modules.watcher]");
    let counts: String = (1..=1000).map(|count| format!("count {count}\n")).collect();
    for layout in LAYOUTS {
        let printed = sandbox.rig(&format!("run scenario.toml {layout}")).succeeds();
        assert!(printed.starts_with(&counts), "{printed}");
    }
}

#[test]
fn what_modules_print_stays_out_of_the_json() {
    let sandbox = Sandbox::new("steps = 3\n[modules.counter]\n[modules.watcher]");
    for layout in LAYOUTS {
        assert_eq!(sandbox.rig(&format!("run scenario.toml --json {layout}")).json()["steps"], 3);
    }
}

#[test]
fn an_error_or_a_panic_fails_the_run_and_names_the_module() {
    for (parameter, words) in [("fails_at", "as told"), ("panics_at", "it panicked: as told")] {
        let sandbox = Sandbox::new(&format!("[modules.counter.parameters]\n{parameter} = 3"));
        for layout in LAYOUTS {
            let error = format!("error: module `counter`: in phase `tick` of step 3: {words}");
            sandbox.rig(&format!("run scenario.toml {layout}")).fails_with(&error);
        }
    }
}
