//! Starting a scenario: a kernel in this process, and each module in it or in a child.

use std::env;
use std::ffi::OsString;
use std::sync::Arc;
use std::time::Duration;

use fskernel::{Ending, Kernel, KernelOptions, ModuleSpec, Report, Scenario, Server, Settings};
use fuss_proto::kernel::DownloadRequest;

use super::children::{Children, Origin};
use super::hosted;
use super::program::{Maker, Program};
use crate::block::sealed::Described;
use crate::replica::Stored;
use crate::{Data, Result, Value};

#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct RunOptions {
    #[command(flatten)]
    pub kernel: KernelOptions,
    /// Run the modules inside this process
    #[arg(long)]
    pub single_process: bool,
}

/// A run under way. Dropping it ends the run and its processes.
pub struct Run {
    // Before the server, whose runtime watches them.
    children: Children,
    server: Server,
}

enum Start {
    Hosted(Maker),
    Process(Vec<OsString>),
}

impl Run {
    pub fn start(program: &Program, scenario: Scenario, options: &RunOptions) -> Result<Self> {
        Self::with_settings(program, options.kernel.settings(&scenario), scenario, options)
    }

    pub(super) fn with_settings(
        program: &Program,
        settings: Settings,
        scenario: Scenario,
        options: &RunOptions,
    ) -> Result<Self> {
        let mut starts = Vec::new();
        for (name, spec) in &scenario.modules {
            let start = how_to_start(program, &scenario, name, spec, options.single_process)?;
            starts.push((name.clone(), start, spec.command.is_some()));
        }
        let folder = scenario.folder().to_owned();
        let server = Server::start(Kernel::new(scenario, settings)?, &options.kernel)?;
        let run = Self { children: Children::new(), server };
        let mut hosted = Vec::new();
        for (name, start, has_command) in starts {
            let origin = if has_command { Origin::Foreign(&folder) } else { Origin::Ours };
            match start {
                Start::Hosted(maker) => hosted.push((name, maker)),
                Start::Process(words) => run.children.spawn(&name, &words, origin, &run.server)?,
            }
        }
        hosted::host(program, hosted, &run.server.hub)?;
        Ok(run)
    }

    /// A value as last committed, or `None` if it has not been written.
    pub fn download<T: Data>(&self, value: Value<T>) -> Option<Arc<T>> {
        let request = DownloadRequest { block: value.name().into(), as_json: false };
        let row = self.server.hub.look(|kernel| kernel.download(&request)).ok()?.rows.pop()?;
        Stored::new(row.payload?).get().ok().cloned()
    }

    /// Says whether the setup phase is over.
    pub fn is_set_up(&self) -> bool {
        self.server.hub.look(Kernel::is_set_up)
    }

    /// Says whether the run has ended, after waiting up to `patience` for that.
    pub fn has_ended(&self, patience: Duration) -> bool {
        self.server.hub.wait_for_end(patience)
    }

    /// Fails the run, unless it has ended.
    pub fn fail(&self, error: String) {
        self.server.hub.act(|kernel| {
            if kernel.ending().is_none() {
                kernel.end(Ending::Failed(error));
            }
        });
    }

    /// Waits for the end of the run, and for its modules to close their files.
    pub fn finish(&self) -> Result<Report> {
        Ok(self.server.finish()?)
    }

    pub(super) fn plan(&self) -> String {
        self.server.hub.look(Kernel::plan)
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        self.server.hub.act(|kernel| kernel.end(Ending::Interrupted));
    }
}

fn how_to_start(
    program: &Program,
    scenario: &Scenario,
    name: &str,
    spec: &ModuleSpec,
    single_process: bool,
) -> Result<Start> {
    if let Some(command) = &spec.command {
        return Ok(Start::Process(resolve(scenario, command, &["modules", name, "command"])?));
    }
    let maker = program.maker(&spec.kind).map_err(|unknown| {
        let advice = "Name the `program` that has it, or give the module a `command`.";
        scenario.mistake(&["modules", name, "kind"], &format!("{unknown} {advice}"))
    })?;
    Ok(if single_process {
        Start::Hosted(maker)
    } else {
        Start::Process(vec![env::current_exe()?.into(), "module".into(), "--".into(), name.into()])
    })
}

/// A scenario's command with its program found, on `PATH` or from the scenario's folder.
pub(super) fn resolve(
    scenario: &Scenario,
    words: &[String],
    key: &[&str],
) -> Result<Vec<OsString>> {
    let (program, arguments) = words.split_first().ok_or("the command is empty")?;
    let folder = std::path::absolute(scenario.folder())?;
    let found = which::which_in(program, env::var_os("PATH"), &folder).map_err(|_| {
        let fault = format!(
            "cannot find a program `{program}`. Give one that is on PATH, or its path from {}.",
            folder.display()
        );
        scenario.mistake(key, &fault)
    })?;
    Ok([found.into()].into_iter().chain(arguments.iter().map(OsString::from)).collect())
}
