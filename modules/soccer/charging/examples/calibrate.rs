//! Counts the calls that some thresholds would have made in recorded matches.
//!
//! `cargo run -p fuss-soccer-charging --example calibrate -- "preset = '2d'" *.rcg`

use std::fs::File;
use std::io::{BufRead, BufReader};

use fuss_soccer_charging::{Chosen, Immunities, watch};
use fuss_soccer_model::events::HIT_PLAYER;
use fuss_soccer_model::{Contact, Settings, World};
use fuss_soccer_wire::logs::reading::LogReader;

/// What a collision leaves of a velocity.
const REBOUND: f64 = -0.1;

fn main() -> libfuss::Result {
    let mut arguments = std::env::args().skip(1);
    let thresholds =
        arguments.next().ok_or("give thresholds as TOML, and then unpacked game logs")?;
    let limits = toml::from_str::<Chosen>(&thresholds)?.thresholds();
    for path in arguments {
        let mut file =
            BufReader::new(File::open(&path).map_err(|error| format!("{path}: {error}"))?);
        let start = file.fill_buf()?.to_vec();
        let mut log = LogReader::new(&start, file).map_err(|_| format!("{path} is no game log"))?;
        let (mut immunities, mut calls) = (Immunities::default(), 0);
        while log.next_frame() {
            let contacts = contacts(&log.world, &log.settings);
            let contacts = Vec::from_iter(&contacts);
            calls += watch(&mut immunities, &contacts, &log.world, &log.settings, &limits).len();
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
