//! The domains' state, as earlier releases stored it. `libfuss/tests/fixtures` has the kernel's own.

use std::fs;

use crate::ROOT;
use crate::support::Sandbox;

#[test]
fn a_stored_match_and_a_stored_disaster_open_whole_and_go_on() {
    for (file, command, steps, digest) in [
        ("soccer-format-1", "soccer match", 300, "bab329f3280bdc002d11d2a99225d39c"),
        ("rescue-format-1", "run", 20, "1d9fef5ac240e4c5885b2b39c0af053e"),
    ] {
        let sandbox = Sandbox::new("");
        let stored = format!("{ROOT}/compatibility/checkpoints/{file}.mcap");
        fs::copy(stored, sandbox.path().join("stored")).unwrap();
        let until = |steps: u64| {
            let options = format!("--restore stored --steps {steps} --single-process --json");
            sandbox.fuss(&format!("{command} {options}")).json()
        };
        assert_eq!(until(steps)["digest"], digest, "{file}");
        assert_eq!(until(steps + 10)["steps"], steps + 10, "{file}");
    }
}
