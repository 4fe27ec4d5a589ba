//! Naming a phase, and saying where it runs.

use std::time::Duration;

use fuss_proto::kernel::{Adjunct, Event, Timer};

use crate::block::NewBlock;
use crate::{Channel, Data};

/// A phase to join. Modules that give a place for the same phase must agree on it.
pub struct Phase {
    pub(crate) name: String,
    pub(crate) place: Place,
}

pub(crate) enum Place {
    GivenElsewhere,
    Timer(Timer),
    Event(Event),
    Adjunct(Adjunct),
    /// With its channel.
    Request(Box<NewBlock>),
}

impl Phase {
    /// The name of the phase that runs once, before the first step.
    pub const SETUP: &str = fuss_proto::SETUP;

    /// The name of the phase that runs in place of [`Phase::SETUP`] when a run goes on from a
    /// checkpoint or a recording. Memory is as it was saved, and the seed may be a new one.
    pub const RESTORE: &str = fuss_proto::RESTORE;

    /// The name of the phase in which a module hands over its private state, with
    /// [`Cycle::save_state`](crate::Cycle::save_state). It runs between steps, at no fixed times, and
    /// must change nothing. A module that joins it must join [`Phase::LOAD`] too.
    pub const SAVE: &str = fuss_proto::SAVE;

    /// The name of the phase with which an instance starts if the run is already under way. It can
    /// take a hold and, in an [`Edge`](crate::Edge), read values and tables.
    /// [`Cycle::saved_state`](crate::Cycle::saved_state) has what was saved. In a loop, it also puts
    /// that state back before each round but the first.
    pub const LOAD: &str = fuss_proto::LOAD;

    /// A phase whose place another module gives, or one of the four above.
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), place: Place::GivenElsewhere }
    }

    /// Fires at virtual time zero, and then every `interval`. A firing, with its adjuncts, is a step.
    pub fn timer(name: &str, interval: Duration) -> Self {
        Self::timer_from(name, interval, Duration::ZERO, 0)
    }

    /// A timer that first fires at `offset`. Of timers that fall due together, the highest
    /// `priority` goes first, and ties go by name.
    pub fn timer_from(name: &str, interval: Duration, offset: Duration, priority: i32) -> Self {
        let (interval_ns, offset_ns) = (nanoseconds(interval), nanoseconds(offset));
        Self { name: name.into(), place: Place::Timer(Timer { interval_ns, offset_ns, priority }) }
    }

    /// Fires at virtual time zero, and then whenever a member is due: the time that it asked for with
    /// [`Cycle::wake_at`](crate::Cycle::wake_at) has come, or a block that it
    /// [wakes on](crate::Membership::wakes_on_change) has news. Only those members are called.
    pub fn event(name: &str) -> Self {
        Self::event_with_priority(name, 0)
    }

    /// An event phase with a `priority` like a timer's. One that is woken by a phase of higher
    /// priority runs in the same round. Otherwise it runs in the next, after all that is due in this.
    pub fn event_with_priority(name: &str, priority: i32) -> Self {
        Self { name: name.into(), place: Place::Event(Event { priority }) }
    }

    /// Runs before `mother`. Larger `tightness` is closer to it, and ties go by name.
    pub fn before(name: &str, mother: &str, tightness: i32) -> Self {
        let adjunct = Adjunct { mother: mother.into(), after: false, tightness };
        Self { name: name.into(), place: Place::Adjunct(adjunct) }
    }

    /// Runs after `mother`. Larger `tightness` is closer to it, and ties go by name.
    pub fn after(name: &str, mother: &str, tightness: i32) -> Self {
        let adjunct = Adjunct { mother: mother.into(), after: true, tightness };
        Self { name: name.into(), place: Place::Adjunct(adjunct) }
    }

    /// Runs between steps, even while the run is held or paused, once for each message on
    /// `channel`. Whoever reads the channel in it or its adjuncts gets that one message.
    pub fn request<T: Data>(name: &str, channel: Channel<T>) -> Self {
        Self { name: name.into(), place: Place::Request(Box::new(NewBlock::of(channel))) }
    }
}

pub(crate) fn nanoseconds(time: Duration) -> u64 {
    time.as_nanos().try_into().unwrap_or(u64::MAX)
}
