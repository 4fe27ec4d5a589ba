//! A member that is tested with no kernel. Between its phases, downloads and uploads are the test's.

use std::time::Duration;

use fuss_proto::kernel::from_module;

use super::{Fault, Member, Result, Stage};
use crate::stand::Stand;
use crate::{Declaration, Link, harness};

impl Member {
    pub fn alone() -> Self {
        Self::new(Link::unconnected(harness::NAME), harness::registered())
    }

    pub fn rehearse(&mut self, phase: &str) -> Result {
        let call =
            self.stand()?.call(phase, None).map_err(|fault| Fault::Block(fault.to_string()))?;
        self.begin(call)
    }

    /// Ends its declaration, or the phase that is open.
    pub fn end_rehearsal(&mut self, commits: bool) -> Result {
        if let (Stage::InPhase(answer), false) = (&mut self.stage, commits) {
            answer.changes.clear();
        }
        match self.take_answer()? {
            Some(from_module::Kind::Declaration(wire)) => {
                self.stand = Some(Box::new(Stand::new(Declaration::opaque(wire))))
            }
            Some(from_module::Kind::Achieved(answer)) if commits => {
                _ = self.stand()?.take(answer).map_err(|it| Fault::Type(it.to_string()))?
            }
            _ => {}
        }
        Ok(())
    }

    pub fn set_seed(&mut self, seed: u64) -> Result {
        self.stand().map(|stand| stand.memory.seed = seed)
    }

    pub fn set_time(&mut self, step: u64, time: Duration) -> Result {
        self.stand().map(|stand| stand.set_time(step, time))
    }

    /// The outcome with which it has ended the run, and the time that it has asked to wake at.
    pub fn requests(&mut self) -> Result<(Option<String>, Option<Duration>)> {
        self.stand().map(|stand| (stand.outcome.clone(), stand.alarm))
    }

    fn stand(&mut self) -> Result<&mut Stand> {
        self.stand
            .as_deref_mut()
            .ok_or(Fault::Usage("the module is in a run, and in no test".into()))
    }
}
