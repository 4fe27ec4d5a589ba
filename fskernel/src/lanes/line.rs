//! One module's lane, as the kernel has it.

use fuss_proto::kernel::{FromModule, ToModule, from_module, to_module};
use fuss_shm::{Fault, Lane};
use uuid::Uuid;

use crate::limits::with_advice;
use crate::reception::{Reception, too_long};

/// A module can provoke refusals without end. It gets no more while this many bytes wait for it.
const MOST_BACKLOG_FOR_REFUSALS: usize = 1 << 20;

pub struct Line {
    pub lane: Lane,
    pub instance: Uuid,
    /// The id of the module's process.
    peer: Option<u32>,
    /// Calls that want no answer. Sent at once, they would take a core from those that the run waits for.
    postponed: Vec<to_module::Kind>,
    pub is_watched: bool,
    /// Since the bells were last listened for.
    pub was_used: bool,
}

impl Line {
    pub fn new(lane: Lane, instance: Uuid, peer: Option<u32>) -> Self {
        Self { lane, instance, peer, postponed: Vec::new(), is_watched: false, was_used: false }
    }

    pub fn post(&mut self, message: to_module::Kind) {
        match &message {
            to_module::Kind::AchievePhase(call) if call.unanswered => self.postponed.push(message),
            to_module::Kind::UploadRefused(_)
                if self.lane.backlog() > MOST_BACKLOG_FOR_REFUSALS => {}
            _ => {
                self.send_postponed();
                self.lane.send(ToModule { kind: Some(message) });
            }
        }
    }

    pub fn send_postponed(&mut self) {
        self.postponed.drain(..).for_each(|call| self.lane.send(ToModule { kind: Some(call) }));
    }

    /// Passes on all that has come, and says whether anything has moved. `None` when it is to be closed.
    pub fn visit(&mut self, reception: &(dyn Reception + 'static)) -> Option<bool> {
        let is_last = self.lane.has_hung_up();
        let (has_moved, mut has_uploaded) = (self.lane.exchange(), false);
        loop {
            match self.lane.take() {
                Ok(Some(FromModule { kind: Some(message) })) => {
                    has_uploaded |= matches!(message, from_module::Kind::Uploads(_));
                    reception.pass_on(self.instance, self.peer, message).then_some(())?;
                }
                Ok(Some(_)) => {}
                Ok(None) => break,
                Err(fault) => {
                    reception.fail(self.instance, explain(fault));
                    return None;
                }
            }
        }
        // One that only uploads has no call with which to get its buffers back.
        if has_uploaded {
            self.lane.send_news();
        }
        self.was_used |= has_moved;
        (!is_last).then_some(has_moved)
    }
}

fn explain(fault: Fault) -> String {
    match fault {
        Fault::TooLong => too_long(),
        Fault::Unreadable(error) => format!(
            "the kernel cannot read what it has put in shared memory: {}. With --transport grpc, the \
             run needs none.",
            with_advice(&error)
        ),
    }
}
