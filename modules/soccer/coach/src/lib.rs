//! The coach module: who may coach, substitutions, and the limits and delays on coaches' messages.
//!
//! This crate is internal to FUSS, and any release may change it.
#![doc(hidden)]

mod advice;
mod substitution;

use fuss_sdk::{Channel, Cycle, Declaration, Module, Result};
use fuss_soccer_model::benches::Bench;
use fuss_soccer_model::blocks::*;
use fuss_soccer_model::news::answer::{self, Kind as Answer};
use fuss_soccer_model::request::{JoinCoach, Kind as Request};
use fuss_soccer_model::{Benches, News, PlayMode, Settings, Side, World, news, phases};

/// The module sleeps through most cycles, so it writes to itself while a message is waiting.
const REMINDERS: Channel<bool> = Channel::new("soccer.coach-reminders");

#[derive(serde::Deserialize)]
pub struct Coach;

impl Module for Coach {
    fn declare(&self, me: &mut Declaration) {
        for phase in [phases::COACH, phases::REQUEST_COACH] {
            let member = me.join_phase(phases::placed(phase)).reads(SETTINGS).reads(KICK_OFFS);
            let member = member.updates(WORLD).updates(BENCHES).writes(NEWS).writes(REMINDERS);
            match phase {
                phases::COACH => member.wakes_on(KICK_OFFS).wakes_on(REMINDERS),
                _ => member.reads(REQUESTS),
            };
        }
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let world = cycle.download(WORLD)?;
        let mut dugout = Dugout {
            world: world.clone(),
            benches: cycle.download(BENCHES)?.clone(),
            settings: cycle.download(SETTINGS)?,
            news: Vec::new(),
        };
        if cycle.download(KICK_OFFS)?.iter().any(|clock| clock.time == 0) {
            Side::BOTH.into_iter().for_each(|side| dugout.complete_line_up(side));
        }
        if cycle.phase() == phases::COACH {
            Side::BOTH.into_iter().for_each(|side| dugout.deliver_advice(side));
        } else {
            for request in cycle.download(REQUESTS)?.iter().filter_map(|r| r.kind.as_ref()) {
                if let Err(refusal) = dugout.serve(request) {
                    dugout.news.push(dugout.world.answer(refusal));
                }
            }
        }
        if Side::BOTH.into_iter().any(|side| !dugout.bench(side).queue.is_empty()) {
            cycle.upload(REMINDERS, true)?;
        }
        dugout.news.into_iter().try_for_each(|news| cycle.upload(NEWS, news))?;
        if dugout.world != *world {
            cycle.upload(WORLD, dugout.world)?;
        }
        cycle.upload(BENCHES, dugout.benches)
    }
}

struct Dugout<'a> {
    world: World,
    benches: Benches,
    settings: &'a Settings,
    news: Vec<News>,
}

type Served = std::result::Result<(), Answer>;

/// Refuses with one of rcssserver's errors, if `refused`.
fn error_if(refused: bool, code: &str) -> Served {
    if refused { Err(Answer::Error(code.into())) } else { Ok(()) }
}

/// Refuses with one of rcssserver's warnings, if `refused`.
fn warning_if(refused: bool, code: &str) -> Served {
    if refused { Err(Answer::Warning(code.into())) } else { Ok(()) }
}

impl Dugout<'_> {
    fn bench(&mut self, side: Side) -> &mut Bench {
        side.pick(&mut self.benches.left, &mut self.benches.right)
    }

    fn tell(&mut self, kind: news::Kind) {
        self.news.push(self.world.news(kind));
    }

    fn serve(&mut self, request: &Request) -> Served {
        match request {
            Request::JoinCoach(request) => self.admit_coach(request)?,
            Request::LeaveCoach(side) => self.bench(*side).has_coach = false,
            Request::JoinTrainer(_) => {
                let taken = std::mem::replace(&mut self.benches.has_trainer, true);
                error_if(taken, "already_have_offline_coach")?;
            }
            Request::LeaveTrainer(_) => self.benches.has_trainer = false,
            Request::Substitute(request) => self.substitute(request)?,
            Request::Advise(advice) => self.queue_advice(advice)?,
            Request::Announce(words) => self.tell(news::Kind::Announcement(words.clone())),
            Request::Graphic(tile) => {
                warning_if(self.world.mode != PlayMode::BeforeKickOff, "only_before_kick_off")?;
                self.tell(news::Kind::Graphic(tile.clone()));
            }
            Request::Language(language) => {
                let languages = &mut self.benches.languages;
                languages.retain(|known| known.player != language.player);
                languages.push(*language);
                languages.sort_by_key(|language| language.player);
                self.tell(news::Kind::Language(*language));
            }
            _ => {}
        }
        Ok(())
    }

    fn admit_coach(&mut self, JoinCoach { team, name }: &JoinCoach) -> Served {
        let side = self.world.side_named(team).ok_or(Answer::Error("no_such_team".into()))?;
        error_if(std::mem::replace(&mut self.bench(side).has_coach, true), "already_have_coach")?;
        self.world[side].coach_name.clone_from(name);
        let mut languages = self.benches.languages.clone();
        languages.retain(|language| self.world[language.player].on_pitch);
        self.news.push(self.world.answer(Answer::Coach(answer::Coach { side, languages })));
        Ok(())
    }
}
