//! A player's picture of the match, as a checkpoint keeps it.

use fuss_soccer_model::{PlayMode, Side};

use super::{Ball, Map, Me, Other, World};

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
            has_narrow_view,
            shoot_out_end,
            ref map,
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
            has_narrow_view,
            shoot_out_end,
            home: map.home,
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
        (self.has_narrow_view, self.shoot_out_end) = (memory.has_narrow_view, memory.shoot_out_end);
        self.map = Map::new(memory.home, self.rules.goal_width);
        (self.time, self.goals) = (memory.time, memory.goals.try_into().unwrap_or_default());
        self.unseen = memory.unseen.try_into().unwrap_or_default();
        self.attention = memory.attention;
    }
}
