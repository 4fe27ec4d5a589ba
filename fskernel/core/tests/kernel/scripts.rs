//! Getting recordings and checkpoints out of a driven run, and starting a run from them.

use fskernel_core::{Checkpoint, Kernel, Output, Purpose, Settings};
use fuss_proto::SAVE;
use fuss_proto::recording::entry;

use crate::declare::Module;
use crate::driver::{Driver, payload, steps};

/// A file's entries after its first.
pub type Script = Vec<entry::Kind>;

pub const VERIFY: Purpose = Purpose::Replay { verify: true };
pub const RESTORE: Purpose = Purpose::Restore { fork: None, inherited: None };

pub fn recorded(count: u64) -> Settings {
    Settings { record: true, ..steps(count) }
}

pub fn up_to_last_mark(script: &[entry::Kind]) -> Script {
    let last = script.iter().rposition(|entry| matches!(entry, entry::Kind::Mark(_)));
    script[..last.map_or(0, |last| last + 1)].to_vec()
}

pub fn take_recording(kernel: &mut Kernel) -> Script {
    let outputs = kernel.outputs().extract_if(.., |output| matches!(output, Output::Entry(..)));
    let entries = outputs.filter_map(|output| match output {
        Output::Entry(_, entry) => Some(entry),
        _ => None,
    });
    entries.skip(1).collect()
}

pub fn take_checkpoints(kernel: &mut Kernel) -> impl Iterator<Item = Checkpoint> {
    let outputs = kernel.outputs().extract_if(.., |output| matches!(output, Output::Checkpoint(_)));
    outputs.filter_map(|output| match output {
        Output::Checkpoint(checkpoint) => Some(checkpoint),
        _ => None,
    })
}

impl Driver {
    /// A run that follows a script, with those of the modules that it expects.
    pub fn playing(modules: &[Module], more: &str, script: Script, purpose: Purpose) -> Self {
        Self::gathering(modules, Settings::default(), more).play(modules, script, purpose)
    }

    pub fn play(mut self, modules: &[Module], script: Script, purpose: Purpose) -> Self {
        self.kernel.play(Box::new(script.into_iter()), purpose).unwrap();
        let expected: Vec<_> = modules.iter().filter(|m| self.kernel.expects(&m.name)).collect();
        expected.into_iter().for_each(|module| _ = self.join(module));
        self
    }

    pub fn recording(&mut self) -> Script {
        take_recording(&mut self.kernel)
    }

    #[track_caller]
    pub fn checkpoint(&mut self) -> Script {
        take_checkpoints(&mut self.kernel).last().unwrap().entries.split_off(1)
    }

    /// Answers the module's next call, which must be to save, with this state.
    #[track_caller]
    pub fn save(&mut self, name: &str, state: i64) {
        let call = self.take(name);
        assert_eq!(call.phase, SAVE);
        self.answer_with(&call, &[], |answer| answer.state = payload(state).map(Box::new));
    }
}
