//! A module that keeps its own main loop, and learns its blocks' types only at run time. This is
//! what the Python and C bindings are made of.

mod declaring;
mod phase;
mod time;

use std::{fmt, mem};

pub use fuss_proto::kernel::BlockKind;
use fuss_proto::kernel::{AchievePhase, Achieved, Failure, Registered, Stop};
use fuss_text::printable;

pub use self::declaring::{Shape, Use};
use crate::link::{Connection, Incoming};
use crate::session::End;
use crate::{Declaration, Due, Error, Link};

pub type Result<T = ()> = std::result::Result<T, Fault>;

#[derive(Debug)]
pub enum Fault {
    /// A block is not declared, or not for this use.
    Block(String),
    /// A block is of another kind or type.
    Type(String),
    /// A time is in the past, or is none.
    Time(String),
    /// The call makes no sense now, or with these arguments.
    Usage(String),
    /// No kernel could be joined, or it was lost.
    Connection(String),
    /// The run has failed, or dropped this module.
    Run(String),
    /// The caller's own error, with which it broke off a wait.
    Interrupted(Error),
}

pub struct Member {
    name: String,
    registered: Registered,
    stage: Stage,
    /// `None` once it has left.
    link: Option<Link>,
}

enum Stage {
    Declaring(Declaration),
    BetweenPhases,
    /// With the answer so far.
    InPhase(AchievePhase, Achieved),
}

impl Member {
    /// Takes the name. `host` is that of this machine.
    pub async fn register(name: &str, host: &str, connection: Connection) -> Result<Self> {
        let (link, registered) = Link::register(name, host, connection).await;
        let registered = registered.ok_or_else(|| match link.session.end() {
            Some(End::Stopped(stop)) => Fault::Run(printable(&stop.reason)),
            _ => Fault::Connection("the kernel did not answer the registration".into()),
        })?;
        // A program that was not written as a module must be taken to have some.
        let stage = Stage::Declaring(Declaration::of(registered.seed, Declaration::private_state));
        Ok(Self { name: name.into(), registered, stage, link: Some(link) })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// That of the open phase, or the one to declare with.
    pub fn seed(&self) -> Result<u64> {
        match &self.stage {
            Stage::Declaring(me) => Ok(me.seed()),
            _ => Ok(self.cycle()?.seed()),
        }
    }

    /// A JSON object.
    pub fn parameters(&self) -> &str {
        &self.registered.parameters
    }

    /// JSON pointers to the parameters that are dates or times.
    pub fn dates(&self) -> &[String] {
        &self.registered.dates
    }

    /// Sends the declaration, or the answer to the open phase.
    pub fn answer(&mut self) -> Result {
        let Some(link) = &mut self.link else { return Ok(()) };
        let message = match &mut self.stage {
            Stage::Declaring(me) => link.session.declare(mem::take(me), &self.registered).map(Some),
            Stage::InPhase(call, answer) => link.session.close(call, answer.clone()),
            Stage::BetweenPhases => Ok(None),
        };
        message
            .map_err(|it| Fault::Usage(it.to_string()))?
            .into_iter()
            .for_each(|it| link.send(it));
        self.stage = Stage::BetweenPhases;
        Ok(())
    }

    /// Opens the next phase, and says whether there is one. It is safe to cancel.
    pub async fn next_phase(&mut self) -> Result<bool> {
        let Some(link) = &mut self.link else { return Ok(false) };
        let Some(Due(mut call)) = link.next_phase().await else { return Ok(false) };
        link.session.open(&mut call).map_err(|error| Fault::Type(error.to_string()))?;
        let answer = Achieved { phase: call.phase, ..Achieved::default() };
        self.stage = Stage::InPhase(call, answer);
        Ok(true)
    }

    /// Why there are no more phases, unless that is in good order.
    pub fn check_end(&self) -> Result {
        match self.link.as_ref().and_then(|link| link.session.end()) {
            None | Some(End::Stopped(Stop { failed: false, .. })) => Ok(()),
            Some(End::Stopped(stop)) => Err(Fault::Run(printable(&stop.reason))),
            Some(End::Lost) => {
                Err(Fault::Connection("the connection to the kernel was lost".into()))
            }
        }
    }

    /// For the phase that is open, if any. It is shown at the line of `parameter` unless that is empty.
    pub fn failure(&self, message: &str, parameter: &str) -> Failure {
        let message = self.cycle().map_or(message.into(), |cycle| cycle.place(message));
        Failure { message, parameter: parameter.into() }
    }

    /// With no failure and before the run's end, the module counts as lost. Returns the kernel's
    /// side of the stream, unless it had left already.
    pub fn hang_up(&mut self, failure: Option<Failure>) -> Option<Incoming> {
        self.stage = Stage::BetweenPhases;
        self.link.take().map(|link| link.hang_up(failure))
    }

    /// For a forked child, which shares its descriptors with the parent and so must not close them.
    pub fn forget_connection(&mut self) {
        self.stage = Stage::BetweenPhases;
        mem::forget(self.link.take());
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Block(text)
            | Self::Type(text)
            | Self::Time(text)
            | Self::Usage(text)
            | Self::Connection(text)
            | Self::Run(text) => f.write_str(text),
            Self::Interrupted(error) => error.fmt(f),
        }
    }
}
