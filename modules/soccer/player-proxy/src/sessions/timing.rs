//! When a cycle's messages go out, and when the next step may come.

use std::ops::Range;
use std::time::{Duration, Instant};

use fuss_soccer_model::{News, PlayMode, Speech, World};

use super::Sessions;
use super::client::Client;
use crate::agenda::{self, Agenda, Item};
use crate::outbox::{Effect, PublicPort};

/// `connect_wait` counts cycles, so in synch mode they must not fly by while teams are starting.
const IDLE_CYCLE: Duration = Duration::from_millis(50);
/// In a stoppage, players tell their coach who is tired. It waits this long to hear them, so that
/// substitutions do not depend on who wins a race.
const COACHES_LISTEN: Duration = Duration::from_millis(50);
/// Teams built on librcsc give up after five silent seconds.
const LONGEST_SILENCE: Duration = Duration::from_secs(2);
/// How often a wait that lasts is explained anew to `status`.
const EXPLAIN_EVERY: Duration = Duration::from_millis(200);
/// A trainer may go on working through a pause, but what waits for the next step must not pile up.
const MOST_UNDELIVERED: usize = 10_000;

pub(super) struct Timing {
    agenda: Agenda,
    cycle_start: Instant,
    last_sign_of_life: Instant,
    hold: Hold,
    /// When online coaches get their `(think)` at the latest, if they have not had it.
    coaches_cue: Option<Instant>,
    misses_in_a_row: u32,
}

enum Hold {
    None,
    ForPlayers(usize),
    ForVacancies { until: Instant },
    ForDone { not_before: Instant, explain_at: Instant },
}

pub enum Release {
    /// The cycle's commands are all in.
    WithOrders,
    /// Those of a restored match were handed in before it was saved.
    Alone,
}

impl Timing {
    pub fn new(now: Instant) -> Self {
        Self {
            agenda: Agenda::new(),
            cycle_start: now,
            last_sign_of_life: now,
            hold: Hold::None,
            coaches_cue: None,
            misses_in_a_row: 0,
        }
    }
}

impl Sessions {
    /// Says why, if the proxy's first step has to wait for clients.
    pub fn hold_for_clients(&mut self, is_first_step: bool, now: Instant) -> Option<String> {
        let (world, server) = (&self.scene.world, &self.scene.settings.server);
        if !self.vacancies.is_empty() {
            let patience = server.cycle_length().saturating_mul(server.connect_wait.unsigned_abs());
            self.timing.hold = Hold::ForVacancies { until: now + patience };
            return Some(self.describe_vacancies());
        }
        let is_short = |&count: &usize| is_first_step && world.on_pitch().count() < count;
        let count = self.parameters.expect_players.filter(is_short)?;
        self.timing.hold = Hold::ForPlayers(count);
        Some(format!("{count} players have yet to join"))
    }

    /// After catching up. If nothing else, the step waits until the proxy's requests are out.
    pub fn hold_again(&mut self, is_first_step: bool, now: Instant) -> String {
        self.hold_for_clients(is_first_step, now).unwrap_or_else(|| {
            if matches!(self.timing.hold, Hold::None) {
                self.timing.hold = Hold::ForVacancies { until: now };
            }
            "its clients are thinking".into()
        })
    }

    /// Its predecessor handed in the cycle's commands at this point.
    pub fn stop_waiting(&mut self) {
        (self.timing.hold, self.timing.coaches_cue) = (Hold::None, None);
        self.send_due(self.timing.agenda.len());
    }

    /// The proxy was suspended for this time, which counts against no client.
    pub fn forgive(&mut self, Range { start, end }: Range<Instant>) {
        if self.scene.settings.server.synch_mode && self.timing.cycle_start <= start {
            self.timing.cycle_start += end - start;
        }
        if let Hold::ForVacancies { until } = &mut self.timing.hold {
            *until += end - start;
        }
    }

    /// The `publish` phase. Says whether to hold the next step.
    pub fn publish(
        &mut self,
        world: World,
        news: &[&News],
        speech: Vec<&Speech>,
        time: Duration,
        now: Instant,
    ) -> bool {
        self.send_due(self.timing.agenda.len());
        let players_talk = !speech.is_empty();
        self.spread_speech(speech);
        self.take_in(world, news);
        self.renew_allowances();
        let server = &self.scene.settings.server;
        self.timing.agenda = agenda::of_cycle(time, server);
        (self.timing.cycle_start, self.timing.last_sign_of_life) = (now, now);
        if !server.synch_mode {
            return false;
        }
        let is_idle = match self.scene.world.mode {
            PlayMode::BeforeKickOff => {
                self.scene.world.clock.time == 0 && self.parameters.expect_players.is_none()
            }
            PlayMode::TimeOver => !server.auto_mode && self.clients.is_empty(),
            _ => false,
        };
        let coaches_listen = match self.parameters.synch_wait {
            _ if !players_talk || self.scene.world.mode == PlayMode::PlayOn => Duration::ZERO,
            Some(wait) => COACHES_LISTEN.min(wait / 4),
            None => COACHES_LISTEN,
        };
        self.timing.coaches_cue = Some(now + coaches_listen);
        // `keepaway_start` promises seconds in which to connect.
        let counts_seconds = server.keepaway && server.keepaway_start >= 0;
        let idle_cycle = if counts_seconds { server.cycle_length() } else { IDLE_CYCLE };
        let not_before = if is_idle { now + idle_cycle } else { now };
        self.timing.hold = Hold::ForDone { not_before, explain_at: now + EXPLAIN_EVERY };
        self.send_due(
            self.timing
                .agenda
                .iter()
                .position(|&(_, item)| item == Item::Think)
                .map_or(0, |at| at + 1),
        );
        true
    }

    /// Does what is due. Says whether the hold is to be released now.
    pub fn keep_time(&mut self, now: Instant) -> Option<Release> {
        let due = self
            .timing
            .agenda
            .iter()
            .take_while(|(offset, _)| self.real_time(*offset).is_some_and(|at| at <= now));
        self.send_due(due.count());
        let is_talking =
            |client: &Client| client.owes_done && client.seat.public_port() != PublicPort::Coach;
        if self
            .timing
            .coaches_cue
            .is_some_and(|cue| now >= cue || !self.clients.values().any(is_talking))
        {
            self.timing.coaches_cue = None;
            self.send_senses(&[Item::CoachThink]);
        }
        if now >= self.timing.last_sign_of_life + LONGEST_SILENCE {
            self.timing.last_sign_of_life = now;
            self.send_signs_of_life();
            if self.transcript.len().max(self.speech.len()) < MOST_UNDELIVERED {
                self.renew_allowances();
            }
        }
        let released = match self.timing.hold {
            Hold::None => false,
            Hold::ForPlayers(count) => self.scene.world.on_pitch().count() >= count,
            Hold::ForVacancies { until } => self.vacancies.is_empty() || now >= until,
            Hold::ForDone { not_before, explain_at } => {
                now >= not_before && self.is_wait_over(now, explain_at)
            }
        };
        if !released {
            return None;
        }
        self.send_due(self.timing.agenda.len());
        match std::mem::replace(&mut self.timing.hold, Hold::None) {
            Hold::ForVacancies { .. } if !self.vacancies.is_empty() => {
                tracing::warn!("play goes on, though {}", self.describe_vacancies());
                Some(Release::Alone)
            }
            Hold::ForVacancies { .. } => Some(Release::Alone),
            _ => Some(Release::WithOrders),
        }
    }

    pub fn next_wake(&self) -> Instant {
        let next_item = self.timing.agenda.front().and_then(|&(offset, _)| self.real_time(offset));
        let for_hold = match self.timing.hold {
            Hold::ForDone { not_before, .. } if self.thinkers().next().is_none() => {
                Some(not_before)
            }
            Hold::ForDone { not_before, explain_at } => Some(
                self.end_of_patience()
                    .map_or(explain_at, |end| end.min(explain_at))
                    .max(not_before),
            ),
            Hold::ForVacancies { until } => Some(until),
            _ => None,
        };
        [next_item, for_hold, self.timing.coaches_cue]
            .into_iter()
            .flatten()
            .fold(self.timing.last_sign_of_life + LONGEST_SILENCE, Instant::min)
    }

    pub(super) fn has_lost_patience(&self) -> bool {
        self.parameters.miss_limit > 0 && self.timing.misses_in_a_row > self.parameters.miss_limit
    }

    fn is_wait_over(&mut self, now: Instant, explain_at: Instant) -> bool {
        let names = |sessions: &Self| sessions.thinkers().collect::<Vec<_>>().join(", ");
        if self.thinkers().next().is_none() {
            self.timing.misses_in_a_row = 0;
            return true;
        }
        if self.end_of_patience().is_some_and(|end| now >= end) {
            let time = self.scene.world.clock.time;
            if time > 0 {
                self.timing.misses_in_a_row += 1;
                tracing::warn!("cycle {time} went on without (done) from {}", names(self));
                self.complain(&format!("Someone missed a cycle at {time}"));
                if self.has_lost_patience() {
                    self.complain("Waiting too long for clients! Exiting");
                }
            }
            return true;
        }
        if now >= explain_at {
            self.timing.hold = Hold::ForDone { not_before: now, explain_at: now + EXPLAIN_EVERY };
            self.outbox
                .post_text(Effect::ExplainHold, &format!("no (done) yet from {}", names(self)));
        }
        false
    }

    fn thinkers(&self) -> impl Iterator<Item = &str> {
        self.clients.values().filter(|client| client.owes_done).map(|client| client.name.as_str())
    }

    fn end_of_patience(&self) -> Option<Instant> {
        self.timing.cycle_start.checked_add(self.parameters.synch_wait?)
    }

    /// When an item is due. In synch mode none goes by the clock.
    fn real_time(&self, offset: Duration) -> Option<Instant> {
        let server = &self.scene.settings.server;
        (!server.synch_mode).then(|| {
            self.timing.cycle_start + offset * server.slow_down_factor.unsigned_abs().max(1)
        })
    }

    fn send_due(&mut self, count: usize) {
        if count > 0 {
            let items: Vec<Item> =
                self.timing.agenda.drain(..count).map(|(_, item)| item).collect();
            self.send_senses(&items);
        }
    }
}
