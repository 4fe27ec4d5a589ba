//! Whom a loop calls at one instant, and in which order.

use std::collections::{BTreeMap, BTreeSet};

use crate::agenda::Agenda;
use crate::memory::BlockId;
use crate::module_id::ModuleId;
use crate::plan::{Part, Rank};

/// The parts of the loop that are due, and those of event phases that depend on them. They come in the
/// order of their steps, of which the `running` one is the first. `is_awake` says whether a part has a
/// reason to be called, if its step comes.
pub fn cast(
    agenda: &Agenda,
    index: usize,
    running: Rank,
    mut is_awake: impl FnMut(&Part) -> bool,
) -> Vec<&Part> {
    let parts = agenda.plan().loops[index].parts.iter();
    let mut waiting = Vec::from_iter(parts.map(|part| (part, is_awake(part))));
    let (mut cast, mut steps) = (Vec::new(), BTreeSet::from([running]));
    let mut writers = BTreeMap::<BlockId, BTreeSet<ModuleId>>::new();
    loop {
        let count = cast.len();
        waiting.retain(|&(part, is_awake)| {
            let mut sources = part.blocks_read().flat_map(|block| writers.get(&block)).flatten();
            let has_reason = is_awake || sources.any(|&module| module != part.seat.module);
            let joins = has_reason
                && (part.is_event
                    || steps.contains(&part.rank)
                    || agenda.is_coming(part.rank, index));
            if joins {
                part.writes
                    .iter()
                    .for_each(|&it| _ = writers.entry(it).or_default().insert(part.seat.module));
                steps.insert(part.rank);
                cast.push(part);
            }
            !joins
        });
        if cast.len() == count {
            break;
        }
    }
    let turn = |part: &Part| (part.rank != running).then(|| agenda.turn_of(part.rank));
    cast.sort_by_cached_key(|&part| (turn(part), part.position, &part.name));
    cast
}
