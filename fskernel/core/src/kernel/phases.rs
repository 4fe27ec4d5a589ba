//! Running a sequence of phases: calling each phase's members, and committing what they wrote.

use std::sync::Arc;

use super::Kernel;
use crate::error::Result;
use crate::firing::Reply;
use crate::order::Place;
use crate::plan::{Seat, Sequence};

impl Kernel {
    /// `due` are those that an event phase is to call.
    pub(super) fn fire(&mut self, sequence: Arc<Sequence>, due: Vec<Seat>) {
        if sequence.is_recorded() {
            let difference = self.playback.cue(&sequence.root, self.agenda.steps_done());
            self.differ(difference);
        }
        self.firing.start(sequence, due);
    }

    /// Fires one of the phases that every run has.
    pub(super) fn fire_built_in(&mut self, root: &str) {
        self.agenda
            .plan()
            .sequence(root)
            .cloned()
            .into_iter()
            .for_each(|it| self.fire(it, Vec::new()));
    }

    /// Moves the running phase on, and says whether it could.
    pub(super) fn run_phase(&mut self) -> Result<bool> {
        let Some(began) = self.firing.began() else { return self.begin_phase().map(|()| true) };
        match (self.firing.has_all_replies(), self.loops.solving()) {
            (true, None) => return self.finish_phase().map(|()| true),
            (true, Some(_)) => return self.finish_batch().map(|()| true),
            (false, Some(_)) => return Ok(false),
            (false, None) => {}
        }
        // A replay misses the deadlines that the recording missed, and no others.
        let deadline = self.firing.phase().and_then(|phase| phase.deadline);
        let deadline = deadline.filter(|_| !self.playback.is_playing());
        let due = deadline.map(|deadline| began.saturating_add(deadline));
        if due.is_none_or(|due| self.now < due) {
            self.wake = due;
            return Ok(false);
        }
        for module in self.firing.all_awaited() {
            self.miss(module).inspect(|&phase| self.report_miss(module, phase));
        }
        Ok(true)
    }

    /// Calls its members, or first those of a loop.
    fn begin_phase(&mut self) -> Result {
        if self.loops.solving().is_none() && !self.agenda.plan().loops.is_empty() {
            self.start_a_loop();
        }
        if let Some(solve) = self.loops.solving() {
            self.firing.begin_batch(self.now, solve.batch());
        } else {
            let settled = self.loops.settled().iter_mut().flat_map(|solve| solve.take_answers());
            settled.for_each(|(seat, answer)| self.firing.add_answer(seat, answer));
            let loop_of = &self.agenda.plan().loop_of;
            self.firing.begin_phase(self.now, |seat| !loop_of.contains_key(&seat));
        }
        let mut index = 0;
        while let Some(module) = self.firing.module_at(index) {
            self.call(module)?;
            index += 1;
        }
        Ok(())
    }

    /// Commits the phase, and goes on to the next.
    fn finish_phase(&mut self) -> Result {
        self.check_rows()?;
        // The phase in which a run was ended is run, since it may show why, but does not commit.
        if let Some(end) = self.firing.phase().and_then(|it| self.playback.take_end_in(&it.name)) {
            self.reach_recorded_end(end);
            return Ok(());
        }
        self.record_replies();
        let called = self.firing.replies().filter(|(_, reply)| !matches!(reply, Reply::Missed(_)));
        called.for_each(|(seat, _)| self.agenda.note_call(seat));
        self.commit_loops()?;
        while let Some((module, answer)) = self.firing.take_answer() {
            let has_kept_it = self.roster[module].has_kept_its_answer();
            self.commit(module, answer, has_kept_it)?;
        }
        self.firing.finish_phase().inspect(|sequence| self.finish_firing(sequence));
        Ok(())
    }

    fn finish_firing(&mut self, sequence: &Sequence) {
        self.lifecycle.begin();
        self.gate.rest(self.now);
        if sequence.is_recorded() {
            let difference = self.playback.finish_firing(self.agenda.steps_done());
            self.differ(difference);
        }
        self.record_firing(sequence, None);
        match sequence.trigger {
            Place::Timer(_) | Place::Event(_) => {
                self.agenda.complete_step();
                self.memory.extend_history();
            }
            Place::Setup => {
                self.gate.reach(0, self.now);
                self.load_those_who_missed_setup();
            }
            // It has set up what the inputs may need.
            Place::Restore => {
                self.playback.finish_resuming().into_iter().for_each(|it| self.load(it))
            }
            Place::Save => self.finish_saving(),
            Place::Load | Place::Request { .. } | Place::Adjunct(_) => {}
        }
    }

    /// No two members may write the same row. One that the run can do without is dropped for it.
    fn check_rows(&mut self) -> Result {
        while let Some((writers, clash)) = self.firing.find_clash(&self.roster, &self.memory) {
            match writers.into_iter().find(|&writer| !self.roster[writer].is_required()) {
                Some(spare) => self.expel(spare, clash.into()),
                None => return Err(clash.into()),
            }
        }
        Ok(())
    }
}
