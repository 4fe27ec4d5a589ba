//! A module of another language, whose calls block. It has no thread: the connection moves only
//! inside [`Member::next_phase`], which answers one phase and waits for the next.

use std::ops::{Deref, DerefMut};
use std::pin::pin;
use std::time::Duration;
use std::{env, mem, process};

use fuss_proto::kernel::Failure;
use fuss_sdk::Phase;
use fuss_sdk::dynamic::{self, Fault, Result};
use tokio::runtime::Runtime;

use crate::connection::{reach, wait_for_close};
use crate::environment::{MODULE_VARIABLE, host_name};
use crate::target::Target;

const CHECK_EVERY: Duration = Duration::from_millis(100);

/// Called now and then during a wait, which its error ends.
pub type InterruptCheck<'a> = &'a mut dyn FnMut() -> fuss_sdk::Result;

/// It derefs to what is done between waits: declaring, reading and writing.
pub struct Member {
    module: dynamic::Member,
    /// `None` once it has left.
    runtime: Option<Runtime>,
    process: u32,
}

impl Member {
    /// Waits for the kernel, and takes the name. With none given, it is the launcher's for it.
    pub fn connect(name: Option<&str>, target: &Target, check: InterruptCheck) -> Result<Self> {
        let name = name.map(String::from).or_else(|| env::var(MODULE_VARIABLE).ok());
        let name = name.ok_or(Fault::Usage(format!(
            "the module has no name. Start it as a scenario's `command`, or set {MODULE_VARIABLE}."
        )))?;
        let runtime = crate::runtime().map_err(|error| Fault::Connection(error.to_string()))?;
        let register = async {
            let connection = reach(&name, false, async || target.connect_module().await).await;
            let connection = connection.map_err(|error| Fault::Connection(error.to_string()))?;
            dynamic::Member::register(&name, &host_name(), connection).await
        };
        let module = wait(&runtime, check, register)?;
        Ok(Self { module, runtime: Some(runtime), process: process::id() })
    }

    /// Answers the phase that is open, and waits for the next. Says whether there is one. After
    /// [`Fault::Interrupted`] it can be called again.
    pub fn next_phase(&mut self, check: InterruptCheck) -> Result<bool> {
        if self.has_forked() {
            return Err(Fault::Usage("a forked child cannot take its parent's phases".into()));
        }
        let Some(runtime) = &self.runtime else { return Ok(false) };
        self.module.answer()?;
        if wait(runtime, check, self.module.next_phase())? {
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
