//! Modules on other hosts, and who is let in. Here the other host is loopback.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use fskernel::Archive;
use fuss_proto::recording::Entry;
use prost::Message;

use crate::faults::stage::{AUDITED, result};
use crate::support::{Process, Sandbox};

const ON_A_PORT: &str = "--kernel 127.0.0.1:0";

fn with_bob_elsewhere() -> Sandbox {
    Sandbox::new(&AUDITED.replace("bob = {", "bob = { elsewhere = true,"))
}

/// What the run tells its user to type for `bob`.
fn command_for_bob(run: &Process) -> String {
    let line = run.says("start module `bob` on its host with: ");
    line.split_once("with: ").unwrap().1.trim().into()
}

#[test]
fn the_printed_command_works_as_printed() {
    let own_command = "bob = { elsewhere = true, command = 'rig module',";
    let undisturbed = Sandbox::new(AUDITED).run("--steps 20");
    for sandbox in [with_bob_elsewhere(), Sandbox::new(&AUDITED.replace("bob = {", own_command))] {
        sandbox.rig("credentials keys").succeeds();
        sandbox.rig("credentials token --no-tls").succeeds();
        let guarded = ["keys", "token"].map(|folder| format!("{ON_A_PORT} --credentials {folder}"));
        for options in ["", ON_A_PORT, &guarded[0], &guarded[1]] {
            let run = sandbox.launch(&format!("--steps 20 {options}"));
            sandbox.shell(&command_for_bob(&run)).succeeds();
            assert_eq!(result(&run.json()), result(&undisturbed));
        }
    }
}

#[test]
fn credentials_are_private_and_never_replaced() {
    let sandbox = Sandbox::new("");
    sandbox.rig("credentials keys").succeeds();
    for path in ["keys", "keys/token", "keys/key.pem"] {
        let mode = fs::metadata(sandbox.path().join(path)).unwrap().permissions().mode();
        assert_eq!(mode & 0o077, 0, "{path}");
    }
    sandbox.rig("credentials keys").fails_with("keys has credentials already");
}

/// Each of `strangers` is a client's options, with the words by which it is refused.
#[track_caller]
fn check_refusals(sandbox: &Sandbox, folder: &str, strangers: &[(&str, &str)]) {
    let run = sandbox.launch(&format!("--steps 20 {ON_A_PORT} --credentials {folder}"));
    let command = command_for_bob(&run);
    let address = command.split(' ').find(|word| word.starts_with("127.")).unwrap();
    for (options, words) in strangers {
        for client in ["status", "module bob"] {
            sandbox.rig(&format!("{client} --kernel {address} {options}")).fails_with(words);
        }
    }
    sandbox.rig(&format!("status --kernel {address} --credentials {folder}")).succeeds();
    sandbox.shell(&command).succeeds();
    assert_eq!(run.json()["steps"], 20);
}

#[test]
fn a_kernel_with_a_token_refuses_strangers() {
    let sandbox = with_bob_elsewhere();
    for arguments in ["ours --no-tls", "theirs --no-tls", "with-tls"] {
        sandbox.rig(&format!("credentials {arguments}")).succeeds();
    }
    let strangers = [
        ("", "the token is missing"),
        ("--credentials theirs", "the token is wrong"),
        ("--credentials with-tls", "TLS with 127.0.0.1"),
        ("--credentials absent", "cannot read absent/token"),
    ];
    check_refusals(&sandbox, "ours", &strangers);
}

#[test]
fn a_kernel_with_tls_refuses_strangers() {
    let sandbox = with_bob_elsewhere();
    for arguments in ["ours", "theirs", "wrong-token --no-tls", "plain --no-tls"] {
        sandbox.rig(&format!("credentials {arguments}")).succeeds();
    }
    sandbox.write("wrong-token/certificate.pem", sandbox.read("ours/certificate.pem"));
    sandbox.write("plain/token", sandbox.read("ours/token"));
    let strangers = [
        ("", "it needs --credentials"),
        ("--credentials plain", "it needs --credentials"),
        ("--credentials wrong-token", "the token is wrong"),
        ("--credentials theirs", "TLS with 127.0.0.1"),
    ];
    check_refusals(&sandbox, "ours", &strangers);
}

#[test]
fn listening_beyond_loopback_needs_credentials() {
    let sandbox = Sandbox::new(AUDITED);
    sandbox.launch("--kernel 0.0.0.0:0").fails_with("listening on 0.0.0.0:0 needs a token");
}

#[test]
fn the_token_is_in_no_log_file_argument_or_environment() {
    let sandbox = with_bob_elsewhere();
    let mut places = vec![sandbox.rig("credentials keys").succeeds().into_bytes()];
    let files = "--record run.mcap --checkpoint saved";
    let run = sandbox.launch(&format!("--paused --steps 5 {ON_A_PORT} --credentials keys {files}"));
    let bob = sandbox.shell(&format!("exec {}", command_for_bob(&run)));
    let status = sandbox.when(|status| status["state"] == "paused");
    for process in status["modules"].as_array().unwrap().iter().chain([&status]) {
        let read = |file| fs::read(format!("/proc/{}/{file}", process["pid"])).unwrap();
        places.extend(["cmdline", "environ"].map(read));
    }
    sandbox.tool("resume").succeeds();
    for finished in [run.finish(), bob.finish()] {
        assert!(finished.status.success(), "{finished:?}");
        places.extend([finished.stdout, finished.stderr].map(String::into_bytes));
    }
    for file in ["run.mcap", "saved"] {
        let archive = Archive::open(&sandbox.path().join(file)).unwrap();
        places.extend([sandbox.read(file), archive.scenario().unwrap().text.into_bytes()]);
        places
            .extend(archive.into_entries().map(|kind| Entry { kind: Some(kind) }.encode_to_vec()));
    }

    let token = String::from_utf8(sandbox.read("keys/token")).unwrap();
    assert!(!places.iter().any(|place| String::from_utf8_lossy(place).contains(token.trim())));
}
