//! What the kernel leaves for the run's files, and what it knows of the files that are read.

use std::path::{Path, PathBuf};

use fuss_proto::recording::{entry, mark};

use super::{Checkpoint, Kernel, Sample};

pub enum Output {
    /// One for the recording, with its virtual time.
    Entry(u64, entry::Kind),
    Sample(Sample),
    Checkpoint(Checkpoint),
    /// The samples so far were of a checkpoint's memory, and its run's logs had got this far.
    Loaded(Vec<mark::Log>),
}

impl Kernel {
    /// In the order in which things happened. Take them away.
    pub fn outputs(&mut self) -> &mut Vec<Output> {
        &mut self.outputs
    }

    /// Takes no step until the file has caught up, which `None` says.
    pub fn wait_for_file(&mut self, file: Option<String>) {
        let since = self.slow_file.take().map_or(self.now, |(_, since)| since);
        self.slow_file = file.map(|file| (file, since));
    }

    /// Every path at which the scenario or a module may mean a file to read.
    pub fn possible_inputs(&self) -> Vec<PathBuf> {
        let mut paths = self.scenario.possible_inputs();
        for (_, entry) in self.registry.iter() {
            let spec = self.scenario.modules.get(&entry.name);
            let folder = spec.map_or(Path::new(""), |spec| self.scenario.folder_of(spec));
            let files = entry.joined.iter().flat_map(|joined| &joined.declaration.input_files);
            paths.extend(files.map(|file| folder.join(&file.path)));
        }
        paths
    }
}
