//! The options of every command that starts a kernel.

use std::path::PathBuf;
use std::time::Duration;

use uuid::Uuid;

use crate::address::Address;
use crate::kernel::Settings;
use crate::pacing::Pace;
use crate::scenario::Scenario;

#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct KernelOptions {
    /// The seed of all chance [default: the scenario's, or a new one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// End after this many steps
    #[arg(long, value_name = "N")]
    pub steps: Option<u64>,
    /// End before this virtual time, such as 90s or 2h
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    pub until: Option<Duration>,
    /// unpaced, real-time, or a multiple of real time
    #[arg(long)]
    pub pace: Option<Pace>,
    /// Wait for `step` or `resume` before the first step
    #[arg(long)]
    pub paused: bool,
    /// A folder for the run's files, by which `status` and the like can find it
    #[arg(long, value_name = "DIR")]
    pub run_dir: Option<PathBuf>,
    /// Where the kernel listens: unix:PATH, or 127.0.0.1:PORT [default: a private socket]
    #[arg(long, value_name = "ADDRESS")]
    pub kernel: Option<Address>,
    /// Print the result as one JSON object
    #[arg(long)]
    pub json: bool,
}

impl KernelOptions {
    /// Either limit on the command line replaces both of the scenario's.
    pub fn settings(&self, scenario: &Scenario) -> Settings {
        let (steps, until) = match (self.steps, self.until) {
            (None, None) => (scenario.steps, scenario.until),
            given => given,
        };
        // Short enough to type, and to pass through JSON.
        let fresh_seed = || u64::from(Uuid::new_v4().as_fields().0 >> 1);
        Settings {
            seed: self.seed.or(scenario.seed).unwrap_or_else(fresh_seed),
            steps,
            until,
            pace: self.pace.unwrap_or(scenario.pace),
            paused: self.paused,
            plan_only: false,
        }
    }
}

pub fn parse_time(text: &str) -> Result<Duration, String> {
    humantime::parse_duration(text).map_err(|_| {
        format!("{text:?} is no time. Give it with a unit, as in \"100ms\", \"90s\" or \"2h\".")
    })
}
