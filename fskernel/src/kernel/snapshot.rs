//! The members, the schedule and shared memory as a checkpoint's entries, and back.

use fuss_proto::recording::{Block, Membership, Schedule, block::Place, entry};

use super::Kernel;
use crate::memory::{BlockId, Channel, Reader, Write};
use crate::registry::Registry;

impl Kernel {
    pub(super) fn snapshot(&mut self) -> Vec<entry::Kind> {
        let members = self.registry.iter().filter_map(|(module, entry)| {
            Some(self.as_recorded(module, &entry.joined.as_ref()?.declaration))
        });
        let head = [
            self.start_entry(),
            entry::Kind::Membership(Membership { joined: members.collect(), left: Vec::new() }),
            entry::Kind::Schedule(Schedule {
                steps: self.steps_done,
                last: self.timetable.last_turn(),
                history: self.memory.history().unwrap_or_default(),
            }),
        ];
        let blocks = self.memory.ids().map(|block| entry::Kind::Block(self.save_block(block)));
        head.into_iter().chain(blocks).collect()
    }

    fn save_block(&mut self, block: BlockId) -> Block {
        let channel = self.memory.channel(block).map(|channel| &*channel);
        let places = channel.into_iter().flat_map(Channel::places).filter_map(|(reader, read)| {
            let (module, block) = names_of(reader, &self.registry)?;
            Some(Place { module: module.into(), block: block.into(), read })
        });
        Block {
            places: places.collect(),
            served: channel.and_then(Channel::served),
            shape: Some(self.memory.shape(block)),
            version: self.memory.version(block),
            rows: self.memory.rows(block),
        }
    }

    pub(super) fn restore_schedule(&mut self, saved: Schedule) -> Result<(), String> {
        if !self.memory.restore_history(&saved.history) {
            return Err("the saved run kept no history to go on from. Leave out --history.".into());
        }
        self.steps_done = saved.steps;
        self.timetable.restore(saved.last, &self.plan);
        Ok(())
    }

    pub(super) fn restore_block(&mut self, saved: Block) -> Result<(), String> {
        let Block { shape, version, rows, places, served } = saved;
        let shape = shape.unwrap_or_default();
        let block = self.memory.declare(&shape.name, &shape, "the checkpoint")?;
        if let Some(channel) = self.memory.channel(block) {
            let read = |reader| {
                let names = names_of(reader, &self.registry)?;
                places.iter().find(|p| (&*p.module, &*p.block) == names).map(|place| place.read)
            };
            channel.restore(rows.into_iter().flat_map(|row| row.payload), served, read);
        } else {
            for row in rows {
                self.memory.write(Write { block, key: row.key, payload: row.payload }, None);
            }
        }
        self.memory.set_version(block, version);
        Ok(())
    }
}

/// The reader's module, and that module's own name for the block.
fn names_of(Reader { module, slot }: Reader, registry: &Registry) -> Option<(&str, &str)> {
    let entry = &registry[module];
    Some((&entry.name, &entry.joined.as_ref()?.declaration.blocks.get(slot as usize)?.name))
}
