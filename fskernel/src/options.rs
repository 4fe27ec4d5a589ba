//! The options of every command that starts a kernel.

use std::path::{Path, PathBuf};
use std::time::Duration;

use fskernel_core::{
    Calendar, Kernel, Limits, Measure, Pace, Period, Purpose, Scenario, Settings, parse_time,
};
use fuss_grpc::{Address, CREDENTIALS_VARIABLE};
use uuid::Uuid;

use crate::Result;
use crate::store::{Archive, FileOptions, Form, LogRequest};
use crate::toml_file::load_scenario;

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
    /// Write a block's values over time into BLOCK.csv, or a .csv or .parquet file; may be repeated
    #[arg(long, value_name = "BLOCK[=FILE]")]
    pub log: Vec<LogRequest>,
    /// Log a table with a column for each of its rows
    #[arg(long)]
    pub wide: bool,
    /// Write a recording, for `replay` and --restore
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Write a checkpoint now and then, and when the run is cut short; {step} in the name keeps each
    #[arg(long, value_name = "FILE")]
    pub checkpoint: Option<PathBuf>,
    /// How often: a number of steps, or a wall time [default: 1min]
    #[arg(long, value_name = "N|TIME", requires = "checkpoint")]
    pub checkpoint_every: Option<Period>,
    /// Go on from a checkpoint, or from the end of a recording; another --seed forks it
    #[arg(long, value_name = "FILE")]
    pub restore: Option<PathBuf>,
    /// Where the kernel listens: unix:PATH or HOST:PORT [default: a private socket]
    #[arg(long, value_name = "ADDRESS")]
    pub kernel: Option<Address>,
    /// A folder made by `credentials`, without which only loopback may be listened on
    #[arg(long, value_name = "DIR", env = CREDENTIALS_VARIABLE)]
    pub credentials: Option<PathBuf>,
    /// How modules in other processes on this machine reach the kernel [default: auto]
    #[arg(long, env = "FUSS_TRANSPORT", ignore_case = true)]
    pub transport: Option<Transport>,
    /// Add a hash of every step's state to the result, by which whole runs can be compared
    #[arg(long)]
    pub history: bool,
    /// Print the result as one JSON object
    #[arg(long)]
    pub json: bool,
    /// Files that were read to set the run up, and that no output may therefore replace.
    #[arg(skip)]
    pub inputs: Vec<PathBuf>,
    /// Ctrl-C's signal ends the run even if the program was started with that ignored.
    #[arg(skip)]
    pub always_heeds_ctrl_c: bool,
    #[arg(skip)]
    pub measures: Vec<Measure>,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Transport {
    /// Shared memory where both sides can use it, and else gRPC
    // A variable that is empty is as good as none.
    #[value(alias = "")]
    Auto,
    /// Only gRPC
    Grpc,
}

impl KernelOptions {
    /// The scenario at `path`, or else that of the run that is to be restored.
    pub fn scenario(&self, path: Option<&Path>) -> Result<Scenario> {
        match (path, &self.restore) {
            (Some(path), _) => load_scenario(path),
            (None, Some(saved)) => Archive::open(saved)?.scenario(),
            (None, None) => Err("give a scenario file, or --restore".into()),
        }
    }

    /// A kernel that starts the scenario, or goes on with a run of it.
    pub fn kernel_for(&self, scenario: Scenario) -> Result<Kernel> {
        let limits = self.limits().unwrap_or(scenario.limits());
        let settings = self.settings(self.seed_for(&scenario), limits, scenario.pace);
        let Some(path) = &self.restore else { return Ok(Kernel::new(scenario, settings)?) };
        let saved = Archive::open(path)?;
        let mut kernel = Kernel::new(scenario, saved.settings(settings))?;
        let inherited = Some(saved.limits()).filter(|&limits| limits != Limits::default());
        let inherited = inherited.filter(|_| self.limits().is_none());
        kernel.play(saved.into_restore()?, Purpose::Restore { fork: self.seed, inherited })?;
        Ok(kernel)
    }

    /// A kernel that runs a recording again.
    pub fn kernel_to_replay(
        &self,
        scenario: Scenario,
        saved: Archive,
        verify: bool,
    ) -> Result<Kernel> {
        if saved.is_checkpoint {
            let path = saved.path.display();
            return Err(format!(
                "{path} is a checkpoint, and has no past to replay. Use --restore."
            )
            .into());
        }
        let settings =
            self.settings(saved.seed(), self.limits().unwrap_or_default(), Pace::Unpaced);
        let mut kernel = Kernel::new(scenario, saved.settings(settings))?;
        kernel.play(saved.into_replay()?, Purpose::Replay { verify })?;
        Ok(kernel)
    }

    /// That of a run that is not restored.
    pub fn seed_for(&self, scenario: &Scenario) -> u64 {
        // Short enough to type, and to pass through JSON.
        let fresh_seed = || u64::from(Uuid::new_v4().as_fields().0 >> 1);
        self.seed.or(scenario.seed).unwrap_or_else(fresh_seed)
    }

    pub(crate) fn files(&self, calendar: Option<Calendar>) -> FileOptions<'_> {
        FileOptions {
            form: Form { calendar, is_wide: self.wide },
            run_dir: self.run_dir.as_deref(),
            logs: &self.log,
            record: self.record.as_deref(),
            checkpoint: self.checkpoint.as_deref(),
            restore: self.restore.as_deref(),
            credentials: self.credentials.as_deref(),
            inputs: &self.inputs,
        }
    }

    /// Either limit on the command line replaces both of any others.
    fn limits(&self) -> Option<Limits> {
        Some(Limits { steps: self.steps, until: self.until }).filter(|&l| l != Limits::default())
    }

    fn settings(&self, seed: u64, limits: Limits, pace: Pace) -> Settings {
        let period = self.checkpoint_every.unwrap_or(Period::WallTime(Duration::from_secs(60)));
        Settings {
            seed,
            first_seed: None,
            edition: fuss_proto::EDITION,
            limits,
            pace: self.pace.unwrap_or(pace),
            paused: self.paused,
            plan_only: false,
            history: self.history,
            record: self.record.is_some(),
            checkpoints: self.checkpoint.as_ref().map(|_| period),
            logged: self.log.iter().map(|log| log.block.clone()).collect(),
            measures: self.measures.clone(),
        }
    }
}
