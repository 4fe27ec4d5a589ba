//! `fuss new` and `fuss completions`. The tutorials' tests build and run each kind of project.

use std::fs;

use crate::support::Sandbox;

#[test]
fn a_new_project_never_overwrites_anything() {
    let sandbox = Sandbox::new("");
    sandbox.fuss("new mine").succeeds();
    let main = sandbox.path().join("mine/src/main.rs");
    fs::write(&main, "my work").unwrap();
    sandbox.fuss("new mine").fails_with("mine is there and is not empty");
    assert_eq!(fs::read_to_string(main).unwrap(), "my work");
    sandbox.fuss("new scenario.toml/inner").fails_with("cannot write scenario.toml/inner/");
}

#[test]
fn a_name_that_cargo_would_refuse_is_refused_at_once() {
    let sandbox = Sandbox::new("");
    for name in ["2nd", "café", "a.b", ".."] {
        sandbox.fuss(&format!("new {name}")).fails_with("cannot name a project");
    }
    sandbox.fuss("new build").fails_with("Cargo does not allow");
}

#[test]
fn a_project_depends_on_the_checkout_that_it_is_given() {
    let sandbox = Sandbox::new("");
    sandbox.fuss("new mine --checkout .").fails_with("is no checkout of FUSS");

    let libfuss = sandbox.path().join(r#"é"'\{name}/libfuss"#);
    fs::create_dir_all(&libfuss).unwrap();
    fs::write(libfuss.join("Cargo.toml"), "").unwrap();
    sandbox.fuss(r#"new inner/mine --checkout é"'\{name}"#).succeeds();
    let manifest = fs::read_to_string(sandbox.path().join("inner/mine/Cargo.toml")).unwrap();
    let manifest: toml::Table = manifest.parse().unwrap();
    assert_eq!(manifest["package"]["name"].as_str(), Some("mine"));
    assert_eq!(manifest["dependencies"]["libfuss"]["path"].as_str(), libfuss.to_str());
}

#[test]
fn bash_completes_a_command_and_an_option() {
    let sandbox = Sandbox::new("");
    fs::write(sandbox.path().join("script"), sandbox.fuss("completions bash").succeeds()).unwrap();
    for (typed, offered) in [("soccer ba", "batch"), ("rescue run --bui", "--buildings")] {
        let words = format!("COMP_WORDS=(fuss {typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))");
        let complete = "_fuss fuss ${COMP_WORDS[-1]} ${COMP_WORDS[-2]}; echo ${COMPREPLY[@]}";
        let line = format!("bash -c '. ./script; {words}; {complete}'");
        assert_eq!(sandbox.shell(&line).succeeds().trim(), offered);
    }
}
