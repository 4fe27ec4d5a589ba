//! Starting a scenario: a kernel in this process, and each module in it or in a child.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use fskernel::{Ending, Kernel, KernelOptions, ModuleSpec, Report, Scenario, Server};

use super::children::{Children, Launch, Order};
use super::program::{Maker, Program};
use super::trial::rows_of;
use super::watch::{Watch, WatchOptions};
use super::{elsewhere, hosted, trust};
use crate::{Data, Result, Table, Value};

#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct RunOptions {
    #[command(flatten)]
    pub kernel: KernelOptions,
    /// Run the modules inside this process
    #[arg(long)]
    pub single_process: bool,
    /// Start the commands that a stored file names, without asking
    #[arg(long)]
    pub trust: bool,
    #[command(flatten)]
    pub watch: WatchOptions,
}

/// A run under way. Dropping it ends the run and its processes, or waits for those who watch it.
pub struct Run {
    // Before the server, whose runtime watches them.
    children: Children,
    server: Server,
    watch: Option<Watch>,
}

enum Start {
    Hosted(Maker),
    Process(Launch),
}

impl Run {
    pub fn start(program: &Program, scenario: Scenario, options: &RunOptions) -> Result<Self> {
        Self::with_kernel(program, scenario, options, |scenario| {
            options.kernel.kernel_for(scenario)
        })
    }

    pub(super) fn with_kernel(
        program: &Program,
        mut scenario: Scenario,
        options: &RunOptions,
        make_kernel: impl FnOnce(Scenario) -> std::result::Result<Kernel, String>,
    ) -> Result<Self> {
        scenario.modules.values_mut().for_each(|spec| spec.elsewhere &= !options.single_process);
        let watch = options.watch.prepare(program, &mut scenario)?;
        let kernel = make_kernel(scenario.clone())?;
        trust::confirm(program, &scenario, options.trust)?;
        let mut starts = Vec::new();
        for (name, spec) in &scenario.modules {
            if kernel.expects(name) && !spec.elsewhere {
                starts.push((
                    name,
                    how_to_start(program, &scenario, name, spec, options.single_process)?,
                ));
            }
        }
        let server = Server::start(kernel, &options.kernel)?;
        let watch = watch.map(|watch| watch.start(&scenario, &server)).transpose()?;
        let mut run = Self { children: Children::new(), server, watch };
        let mut hosted = Vec::new();
        for (name, start) in starts {
            match start {
                Start::Hosted(maker) => hosted.push((name.clone(), maker)),
                Start::Process(launch) => run.children.spawn(launch, &run.server)?,
            }
        }
        hosted::host(program, hosted, &run.server.hub)?;
        elsewhere::announce(program, &scenario, &run.server, &options.kernel)?;
        Ok(run)
    }

    /// A value as last committed, or `None` if it has not been written.
    pub fn download<T: Data>(&self, value: Value<T>) -> Option<T> {
        Some(rows_of(&self.server.hub, value).ok()?.pop()?.1)
    }

    /// A table as last committed.
    pub fn table<T: Data>(&self, table: Table<T>) -> BTreeMap<u64, T> {
        rows_of(&self.server.hub, table).into_iter().flatten().collect()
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
        self.server.hub.act(|kernel| kernel.fail_if_running(error));
    }

    /// Waits for the end of the run, and for its modules to close their files.
    pub fn finish(&self) -> Result<Report> {
        let report = self.server.finish(|name| self.children.is_running(name));
        self.look(Kernel::closing).iter().for_each(|it| self.children.order(&it.name, Order::Kill));
        Ok(report?)
    }

    /// Kills the module's process and starts another, as if by accident.
    pub(super) fn renew(&self, name: &str) {
        self.act(|kernel| kernel.retire(name));
        self.children.order(name, Order::Renew);
    }

    pub(super) fn act<R>(&self, action: impl FnOnce(&mut Kernel) -> R) -> R {
        self.server.hub.act(action)
    }

    pub(super) fn warn_viewers(&self, warning: String) {
        tracing::warn!("{warning}");
        self.watch.iter().for_each(|watch| watch.viewer.warn(warning.clone()));
    }

    pub(super) fn look<R>(&self, question: impl FnOnce(&Kernel) -> R) -> R {
        self.server.hub.look(question)
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        self.watch.iter().for_each(|watch| watch.linger(&self.server));
        self.server.hub.act(|kernel| kernel.end(Ending::Interrupted));
        self.finish().ok();
    }
}

fn how_to_start(
    program: &Program,
    scenario: &Scenario,
    name: &str,
    spec: &ModuleSpec,
    single_process: bool,
) -> Result<Start> {
    let launch =
        |words, folder| Launch { name: name.into(), words, folder, restarts: spec.restarts };
    if let Some(command) = &spec.command {
        let folder = scenario.folder_of(spec);
        let words = resolve(scenario, folder, command, &["modules", name, "command"])?;
        return Ok(Start::Process(launch(words, Some(folder.into()))));
    }
    let maker = program.maker(&spec.kind).map_err(|unknown| {
        let advice = format!(
            "In a program of your own, add it in `main` with `.module::<..>({:?})`. Otherwise name \
             the `program` that has it, or give the module a `command`.",
            spec.kind
        );
        scenario.mistake(&["modules", name, "kind"], &format!("{unknown} {advice}"))
    })?;
    Ok(if single_process || spec.is_companion {
        Start::Hosted(maker)
    } else {
        let words =
            [program.own_command()?, ["module", "--", name].map(OsString::from).into()].concat();
        Start::Process(launch(words, None))
    })
}

/// A scenario's command with its program found, on `PATH` or from `folder`.
pub(super) fn resolve(
    scenario: &Scenario,
    folder: &Path,
    words: &[String],
    key: &[&str],
) -> Result<Vec<OsString>> {
    let (program, arguments) = words.split_first().ok_or("the command is empty")?;
    let folder = std::path::absolute(folder)?;
    let found = which::which_in(program, env::var_os("PATH"), &folder).map_err(|_| {
        let advice = match scenario.stored_in {
            Some(_) => " If the project is elsewhere now, give its scenario file, as by --scenario.",
            None => "",
        };
        let fault = format!(
            "cannot find a program `{program}`. Give one that is on PATH, or its path from {}.{advice}",
            folder.display()
        );
        scenario.mistake(key, &fault)
    })?;
    Ok([found.into()].into_iter().chain(arguments.iter().map(OsString::from)).collect())
}
