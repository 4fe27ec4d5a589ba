//! A module that keeps its own main loop, and learns its blocks' types only at run time. This is
//! what the Python and C bindings are made of.
//!
//! It has no thread: the connection moves only inside [`Member::next_phase`], which answers one
//! phase and waits for the next.

mod declaring;
mod phase;

use std::pin::pin;
use std::time::Duration;
use std::{env, mem, process};

use fskernel::printable;
pub use fuss_proto::kernel::BlockKind;
use fuss_proto::kernel::{Achieved, Failure, Registered, Stop, from_module, to_module};
use tokio::runtime::Runtime;
use tokio_stream::StreamExt;

pub use self::declaring::{Shape, Use};
use self::phase::Open;
pub use crate::launch::Target;
use crate::launch::{MODULE_VARIABLE, is_launched, leave, reach, registration, runtime};
use crate::link::{Connection, Parting};
use crate::session::Session;
use crate::{Declaration, Error, Phase};

/// How often a wait asks whether it should go on.
const PULSE: Duration = Duration::from_millis(100);

pub type Result<T = ()> = std::result::Result<T, Fault>;

#[derive(Debug)]
pub enum Fault {
    /// A block is not declared, or not for this use.
    Block(String),
    /// A block is of another kind or type.
    Type(String),
    /// The call makes no sense now, or with these arguments.
    Usage(String),
    /// No kernel could be joined, or it was lost.
    Connection(String),
    /// The run has failed, or dropped this module.
    Run(String),
    /// The caller's own error, with which it broke off a wait.
    Interrupted(Error),
}

/// Called now and then during a wait, which its error ends.
pub type Pulse<'a> = &'a mut dyn FnMut() -> crate::Result;

pub struct Member {
    name: String,
    registered: Registered,
    stage: Stage,
    /// `None` once it has left.
    line: Option<Line>,
}

/// A forked child shares its descriptors with the parent, and so must neither use nor close it.
struct Line {
    connection: Connection,
    runtime: Runtime,
    process: u32,
}

enum Stage {
    Declaring(Declaration),
    Running(Session, Option<Open>),
    Left,
}

impl Member {
    /// Waits for the kernel, and takes the name. With none given, it is the launcher's for it.
    pub fn connect(name: Option<&str>, target: &Target, pulse: Pulse) -> Result<Self> {
        let name = name.map(String::from).or_else(|| env::var(MODULE_VARIABLE).ok()).ok_or(Fault::Usage(format!(
            "the module has no name. Start it as a scenario's `command`, or set {MODULE_VARIABLE}."
        )))?;
        let lost = |error: Error| Fault::Connection(error.to_string());
        let runtime = runtime().map_err(|error| lost(error.into()))?;
        let mut connection =
            wait(&runtime, pulse, reach(&name, false, async || target.connect_module().await))?
                .map_err(lost)?;
        (connection.send)(registration(&name));
        let registered = match wait(&runtime, pulse, connection.incoming.next())? {
            Some(to_module::Kind::Registered(registered)) => registered,
            Some(to_module::Kind::Stop(stop)) => return Err(Fault::Run(printable(&stop.reason))),
            _ => return Err(lost("the kernel did not answer the registration".into())),
        };
        let mut declaration = Declaration::default();
        // A program that was not written as a module must be taken to have some.
        declaration.private_state();
        let line = Some(Line { connection, runtime, process: process::id() });
        Ok(Self { name, registered, stage: Stage::Declaring(declaration), line })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// A JSON object.
    pub fn parameters(&self) -> &str {
        &self.registered.parameters
    }

    /// JSON pointers to the parameters that are dates or times.
    pub fn dates(&self) -> &[String] {
        &self.registered.dates
    }

    /// Whether a launcher started this process, and will print why the run failed.
    pub fn is_launched() -> bool {
        is_launched()
    }

    /// Answers the phase that is open, and waits for the next. Says whether there is one. After
    /// [`Fault::Interrupted`] it can be called again.
    pub fn next_phase(&mut self, pulse: Pulse) -> Result<bool> {
        if self.has_forked() {
            return Err(Fault::Usage("a forked child cannot take its parent's phases".into()));
        }
        self.answer()?;
        let (Some(Line { connection, runtime, .. }), Stage::Running(session, open)) =
            (&mut self.line, &mut self.stage)
        else {
            return Ok(false);
        };
        let parting = loop {
            match wait(runtime, pulse, connection.incoming.next())? {
                Some(to_module::Kind::AchievePhase(mut call)) => {
                    session.take_in(&mut call).map_err(|error| Fault::Type(error.to_string()))?;
                    let answer = Achieved { phase: call.phase, ..Achieved::default() };
                    *open =
                        Some(Open { answer, saved_state: call.state, unanswered: call.unanswered });
                    return Ok(true);
                }
                Some(to_module::Kind::Stop(stop)) => break Parting::Stopped(stop),
                Some(_) => {}
                None => break Parting::Lost,
            }
        };
        self.leave(None);
        match parting {
            Parting::Stopped(Stop { failed: false, .. }) => Ok(false),
            Parting::Stopped(Stop { reason, .. }) => Err(Fault::Run(printable(&reason))),
            Parting::Lost => Err(Fault::Connection("the connection to the kernel was lost".into())),
        }
    }

    /// Sends the declaration, or the answer to the open phase.
    fn answer(&mut self) -> Result {
        let message = match &mut self.stage {
            Stage::Declaring(declaration) => {
                let session = Session::new(|me| *me = mem::take(declaration));
                let message = from_module::Kind::Declaration(session.declaration.clone());
                self.stage = Stage::Running(session, None);
                Some(message)
            }
            Stage::Running(session, slot) => {
                let Some(open) = slot else { return Ok(()) };
                session.conclude(&open.answer).map_err(|error| Fault::Usage(error.to_string()))?;
                slot.take()
                    .filter(|open| !open.unanswered)
                    .map(|open| from_module::Kind::Achieved(open.answer))
            }
            Stage::Left => None,
        };
        if let (Some(line), Some(message)) = (&self.line, message) {
            (line.connection.send)(message);
        }
        Ok(())
    }

    /// For a program that has come to its own end. If the run calls it again, that ends the run.
    pub fn finish(&mut self, pulse: Pulse) -> Result {
        while !self.has_forked() && self.next_phase(pulse)? {
            if self.phase()? == Phase::SAVE {
                self.fail("it had finished, and could no longer save its state", "");
            } else if self.is_observing() {
                self.leave(None);
            } else {
                self.end_run(format!("module `{}` has finished", self.name))?;
            }
        }
        Ok(())
    }

    /// Fails the run with this message, or at the line of `parameter` if that is not empty.
    /// Says whether the kernel could still be told.
    pub fn fail(&mut self, message: &str, parameter: &str) -> bool {
        let is_heard = !self.has_forked() && self.line.is_some();
        let place = self.phase().ok().zip(self.session().ok());
        let place =
            place.map(|(phase, session)| format!("in phase `{phase}` of step {}: ", session.step));
        let message = place.unwrap_or_default() + message;
        self.leave(Some(Failure { message, parameter: parameter.into() }));
        is_heard
    }

    /// With no failure and before the run's end, the module counts as lost.
    pub fn leave(&mut self, failure: Option<Failure>) {
        self.stage = Stage::Left;
        if !self.has_forked()
            && let Some(Line { connection, runtime, .. }) = self.line.take()
        {
            runtime.block_on(leave(connection, failure.map_or(Ok(Parting::Lost), Err))).ok();
        }
    }

    fn has_forked(&self) -> bool {
        self.line.as_ref().is_some_and(|line| line.process != process::id())
    }
}

impl Drop for Member {
    fn drop(&mut self) {
        if self.has_forked() {
            mem::forget(self.line.take());
        }
    }
}

fn wait<T>(runtime: &Runtime, pulse: Pulse, future: impl Future<Output = T>) -> Result<T> {
    let mut future = pin!(future);
    loop {
        match runtime.block_on(async { tokio::time::timeout(PULSE, &mut future).await }) {
            Ok(done) => return Ok(done),
            Err(_) => pulse().map_err(Fault::Interrupted)?,
        }
    }
}

impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Block(text)
            | Self::Type(text)
            | Self::Usage(text)
            | Self::Connection(text)
            | Self::Run(text) => f.write_str(text),
            Self::Interrupted(error) => error.fmt(f),
        }
    }
}
