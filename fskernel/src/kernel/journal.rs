//! Noting what happens, as the entries of a recording.

use std::collections::BTreeMap;
use std::mem;

use fuss_proto::kernel::Achieved;
use fuss_proto::recording::{self, Answer, End, Start, answer, entry};
use xxhash_rust::xxh3::Xxh3;

use super::firing::Reply;
use super::{Ending, Kernel, Output, Stage};
use crate::memory::{Write, hash_parts};
use crate::order::Place;
use crate::registry::Joined;

#[derive(Default)]
pub(super) struct Journal {
    /// Those of the firing under way.
    answers: Vec<Answer>,
    /// Who has left since the last plan was made.
    pub(super) left: Vec<String>,
    /// Whether anything has been noted since the last mark.
    pub(super) is_past_mark: bool,
}

impl Kernel {
    pub fn stop_recording(&mut self) {
        self.settings.record = false;
        self.journal = Journal { left: mem::take(&mut self.journal.left), ..Journal::default() };
    }

    pub(super) fn note(&mut self, entry: impl FnOnce(&Self) -> entry::Kind) {
        if self.settings.record {
            let entry = entry(self);
            self.journal.is_past_mark = !matches!(entry, entry::Kind::Mark(_));
            self.outputs.push(Output::Entry(self.timetable.now_ns(), entry));
        }
    }

    pub(super) fn start_entry(&self) -> entry::Kind {
        let limits = self.settings.limits;
        entry::Kind::Start(Start {
            scenario_path: self.scenario.origin.clone(),
            scenario: self.scenario.text.clone(),
            seed: self.settings.seed,
            steps: limits.steps,
            until_ns: limits.until.map(|until| until.as_nanos().try_into().unwrap_or(u64::MAX)),
            // Whoever writes the file knows.
            folder: String::new(),
            history: self.settings.history,
            edition: self.settings.edition,
        })
    }

    /// The running phase is about to commit.
    pub(super) fn note_replies(&mut self) {
        let Stage::Firing(firing) = &self.stage else { return };
        if !self.settings.record && self.playback.is_none() {
            return;
        }
        let phase = firing.phase(&self.plan);
        let mut answers = Vec::new();
        for (member, reply) in phase.members.iter().zip(&firing.replies) {
            let entry = &self.registry[member.module];
            let answer = match (reply, &entry.joined) {
                (Reply::Passed, _) | (_, None) => continue,
                _ if entry.is_companion => continue,
                (&Reply::Missed(miss), _) => Answer { miss: miss.into(), ..Answer::default() },
                (Reply::Answered(answer), Some(joined))
                    if entry.fed || entry.is_input(&joined.declaration) =>
                {
                    self.whole(joined, answer)
                }
                (Reply::Answered(answer), Some(joined)) => self.hashed(joined, answer),
            };
            if answer != Answer::default() {
                answers.push(Answer {
                    phase: phase.name.clone(),
                    module: member.name.clone(),
                    ..answer
                });
            }
        }
        self.compare_phase(&answers);
        if self.settings.record {
            self.journal.answers.extend(answers);
        }
    }

    pub(super) fn whole(&self, joined: &Joined, answer: &Achieved) -> Answer {
        let writes = answer.changes.iter().map(|change| {
            let (block, key) = (joined.block(change.block), change.key);
            self.memory.by_name(Write { block, key, payload: change.payload.clone() })
        });
        Answer { writes: writes.collect(), outcome: answer.outcome.clone(), ..Answer::default() }
    }

    fn hashed(&self, joined: &Joined, answer: &Achieved) -> Answer {
        let mut hashes = BTreeMap::<_, Xxh3>::new();
        for change in &answer.changes {
            let block = joined.block(change.block);
            if self.memory.is_repeatable(block) {
                let is_there = [u8::from(change.payload.is_some())];
                let bytes = change.payload.as_ref().map_or(&[][..], |payload| payload.bytes());
                let hash = hashes.entry(self.memory.name(block)).or_default();
                hash_parts(hash, [&change.key.to_le_bytes()[..], &is_there, bytes]);
            }
        }
        let hashes = hashes.into_iter();
        Answer {
            hashes: hashes
                .map(|(b, hash)| answer::Hash { block: b.into(), hash: hash.digest() })
                .collect(),
            outcome: answer.outcome.clone(),
            ..Answer::default()
        }
    }

    /// Saving happens by the wall clock and changes nothing, so it is left out.
    pub(super) fn note_firing(&mut self, sequence: usize, unfinished_at: Option<String>) {
        if self.plan.sequences[sequence].trigger == Place::Save {
            return;
        }
        self.compare_rest_of_firing();
        let answers = mem::take(&mut self.journal.answers);
        self.note(|kernel| {
            let (root, step) = (kernel.plan.sequences[sequence].root.clone(), kernel.steps_done);
            entry::Kind::Firing(recording::Firing { root, step, answers, unfinished_at })
        });
    }

    pub(super) fn note_end(&mut self, ending: &Ending) {
        let failed = matches!(ending, Ending::Failed(_));
        if let Stage::Firing(firing) = &self.stage {
            self.playback.iter_mut().for_each(|playback| playback.forget_firing());
            self.note_firing(firing.sequence, Some(firing.phase(&self.plan).name.clone()));
        }
        self.note(|kernel| {
            entry::Kind::End(End {
                outcome: ending.to_string(),
                digest: if failed { String::new() } else { kernel.digest() },
                failed,
            })
        });
    }
}
