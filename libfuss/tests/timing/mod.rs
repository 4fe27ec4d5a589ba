//! Random graphs of timers, events, delays and loops have the history that a plain scheduler gives them,
//! whatever befalls the run. `FUSS_GRAPHS` sets how many there are.

mod graph;
#[path = "../support/rig/puppet.rs"]
mod puppet;
mod reference;
#[path = "../support/rig/role.rs"]
mod role;
mod stage;

use std::env;
use std::ops::Range;

use fskernel_core::Purpose;

use self::graph::Graph;
use self::stage::Stage;
use crate::support::{LAYOUTS, Sandbox};

const RESTORE: Purpose = Purpose::Restore { fork: None, inherited: None };

/// The dearer a test is, the smaller the `share` of the graphs that it takes.
fn seeds(share: u64) -> Range<u64> {
    0..env::var("FUSS_GRAPHS").map_or(400, |count| count.parse().unwrap()) / share
}

/// With whole numbers the reference says what is right. With others, an undisturbed run does.
fn graphs(share: u64) -> impl Iterator<Item = (Graph, Option<(u64, String)>)> {
    seeds(share).map(|seed| {
        let is_whole = seed % 4 > 0;
        let graph = Graph::draw(seed, is_whole);
        let right =
            if is_whole { reference::history(&graph) } else { Stage::default().run(&graph).result };
        (graph, right)
    })
}

#[test]
fn any_graph_has_the_reference_s_history_and_replays_to_it() {
    let (mut count, mut settled, mut repeated) = (0, 0, 0);
    for (graph, right) in graphs(1) {
        let run = Stage::default().run(&graph);
        assert_eq!(run.result, right, "{graph:?}");
        let follows = Some((run.recording, Purpose::Replay { verify: true }));
        assert_eq!(
            Stage { follows, ..Stage::default() }.run(&graph).result,
            right,
            "seed {}",
            graph.seed
        );
        count += 1;
        settled += usize::from(right.is_some());
        repeated += usize::from(right.is_some() && run.most_rounds > 2);
    }
    println!(
        "of {count} graphs, {settled} ran to their end, and {repeated} of those took over two rounds"
    );
    assert!(settled > count * 9 / 10 && repeated > count / 8);
}

#[test]
fn modules_that_are_killed_within_a_round_change_nothing() {
    let mut killed_in_rounds = 0;
    for (graph, right) in graphs(2) {
        let run = Stage { kills: 0.02, takes_checkpoints: graph.seed % 3 == 0, follows: None }
            .run(&graph);
        assert_eq!(run.result, right, "seed {}", graph.seed);
        killed_in_rounds += run.killed_in_rounds;
    }
    assert!(killed_in_rounds > seeds(2).end / 2, "{killed_in_rounds}");
}

#[test]
fn a_run_goes_on_alike_from_a_checkpoint_after_any_step_and_from_its_recording() {
    for (graph, right) in graphs(8).filter(|(_, right)| right.is_some()) {
        let run = Stage { takes_checkpoints: true, ..Stage::default() }.run(&graph);
        assert_eq!(Some(run.checkpoints.len() as u64), right.as_ref().map(|(steps, _)| *steps));
        let half = run.recording[..run.recording.len().div_ceil(2).max(3)].to_vec();
        for (index, script) in run.checkpoints.into_iter().chain([half]).enumerate() {
            let restored =
                Stage { follows: Some((script, RESTORE)), kills: 0.005, ..Stage::default() };
            assert_eq!(restored.run(&graph).result, right, "seed {}, script {index}", graph.seed);
        }
    }
}

#[test]
fn real_processes_have_that_history_too_when_they_die_within_a_round_or_are_restored() {
    let mut deaths = 0;
    for (graph, right) in graphs(25) {
        let Some((steps, history)) = right else { continue };
        let sandbox = Sandbox::new(&graph.scenario(|_| String::new()));
        sandbox.write("mortal.toml", graph.scenario(|name| format!("dies_once = '{name}.died'")));
        let half = format!("scenario.toml --steps {} --checkpoint half.mcap", steps.div_ceil(2));
        sandbox.rig(&format!("run {half} --history")).succeeds();
        let layouts = LAYOUTS.map(|layout| format!("scenario.toml {layout}"));
        let disturbed =
            ["mortal.toml".into(), format!("--restore half.mcap --steps {}", graph::STEPS)];
        for arguments in layouts.iter().chain(&disturbed) {
            let report = sandbox.rig(&format!("run {arguments} --history --json")).json();
            assert_eq!(report["history"], history, "seed {}: {arguments}", graph.seed);
        }
        deaths += (0..graph.roles.len()).filter(|id| sandbox.has(&format!("m{id}.died"))).count();
    }
    assert!(deaths > 0);
}
