//! Where a replay first parts from its recording.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use fuss_proto::NEVER;
use fuss_proto::recording::Answer;
use serde::Serialize;

use crate::error::VirtualTime;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Difference {
    /// The number of steps completed before it.
    pub step: u64,
    pub phase: Option<String>,
    pub module: Option<String>,
    pub block: Option<String>,
    pub what: String,
}

impl Difference {
    /// One that no single module's answer accounts for.
    pub fn at(step: u64, what: String) -> Self {
        Self { step, what, ..Self::default() }
    }

    /// Compares one module's answers to one phase. Either may be absent, as an empty one is.
    pub fn between(
        step: u64,
        recorded: Option<&Answer>,
        replayed: Option<&Answer>,
    ) -> Option<Self> {
        let Answer { phase, module, .. } = recorded.or(replayed)?;
        let (then, now) = (hashes(recorded), hashes(replayed));
        let blocks: BTreeSet<_> = then.keys().chain(now.keys()).collect();
        let block = blocks.into_iter().find(|&block| then.get(block) != now.get(block));
        let what = match (block, outcome(recorded), outcome(replayed)) {
            (Some(block), ..) => match (then.contains_key(block), now.contains_key(block)) {
                (true, true) => format!("wrote block `{block}` differently"),
                (true, false) => format!("did not write block `{block}`, which it wrote before"),
                (false, _) => format!("wrote block `{block}`, which it did not write before"),
            },
            (None, then, now) if then == now => match (alarm(recorded), alarm(replayed)) {
                (then, now) if then == now => return None,
                (then, now) => format!("asked to wake {now}, and before {then}"),
            },
            (None, Some(then), None) => format!("did not end the run, as it did with {then:?}"),
            (None, _, now) => format!("ended the run with {:?}", now.unwrap_or_default()),
        };
        Some(Self {
            step,
            phase: Some(phase.clone()),
            module: Some(module.clone()),
            block: block.map(|&block| block.into()),
            what,
        })
    }
}

fn hashes(answer: Option<&Answer>) -> BTreeMap<&str, u64> {
    let hashes = answer.iter().flat_map(|answer| &answer.hashes);
    hashes.map(|hash| (hash.block.as_str(), hash.hash)).collect()
}

fn alarm(answer: Option<&Answer>) -> String {
    match answer.and_then(|answer| answer.wake_at_ns) {
        None => "at no new time".into(),
        Some(NEVER) => "never".into(),
        Some(time_ns) => format!("at {}", VirtualTime(time_ns)),
    }
}

fn outcome(answer: Option<&Answer>) -> Option<&str> {
    answer?.outcome.as_deref()
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "at step {}, ", self.step)?;
        if let Some((phase, module)) = self.phase.as_ref().zip(self.module.as_ref()) {
            write!(f, "in phase `{phase}`, module `{module}` ")?;
        }
        f.write_str(&self.what)
    }
}
