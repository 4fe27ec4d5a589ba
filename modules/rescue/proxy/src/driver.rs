//! The proxy's loop, which waits for the kernel, the agents and the clock.

use std::time::Duration;

use fuss_rescue_model::blocks::COMMANDS;
use fuss_rescue_model::phases::{SENSE, THINK};
use fuss_rescue_model::senses::Senses;
use fuss_sdk::{Cycle, Due, Link, Result};
use tokio::time::{Instant, MissedTickBehavior, interval, timeout_at};

use crate::listener::Listener;
use crate::seat::ClientId;
use crate::sessions::{Event, Sessions};
use crate::team::{Process, Team};

/// A proxy that wakes later than this was suspended, which counts against no agent.
const SUSPENSION: Duration = Duration::from_millis(250);
/// How often a team's command is looked at.
const TEAM_CHECK: Duration = Duration::from_millis(50);

pub struct Driver<P> {
    sessions: Sessions,
    listener: Listener,
    team: Option<Team<P>>,
    is_holding: bool,
    linger: Duration,
    sensed_at: Instant,
}

impl<P: Process> Driver<P> {
    /// Holds the run until the proxy's agents have connected.
    pub fn open(
        cycle: &mut Cycle,
        sessions: Sessions,
        listener: Listener,
        team: Option<Team<P>>,
        linger: Duration,
    ) -> Self {
        let is_holding = sessions.absent() > 0;
        let driver =
            Self { sessions, listener, team, is_holding, linger, sensed_at: Instant::now() };
        if is_holding {
            let starts = 1 + u32::from(driver.is_precomputing());
            let patience = milliseconds(driver.sessions.settings.proxy.connect_ms) * starts;
            cycle.hold(&driver.waiting_for(), Some(patience));
        }
        driver
    }

    /// Until the run ends.
    pub async fn run(mut self, link: &mut Link) -> Result {
        let mut checks = interval(TEAM_CHECK);
        checks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                biased;
                _ = checks.tick(), if self.team.is_some() && self.is_holding => {
                    self.team.iter_mut().try_for_each(|team| team.watch_start(&mut self.sessions))?;
                    self.update_hold(link);
                }
                due = link.next_phase() => match due {
                    Some(due) => self.serve(link, due).await?,
                    None => break,
                },
                (client, event) = self.listener.next_event() => {
                    self.handle(client, event);
                    self.update_hold(link);
                }
            }
        }
        self.listener.shut_down().await;
        if let Some(team) = &self.team {
            team.let_end().await;
        }
        Ok(())
    }

    async fn serve(&mut self, link: &mut Link, due: Due) -> Result {
        if link.phase_of(&due) == THINK {
            self.collect().await;
            let mut commands = self.sessions.close_step().into_iter();
            return link.cycle(due, |cycle| commands.try_for_each(|it| cycle.upload(COMMANDS, it)));
        }
        if let Some(team) = self.team.as_ref().filter(|_| link.phase_of(&due) == SENSE) {
            team.check(&self.sessions).await?;
        }
        link.cycle(due, |cycle| {
            if cycle.phase() == SENSE {
                if std::mem::take(&mut self.is_holding) {
                    tracing::warn!("the run goes on, though {}", self.waiting_for());
                }
                for (client, frame) in self.sessions.open_step(&Senses::download(cycle)?) {
                    self.listener.send(client, frame);
                }
                self.sensed_at = Instant::now();
            }
            Ok(())
        })
    }

    /// Until the think time is over, or all have acted and the proxy has lingered.
    async fn collect(&mut self) {
        let mut deadline = self.sensed_at + milliseconds(self.sessions.settings.proxy.think_ms);
        let mut is_awaiting = self.sessions.is_anyone_awaited();
        if !is_awaiting && self.sessions.is_empty() {
            return;
        }
        while Instant::now() < deadline {
            if !is_awaiting {
                let now = Instant::now();
                deadline = now + self.linger.min(deadline - now);
            }
            let asleep_since = Instant::now();
            let alarm =
                if is_awaiting { deadline.min(asleep_since + SUSPENSION) } else { deadline };
            let event = timeout_at(alarm, self.listener.next_event()).await;
            if Instant::now() > alarm + SUSPENSION {
                deadline += asleep_since.elapsed();
            }
            match event {
                Ok((client, event)) => self.handle(client, event),
                Err(_) if is_awaiting => {}
                Err(_) => return,
            }
            is_awaiting = is_awaiting && self.sessions.is_anyone_awaited();
        }
    }

    fn handle(&mut self, client: ClientId, event: Event) {
        if let Some(answer) = self.sessions.handle(client, event) {
            self.listener.send(client, answer);
        }
    }

    fn update_hold(&mut self, link: &mut Link) {
        if self.is_holding && self.sessions.absent() == 0 && !self.is_precomputing() {
            self.is_holding = false;
            link.release();
        } else if self.is_holding {
            link.explain_hold(self.waiting_for());
        }
    }

    fn is_precomputing(&self) -> bool {
        self.team.as_ref().is_some_and(Team::is_precomputing)
    }

    fn waiting_for(&self) -> String {
        match self.is_precomputing() {
            true => "the team precomputes".into(),
            false => {
                format!("some agents have not connected ({})", self.sessions.describe_absent())
            }
        }
    }
}

fn milliseconds(count: u32) -> Duration {
    Duration::from_millis(count.into())
}
