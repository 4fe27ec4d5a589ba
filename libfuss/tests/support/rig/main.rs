//! A program whose modules exist to be run by the end-to-end tests. The files in `fixtures` were
//! made with them, so what they compute must not change.

mod awkward;
mod boiler;
mod edges;
mod mason;
mod plain;
mod puppet;
mod role;
mod tank;

use std::time::Duration;

use libfuss::{Channel, Phase, Program, Table, Value};

use self::awkward::{Auditor, Dawdler, Hauler, Lookup, Weigher};
use self::boiler::{Boiler, Utility};
use self::edges::{Asker, Meeter, Sensor};
use self::mason::Mason;
use self::plain::{Counter, Doubler, Herald, Scribe, Walker, Watcher};
use self::puppet::Puppet;
use self::tank::Tank;

const COUNT: Value<i64> = Value::new("count");
const POSITIONS: Table<f64> = Table::new("positions");
const MOVES: Channel<f64> = Channel::new("moves");
const JOURNAL: Value<Vec<f64>> = Value::new("journal");
const QUESTIONS: Channel<i64> = Channel::new("questions");
const ANSWER: Value<i64> = Value::new("answer");
const INPUT: Value<i64> = Value::new("input");
const WORDS: Value<String> = Value::new("words");
const NUMBER: Value<f64> = Value::new("number");

fn tick() -> Phase {
    Phase::timer("tick", Duration::from_millis(10))
}

fn main() -> std::process::ExitCode {
    // As a program does that has set up a pool of threads.
    if std::env::var_os("RIG_THREAD").is_some() {
        std::thread::spawn(|| std::thread::sleep(Duration::MAX));
    }
    Program::new()
        .module::<Counter>("counter")
        .module::<Walker>("walker")
        .module::<Scribe>("scribe")
        .module::<Meeter>("meeter")
        .edge::<Meeter>("meeting-edge")
        .edge::<Asker>("asker")
        .module::<Doubler>("doubler")
        .module::<Watcher>("watcher")
        .module::<Herald>("herald")
        .edge::<Sensor>("sensor")
        .module::<Auditor>("auditor")
        .module::<Dawdler>("dawdler")
        .module::<Lookup>("lookup")
        .module::<Hauler>("hauler")
        .module::<Weigher>("weigher")
        .module::<Puppet>("puppet")
        .module::<Boiler>("boiler")
        .module::<Utility>("utility")
        .module::<Mason>("mason")
        .module::<Tank>("tank")
        .main()
}
