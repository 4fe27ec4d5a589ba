//! The three modules, run by hand in the order of a match.

use fuss_soccer_coach::Coach;
use fuss_soccer_field::Field;
use fuss_soccer_model::blocks::*;
use fuss_soccer_model::news::answer::Kind as Answer;
use fuss_soccer_model::{
    Action, Clock, News, Orders, Play, PlayerId, Request, Settings, World, news, phases, request,
};
use fuss_soccer_referee::Referee;
use libfuss::{Harness, Result};

pub struct Drill {
    pub world: World,
    pub settings: Settings,
    /// Calls, answers, and what the script asked to see.
    pub report: Vec<String>,
    field: Harness<Field>,
    referee: Harness<Referee>,
    coach: Harness<Coach>,
}

impl Drill {
    pub fn new(settings: Settings) -> Result<Self> {
        let mut drill = Self {
            world: World::new(&settings),
            settings: settings.clone(),
            report: Vec::new(),
            field: Harness::new(serde_json::from_str("{}")?),
            referee: Harness::new(Referee),
            coach: Harness::new(Coach),
        };
        drill.field.upload(SETTINGS, settings.clone())?;
        drill.referee.upload(SETTINGS, settings.clone())?;
        drill.coach.upload(SETTINGS, settings)?;
        Ok(drill)
    }

    pub fn request(&mut self, kind: request::Kind) -> Result {
        let request = Request { kind: Some(kind), ..Request::default() };
        self.field.upload(REQUESTS, request.clone())?;
        self.referee.upload(REQUESTS, request.clone())?;
        self.coach.upload(REQUESTS, request)?;
        self.play(phases::REQUEST, phases::REQUEST_REFEREE)?;
        self.consult_coach(phases::REQUEST_COACH)
    }

    pub fn act(&mut self, action: Action) -> Result {
        self.field.upload(ACTIONS, action)?;
        self.play(phases::ACT, phases::REFEREE_BEFORE)?;
        self.step()
    }

    pub fn order(&mut self, player: PlayerId, orders: Orders) -> Result {
        self.field.upload(ORDERS, (player.index() as u64, orders))?;
        self.step()?;
        self.field.upload(ORDERS, (player.index() as u64, Orders::default()))
    }

    pub fn step(&mut self) -> Result {
        self.play(phases::FIELD, phases::REFEREE)?;
        self.consult_coach(phases::COACH)
    }

    fn play(&mut self, on_field: &str, at_referee: &str) -> Result {
        self.field.upload(WORLD, self.world.clone())?;
        self.field.cycle(on_field)?;
        self.referee.upload(WORLD, self.field.download(WORLD)?.clone())?;
        let plays: Vec<Play> = self.field.download(PLAYS)?.into_iter().cloned().collect();
        plays.into_iter().try_for_each(|play| self.referee.upload(PLAYS, play))?;
        self.referee.cycle(at_referee)?;
        self.world = self.referee.download(WORLD)?.clone();
        self.report.extend(self.referee.download(NEWS)?.into_iter().filter_map(entry));
        let starts: Vec<Clock> = self.referee.download(KICK_OFFS)?.into_iter().copied().collect();
        starts.into_iter().try_for_each(|clock| self.coach.upload(KICK_OFFS, clock))
    }

    fn consult_coach(&mut self, phase: &str) -> Result {
        self.coach.upload(WORLD, self.world.clone())?;
        self.coach.cycle(phase)?;
        self.world = self.coach.download(WORLD)?.clone();
        self.report.extend(self.coach.download(NEWS)?.into_iter().filter_map(entry));
        Ok(())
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
