//! `check --determinism`

use crate::faults::stage::{ASKING, AUDITED};
use crate::support::Sandbox;

const CHECK: &str = "check scenario.toml --determinism --seed 7 --steps 40";

#[test]
fn it_passes_sound_modules_and_says_which_it_could_not_restart() {
    let more = "modules.sensor = {}\nmodules.scribe.optional = true\n";
    let stuck =
        "modules.stuck = { kind = 'auditor', parameters.cannot_save = true, blocks.audit = 'a' }";
    let printed = Sandbox::new(&[AUDITED, ASKING, more, stuck].concat()).rig(CHECK).succeeds();
    for words in [
        "40 steps with seed 7 were the same",
        "`auditor` was restarted",
        "`scribe` was restarted",
        "`sensor` was not checked, since it is an edge",
        "`stuck` was not restarted",
    ] {
        assert!(printed.contains(words), "{printed}");
    }
}

#[test]
fn it_does_not_vouch_for_a_module_that_was_never_called_again() {
    let sandbox = Sandbox::new("modules.counter = {}\nmodules.doubler = {}");
    let printed = sandbox.rig(CHECK).succeeds();
    assert!(printed.contains("`doubler` was not checked, since it was not called"), "{printed}");
}

#[test]
fn it_names_a_module_that_saves_less_than_it_has() {
    let forgetful = AUDITED.replace("auditor = {}", "auditor.parameters.forgets = true");
    let words = "once its modules are restarted: at step 23, in phase `audit`, module `auditor` \
                 wrote block `audit` differently";
    Sandbox::new(&forgetful).rig(CHECK).fails_with(words);
}

#[test]
fn it_tells_a_module_that_differs_in_every_run_from_one_with_hidden_state() {
    let script = "test -e seen && export RIG_SKIPS=1; touch seen; exec rig module";
    let sandbox = Sandbox::new(&format!("modules.counter.command = \"sh -c '{script}'\""));
    let words = "with nothing restarted: at step 6, in phase `tick`, module `counter`";
    sandbox.shell(&format!("exec rig {CHECK}")).fails_with(words);
}
