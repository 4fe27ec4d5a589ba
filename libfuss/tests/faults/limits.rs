//! There is room for large blocks, many modules and long runs.

use std::fs;

use crate::faults::guest::upload;
use crate::faults::stage::result;
use crate::support::Sandbox;

#[test]
fn a_block_of_64_mib_crosses_processes_and_is_recorded_and_saved() {
    // As an optional module's writes are inputs, the recording has the block itself.
    let hauler =
        "modules.hauler = { optional = true, timeout = '60s', parameters.kibibytes = 65536 }";
    let sandbox =
        Sandbox::new(&format!("{hauler}\nmodules.weigher = {{}}\nmodules.counter = {{}}"));
    let run = sandbox.paused("--steps 4 --record run.mcap");
    let _stepping = sandbox.tool("step 2");
    sandbox.when(|status| status["step"] == 2);
    assert_eq!(sandbox.tool("get weight").json(), 64 << 20);
    sandbox.tool("checkpoint saved").succeeds();
    let report = sandbox.resume(run);
    assert!(["run.mcap", "saved"].iter().all(|file| sandbox.read(file).len() > 64 << 20));
    sandbox.verifies(&report);
    assert_eq!(result(&sandbox.restore("saved")), result(&report));
}

#[test]
fn a_block_over_the_limit_fails_the_run_or_the_upload_that_has_it() {
    let sandbox = Sandbox::new("modules.hauler.parameters.kibibytes = 131073");
    let words = "too large for block `cargo`: the limit is 128 MiB";
    let run = sandbox.paused("--steps 2 --single-process");
    let refusal = upload(&sandbox, "cargo", vec![0_u8; (128 << 20) + 1]).unwrap_err();
    assert!(refusal.contains(words), "{refusal}");
    sandbox.tool("resume").succeeds();
    run.fails_with(words);
}

#[test]
fn a_thousand_modules_run_and_are_recorded_and_saved() {
    let walker = |row| format!("modules.w{row} = {{ kind = 'walker', parameters.row = {row} }}\n");
    let walkers: String = (1..1000).map(walker).collect();
    let sandbox = Sandbox::new(&(walkers + "modules.auditor = {}"));
    let files = "--record run.mcap --checkpoint at-{step} --checkpoint-every 5";
    let report = sandbox.run(&format!("--steps 10 --single-process {files}"));
    assert_eq!(report["steps"], 10);
    let replay = sandbox.rig("replay run.mcap --verify --json --single-process").json();
    assert_eq!(result(&replay), result(&report));
    assert_eq!(result(&sandbox.restore("at-5 --single-process")), result(&report));
}

#[test]
fn memory_is_flat_over_a_million_steps() {
    let sandbox = Sandbox::new("modules.auditor = {}\nmodules.walker.parameters.row = 1");
    // With an arena for each thread, glibc keeps some megabytes of freed memory at random.
    let options = "--paused --single-process --run-dir run --record run.mcap";
    let run =
        sandbox.shell(&format!("exec env MALLOC_ARENA_MAX=1 rig run scenario.toml {options}"));
    sandbox.when(|status| status["state"] == "paused");
    let resident_kib_after = |steps| {
        (0..steps / 100_000).for_each(|_| _ = sandbox.tool("step 100000").succeeds());
        let status = fs::read_to_string(format!("/proc/{}/status", run.pid())).unwrap();
        let mut words = status.split_whitespace().skip_while(|&word| word != "RssAnon:");
        words.nth(1).unwrap().parse::<u64>().unwrap()
    };
    let (early, late) = (resident_kib_after(100_000), resident_kib_after(900_000));
    assert_eq!(sandbox.when(|_| true)["step"], 1_000_000);
    // A leak of four bytes in each step would be more.
    assert!(late < early + 3 * 1024, "from {early} KiB to {late} KiB");
}
