//! A player's picture of the match, as a checkpoint keeps it.

use fuss_soccer_model::{PlayMode, Side, ViewWidth};

use super::{Ball, Me, Other, World};

/// A field's tag must never change, since checkpoints are kept for ever.
#[derive(prost::Message)]
pub struct Memory {
    #[prost(message, required, tag = 1)]
    mode: PlayMode,
    #[prost(uint32, tag = 2)]
    mode_age: u32,
    #[prost(message, required, tag = 3)]
    me: Me,
    #[prost(message, required, tag = 4)]
    ball: Ball,
    #[prost(message, repeated, tag = 5)]
    others: Vec<Other>,
    #[prost(message, optional, tag = 6)]
    catcher: Option<Side>,
    #[prost(uint32, tag = 7)]
    touch_ban: u32,
    #[prost(uint32, tag = 8)]
    our_penalties: u32,
    #[prost(bool, tag = 9)]
    has_narrow_view: bool,
    #[prost(message, required, tag = 10)]
    shoot_out_end: Side,
    #[prost(message, required, tag = 11)]
    home: Side,
    #[prost(uint32, repeated, tag = 12)]
    unseen: Vec<u32>,
    #[prost(uint32, tag = 13)]
    time: u32,
    #[prost(uint32, repeated, tag = 14)]
    goals: Vec<u32>,
    #[prost(uint32, optional, tag = 15)]
    attention: Option<u32>,
    #[prost(bool, tag = 16)]
    has_wide_view: bool,
    /// The speaker and the word, if any.
    #[prost(uint32, repeated, tag = 17)]
    heard: Vec<u32>,
}

impl World {
    pub(crate) fn memory(&self) -> Memory {
        // With no `..`, so that a new field cannot be forgotten here.
        let Self {
            mode,
            mode_age,
            me,
            ball,
            ref others,
            catcher,
            touch_ban,
            our_penalties,
            view,
            heard,
            shoot_out_end,
            home,
            unseen,
            time,
            goals,
            attention,
            id: _,
            rules: _,
            team: _,
        } = *self;
        Memory {
            mode,
            mode_age,
            me,
            ball,
            others: others.clone(),
            catcher,
            touch_ban,
            our_penalties,
            has_narrow_view: view == ViewWidth::Narrow,
            has_wide_view: view == ViewWidth::Wide,
            heard: heard.into_iter().flat_map(|(speaker, word)| [speaker, word.into()]).collect(),
            shoot_out_end,
            home,
            unseen: unseen.into(),
            time,
            goals: goals.into(),
            attention,
        }
    }

    pub(crate) fn recall(&mut self, memory: Memory) {
        (self.mode, self.mode_age, self.catcher) = (memory.mode, memory.mode_age, memory.catcher);
        (self.me, self.ball, self.others) = (memory.me, memory.ball, memory.others);
        (self.touch_ban, self.our_penalties) = (memory.touch_ban, memory.our_penalties);
        (self.home, self.shoot_out_end) = (memory.home, memory.shoot_out_end);
        self.view = match (memory.has_narrow_view, memory.has_wide_view) {
            (true, _) => ViewWidth::Narrow,
            (_, true) => ViewWidth::Wide,
            _ => ViewWidth::Normal,
        };
        self.heard = memory.heard.first_chunk().map(|&[speaker, word]| (speaker, word as u8));
        (self.time, self.goals) = (memory.time, memory.goals.try_into().unwrap_or_default());
        self.unseen = memory.unseen.try_into().unwrap_or_default();
        self.attention = memory.attention;
    }
}
