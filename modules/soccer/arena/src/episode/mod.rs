//! One world, from a reset to the end of its episode.

mod add_ons;
mod beginning;
mod clients;
mod ending;
mod events;
mod observing;
mod snapshot;
mod watching;

use std::sync::Arc;

use fuss_sdk::Random;
use fuss_soccer_model::news::Kind as News;
use fuss_soccer_model::{Action, Notebook, Play, PlayerId, Speech, World, phases};
use fuss_soccer_referee::{Court, judge};

use self::add_ons::AddOns;
pub use self::add_ons::Evidence;
pub use self::clients::Client;
pub use self::ending::{ENDINGS, Ending};
pub use self::events::EVENTS;
use self::events::Events;
use crate::command::Command;
use crate::task::Game;
use crate::template::{Conditions, Template};

#[derive(Clone)]
pub struct Episode {
    pub template: Arc<Template>,
    pub world: World,
    /// With the seed of what is yet to come.
    pub conditions: Conditions,
    /// That from which the conditions were drawn.
    first_seed: u64,
    /// One for each of the task's players.
    pub clients: Vec<Client>,
    notes: Notebook,
    pub add_ons: AddOns,
    pub cycles: u32,
    pub events: Events,
    /// The left team's, for the last step. The right one's is the opposite.
    pub reward: f32,
    pub ending: Option<Ending>,
}

impl Episode {
    pub fn seed(&self) -> u64 {
        self.conditions.settings.seed
    }

    pub fn next_seed(&self) -> u64 {
        Random::new(self.seed(), "next episode", 0, 0).below(1 << 53) as u64
    }

    /// `commands` are the agents'.
    pub fn step(&mut self, commands: &[Command]) {
        let (lead, mode) = (self.lead(), self.world.mode);
        let speech = self.decide(commands);
        self.events.begin_cycle(&self.world);
        self.serve_requests();
        let news = self.play_cycle(&speech);
        self.watch_for_charging();
        self.cycles = self.cycles.saturating_add(1);
        self.ending = self.find_ending(mode, &news);
        self.reward = match self.template.task.game {
            Game::Keepaway if ending::of_keepaway(&news).is_some() => 0.0,
            Game::Keepaway => 0.01,
            Game::Match | Game::Offence => (self.lead() - lead) as f32,
        };
    }

    /// With the server's modules called as functions.
    fn play_cycle(&mut self, speech: &[Speech]) -> Vec<News> {
        let (mut orders, mut actions) = ([None; PlayerId::COUNT], Vec::new());
        for Client { seat, .. } in &mut self.clients {
            let (handed_in, kind) = seat.hand_in(&self.world);
            orders[seat.id.index()] = Some(handed_in);
            actions.extend(kind.is_some().then_some(Action { player: seat.id, kind }));
        }
        let orders = orders.each_ref().map(Option::as_ref);
        let (mut plays, mut touches, mut news) = (Vec::new(), Vec::new(), Vec::new());
        self.spread(speech);
        self.world.begin_cycle();
        for phase in phases::CYCLE {
            let settings = &self.conditions.settings;
            match phase {
                phases::ACT if !actions.is_empty() => {
                    let actions = Vec::from_iter(&actions);
                    plays = fuss_soccer_field::act(&mut self.world, &actions, &orders, settings);
                }
                phases::REFEREE_BEFORE if !plays.is_empty() => {
                    news = self.judge(phase, &plays, judge::plays);
                }
                phases::FIELD => {
                    let collisions = fuss_soccer_field::step(&mut self.world, &orders, settings);
                    (touches, self.add_ons.evidence.contacts) =
                        (collisions.touches, collisions.contacts);
                }
                phases::REFEREE => news.extend(self.judge_step(&touches)),
                phases::PUBLISH => self.tell(&news, speech),
                // The players have decided before, and there are no coaches.
                _ => {}
            }
        }
        plays.extend(touches);
        self.add_ons.evidence.plays = plays;
        self.add_ons.evidence.news = news.iter().map(|it| self.world.news(it.clone())).collect();
        news
    }

    /// At the end of an episode of keepaway, the referee sets up the next one at once. That is undone.
    fn judge_step(&mut self, touches: &[Play]) -> Vec<News> {
        let moved = (self.template.task.game == Game::Keepaway).then(|| self.world.clone());
        let news = self.judge(phases::REFEREE, touches, judge::step);
        if let Some(moved) = moved.filter(|_| ending::of_keepaway(&news).is_some()) {
            self.world = moved;
        }
        news
    }

    fn judge(
        &mut self,
        phase: &str,
        plays: &[Play],
        hearing: impl FnOnce(&mut Court, &[&Play]),
    ) -> Vec<News> {
        self.events.note_plays(plays, &self.world, &self.notes);
        let news = self.hold_court(phase, |court| hearing(court, &Vec::from_iter(plays)));
        self.events.note_verdict(&self.world);
        news
    }

    fn hold_court(&mut self, phase: &str, hearing: impl FnOnce(&mut Court)) -> Vec<News> {
        let (world, notes) = (std::mem::take(&mut self.world), std::mem::take(&mut self.notes));
        let mut court = judge::open(world, notes, &self.conditions.settings, phase);
        hearing(&mut court);
        (self.world, self.notes) = (court.world, court.notes);
        court.news.into_iter().filter_map(|news| news.kind).collect()
    }

    fn lead(&self) -> i64 {
        i64::from(self.world.left.score) - i64::from(self.world.right.score)
    }
}
