//! One world, from a reset to the end of its episode.

mod snapshot;

use std::collections::BTreeMap;

use fuss_sdk::{Random, Result};
use fuss_soccer_model::news::Kind as News;
use fuss_soccer_model::pitch::{self, Landmark, MARGIN, PITCH};
use fuss_soccer_model::request::Kind as Request;
use fuss_soccer_model::*;
use fuss_soccer_referee::{Court, judge};
use fuss_soccer_team::{Brain, Mind};
use fuss_soccer_wire::agent::{Agent, PROTOCOL};
use fuss_soccer_wire::player_command;

use crate::command::Command;
use crate::input::{Input, command_for};
use crate::senses::Scene;
use crate::state;
use crate::task::{Game, Task};

/// What all episodes of a task begin from.
pub struct Template {
    pub task: Task,
    landmarks: Vec<Landmark>,
    brains: BTreeMap<PlayerId, Brain>,
}

impl Template {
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

fn ends_keepaway(news: &[News]) -> bool {
    news.iter().any(|it| matches!(it, News::Episode(_)))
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
    pub fn begin(template: &Template, seed: u64, state: Option<&[f64]>) -> Self {
        let (task, mut episode) = (&template.task, Self::blank(template, seed));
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
        episode.tell(template, &news, &[]);
        episode
    }

    fn blank(template: &Template, seed: u64) -> Self {
        let mut settings = template.task.settings.clone();
        settings.seed = seed;
        let (world, brains, notes) =
            (World::new(&settings), template.brains.clone(), Notebook::default());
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

    /// One cycle, with the server's modules called as functions. `commands` are the agents'.
    pub fn step(&mut self, template: &Template, commands: &[Command]) {
        let (task, lead) = (&template.task, self.lead());
        let mut inputs = self.decide(task, commands);
        let (mut actions, mut speech) = (Vec::new(), Vec::new());
        for (player, input) in PlayerId::all().zip(&mut inputs) {
            actions.extend(input.intent.action.map(|kind| Action { player, kind: Some(kind) }));
            speech.extend(input.words.take().map(|text| Speech { speaker: player, text }));
        }
        let orders = inputs.each_ref().map(|input| Some(&input.intent.orders));
        let (mut plays, mut news) = (Vec::new(), Vec::new());
        self.world.begin_cycle();
        for phase in phases::CYCLE {
            match phase {
                phases::ACT if !actions.is_empty() => {
                    let actions = Vec::from_iter(&actions);
                    plays =
                        fuss_soccer_field::act(&mut self.world, &actions, &orders, &self.settings);
                }
                phases::REFEREE_BEFORE if !plays.is_empty() => {
                    news = self
                        .hold_court(phase, |court| judge::plays(court, &Vec::from_iter(&plays)));
                }
                phases::FIELD => {
                    plays =
                        fuss_soccer_field::step(&mut self.world, &orders, &self.settings).touches;
                }
                phases::REFEREE => news.extend(self.judge_step(task, &plays)),
                phases::PUBLISH => {
                    self.conclude(task, (self.lead() - lead) as f32, ends_keepaway(&news));
                    self.tell(template, &news, &speech);
                }
                // The players have decided above, and there are no coaches.
                _ => {}
            }
        }
    }

    /// At the end of an episode of keepaway, the referee sets up the next one at once. That is undone.
    fn judge_step(&mut self, task: &Task, touches: &[Play]) -> Vec<News> {
        let moved = (task.game == Game::Keepaway).then(|| self.world.clone());
        let news =
            self.hold_court(phases::REFEREE, |court| judge::step(court, &Vec::from_iter(touches)));
        if let Some(moved) = moved.filter(|_| ends_keepaway(&news)) {
            self.world = moved;
        }
        news
    }

    fn decide(&mut self, task: &Task, commands: &[Command]) -> [Input; PlayerId::COUNT] {
        let mut given = [None; PlayerId::COUNT];
        task.agents
            .iter()
            .zip(commands)
            .for_each(|(id, command)| given[id.index()] = Some(*command));
        let server = &self.settings.server;
        std::array::from_fn(|index| {
            let (player, command) = (&self.world.players[index], given[index]);
            match self.brains.get_mut(&player.id) {
                _ if !player.on_pitch => Input::default(),
                Some(brain) => {
                    let mut behaviour = |mind: &Mind| task.carry_out(command, mind);
                    let text = brain.answer("(think)", &mut behaviour).unwrap_or_default();
                    Input::new(player_command::parse(&text).flatten(), player, server)
                }
                None => Input::new(command.and_then(|it| command_for(it.raw())), player, server),
            }
        })
    }

    fn hold_court(&mut self, phase: &str, hearing: impl FnOnce(&mut Court)) -> Vec<News> {
        let (world, notes) = (std::mem::take(&mut self.world), std::mem::take(&mut self.notes));
        let mut court = judge::open(world, notes, &self.settings, phase);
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

    fn tell(&mut self, template: &Template, news: &[News], speech: &[Speech]) {
        let calls = Vec::from_iter(news.iter().filter_map(|news| match news {
            News::Call(call) if !self.brains.is_empty() => Some(call.clone()),
            _ => None,
        }));
        let (world, settings) = (&self.world, &self.settings);
        let scene =
            Scene { world, settings, landmarks: &template.landmarks, calls: &calls, speech };
        self.brains
            .iter_mut()
            .filter(|it| world[*it.0].on_pitch)
            .for_each(|(&id, brain)| scene.tell(id, brain));
    }
}
