//! One world, from a reset to the end of its episode.

mod snapshot;

use std::collections::BTreeMap;

use fuss_soccer_model::news::Kind as News;
use fuss_soccer_model::pitch::{self, Landmark, MARGIN, PITCH};
use fuss_soccer_model::request::Kind as Request;
use fuss_soccer_model::*;
use fuss_soccer_referee::{Court, judge};
use fuss_soccer_team::{Brain, Mind};
use fuss_soccer_wire::agent::{Agent, PROTOCOL};
use libfuss::{Random, Result};

use crate::command::Command;
use crate::senses::{Deeds, Scene};
use crate::state;
use crate::task::{Game, Task};

/// What all episodes of a task begin from.
pub struct Mould {
    pub task: Task,
    landmarks: Vec<Landmark>,
    brains: BTreeMap<PlayerId, Brain>,
}

impl Mould {
    pub fn new(task: Task) -> Result<Self> {
        let agreement = Brain::agree("", "")?;
        let mut briefing = fuss_soccer_wire::parameters::messages(&task.settings, PROTOCOL);
        briefing.push("(ok gaussian_see)".into());
        let brains = PlayerId::all().filter(|&id| task.has_brain(id)).filter_map(|id| {
            let greeting = format!("(init {} {} before_kick_off)", id.side(), id.number());
            let mut brain = Brain::admitted_by(&greeting, team_name(id.side()), &agreement, 0)?;
            briefing.iter().for_each(|message| _ = brain.receive(message));
            Some((id, brain))
        });
        Ok(Self {
            brains: brains.collect(),
            landmarks: pitch::landmarks(task.settings.server.goal_width),
            task,
        })
    }
}

fn team_name(side: Side) -> &'static str {
    side.pick("Left", "Right")
}

#[derive(Clone)]
pub struct Episode {
    pub world: World,
    /// With the episode's seed.
    pub settings: Settings,
    pub brains: BTreeMap<PlayerId, Brain>,
    notes: Notebook,
    cycles: u32,
    /// The left team's, for the last step. The right one's is the opposite.
    pub reward: f32,
    pub is_terminated: bool,
    pub is_truncated: bool,
}

impl Episode {
    pub fn begin(mould: &Mould, seed: u64, state: Option<&[f64]>) -> Self {
        let (task, mut episode) = (&mould.task, Self::blank(mould, seed));
        episode.line_up(task);
        let start = match task.game {
            Game::Match if !state.is_some_and(state::is_open_play) => Request::Start(Nothing {}),
            _ => Request::ChangeMode(PlayMode::PlayOn),
        };
        let news =
            episode.hold_court(phases::REQUEST_REFEREE, |court| judge::request(court, &start));
        if let Some(state) = state {
            state::place(&mut episode.world, state, task.settings.server.stamina_max);
        }
        episode.notes.last_ball = episode.world.ball.pos;
        episode.tell(mould, &news, &[]);
        episode
    }

    fn blank(mould: &Mould, seed: u64) -> Self {
        let mut settings = mould.task.settings.clone();
        settings.seed = seed;
        let (world, brains, notes) =
            (World::new(&settings), mould.brains.clone(), Notebook::default());
        Self {
            world,
            settings,
            brains,
            notes,
            cycles: 0,
            reward: 0.0,
            is_terminated: false,
            is_truncated: false,
        }
    }

    fn line_up(&mut self, task: &Task) {
        let (world, random) =
            (&mut self.world, &mut Random::new(self.settings.seed, "start", 0, 0));
        let spot = |x: f64, y: f64| PITCH.grown(MARGIN).clamp(Vec2::new(x, y));
        world.ball.pos = spot(task.ball.x.draw(random), task.ball.y.draw(random));
        for (&id, start) in &task.players {
            let (pos, ball) = (spot(start.x.draw(random), start.y.draw(random)), world.ball.pos);
            (world[id.side()].name, world[id.side()].size) =
                (team_name(id.side()).into(), id.number());
            let player = &mut world[id];
            (player.on_pitch, player.goalie, player.protocol) = (true, id.number() == 1, PROTOCOL);
            (player.pos, player.body) =
                (pos, wrap((ball - pos).angle() + start.facing.draw(random).to_radians()));
            player.head.synchronised = true;
            player.head.set_view_width(ViewWidth::Narrow);
        }
    }

    pub fn next_seed(&self) -> u64 {
        Random::new(self.settings.seed, "next episode", 0, 0).below(1 << 53) as u64
    }

    pub fn has_ended(&self) -> bool {
        self.is_terminated || self.is_truncated
    }

    /// The phases of one cycle, in the server's order. `commands` are the agents'.
    pub fn step(&mut self, mould: &Mould, commands: &[Command]) {
        let mut deeds = self.decide(&mould.task, commands);
        let (mut actions, mut speech) = (Vec::new(), Vec::new());
        for (player, it) in PlayerId::all().zip(&mut deeds) {
            actions.extend(it.action.map(|kind| Action { player, kind: Some(kind) }));
            speech.extend(it.words.take().map(|text| Speech { speaker: player, text }));
        }
        let (orders, lead) = (deeds.each_ref().map(|it| Some(&it.orders)), self.lead());
        self.world.begin_cycle();
        let mut news = Vec::new();
        if !actions.is_empty() {
            let plays = fuss_soccer_field::act(
                &mut self.world,
                &Vec::from_iter(&actions),
                &orders,
                &self.settings,
            );
            if !plays.is_empty() {
                news = self.hold_court(phases::REFEREE_BEFORE, |court| {
                    judge::plays(court, &Vec::from_iter(&plays))
                });
            }
        }
        let touches = fuss_soccer_field::step(&mut self.world, &orders, &self.settings).touches;
        // At the end of an episode of keepaway, the referee sets up the next one at once.
        let moved = (mould.task.game == Game::Keepaway).then(|| self.world.clone());
        news.extend(
            self.hold_court(phases::REFEREE, |court| judge::step(court, &Vec::from_iter(&touches))),
        );
        let is_lost = news.iter().any(|it| matches!(it, News::Episode(_)));
        if let Some(moved) = moved.filter(|_| is_lost) {
            self.world = moved;
        }
        self.conclude(&mould.task, (self.lead() - lead) as f32, is_lost);
        self.tell(mould, &news, &speech);
    }

    fn decide(&mut self, task: &Task, commands: &[Command]) -> [Deeds; PlayerId::COUNT] {
        let mut given = [None; PlayerId::COUNT];
        task.agents
            .iter()
            .zip(commands)
            .for_each(|(id, command)| given[id.index()] = Some(*command));
        std::array::from_fn(|index| {
            let (player, command) = (&self.world.players[index], given[index]);
            match (self.brains.get_mut(&player.id), command) {
                _ if !player.on_pitch => Deeds::default(),
                (Some(brain), _) => {
                    let mut behaviour = |mind: &Mind| task.carry_out(command, mind);
                    Deeds::of_text(
                        &brain.answer("(think)", &mut behaviour).unwrap_or_default(),
                        player,
                    )
                }
                (None, command) => {
                    command.map(|it| Deeds::of_action(it.raw(), player)).unwrap_or_default()
                }
            }
        })
    }

    fn hold_court(&mut self, phase: &str, hearing: impl FnOnce(&mut Court)) -> Vec<News> {
        let (world, notes) = (std::mem::take(&mut self.world), std::mem::take(&mut self.notes));
        let mut court = Court::new(world, notes, &self.settings, phase);
        hearing(&mut court);
        (self.world, self.notes) = (court.world, court.notes);
        court.news.into_iter().filter_map(|news| news.kind).collect()
    }

    fn lead(&self) -> i64 {
        i64::from(self.world.left.score) - i64::from(self.world.right.score)
    }

    fn conclude(&mut self, task: &Task, goals: f32, is_lost: bool) {
        let world = &self.world;
        let has_ball =
            |side| world.squad(side).any(|it| it.can_kick(world.ball.pos, &self.settings));
        let is_over = world.mode == PlayMode::TimeOver;
        (self.reward, self.is_terminated) = match task.game {
            Game::Match => (goals, is_over),
            Game::Offence => {
                let is_cleared =
                    world.ball.pos.x < 0.0 || has_ball(Side::Right) && !has_ball(Side::Left);
                (goals, is_cleared || world.mode != PlayMode::PlayOn)
            }
            Game::Keepaway => {
                (if is_lost { 0.0 } else { 0.01 }, is_lost || world.mode != PlayMode::PlayOn)
            }
        };
        self.cycles = self.cycles.saturating_add(1);
        self.is_truncated = !self.is_terminated && self.cycles >= task.cycles;
    }

    fn tell(&mut self, mould: &Mould, news: &[News], speech: &[Speech]) {
        let calls = Vec::from_iter(news.iter().filter_map(|news| match news {
            News::Call(call) if !self.brains.is_empty() => Some(call.clone()),
            _ => None,
        }));
        let (world, settings) = (&self.world, &self.settings);
        let scene = Scene { world, settings, landmarks: &mould.landmarks, calls: &calls, speech };
        self.brains
            .iter_mut()
            .filter(|it| world[*it.0].on_pitch)
            .for_each(|(&id, brain)| scene.tell(id, brain));
    }
}
