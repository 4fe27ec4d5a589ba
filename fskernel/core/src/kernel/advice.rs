//! Warning of what is allowed, and yet most likely a mistake.

use std::collections::BTreeSet;

use fuss_proto::LOAD;
use fuss_text::did_you_mean;

use super::Kernel;

impl Kernel {
    /// A reader that misspells a block would get zeros for the whole run. Requests are left out,
    /// since tools often send them.
    pub(super) fn warn_of_unwritten_blocks(&self) {
        let mut written: BTreeSet<&str> = self.scenario.blocks.keys().map(String::as_str).collect();
        for binding in self.roster.bindings() {
            let uploads =
                (0..).zip(&binding.declaration().blocks).filter(|(_, block)| block.uploads);
            let writes =
                binding.declaration().phases.iter().flat_map(|join| join.writes.iter().copied());
            let slots = uploads.map(|(slot, _)| slot).chain(writes);
            written.extend(slots.map(|slot| self.memory.name(binding.block(slot))));
        }
        let mut told: BTreeSet<_> = self.agenda.plan().request_channels().collect();
        for binding in self.roster.bindings() {
            let module = binding.name();
            let phases = binding.declaration().phases.iter().filter(|join| join.phase != LOAD);
            for block in phases.flat_map(|join| &join.reads).map(|&slot| binding.block(slot)) {
                let name = self.memory.name(block);
                if !written.contains(name) && told.insert(block) {
                    let hint = did_you_mean(name, written.iter().copied());
                    let hint = if written.is_empty() { "" } else { &hint };
                    tracing::warn!(
                        module,
                        "module `{module}` reads block `{name}`, which no module writes and the \
                         scenario gives no value, so it will be zero or empty. {hint}"
                    );
                }
            }
        }
    }
}
