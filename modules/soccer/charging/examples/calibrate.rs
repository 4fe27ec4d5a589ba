//! Counts the calls that some thresholds would have made in recorded matches.
//!
//! `cargo run -p fuss-soccer-charging --example calibrate -- "preset = '2d'" *.rcg`

use fuss_soccer_charging::{Chosen, Immunities, watch};
use fuss_soccer_model::events::HIT_PLAYER;
use fuss_soccer_model::settings::Options;
use fuss_soccer_model::{Contact, REBOUND, Settings, World};
use fuss_soccer_wire::logs::reading::LogReader;

fn main() -> fuss_sdk::Result {
    let mut arguments = std::env::args().skip(1);
    let thresholds =
        arguments.next().ok_or("give thresholds as TOML, and then unpacked game logs")?;
    let limits = toml::from_str::<Chosen>(&thresholds)?.thresholds();
    for path in arguments {
        let text = std::fs::read_to_string(&path).map_err(|error| format!("{path}: {error}"))?;
        let no_log = || format!("{path} is no game log in text form");
        let mut log = LogReader::new(text.as_bytes(), text.as_bytes()).map_err(|_| no_log())?;
        // Speeds depend on the player types, which follow from their seed.
        let seed = text.split_once("(random_seed ").and_then(|(_, rest)| rest.split_once(')'));
        let mut options = Options::default();
        options.set("player::random_seed", seed.ok_or_else(no_log)?.0)?;
        let settings = Settings::new(options, 0);
        let (mut immunities, mut calls) = (Immunities::default(), 0);
        while log.next_frame() {
            let contacts = contacts(&log.world, &settings);
            let contacts = Vec::from_iter(&contacts);
            calls += watch(&mut immunities, &contacts, &log.world, &settings, &limits).len();
        }
        println!("{calls} {path}");
    }
    Ok(())
}

/// A log says only who has collided, and shows them just clear of each other.
fn contacts(world: &World, settings: &Settings) -> Vec<Contact> {
    let bumped = Vec::from_iter(world.on_pitch().filter(|player| player.has(HIT_PLAYER)));
    let pairs = bumped.iter().flat_map(|a| bumped.iter().map(move |b| (a, b)));
    let touching = pairs.filter(|(a, b)| {
        a.id < b.id && a.pos.distance(b.pos) < a.size(settings) + b.size(settings) + 0.01
    });
    Vec::from_iter(touching.map(|(a, b)| Contact {
        first: a.id,
        second: b.id,
        first_vel: a.vel / REBOUND,
        second_vel: b.vel / REBOUND,
    }))
}
