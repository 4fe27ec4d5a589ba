//! A command of a program's own, beside `run` and the rest. It makes its scenario from its options.
//!
//! `cargo run --example own-command -- warm-up --outside -5`. It also takes the options of `run`.
//! Beside `libfuss`, it needs `clap` 4 with the feature `derive`, and `serde_json`.

#[path = "../thermostat/blocks.rs"]
mod blocks;
#[path = "../thermostat/heater.rs"]
mod heater;
#[path = "../thermostat/room.rs"]
mod room;

use std::process::ExitCode;

use libfuss::launch::{Launch, Run, Scenario};
use libfuss::{Program, Result};
use serde_json::json;

#[derive(clap::Subcommand)]
enum Command {
    /// Say how warm a cold room is after an hour of heating
    WarmUp {
        /// The temperature outside, in °C
        #[arg(long, default_value_t = 5, allow_negative_numbers = true)]
        outside: i16,
        #[command(flatten)]
        launch: Launch,
    },
}

fn main() -> ExitCode {
    let program = Program::new().module::<room::Room>("room").module::<heater::Heater>("heater");
    program.main_with(|program, Command::WarmUp { outside, launch }| {
        warm_up(program, outside.into(), &launch)
    })
}

fn warm_up(program: &Program, outside: f64, launch: &Launch) -> Result<ExitCode> {
    let text = format!(
        "until = '1h'
        modules.room.parameters = {{ outside = {outside:?}, leak = 0.01 }}
        modules.heater.parameters = {{ on_below = 19.0, off_above = 21.0, power = 0.3 }}
        blocks.temperature = {outside:?}"
    );
    // With `--restore`, the run goes on with the scenario that it was saved with.
    let scenario = match launch.restored()? {
        Some(saved) => saved,
        None => Scenario::parse("the warm-up's scenario", &text)?,
    };
    let output = launch.output()?;
    let run = Run::start(program, scenario, launch)?;
    let (report, temperature) = (run.finish()?, run.download(blocks::TEMPERATURE)?);
    let json = json!({ "temperature": temperature, "digest": report.digest() });
    output.result(&json, format!("{temperature:.1} °C\n{report}"))?;
    Ok(report.exit_code())
}
