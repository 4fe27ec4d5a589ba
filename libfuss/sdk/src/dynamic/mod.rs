//! A module that keeps its own main loop, and learns its blocks' types only at run time. This is
//! what the Python and C bindings are made of.

mod alone;
mod declaring;
mod phase;
mod time;

use std::{fmt, mem};

pub use fuss_proto::Payload;
pub use fuss_proto::kernel::BlockKind;
use fuss_proto::kernel::{self as proto, Achieved, Failure, Registered, Stop, from_module};
use fuss_text::printable;

pub use self::declaring::{Shape, Use};
pub use self::phase::Slot;
pub use crate::content::{Key, Seen, Stored, payload_of};
use crate::instances::Gathering;
pub use crate::instances::{Cell, Roster};
use crate::link::{Connection, Incoming};
use crate::session::End;
use crate::stand::Stand;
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
    /// Of its instances so far, while it is declaring some.
    gathering: Option<Box<Gathering>>,
    /// `None` once it has left.
    link: Option<Link>,
    /// What it had declared, once it has left.
    declared: Option<proto::Declaration>,
    /// In place of a kernel, in a test.
    stand: Option<Box<Stand>>,
}

enum Stage {
    Declaring(Declaration),
    BetweenPhases,
    /// With the answer so far.
    InPhase(Achieved),
}

impl Member {
    /// Takes the name. `host` is that of this machine.
    pub async fn register(name: &str, host: &str, connection: Connection) -> Result<Self> {
        let (link, registered) = Link::register(name, host, connection).await;
        let registered = registered.ok_or_else(|| match link.session.end() {
            Some(End::Stopped(stop)) => Fault::Run(printable(&stop.reason)),
            _ => Fault::Connection("the kernel did not answer the registration".into()),
        })?;
        Ok(Self::new(link, registered))
    }

    fn new(link: Link, registered: Registered) -> Self {
        // A program that was not written as a module must be taken to have some.
        let stage = Stage::Declaring(Declaration::of(
            link.name(),
            registered.seed,
            Declaration::private_state,
        ));
        let (name, (gathering, declared, stand)) = (link.name().into(), Default::default());
        Self { name, registered, stage, gathering, link: Some(link), declared, stand }
    }

    /// Declares what an earlier member of the same program had.
    pub fn declare_as(&mut self, earlier: &Self) {
        self.stage =
            Stage::Declaring(Declaration::opaque(earlier.declared.clone().unwrap_or_default()));
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// That of the instance that is declaring or has its turn, or else the module's.
    pub fn own_name(&self) -> &str {
        match &self.stage {
            Stage::Declaring(me) => me.name(),
            _ => self.cycle().map_or(&self.name, |cycle| cycle.name()),
        }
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
        self.take_answer().map(|message| message.into_iter().for_each(|it| self.send(it)))
    }

    fn take_answer(&mut self) -> Result<Option<from_module::Kind>> {
        let Some(Link { session, .. }) = &mut self.link else { return Ok(None) };
        let message = match &mut self.stage {
            Stage::Declaring(me) => {
                let declared = self
                    .gathering
                    .take()
                    .map_or_else(|| Ok((mem::take(me), None)), |it| it.finish());
                declared.and_then(|declared| session.declare(declared, &self.registered)).map(Some)
            }
            // The phase stays open after an error, since the caller may yet save its state.
            Stage::InPhase(answer) => session.close(mem::replace(
                answer,
                Achieved { phase: answer.phase, ..Achieved::default() },
            )),
            Stage::BetweenPhases => Ok(None),
        };
        let message = message.map_err(|fault| Fault::Usage(fault.to_string()))?;
        self.stage = Stage::BetweenPhases;
        Ok(message)
    }

    /// Opens the next phase, and says whether there is one. It is safe to cancel.
    pub async fn next_phase(&mut self) -> Result<bool> {
        let Some(link) = &mut self.link else { return Ok(false) };
        let Some(Due(call)) = link.next_phase().await else { return Ok(false) };
        self.begin(call).map(|()| true)
    }

    fn begin(&mut self, call: proto::AchievePhase) -> Result {
        let Some(Link { session, .. }) = &mut self.link else { return Ok(()) };
        self.stage =
            Stage::InPhase(session.open(call).map_err(|error| Fault::Type(error.to_string()))?);
        Ok(())
    }

    /// Sends an upload or a release.
    pub fn send(&self, message: from_module::Kind) {
        self.link.iter().zip([message]).for_each(|(link, message)| link.send(message));
    }

    pub fn is_between_phases(&self) -> bool {
        matches!(self.stage, Stage::BetweenPhases)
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
        let link = self.link.take()?;
        self.declared = Some(link.session.replica().declaration.clone());
        Some(link.hang_up(failure))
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
