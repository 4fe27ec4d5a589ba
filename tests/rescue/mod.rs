//! The rescue simulation: single actions, whole runs, its files, and outside agents.

mod actions;
mod client;
mod drill;
mod files;
mod outside;
mod runs;
mod senses;
mod street;
mod teams;
mod traffic;

use libfuss::Trial;

/// `city` is its parameters, and `more` names modules beside those that every run needs.
fn trial(seed: u64, city: &str, more: &str) -> libfuss::Result<Trial> {
    let names = "perception dispatch injury traffic clearing radio collapse score".split(' ');
    let modules: String =
        names.chain(more.split_whitespace()).map(|name| format!("{name} = {{}}\n")).collect();
    let scenario = format!("seed = {seed}\n[modules]\ncity.parameters = {{ {city} }}\n{modules}");
    Trial::start(&fuss_sim::program(), &scenario)
}
