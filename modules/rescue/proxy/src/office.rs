//! The proxy's loop, which waits for the kernel, the agents and the clock.

use std::net::SocketAddr;
use std::time::Duration;

use fuss_rescue_model::blocks::COMMANDS;
use fuss_rescue_model::phases::{SENSE, THINK};
use fuss_rescue_model::senses::Senses;
use libfuss::{Cycle, Due, Link, Result};
use tokio::time::{Instant, timeout_at};

use crate::desk::{Caller, Desk, Event};
use crate::switchboard::Switchboard;

/// A proxy that wakes later than this was suspended, which counts against no agent.
const SUSPENSION: Duration = Duration::from_millis(250);

pub struct Office {
    desk: Desk,
    switchboard: Switchboard,
    is_holding: bool,
    linger: Duration,
    sensed_at: Instant,
}

impl Office {
    /// Holds the run until the desk's agents have connected.
    pub fn open(
        cycle: &mut Cycle,
        desk: Desk,
        address: SocketAddr,
        linger: Duration,
    ) -> Result<Self> {
        let is_holding = desk.absent() > 0;
        if is_holding {
            cycle.hold(&waiting_for(&desk), Some(milliseconds(desk.settings.proxy.connect_ms)));
        }
        let switchboard = Switchboard::open(address, &desk)?;
        Ok(Self { desk, switchboard, is_holding, linger, sensed_at: Instant::now() })
    }

    /// Until the run ends.
    pub async fn run(mut self, link: &mut Link) -> Result {
        loop {
            tokio::select! {
                biased;
                due = link.next_phase() => match due {
                    Some(due) => self.serve(link, due).await?,
                    None => break,
                },
                (caller, event) = self.switchboard.next_event() => {
                    self.handle(caller, event);
                    self.update_hold(link);
                }
            }
        }
        self.switchboard.shut_down().await;
        Ok(())
    }

    async fn serve(&mut self, link: &mut Link, due: Due) -> Result {
        if link.phase_of(&due) == THINK {
            self.collect().await;
            let mut commands = self.desk.close_step().into_iter();
            return link.cycle(due, |cycle| commands.try_for_each(|it| cycle.upload(COMMANDS, it)));
        }
        link.cycle(due, |cycle| {
            if cycle.phase() == SENSE {
                if std::mem::take(&mut self.is_holding) {
                    tracing::warn!("the run goes on, though {}", waiting_for(&self.desk));
                }
                for (caller, frame) in self.desk.open_step(&Senses::download(cycle)?) {
                    self.switchboard.send(caller, frame);
                }
                self.sensed_at = Instant::now();
            }
            Ok(())
        })
    }

    /// Until the think time is over, or all have acted and the proxy has lingered.
    async fn collect(&mut self) {
        let mut deadline = self.sensed_at + milliseconds(self.desk.settings.proxy.think_ms);
        let mut is_awaiting = self.desk.is_anyone_awaited();
        if !is_awaiting && self.desk.absent() == self.desk.seats() {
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
            let event = timeout_at(alarm, self.switchboard.next_event()).await;
            if Instant::now() > alarm + SUSPENSION {
                deadline += asleep_since.elapsed();
            }
            match event {
                Ok((caller, event)) => self.handle(caller, event),
                Err(_) if is_awaiting => {}
                Err(_) => return,
            }
            is_awaiting = is_awaiting && self.desk.is_anyone_awaited();
        }
    }

    fn handle(&mut self, caller: Caller, event: Event) {
        if let Some(answer) = self.desk.handle(caller, event) {
            self.switchboard.send(caller, answer);
        }
    }

    fn update_hold(&mut self, link: &mut Link) {
        if self.is_holding && self.desk.absent() == 0 {
            self.is_holding = false;
            link.release();
        } else if self.is_holding {
            link.explain_hold(waiting_for(&self.desk));
        }
    }
}

fn waiting_for(desk: &Desk) -> String {
    format!("some agents have not connected ({})", desk.describe_absent())
}

fn milliseconds(count: u32) -> Duration {
    Duration::from_millis(count.into())
}
