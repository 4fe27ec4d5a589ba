//! Passes what happens in each phase on to the monitors, the logs and the console.

use std::sync::Arc;

use fuss_sdk::{Cycle, Phase, Result};
use fuss_soccer_model::blocks::{NEWS, REQUESTS, SETTINGS, SPEECH, TRANSCRIPTS, WORLD};
use fuss_soccer_model::phases::{OPEN_LOGS, PUBLISH};
use fuss_soccer_model::{News, PlayMode, Request, Settings, World, news, request};
use fuss_soccer_wire::monitor::comms;
use fuss_soccer_wire::refusal_in;
use jiff::ZonedDateTime;

use crate::audience::Audience;
use crate::console::Console;
use crate::logs::Logs;
use crate::{MonitorProxy, results};

pub struct Proxy {
    name: String,
    settings: Arc<Settings>,
    /// As of the last phase in which anyone had a use for it.
    world: World,
    started: ZonedDateTime,
    audience: Audience,
    logs: Logs,
    console: Console,
}

impl Proxy {
    pub fn open(parameters: &MonitorProxy, name: &str, cycle: &Cycle) -> Result<Self> {
        let settings = Arc::new(cycle.download(SETTINGS)?.clone());
        let world = cycle.download(WORLD)?.clone();
        let (console, started) = (Console { quiet: parameters.quiet }, ZonedDateTime::now());
        let audience = Audience::new(parameters, settings.clone(), console)?;
        let logs = Logs::open(settings.clone(), &started, cycle.phase() != OPEN_LOGS)?;
        Ok(Self { name: name.into(), settings, world, started, audience, logs, console })
    }

    pub fn cycle(&mut self, cycle: &Cycle) -> Result {
        match cycle.phase() {
            OPEN_LOGS | Phase::LOAD => self.console.print("\nHit CTRL-C to exit"),
            PUBLISH => self.publish(cycle)?,
            _ => self.reply(cycle)?,
        }
        self.logs.write();
        Ok(())
    }

    pub async fn has_mail(&self) {
        self.audience.has_mail().await;
    }

    /// Serves what monitors have sent, and returns what they ask of the other modules.
    pub fn read_mail(&mut self) -> Vec<Request> {
        let asked = self.audience.read_mail(&self.world).into_iter();
        let request =
            |(ticket, kind)| Request { sender: self.name.clone(), ticket, kind: Some(kind) };
        asked.map(request).collect()
    }

    /// Says what could not be written.
    pub fn finish(self) -> Vec<String> {
        let is_over = self.world.mode == PlayMode::TimeOver;
        let reason = if is_over { "Game Over" } else { "Server Killed" };
        self.console.print(format_args!("\n{reason}. Exiting..."));
        let mut unsaved = self.logs.finish(&self.world, &self.started);
        unsaved
            .extend(results::save(&self.world, &self.settings, &self.started, self.console).err());
        unsaved
    }

    fn is_watched(&self) -> bool {
        !self.audience.is_absent() || self.logs.are_open()
    }

    fn publish(&mut self, cycle: &Cycle) -> Result {
        let is_watched = self.is_watched();
        if is_watched || !self.console.quiet || self.settings.csv.save {
            let before = std::mem::replace(&mut self.world, cycle.download(WORLD)?.clone());
            if is_watched {
                self.pass_on_commands(cycle, &before)?;
            }
        }
        let news = cycle.download(NEWS)?;
        news.iter().for_each(|news| self.pass_on(news));
        if is_watched {
            let frame = news.iter().find_map(|news| match &news.kind {
                Some(news::Kind::Frame(frame)) => Some(&**frame),
                _ => None,
            });
            self.audience.show(frame.unwrap_or(&self.world));
            self.logs.frame(frame.unwrap_or(&self.world));
        }
        Ok(())
    }

    /// `world` is the one in which the clients gave them.
    fn pass_on_commands(&mut self, cycle: &Cycle, world: &World) -> Result {
        if self.logs.want_transcripts() {
            for transcript in cycle.download(TRANSCRIPTS)? {
                self.logs.transcript(transcript, world);
            }
        }
        if self.settings.server.send_comms || self.settings.server.record_messages {
            for speech in cycle.download(SPEECH)? {
                let words = comms::speech(speech, world);
                self.audience.overhear(&words, world.clock);
                self.logs.speech(&words, world.clock, world);
            }
        }
        Ok(())
    }

    fn reply(&mut self, cycle: &Cycle) -> Result {
        self.world = cycle.download(WORLD)?.clone();
        let news = cycle.download(NEWS)?;
        news.iter().for_each(|news| self.pass_on(news));
        for request in cycle.download(REQUESTS)? {
            if let Some(request::Kind::Monitor(init)) = &request.kind {
                match init.address.parse() {
                    Ok(address) => self.audience.admit(address, &init.text),
                    Err(_) => tracing::warn!("{:?} is not a monitor's address", init.address),
                }
            } else if request.sender == self.name {
                let refusal = news.iter().find_map(|news| refusal(news));
                self.audience.settle(request.ticket, refusal, self.world.clock);
            }
        }
        Ok(())
    }

    fn pass_on(&mut self, news: &News) {
        match &news.kind {
            Some(news::Kind::Graphic(tile)) => self.audience.add_tile(tile),
            Some(news::Kind::Substitution(change)) => {
                self.audience.tell(&comms::substitution(change), news.clock);
            }
            _ => {}
        }
        if let Some(words) = comms::spoken(news) {
            self.audience.overhear(&words, news.clock);
        }
        self.logs.news(news, &self.world);
    }
}

fn refusal(news: &News) -> Option<String> {
    let Some(news::Kind::Answer(answer)) = &news.kind else { return None };
    refusal_in(answer.kind.as_ref()?)
}
