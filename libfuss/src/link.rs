//! The connection of a module that runs its own loop.

use std::pin::Pin;

use fuss_proto::kernel::{
    AchievePhase, Change, LostInput, Release, Stop, Uploads, from_module, to_module,
};
use tokio_stream::{Stream, StreamExt};

use crate::replica::payload_of;
use crate::session::Session;
use crate::{Block, Cycle, Result};

/// Both directions of a stream to the kernel, over gRPC or inside one process.
pub struct Connection {
    pub send: Box<dyn Fn(from_module::Kind) + Send>,
    pub incoming: Pin<Box<dyn Stream<Item = to_module::Kind> + Send>>,
}

/// An [`Edge`](crate::Edge)'s line to the kernel.
pub struct Link {
    pub(crate) connection: Connection,
    pub(crate) session: Session,
    pub(crate) name: String,
    /// Set once there are no more phases.
    pub(crate) ended: Option<Parting>,
}

/// How a connection came to its end.
pub enum Parting {
    Stopped(Stop),
    Lost,
}

/// A phase that waits for [`Link::cycle`].
#[must_use = "the run waits until this is given to `Link::cycle`"]
pub struct Due(AchievePhase);

impl Link {
    /// The module's name in this run.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Waits for the module's next phase, or returns `None` when the run has ended for any reason.
    /// It is safe to cancel, as `tokio::select!` does.
    pub async fn next_phase(&mut self) -> Option<Due> {
        while self.ended.is_none() {
            match self.connection.incoming.next().await {
                Some(to_module::Kind::AchievePhase(call)) => return Some(Due(call)),
                Some(to_module::Kind::UploadRefused(reason)) => {
                    tracing::warn!("an upload of module `{}` was refused: {reason}", self.name);
                }
                Some(to_module::Kind::Registered(_)) => {}
                Some(to_module::Kind::Stop(stop)) => self.ended = Some(Parting::Stopped(stop)),
                None => self.ended = Some(Parting::Lost),
            }
        }
        None
    }

    /// The name of a phase that is due, for an edge that must wait for something before it answers.
    pub fn phase_of(&self, due: &Due) -> &str {
        self.session.declaration.phases.get(due.0.phase as usize).map_or("", |join| &join.phase)
    }

    /// Does the work of a phase, and answers the kernel.
    pub fn cycle(&mut self, due: Due, work: impl FnOnce(&mut Cycle) -> Result) -> Result {
        let unanswered = due.0.unanswered;
        let answer = self.session.achieve(due.0, work)?;
        if !unanswered {
            (self.connection.send)(from_module::Kind::Achieved(answer));
        }
        Ok(())
    }

    /// Writes a block from outside a phase. The write commits between steps.
    pub fn upload<B: Block>(&mut self, block: B, item: B::Item) -> Result {
        let declared = (0..).zip(&self.session.declaration.blocks).filter(|(_, b)| b.uploads);
        let slot = self.session.find(block, declared.map(|(slot, _)| slot)).ok_or_else(|| {
            format!(
                "block `{}`: declare it with `uploads` to write it outside a phase",
                block.name()
            )
        })?;
        let (key, data) = B::keyed(item);
        let changes = vec![Change { block: slot, key, payload: Some(payload_of(data)) }];
        (self.connection.send)(from_module::Kind::Uploads(Uploads { changes }));
        Ok(())
    }

    /// Lets go of the hold that [`Cycle::hold`] took.
    pub fn release(&mut self) {
        (self.connection.send)(from_module::Kind::Release(Release { ahead: None }));
    }

    /// Lets go of the hold and answers the next `phase` now, which saves a round trip. That phase
    /// must be one in which the module only writes, and takes no hold. If the hold's deadline has
    /// just passed, the phase may be called all the same: then both answers commit, this one first.
    pub fn release_with(&mut self, phase: &str, work: impl FnOnce(&mut Cycle) -> Result) -> Result {
        let index = self.session.phase_named(phase)?;
        if !self.session.declaration.phases[index as usize].reads.is_empty() {
            return Err(
                format!("phase `{phase}` reads blocks, so it cannot be answered ahead").into()
            );
        }
        let ahead = Some(self.session.run(index, None, work)?);
        (self.connection.send)(from_module::Kind::Release(Release { ahead }));
        Ok(())
    }

    /// Changes the reason that `status` shows for the hold.
    pub fn explain_hold(&mut self, reason: impl Into<String>) {
        (self.connection.send)(from_module::Kind::HoldReason(reason.into()));
    }

    /// Says which of the edge's own files could not be written, and why. The run goes on, but its
    /// result says so, and its exit status is 1. This can be done after the last phase too.
    pub fn report_unsaved(&mut self, fault: impl Into<String>) {
        (self.connection.send)(from_module::Kind::Unsaved(fault.into()));
    }

    /// For an edge that has [caught up](crate::Declaration::catches_up): has the run's result say
    /// that input from outside may have been lost with the last instance.
    pub fn report_lost_input(&mut self) {
        (self.connection.send)(from_module::Kind::LostInput(LostInput {}));
    }
}
