//! The field, the referee and the coach module in a trial, with a module that notes their news.

use fuss_soccer_model::blocks::*;
use fuss_soccer_model::news::answer::Kind as Answer;
use fuss_soccer_model::settings::Options;
use fuss_soccer_model::{
    Action, News, Orders, PlayerId, Request, Settings, World, news, phases, request,
};
use fuss_soccer_wire::intent::Intent;
use libfuss::{Cycle, Declaration, Module, Program, Result, Trial, Value};

/// Calls and answers, a line each.
const MINUTES: Value<String> = Value::new("minutes");

pub struct Drill {
    pub world: World,
    pub settings: Settings,
    /// Calls, answers, and what the script asked to see.
    pub report: Vec<String>,
    trial: Trial,
    lines_reported: usize,
}

impl Drill {
    pub fn new(options: &Options, seed: u64) -> Result<Self> {
        let parameter = |(name, value): (String, _)| {
            format!("field.parameters.{} = {value:?}\n", name.replace("::", "."))
        };
        let parameters: String = options.changed().into_iter().map(parameter).collect();
        let modules = "field.kind = 'field'\nreferee = {}\ncoach = {}\nsecretary = {}";
        let scenario = format!("seed = {seed}\n[modules]\n{modules}\n{parameters}");
        let program = fuss_soccer_commands::add_modules(Program::new());
        let trial = Trial::start(&program.module::<Secretary>("secretary"), &scenario)?;
        let (world, settings) = (trial.download(WORLD)?, trial.download(SETTINGS)?);
        Ok(Self { world, settings, report: Vec::new(), trial, lines_reported: 0 })
    }

    pub fn request(&mut self, kind: request::Kind) -> Result {
        self.trial.upload(REQUESTS, Request { kind: Some(kind), ..Request::default() })?;
        self.run(0)
    }

    /// One cycle in which the player does this.
    pub fn play(&mut self, player: PlayerId, Intent { orders, action, .. }: Intent) -> Result {
        if action.is_some() {
            self.trial.upload(ACTIONS, Action { player, kind: action })?;
        }
        self.trial.upload(ORDERS, (player.index() as u64, orders))?;
        self.run(1)?;
        self.trial.upload(ORDERS, (player.index() as u64, Orders::default()))
    }

    pub fn run(&mut self, cycles: u64) -> Result {
        self.trial.step(cycles)?;
        self.world = self.trial.download(WORLD)?;
        let minutes = self.trial.download(MINUTES)?;
        self.report.extend(minutes.lines().skip(self.lines_reported).map(String::from));
        self.lines_reported = minutes.lines().count();
        Ok(())
    }
}

#[derive(serde::Deserialize)]
struct Secretary;

impl Module for Secretary {
    fn declare(&self, me: &mut Declaration) {
        for phase in [phases::PUBLISH, phases::REPLY] {
            me.join_phase(phases::placed(phase)).wakes_on(NEWS).updates(MINUTES);
        }
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let mut minutes = cycle.download(MINUTES)?.clone();
        minutes.extend(cycle.download(NEWS)?.into_iter().filter_map(entry).map(|it| it + "\n"));
        cycle.upload(MINUTES, minutes)
    }
}

fn entry(News { clock, kind }: &News) -> Option<String> {
    match kind.as_ref()? {
        news::Kind::Call(call) => Some(format!("{call}@{}", clock.time)),
        news::Kind::Advice(_) => Some(format!("advice@{}", clock.time)),
        news::Kind::Answer(news::Answer {
            kind: Some(Answer::Error(code) | Answer::Warning(code)),
        }) => Some(code.clone()),
        _ => None,
    }
}
