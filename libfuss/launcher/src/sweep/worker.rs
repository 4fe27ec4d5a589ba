//! `sweep-worker`: doing the runs that come over standard input, each in a process of its own.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Instant;

use fskernel::temporary_folder;
use fskernel_core::Scenario;
use fuss_sdk::Result;
use fuss_study::sweep::Outcome;
use rustix::fs::{OFlags, fcntl_setfl};

use super::apart::Apart;
use super::line::{Brief, Job, Line, Reply, Silence};
use super::running::run;
use crate::Program;
use crate::last_lines::last_lines;
use crate::warm::Warmth;

/// What a run has printed, beside its logs.
const OUTPUT: &str = "output.txt";

/// It ends when its socket closes. If a run's process is killed it ends too, and the run is tried again.
pub fn serve(program: &Program) -> Result {
    let socket = io::stdin().as_fd().try_clone_to_owned()?;
    let mut line = Line::new(socket.into()).map_err(|_| "only a sweep can start its workers")?;
    rustix::stdio::dup2_stdin(File::open("/dev/null")?)?;
    let Ok(brief) = line.receive(|| true) else { return Ok(()) };
    let work = |line: &mut Line| -> Result {
        let mut bench = Bench::new(program, brief)?;
        line.send(&Reply::Ready);
        while let Ok(job) = line.receive(|| true)
            && let Some(reply) = bench.perform(&job, line)?
        {
            line.send(&reply);
        }
        Ok(())
    };
    if let Err(error) = work(&mut line) {
        line.send(&Reply::Refusal(format!("a worker cannot go on: {error}")));
    }
    Ok(())
}

struct Bench<'a> {
    program: &'a Program,
    brief: Brief,
    /// With what is set.
    scenario: Scenario,
    warmth: Warmth,
    /// `None` if what the runs print is shown.
    output: Option<File>,
}

impl<'a> Bench<'a> {
    fn new(program: &'a Program, brief: Brief) -> Result<Self> {
        std::env::set_current_dir(&brief.here)?;
        let scenario =
            Scenario::parse(&brief.plan.path, &brief.plan.scenario)?.with(&brief.plan.set)?;
        let output =
            (!brief.shows_output).then(|| tempfile::tempfile_in(temporary_folder())).transpose()?;
        // Processes that are kept warm go on writing to it after it has been emptied.
        output.as_ref().map(|file| fcntl_setfl(file, OFlags::APPEND)).transpose()?;
        Ok(Self { program, brief, scenario, warmth: Warmth::new()?, output })
    }

    /// `None` if the run has to be given up.
    fn perform(&mut self, job: &Job, sweep: &Line) -> Result<Option<Reply>> {
        let Self { program, brief, output, .. } = &*self;
        let work = || run(program, &brief.plan, self.scenario.clone(), job, &self.warmth);
        if brief.is_for_one_run {
            return Ok(Some(work()));
        }
        job.folder.iter().for_each(|folder| _ = fs::remove_dir_all(folder));
        let (started, forked) = (Instant::now(), Apart::fork(output.as_ref(), work)?);
        let mut apart =
            forked.map_or_else(|| Apart::start(program, brief, job, output.as_ref()), Ok)?;
        let overdue = || brief.plan.timeout.filter(|&timeout| started.elapsed() > timeout);
        let reply = loop {
            match apart.line.receive(|| overdue().is_none() && !sweep.is_closed()) {
                Ok(Reply::Ready) => {}
                reply => break reply,
            }
        };
        let status = apart.end(matches!(reply, Err(Silence::Closed)));
        let fault = match (reply, overdue()) {
            (Ok(reply), _) => return self.keep_output(job).map(|()| Some(reply)),
            (Err(Silence::GivenUp), Some(timeout)) => format!(
                "it took longer than the --timeout of {}",
                humantime::format_duration(timeout)
            ),
            (Err(Silence::GivenUp), None) => return Ok(None),
            (Err(Silence::Closed), _) => match status.filter(|&status| !is_from_outside(status)) {
                Some(status) => self.last_words(status)?,
                None => return Ok(None),
            },
        };
        // Its modules' processes end with the old one.
        self.warmth = Warmth::new()?;
        self.keep_output(job)?;
        Ok(Some(Reply::Done { outcome: Outcome::failure(job.run, fault), report: None }))
    }

    fn last_words(&self, status: ExitStatus) -> Result<String> {
        let printed = self.output.as_ref().map(last_lines).transpose()?.unwrap_or_default();
        let ending = format!("its process ended before the run did ({status})");
        Ok(if printed.is_empty() {
            ending
        } else {
            format!("{ending}. It had printed:\n{}", printed.join("\n"))
        })
    }

    /// And empties it for the next run.
    fn keep_output(&self, job: &Job) -> Result {
        let Some(mut output) =
            self.output.as_ref().filter(|file| file.metadata().is_ok_and(|it| it.len() > 0))
        else {
            return Ok(());
        };
        if let Some(folder) = &job.folder {
            fs::create_dir_all(folder).and(output.rewind())?;
            io::copy(&mut output, &mut File::create(folder.join(OUTPUT))?)?;
        }
        Ok(output.set_len(0)?)
    }
}

fn is_from_outside(status: ExitStatus) -> bool {
    matches!(status.signal(), Some(libc::SIGKILL | libc::SIGTERM))
}
