//! What a viewer is told beside the blocks: who ran when, events, and how loops settle.

use std::collections::BTreeMap;
use std::time::Duration;

use fuss_proto::Payload;
use fuss_proto::kernel::{BlockKind, Row};

use super::Kernel;
use crate::module_id::ModuleId;
use crate::order::Place;
use crate::output::{Output, Sample, Turn};
use crate::plan::Phase;

impl Kernel {
    /// From now on all blocks are sampled, and turns are noted.
    pub fn start_watching(&mut self) {
        self.journal.keep_turns();
        self.memory.log_all();
    }

    pub fn turns(&mut self) -> Vec<Turn> {
        self.journal.take_turns()
    }

    /// An observer's turn has no beginning but now, and no end.
    pub(super) fn note_turn(&mut self, module: ModuleId, phase: u32, began: Option<Duration>) {
        if !self.journal.is_watched() {
            return;
        }
        let member = &self.roster[module];
        let Some(phase) = member.binding().and_then(|it| it.phase(phase)) else { return };
        let round = self.loops.round(self.agenda.plan());
        let turn = Turn {
            step: self.agenda.steps_done().saturating_add(1),
            time_ns: self.agenda.now_ns(),
            module: member.name().into(),
            phase: phase.phase.clone(),
            round: round.map(|(name, round)| (name.into(), round)),
            began: began.unwrap_or(self.now),
            ended: began.map(|_| self.now),
        };
        let is_its_event =
            |it: &Phase| matches!(it.place, Place::Event(_)) && it.name == turn.phase;
        if self.firing.phase().is_some_and(is_its_event) && round.is_none_or(|it| it.1 == 1) {
            self.note_figure(format!("events of {}", turn.module), BlockKind::Channel, 1.0);
        }
        self.journal.note_turn(turn);
    }

    /// Of the loop that is being solved, if a round has just ended.
    pub(super) fn note_round(&mut self) {
        let Some(solve) = self.loops.solving().filter(|_| self.journal.is_watched()) else {
            return;
        };
        let (plan, round) = (&self.agenda.plan().loops[solve.index], f64::from(solve.round));
        let Some(residual) = solve.residual.filter(|_| !plan.is_initial) else { return };
        let [rounds, residuals] =
            ["rounds", "residuals"].map(|it| format!("{it} of {}", plan.name));
        self.note_figure(rounds, BlockKind::Value, round);
        self.note_figure(residuals, BlockKind::Channel, residual);
    }

    /// As if the step under way had written it. No block has a space in its name.
    fn note_figure(&mut self, block: String, kind: BlockKind, figure: f64) {
        self.journal.outputs().extend(self.memory.schemas().of_numbers().map(|schema| {
            Output::Sample(Sample {
                block,
                unit: String::new(),
                schema,
                kind,
                step: self.agenda.steps_done().saturating_add(1),
                time_ns: self.agenda.now_ns(),
                rows: vec![Row { key: 0, payload: Some(Payload::of_number(figure, "")) }],
                removed_names: BTreeMap::new(),
            })
        }));
    }
}
