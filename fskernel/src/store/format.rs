//! The versions of recordings and checkpoints. A file has the lowest that can hold what its run has used.

use fuss_proto::features;
use fuss_proto::recording::entry::Kind;
use fuss_proto::recording::{Answer, Schedule};

pub const FIRST: u32 = 1;
/// It adds events, delays, loops, couplings, FMUs, instances, units and keys of text.
const WITH_EVENTS: u32 = 2;
/// This release reads this one and all before.
pub const FORMAT: u32 = WITH_EVENTS;

/// The first that has all of this entry.
pub fn format_of(entry: &Kind) -> u32 {
    let is_delayed = |answer: &Answer| answer.writes.iter().any(|write| write.after_ns > 0);
    let is_new = match entry {
        Kind::Membership(change) => {
            let declarations = change.joined.iter().flat_map(|joined| &joined.declaration);
            declarations.flat_map(features::needed_by).any(|it| it != features::CATCHING_UP)
        }
        Kind::Firing(firing) => firing.answers.iter().any(is_delayed),
        Kind::Mark(mark) => mark.modules.iter().flat_map(|module| &module.ahead).any(is_delayed),
        Kind::Schedule(Schedule { arrival_ns, served, courses, .. }) => {
            arrival_ns.is_some() || !served.is_empty() || !courses.is_empty()
        }
        Kind::Block(block) => !block.delayed.is_empty() || block.draws > 0,
        Kind::Arrival(_) => true,
        Kind::Start(_) | Kind::Uploads(_) | Kind::Restored(_) | Kind::End(_) => false,
    };
    if is_new { WITH_EVENTS } else { FIRST }
}
