//! `count` and `each`, for a kind in Rust.

use libfuss::{
    Channel, Cycle, Declaration, Module, Phase, Program, Table, TextTable, Trial, Value,
};

use super::boiler::{Boiler, TOTAL, Utility};
use super::{is_refused, trial_with};
use crate::support::{LAYOUTS, Sandbox};

const KILOWATTS: TextTable<f64> = TextTable::new("power");
const EACH: &str = "seed = 1\n[modules.utility]\n[modules.boiler]\neach = FILE\n";
const BOILERS: &str = "Name;Size;every_ms;label\nb-10;1,5;7;007\nb-2;2;30;x\nc;0,25;1000;x\n";

fn program() -> Program {
    Program::new().module::<Boiler>("boiler").module::<Utility>("utility").module::<Rude>("rude")
}

fn finish(trial: &Trial) {
    trial.step(10_000).unwrap();
}

#[test]
fn each_instance_is_called_and_computes_as_it_would_alone() {
    let (together, _file) =
        trial_with(&program(), &format!("until = '420ms'\n{EACH}"), BOILERS).unwrap();
    finish(&together);
    let powers = together.download(KILOWATTS).unwrap();
    for (name, parameters) in [
        ("b-10", "size = 1.5, every_ms = 7, label = '007'"),
        ("b-2", "size = 2, every_ms = 30, label = 'x'"),
        ("c", "size = 0.25, every_ms = 1000, label = 'x'"),
    ] {
        let scenario = format!(
            "until = '420ms'\nmodules.utility.blocks.power = 'none'\nmodules.boiler.parameters = {{ {parameters} }}"
        );
        let alone = Trial::start(&program(), &scenario).unwrap();
        finish(&alone);
        assert_eq!(alone.download(Value::<f64>::new("power")).unwrap(), powers[name], "{name}");
    }
    // At time zero, and for each of five prices.
    assert_eq!(powers["c"], 0.25 * 6.0 + 1.0 + 4.0);
}

#[test]
fn instances_have_their_own_chance_whatever_their_number() {
    let powers = |count| {
        let scenario = format!(
            "seed = 1\n[modules.utility]\n[modules.boiler]\ncount = {count}\nparameters = {{ size = 0, every_ms = 9, noise = 1 }}"
        );
        let trial = Trial::start(&program(), &scenario).unwrap();
        trial.step(2).unwrap();
        (trial.download(KILOWATTS).unwrap(), trial.download(TOTAL).unwrap())
    };
    let ((two, total), (many, _)) = (powers(2), powers(50));
    assert_ne!(two["boiler-0"], two["boiler-1"]);
    assert_eq!((two["boiler-1"], many.len()), (many["boiler-1"], 50));
    assert_eq!(total, two["boiler-0"] / 1000.0 + two["boiler-1"] / 1000.0);
}

#[test]
fn instances_and_a_data_file_keep_the_promise() {
    let scenario = "seed = 1\nsteps = 300\n[modules.utility]\nblocks.price = 'unused'
        [modules.boiler]\neach = 'boilers.csv'\nparameters.noise = 1\nblocks.price = 'prices'
        [modules.prices]\ndata = 'prices.csv'\ntable = true\ninterpolate = '90ms'\n[delays]\npower = '3ms'";
    let sandbox = Sandbox::new(scenario);
    sandbox.write("boilers.csv", BOILERS);
    sandbox.write("prices.csv", "t,b-2,c\n0,1,5\n0.5,2,5\n9,3,6");
    let run = |options: &str| {
        sandbox.rig(&format!("run scenario.toml --history --json {options}")).json()
    };
    let [apart, together] = LAYOUTS.map(run);
    assert_eq!(apart, together);
    assert_eq!(run("--record run.mcap --checkpoint at-{step} --checkpoint-every 70"), apart);
    assert_eq!(run("--restore at-140"), apart);
    sandbox.rig("check scenario.toml --determinism").succeeds();
    sandbox.rig("replay run.mcap --verify").succeeds();
    sandbox.write("three.toml", scenario.replace("each =", "processes = 3\neach ="));
    assert_eq!(sandbox.rig("run three.toml --history --json").json(), apart);
    let plan = sandbox.rig("check scenario.toml").succeeds();
    assert!(plan.contains("module boiler: 3 instances"), "{plan}");
    assert!(
        plan.contains("power: rows by name, in kW, converted to MW for module `utility`"),
        "{plan}"
    );
    sandbox.rig("run scenario.toml --log power=prices.csv").fails_with("an input of the run");
    sandbox.write("prices.csv", "t,b-2,C\n0,1,5");
    sandbox.rig("run scenario.toml").fails_with("has a row `C`, but the instance is `c`");
    sandbox.rig("run --restore at-140").fails_with("prices.csv");
}

#[test]
fn a_flaw_in_the_file_is_named_with_its_line() {
    for (file, words) in [
        ("name,size,every_ms\na,1,5\na,2,5", "file.csv:3: the name \"a\" is that of line 2"),
        ("name,size,every_ms\na,1,5\nb,,5", "file.csv:3: column `size` has no value here"),
        ("name,size,every_ms\na,1,5\nb,big,5", "file.csv:3: instance `b`: in its parameters: size"),
        (
            "name,size,every_ms\na,1,5\nTotal,1,5",
            "file.csv:3: \"Total\" looks like a row of totals",
        ),
        ("name,size,every_ms\na,1,0.5", "expected a whole number"),
        ("name,size,every_ms,colour\na,1,5,red", "it has no parameter `colour`"),
        ("name;size;every_ms\na;1.500;5", "file.csv:2: \"1.500\" may have decimals or thousands"),
    ] {
        is_refused(trial_with(&program(), EACH, file), &[words]);
    }
    let with_default = format!("{EACH}parameters.size = 4\ncolumns = ['size', 'every_ms']");
    let (trial, _file) =
        trial_with(&program(), &with_default, "size,every_ms,note\n1,5,old\n,5,").unwrap();
    trial.step(1).unwrap();
    assert_eq!(Vec::from_iter(trial.download(KILOWATTS).unwrap().into_values()), [1.0, 4.0]);
}

/// It does what instances cannot do as one module.
#[derive(serde::Deserialize)]
struct Rude {
    how: String,
}

impl Module for Rude {
    fn declare(&self, me: &mut Declaration) {
        let seconds =
            if self.how == "timers" { me.name().len() as u64 + me.seed() % 1000 } else { 1 };
        match &*self.how {
            "deaf" => me.join_phase(Phase::event("act")).reads(Channel::<f64>::new("mail")),
            _ => me.join_phase(Phase::timer("act", std::time::Duration::from_secs(seconds))),
        }
        .writes(Table::<f64>::new("rows"));
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> libfuss::Result {
        cycle.upload(Table::new("rows"), (7, 1.0))
    }
}

#[test]
fn what_would_differ_from_separate_modules_is_refused() {
    for (how, words) in [
        ("timers", "instance `rude-1`: it joins phase `act` otherwise"),
        ("deaf", "would miss the messages that channel `mail` brings"),
        ("clash", "instance `rude-1`: it wrote the same row of table `rows` as instance `rude-0`"),
    ] {
        let scenario = format!("seed = 1\n[modules.rude]\ncount = 2\nparameters.how = '{how}'");
        let run = Trial::start(&program(), &scenario).and_then(|trial| trial.step(1));
        is_refused(run.map_err(|error| error.to_string()), &[words]);
    }
    Sandbox::new("modules.asker.count = 2")
        .rig("run scenario.toml")
        .fails_with("runs no instances");
}
