//! A loop, by plain repetition until a round does just what the last did.

use std::collections::BTreeSet;

use super::{Cause, Run, Seat, Turn, apply};
use crate::timing::graph::{CHANNELS, MOST_ROUNDS};
use crate::timing::role::{Deed, Item, Place};

#[derive(Clone)]
pub struct Call {
    pub seat: Seat,
    stage: usize,
    /// What was waiting before the first round.
    mail: Vec<Item>,
    deed: Deed,
    /// The loop's own messages that it has read: the index of a call, and of that call's write.
    read: BTreeSet<(usize, usize)>,
}

impl Run {
    fn root_of(&self, seat: Seat) -> String {
        match &self.part(seat).place {
            Place::Adjunct { mother, .. } => mother.clone(),
            _ => self.part(seat).phase.clone(),
        }
    }

    /// Its next turn at the present time.
    fn pending(&self, root: &str) -> Option<Turn> {
        let turns = self.agenda.iter().map(|(turn, _)| turn);
        turns.filter(|turn| turn.0 == self.now && turn.3 == root).min().cloned()
    }

    fn is_seen_at_once(&self, block: usize) -> bool {
        !self.graph.delays.contains_key(&block)
    }

    fn cast(&self, index: usize, running: &str) -> Vec<Seat> {
        let mut cast: Vec<Seat> = Vec::new();
        let joins = |seat: Seat, cast: &[Seat]| {
            let root = self.root_of(seat);
            let is_served =
                self.agenda.iter().any(|(turn, it)| turn.3 == root && *it == Cause::Served(index));
            let has_step = self.is_event(seat)
                || root == running
                || cast.iter().any(|&other| self.root_of(other) == root)
                || self.pending(&root).is_some() && !is_served;
            let mut sources =
                cast.iter().filter(|it| it.0 != seat.0).flat_map(|&it| &self.part(it).writes);
            let depends = sources
                .any(|block| self.is_seen_at_once(*block) && self.part(seat).reads.contains(block));
            self.loop_of(seat) == Some(index)
                && !cast.contains(&seat)
                && has_step
                && (self.is_awake(seat) || depends)
        };
        while let Some(seat) = self.seats().into_iter().find(|&seat| joins(seat, &cast)) {
            cast.push(seat);
        }
        cast
    }

    pub(super) fn solve(&mut self, index: usize, running: &str) -> Option<Vec<Call>> {
        let mut cast = Vec::from_iter(self.cast(index, running).into_iter().map(|seat| {
            let root = self.root_of(seat);
            let turn = (root != running)
                .then(|| self.pending(&root).unwrap_or_else(|| self.turn_at(self.now, &root)));
            let position =
                self.phases(&root).iter().position(|phase| *phase == self.part(seat).phase);
            ((turn, position), seat)
        }));
        cast.sort();
        let mut calls = Vec::new();
        for (phase, seat) in &cast {
            self.agenda.extend(phase.0.clone().map(|turn| (turn, Cause::Served(index))));
            let stage = cast.iter().position(|(other, _)| other == phase).unwrap();
            let (mail, deed, read) = (self.take_mail(*seat), Deed::default(), BTreeSet::new());
            calls.push(Call { seat: *seat, stage, mail, deed, read });
        }
        let (private, mut owners) = (self.private.clone(), BTreeSet::new());
        for _ in 0..MOST_ROUNDS {
            let last = calls.clone();
            self.private = private.clone();
            for call in 0..calls.len() {
                self.repeat(call, &mut calls, &last, &owners);
            }
            for Call { seat, deed, .. } in &calls {
                owners.extend(deed.writes.iter().map(|item| (seat.0, item.block, item.key)));
            }
            if calls.iter().zip(&last).all(|(now, then)| now.deed == then.deed) {
                return Some(calls);
            }
        }
        None
    }

    /// `owners` are the modules that have written a row in any round, each with that row.
    fn repeat(
        &mut self,
        index: usize,
        calls: &mut [Call],
        last: &[Call],
        owners: &BTreeSet<(usize, usize, u64)>,
    ) {
        let Call { seat, stage, mut mail, .. } = calls[index].clone();
        let writes_of = |calls: &[Call], is_earlier: bool| {
            let calls =
                calls.iter().enumerate().filter(|(_, call)| (call.stage < stage) == is_earlier);
            let writes = calls.flat_map(|(i, call)| {
                call.deed.writes.iter().enumerate().map(move |(j, &it)| ((i, j), it))
            });
            Vec::from_iter(
                writes.filter(|(_, item)| item.after == 0 && self.is_seen_at_once(item.block)),
            )
        };
        let (earlier, mut later) = (writes_of(calls, true), writes_of(last, false));
        let own = || calls.iter().filter(|call| call.seat.0 == seat.0);
        later.retain(|(_, item)| match CHANNELS.contains(&item.block) {
            true => own().all(|it| {
                let (part, reads_before) = (self.part(it.seat), it.stage < stage);
                !(part.writes.contains(&item.block)
                    || reads_before && part.reads.contains(&item.block))
            }),
            false => !owners.contains(&(seat.0, item.block, item.key)),
        });
        let (mut memory, mut read) = (self.memory.clone(), BTreeSet::new());
        for &(_, item) in
            later.iter().chain(&earlier).filter(|(_, it)| !CHANNELS.contains(&it.block))
        {
            apply(&mut memory, item);
        }
        for &(id, item) in
            earlier.iter().chain(&later).filter(|(_, it)| CHANNELS.contains(&it.block))
        {
            let sends = own().any(|it| self.part(it.seat).writes.contains(&item.block));
            let mut before = own()
                .filter(|it| it.stage < stage && self.part(it.seat).reads.contains(&item.block));
            let has_had_it = before.any(|it| !sends || it.read.contains(&id));
            if self.part(seat).reads.contains(&item.block) && !has_had_it {
                mail.push(item);
                read.insert(id);
            }
        }
        (calls[index].deed, calls[index].read) = (self.call(seat, &memory, &mail), read);
    }

    pub(super) fn commit_loop(&mut self, calls: &[Call]) {
        for (index, Call { seat, deed, .. }) in calls.iter().enumerate() {
            let has_read = |module, write| {
                calls.iter().any(|it| it.seat.0 == module && it.read.contains(&(index, write)))
            };
            self.commit(*seat, deed, has_read);
        }
        for &Call { seat, .. } in calls {
            self.roused.remove(&seat);
            if !self.has_messages(seat) {
                self.agenda.retain(|&(_, cause)| cause != Cause::News(seat));
            }
        }
    }
}
