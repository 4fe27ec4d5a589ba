//! Putting what happens as the entries of a recording.

use fuss_proto::kernel::Declaration;
use fuss_proto::recording::{self, Answer, End, Membership, Start, entry, membership};

use super::Kernel;
use crate::firing::Reply;
use crate::lifecycle::Ending;
use crate::module_id::ModuleId;
use crate::plan::{Seat, Sequence};

impl Kernel {
    pub fn stop_recording(&mut self) {
        self.journal.stop_recording();
    }

    pub(super) fn record(&mut self, entry: impl FnOnce(&Self) -> entry::Kind) {
        if self.journal.is_recording() {
            let entry = entry(self);
            self.journal.record(self.agenda.now_ns(), entry);
        }
    }

    pub(super) fn start_entry(&self) -> entry::Kind {
        let limits = self.settings.limits;
        entry::Kind::Start(Start {
            scenario_path: self.scenario.origin.clone(),
            scenario: self.scenario.text.clone(),
            seed: self.settings.seed,
            first_seed: self.settings.first_seed,
            steps: limits.steps,
            until_ns: limits.until.map(|until| until.as_nanos().try_into().unwrap_or(u64::MAX)),
            // Whoever writes the file knows.
            folder: String::new(),
            history: self.settings.history,
            edition: self.settings.edition,
        })
    }

    pub(super) fn record_membership(&mut self, applicants: &[(ModuleId, Declaration)]) {
        let left = self.journal.take_departures();
        if !(left.is_empty() && applicants.is_empty()) || self.is_gathering() {
            self.record(|kernel| {
                let joined = applicants.iter().map(|(module, new)| kernel.as_joined(*module, new));
                entry::Kind::Membership(Membership { left, joined: joined.collect() })
            });
        }
    }

    pub(super) fn as_joined(&self, module: ModuleId, declared: &Declaration) -> membership::Joined {
        let member = &self.roster[module];
        let input = member.is_replayed() || member.would_be_input(declared);
        membership::Joined {
            module: member.name().into(),
            declaration: Some(declared.clone()),
            input,
        }
    }

    /// The running phase is about to commit. A replay compares what a recording would get.
    pub(super) fn record_replies(&mut self) {
        let is_wanted = self.journal.is_recording() || self.playback.is_playing();
        let Some(phase) = self.firing.phase().filter(|_| is_wanted) else { return };
        let answer = |(Seat { module, phase }, reply)| {
            let answer = self.as_answer(module, reply).filter(|it| *it != Answer::default())?;
            let binding = self.roster[module].binding()?;
            let (phase, module) = (binding.phase(phase)?.phase.clone(), binding.name().into());
            Some(Answer { phase, module, ..answer })
        };
        let answers = Vec::from_iter(self.firing.replies().filter_map(answer));
        let (is_in_loop, step) =
            (|module: &str| self.scenario.is_in_loop(module), self.agenda.steps_done());
        let difference = self.playback.compare_phase(&phase.name, &answers, is_in_loop, step);
        self.differ(difference);
        self.journal.note_answers(answers);
    }

    fn as_answer(&self, module: ModuleId, reply: &Reply) -> Option<Answer> {
        let member = &self.roster[module];
        let binding = member.binding().filter(|_| !member.is_companion())?;
        match reply {
            Reply::Passed => None,
            &Reply::Missed(miss) => Some(Answer { miss: miss.into(), ..Answer::default() }),
            Reply::Answered(answer) if member.is_replayed() || member.is_input() => {
                Some(binding.record_whole(answer, &self.memory))
            }
            Reply::Answered(answer) => Some(binding.record_hashed(answer, &self.memory)),
        }
    }

    pub(super) fn record_firing(&mut self, sequence: &Sequence, unfinished_at: Option<String>) {
        if sequence.is_recorded() {
            let (answers, step) = (self.journal.take_answers(), self.agenda.steps_done());
            self.record(|_| {
                let root = sequence.root.clone();
                entry::Kind::Firing(recording::Firing { root, step, answers, unfinished_at })
            });
        }
    }

    pub(super) fn record_end(&mut self, ending: &Ending) {
        self.record(|kernel| {
            let failed = ending.is_failure();
            let digest = if failed { String::new() } else { kernel.digest() };
            entry::Kind::End(End { outcome: ending.to_string(), digest, failed })
        });
    }
}
