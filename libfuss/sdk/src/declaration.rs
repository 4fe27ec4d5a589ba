//! What a module tells the kernel of itself.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use fuss_proto::features;
use fuss_proto::kernel::{self as proto, InputFile, JoinPhase, join_phase};
use xxhash_rust::xxh3::Xxh3;

use crate::block::NewBlock;
use crate::content::Content;
use crate::phase::Place;
use crate::{Block, Channel, Data, Phase, Table};

/// The phases that a module joins, and the blocks that it uses.
#[derive(Default)]
pub struct Declaration {
    pub(crate) wire: proto::Declaration,
    /// One for each declared block.
    pub(crate) contents: Vec<Content>,
    /// Each as it is named, and where it is.
    pub(crate) input_files: Vec<(String, PathBuf)>,
    /// The first mistake, since declaring returns no errors.
    pub(crate) fault: Option<String>,
    name: String,
    seed: u64,
    /// An old kernel gives none, which matters only if it is used.
    pub(crate) has_used_seed: AtomicBool,
}

impl Declaration {
    /// The module's name in the run, or that of the instance.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The seed with which the run began, for drawing such things as a timer's offset. Unlike
    /// [`Cycle::seed`](crate::Cycle::seed), it stays the same when a restored run forks.
    pub fn seed(&self) -> u64 {
        self.has_used_seed.store(true, Ordering::Relaxed);
        self.seed
    }

    /// Makes the module a member of `phase`.
    pub fn join_phase(&mut self, phase: Phase) -> Membership<'_> {
        let mut reads = Vec::new();
        let place = match phase.place {
            Place::GivenElsewhere => None,
            Place::Timer(timer) => Some(join_phase::Place::Timer(timer)),
            Place::Event(event) => Some(join_phase::Place::Event(event)),
            Place::Adjunct(adjunct) => Some(join_phase::Place::Adjunct(adjunct)),
            Place::Request(channel) => {
                let channel = self.add(*channel);
                reads.push(channel);
                Some(join_phase::Place::Request(proto::Request { channel }))
            }
        };
        self.wire.phases.push(JoinPhase { phase: phase.name, place, reads, ..Default::default() });
        Membership { phase: self.wire.phases.len() - 1, declaration: self }
    }

    /// Lets an [`Edge`](crate::Edge) write `block` outside its phases.
    pub fn uploads(&mut self, block: impl Block) {
        let slot = self.slot(block);
        self.wire.blocks[slot as usize].uploads = true;
    }

    /// Says that the module has state outside shared memory, so that it is never started again
    /// from its beginning. Unless it joins [`Phase::SAVE`] and [`Phase::LOAD`], its loss ends the
    /// run, and there can be no checkpoint.
    pub fn private_state(&mut self) {
        self.wire.private_state = true;
    }

    /// Says that in a loop, the module itself undoes the last round whenever
    /// [`Cycle::round`](crate::Cycle::round) is not zero. Its private state is then not saved and
    /// loaded for that.
    pub fn handles_rounds(&mut self) {
        self.wire.handles_rounds = true;
    }

    /// Says that in a timer's phase, the module advances by [`Cycle::interval`](crate::Cycle::interval),
    /// whatever that is. A coupling may then choose its steps to meet a tolerance.
    pub fn takes_any_interval(&mut self) {
        self.wire.takes_any_interval = true;
    }

    /// For an [`Edge`](crate::Edge) that joins [`Phase::SAVE`], and whose state follows from what it
    /// saved and the phases since. A new instance loads that state and repeats those phases, with
    /// [`Cycle::is_catching_up`](crate::Cycle::is_catching_up). Then it is called to
    /// [`Phase::LOAD`] once more, to open its sockets and take its holds.
    pub fn catches_up(&mut self) {
        self.wire.catches_up = true;
    }

    /// Says that the module reads this file. Recordings and checkpoints keep a hash of it, so that a
    /// change to it is named.
    pub fn input_file(&mut self, path: impl AsRef<Path>) {
        self.input_file_in(Path::new(""), path);
    }

    /// The same for a path from `folder`, which a recording does not keep.
    #[doc(hidden)]
    pub fn input_file_in(&mut self, folder: &Path, path: impl AsRef<Path>) {
        self.input_files.push((path.as_ref().display().to_string(), folder.join(path)));
    }

    pub(crate) fn of(name: &str, seed: u64, declare: impl FnOnce(&mut Self)) -> Self {
        let mut me = Self { name: name.into(), seed, ..Self::default() };
        declare(&mut me);
        me
    }

    /// For blocks whose types only the caller can decode.
    pub(crate) fn opaque(wire: proto::Declaration) -> Self {
        Self {
            contents: wire.blocks.iter().map(Content::opaque).collect(),
            wire,
            ..Self::default()
        }
    }

    /// Only at the end, since many instances may name the same file.
    pub(crate) fn hash_input_files(&mut self) {
        for (path, place) in self.input_files.drain(..) {
            let mut hash = Xxh3::new();
            // A file that cannot be read is for the module to complain of.
            let read = File::open(place).and_then(|mut file| io::copy(&mut file, &mut hash));
            let hash = read.map(|_| format!("{:032x}", hash.digest128())).unwrap_or_default();
            self.wire.input_files.push(InputFile { path, hash });
        }
    }

    /// The protocol's optional features that it has used.
    pub(crate) fn features(&self) -> impl Iterator<Item = &'static str> {
        let seed = self.has_used_seed.load(Ordering::Relaxed).then_some(features::SEED);
        features::needed_by(&self.wire).chain(seed)
    }

    fn slot(&mut self, block: impl Block) -> u32 {
        self.add(NewBlock::of(block))
    }

    fn add(&mut self, NewBlock { wire, content, descriptors }: NewBlock) -> u32 {
        let descriptors = descriptors.unwrap_or_else(|fault| {
            self.fault.get_or_insert(fault);
            &[]
        });
        self.add_descriptors(descriptors);
        self.add_block(wire, content)
    }

    /// Returns the block's index, which is how messages name it. One name with two types gets two,
    /// and the kernel refuses that.
    pub(crate) fn add_block(&mut self, new: proto::Block, content: Content) -> u32 {
        let is_same = |known: &proto::Block| {
            (&known.name, known.kind, &known.type_name, known.keyed_by_text)
                == (&new.name, new.kind, &new.type_name, new.keyed_by_text)
        };
        let Some(slot) = self.wire.blocks.iter().position(is_same) else {
            self.contents.push(content);
            self.wire.blocks.push(new);
            return self.wire.blocks.len() as u32 - 1;
        };
        let (name, one, other) = (&new.name, &self.wire.blocks[slot].unit, &new.unit);
        if one != other {
            self.fault.get_or_insert(format!(
                "it gives block `{name}` two units, {one:?} and {other:?}. Keep to one."
            ));
        }
        slot as u32
    }

    pub(crate) fn add_descriptors(&mut self, descriptors: &[u8]) {
        if !descriptors.is_empty()
            && !self.wire.descriptors.iter().any(|known| known == descriptors)
        {
            self.wire.descriptors.push(descriptors.to_vec().into());
        }
    }
}

/// What a module does in one phase.
pub struct Membership<'a> {
    declaration: &'a mut Declaration,
    phase: usize,
}

impl Membership<'_> {
    /// The module may download `block` in this phase.
    pub fn reads(self, block: impl Block) -> Self {
        self.list(block, |join| &mut join.reads)
    }

    /// Like [`reads`](Self::reads), but the module gets only these rows, in all its phases.
    pub fn reads_rows<T: Data>(self, table: Table<T>, keys: impl IntoIterator<Item = u64>) -> Self {
        let slot = self.declaration.slot(table);
        self.declaration.wire.blocks[slot as usize].keys.extend(keys);
        self.reads(table)
    }

    /// The module may upload `block` in this phase.
    pub fn writes(self, block: impl Block) -> Self {
        self.list(block, |join| &mut join.writes)
    }

    /// Both [`reads`](Self::reads) and [`writes`](Self::writes).
    pub fn updates(self, block: impl Block) -> Self {
        self.reads(block).writes(block)
    }

    /// Reads `channel`, and waits for news. In an event phase, a message makes the module due. In any
    /// other, the module is skipped while none of the blocks that it wakes on has news.
    pub fn wakes_on<T: Data>(self, channel: Channel<T>) -> Self {
        self.wakes_on_change(channel)
    }

    /// The same for any block. A value or a table has news when a write has changed it.
    pub fn wakes_on_change(self, block: impl Block) -> Self {
        self.reads(block).list(block, |join| &mut join.wakes_on)
    }

    /// The phase does not wait for the module, which therefore cannot write in it. The run waits
    /// only for an observer that is some hundreds of phases behind.
    pub fn observes(self) -> Self {
        self.declaration.wire.phases[self.phase].observer = true;
        self
    }

    fn list(self, block: impl Block, list: fn(&mut JoinPhase) -> &mut Vec<u32>) -> Self {
        let slot = self.declaration.slot(block);
        let list = list(&mut self.declaration.wire.phases[self.phase]);
        if !list.contains(&slot) {
            list.push(slot);
        }
        self
    }
}
