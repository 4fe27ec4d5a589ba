//! A module of another language, whose calls block. It has no thread: the connection moves only
//! inside [`Member::next_phase`], which answers one phase and waits for the next.

use std::ops::{Deref, DerefMut};
use std::pin::pin;
use std::time::Duration;
use std::{env, iter, mem, process};

use fuss_proto::kernel::from_module::Kind;
use fuss_proto::kernel::{Failure, to_module};
use fuss_sdk::Phase;
use fuss_sdk::dynamic::{self, Fault, Result};
use fuss_sdk::hosting::Connection;
use tokio::runtime::Runtime;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio_stream::StreamExt;

use crate::connection::{reach, wait_for_close};
use crate::environment::{MODULE_VARIABLE, host_name};
use crate::notice::tell;
use crate::target::Target;

const CHECK_EVERY: Duration = Duration::from_millis(100);
/// Time for the connection to write what has been queued.
const FLUSH: Duration = Duration::from_millis(1);

/// Called now and then during a wait, which its error ends.
pub type InterruptCheck<'a> = &'a mut dyn FnMut() -> fuss_sdk::Result;

/// It derefs to what is done between waits: declaring, reading and writing.
pub struct Member {
    module: dynamic::Member,
    /// `None` once it has left.
    runtime: Option<Runtime>,
    process: u32,
    /// `None` in a test.
    target: Option<Target>,
    /// Uploads and releases, from any thread. They follow the answer to the phase that is open.
    errands: (UnboundedSender<Kind>, UnboundedReceiver<Kind>),
}

impl Member {
    /// Waits for the kernel, and takes the name. With none given, it is the launcher's for it.
    pub fn connect(name: Option<&str>, target: Target, check: InterruptCheck) -> Result<Self> {
        let name = name.map(String::from).or_else(|| env::var(MODULE_VARIABLE).ok());
        let name = name.ok_or(Fault::Usage(format!(
            "the module has no name. Start it as a scenario's `command`, or set {MODULE_VARIABLE}."
        )))?;
        let (module, runtime) = register(&name, &target, false, check)?;
        Ok(Self {
            module,
            runtime: Some(runtime),
            process: process::id(),
            target: Some(target),
            errands: unbounded_channel(),
        })
    }

    pub fn alone() -> Self {
        Self {
            module: dynamic::Member::alone(),
            runtime: None,
            process: process::id(),
            target: None,
            errands: unbounded_channel(),
        }
    }

    /// After [`Fault::Connection`]: comes back as a new instance, which has yet to declare itself unless
    /// it is to do so `as_before`.
    pub fn redial(&mut self, as_before: bool, check: InterruptCheck) -> Result {
        let Some(target) = &self.target else { return Ok(()) };
        let (mut module, runtime) = register(self.name(), target, true, check)?;
        if as_before {
            module.declare_as(&self.module);
        }
        (self.module, self.runtime) = (module, Some(runtime));
        Ok(())
    }

    /// What is sent to it goes on to the kernel during a wait, or with [`Self::flush`].
    pub fn outlet(&self) -> UnboundedSender<Kind> {
        self.errands.0.clone()
    }

    /// Sends what the outlet has, unless a phase has yet to be answered.
    pub fn flush(&mut self) {
        let is_free = self.module.is_between_phases() && !self.has_forked();
        if let Some(runtime) = self.runtime.as_ref().filter(|_| is_free) {
            iter::from_fn(|| self.errands.1.try_recv().ok())
                .for_each(|errand| self.module.send(errand));
            runtime.block_on(async { tokio::time::sleep(FLUSH).await });
        }
    }

    /// Answers the phase that is open, and waits for the next. Says whether there is one. After
    /// [`Fault::Interrupted`] it can be called again.
    pub fn next_phase(&mut self, check: InterruptCheck) -> Result<bool> {
        if self.has_forked() {
            return Err(Fault::Usage("a forked child cannot take its parent's phases".into()));
        }
        let Some(runtime) = &self.runtime else { return Ok(false) };
        self.module.answer()?;
        let next = async {
            loop {
                tokio::select! {
                    biased;
                    Some(errand) = self.errands.1.recv() => self.module.send(errand),
                    is_open = self.module.next_phase() => return is_open,
                }
            }
        };
        if wait(runtime, check, next)? {
            return Ok(true);
        }
        let end = self.module.check_end();
        self.leave(None);
        end.map(|()| false)
    }

    /// For a program that has come to its own end. If the run calls it again, that ends the run.
    pub fn finish(&mut self, check: InterruptCheck) -> Result {
        while !self.has_forked() && self.next_phase(check)? {
            if self.phase()? == Phase::SAVE {
                self.fail("it had finished, and could no longer save its state", "");
            } else if self.is_observing() {
                self.leave(None);
            } else {
                self.module.end_run(format!("module `{}` has finished", self.name()))?;
            }
        }
        Ok(())
    }

    /// Fails the run with this message, or at the line of `parameter` if that is not empty.
    /// Says whether the kernel could still be told.
    pub fn fail(&mut self, message: &str, parameter: &str) -> bool {
        let is_heard = !self.has_forked() && self.runtime.is_some();
        self.leave(Some(self.failure(message, parameter)));
        is_heard
    }

    /// With no failure and before the run's end, the module counts as lost.
    pub fn leave(&mut self, failure: Option<Failure>) {
        if self.has_forked() {
            self.module.forget_connection();
        } else if let Some((incoming, runtime)) =
            self.module.hang_up(failure).zip(self.runtime.take())
        {
            runtime.block_on(wait_for_close(incoming));
        }
    }

    /// A forked child shares its descriptors with the parent, and so must neither use nor close them.
    fn has_forked(&self) -> bool {
        self.runtime.is_some() && self.process != process::id()
    }
}

impl Deref for Member {
    type Target = dynamic::Member;

    fn deref(&self) -> &dynamic::Member {
        &self.module
    }
}

impl DerefMut for Member {
    fn deref_mut(&mut self) -> &mut dynamic::Member {
        &mut self.module
    }
}

impl Drop for Member {
    fn drop(&mut self) {
        if self.has_forked() {
            self.module.forget_connection();
            mem::forget(self.runtime.take());
        }
    }
}

fn register(
    name: &str,
    target: &Target,
    was_connected: bool,
    check: InterruptCheck,
) -> Result<(dynamic::Member, Runtime)> {
    let runtime = crate::runtime().map_err(|error| Fault::Connection(error.to_string()))?;
    let register = async {
        let connection = reach(name, was_connected, async || target.connect_module().await).await;
        let Connection { send, incoming } =
            connection.map_err(|error| Fault::Connection(error.to_string()))?;
        // Such a program has no log that would show it.
        let incoming = incoming.map(|message| {
            if let to_module::Kind::UploadRefused(reason) = &message {
                tell(format_args!("an upload was refused: {reason}"));
            }
            message
        });
        dynamic::Member::register(
            name,
            &host_name(),
            Connection { send, incoming: Box::pin(incoming) },
        )
        .await
    };
    Ok((wait(&runtime, check, register)?, runtime))
}

fn wait<T>(
    runtime: &Runtime,
    check: InterruptCheck,
    work: impl Future<Output = Result<T>>,
) -> Result<T> {
    let mut work = pin!(work);
    loop {
        match runtime.block_on(async { tokio::time::timeout(CHECK_EVERY, &mut work).await }) {
            Ok(done) => return done,
            Err(_) => check().map_err(Fault::Interrupted)?,
        }
    }
}
