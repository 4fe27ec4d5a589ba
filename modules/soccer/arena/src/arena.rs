//! All the worlds of a batch, and the arrays that they fill.

use std::process;
use std::sync::Arc;

use fuss_sdk::Result;
use fuss_soccer_model::request::Kind;
use fuss_soccer_model::{PlayMode, PlayerId, Request, World};
use fuss_soccer_wire::logs::game::GameLog;
use fuss_soccer_wire::monitor::Format;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::command::Command;
use crate::episode::{Ending, Episode, Evidence};
use crate::interface::Interface;
use crate::state::{STATE_SIZE, put_state};
use crate::task::Task;
use crate::template::Template;

/// Fewer worlds than this are not worth handing to another thread.
const LEAST_PER_THREAD: usize = 4;

pub struct Arena {
    pub interface: Interface,
    pub agents: Vec<PlayerId>,
    worlds: Vec<Lane>,
    /// Zero for one for each core.
    threads: usize,
    /// With the id of the process that has made it.
    pool: Option<(ThreadPool, u32)>,
    keeps_frames: bool,
}

/// One world's episode, and its frames so far if those are kept.
struct Lane {
    episode: Episode,
    /// For the episodes after this one.
    next: Arc<Template>,
    frames: Vec<World>,
}

/// By world, and then by agent or player.
#[derive(Default)]
pub struct Outputs {
    pub observations: Vec<f32>,
    pub masks: Vec<bool>,
    pub states: Vec<f64>,
    /// Each agent's command: the number of its kind, and its arguments.
    pub deeds: Vec<f32>,
    pub rewards: Vec<f32>,
    pub endings: Vec<u8>,
    pub seeds: Vec<u64>,
    pub events: Vec<bool>,
    /// A player's index, or -1.
    pub last_touches: Vec<i8>,
}

impl Arena {
    /// World n has the task at `choices[n]`. Zero `threads` are one for each core.
    pub fn new(
        tasks: Vec<Task>,
        choices: &[usize],
        mut interface: Interface,
        threads: usize,
        keeps_frames: bool,
    ) -> Result<Self> {
        let agents = tasks.first().ok_or("there is no task. Give one.")?.agents.clone();
        interface.team_size =
            tasks.iter().map(Task::team_size).fold(interface.team_size, usize::max);
        let mut arena =
            Self { interface, agents, worlds: Vec::new(), threads, pool: None, keeps_frames };
        let templates =
            tasks.into_iter().map(|task| arena.template(task)).collect::<Result<Vec<_>>>()?;
        for (seed, &choice) in (0..).zip(choices) {
            let next = Arc::clone(templates.get(choice).ok_or("a world has no task")?);
            arena.worlds.push(Lane {
                episode: Episode::begin(&next, seed, None),
                next,
                frames: Vec::new(),
            });
        }
        Ok(arena)
    }

    fn template(&self, task: Task) -> Result<Arc<Template>> {
        let names =
            |agents: &[PlayerId]| Vec::from_iter(agents.iter().map(|id| id.name())).join(", ");
        if task.agents != self.agents {
            let (theirs, ours) = (names(&task.agents), names(&self.agents));
            Err(format!(
                "a task has the agents {theirs}, and the worlds have {ours}. Give all the same."
            ))?;
        }
        if let size = task.team_size()
            && size > self.interface.team_size
        {
            Err(format!("a task has a team of {size}. Make the worlds with team_size={size}."))?;
        }
        Ok(Arc::new(Template::new(task, self.interface.clone())))
    }

    /// For the chosen worlds, from their next episodes on.
    pub fn set_task(&mut self, task: Task, chosen: &[bool]) -> Result {
        let (template, lanes) = (self.template(task)?, self.worlds.iter_mut().zip(chosen));
        lanes
            .filter(|(_, is_chosen)| **is_chosen)
            .for_each(|(lane, _)| lane.next = Arc::clone(&template));
        Ok(())
    }

    /// That of a world's episode, and that of its next.
    pub fn tasks(&self, world: usize) -> [&Task; 2] {
        [&self.worlds[world].episode.template.task, &self.worlds[world].next.task]
    }

    /// For each world: whether to, its seed if not the next, and its finite state if any.
    pub fn reset(
        &mut self,
        chosen: &[bool],
        seeds: Option<&[u64]>,
        states: Option<&[f64]>,
    ) -> Outputs {
        self.advance(|index, Lane { episode, next, .. }| {
            let seed = seeds.map_or(episode.next_seed(), |seeds| seeds[index]);
            let state = states.map(|states| &states[index * STATE_SIZE..][..STATE_SIZE]);
            chosen[index]
                .then(|| *episode = Episode::begin(next, seed, state))
                .map(|()| Frames::Begin)
        })
    }

    /// A world whose episode has ended begins the next instead.
    pub fn step(&mut self, commands: &[Command]) -> Outputs {
        let agents = self.agents.len();
        self.advance(|index, Lane { episode, next, .. }| {
            if episode.ending.is_some() {
                *episode = Episode::begin(next, episode.next_seed(), None);
                return Some(Frames::Begin);
            }
            episode.step(&commands[index * agents..][..agents]);
            Some(Frames::GoOn)
        })
    }

    /// Ends the episodes of the chosen worlds, unless they have come to their end. Gives all endings.
    pub fn end(&mut self, chosen: &[bool]) -> Vec<u8> {
        for (Lane { episode, .. }, &is_chosen) in self.worlds.iter_mut().zip(chosen) {
            if is_chosen && matches!(episode.ending, None | Some(Ending::Cycles)) {
                episode.ending = Some(Ending::User);
            }
        }
        self.worlds.iter().map(|lane| lane.episode.ending.map_or(0, |it| it as u8)).collect()
    }

    pub fn snapshot(&self, world: usize) -> Vec<u8> {
        self.worlds[world].episode.snapshot()
    }

    /// A world is restored if it has a snapshot, which is of its episode's task or of its next.
    pub fn restore(
        &mut self,
        snapshots: &[Option<&[u8]>],
        seeds: Option<&[u64]>,
    ) -> Result<Outputs> {
        let restore = |(lane, snapshot): (&Lane, &Option<&[u8]>)| {
            let of = |template| snapshot.map(|bytes| Episode::restore(template, bytes)).transpose();
            of(&lane.episode.template).or_else(|_| of(&lane.next))
        };
        let restored =
            self.worlds.iter().zip(snapshots).map(restore).collect::<Result<Vec<_>>>()?;
        for (index, (lane, episode)) in self.worlds.iter_mut().zip(restored).enumerate() {
            let Some(episode) = episode else { continue };
            lane.episode = episode;
            seeds.inspect(|seeds| lane.episode.conditions.settings.seed = seeds[index]);
        }
        Ok(self.advance(|index, _| snapshots[index].map(|_| Frames::Begin)))
    }

    pub fn world(&self, index: usize) -> &World {
        &self.worlds[index].episode.world
    }

    /// For training the built-in team: by what those players have judged who chose what to do with
    /// the ball in a world's last step.
    pub fn signs(&self, world: usize) -> impl Iterator<Item = (PlayerId, &[f32])> {
        let clients = self.worlds[world].episode.clients.iter();
        let all = clients.filter_map(|it| Some((it.seat.id, it.brain.as_ref()?.signs())));
        all.filter(|(_, signs)| !signs.is_empty())
    }

    /// For added referees: the number of the step that a world has just made, and what that has sent.
    pub fn evidence(&self, world: usize) -> (u32, &Evidence) {
        let episode = &self.worlds[world].episode;
        (episode.cycles, &episode.add_ons.evidence)
    }

    /// An added referee's decision, which takes effect in the next step.
    pub fn request(&mut self, world: usize, request: Request) -> Result {
        use Kind::{Award, Card, ChangeMode, MoveBall, MovePlayer, Recover};
        let Some(
            kind @ (Award(_) | Card(_) | ChangeMode(_) | MoveBall(_) | MovePlayer(_) | Recover(_)),
        ) = request.kind
        else {
            return Err(
                "in training, a referee can ask only for award, card, change_mode, move_ball, \
                        move_player and recover."
                    .into(),
            );
        };
        self.worlds[world].episode.add_ons.requests.push(kind);
        Ok(())
    }

    /// Of a world's episode so far.
    pub fn game_log(&self, world: usize) -> String {
        let (Lane { episode, frames, .. }, mut text) = (&self.worlds[world], String::new());
        let settings = &episode.conditions.settings;
        let mut log = GameLog::begin(&mut text, Format::Text(5), settings, "");
        frames.iter().for_each(|frame| log.put_frame(&mut text, frame, settings));
        // A log without the last whistle counts as cut off.
        let end = World { mode: PlayMode::TimeOver, ..episode.world.clone() };
        log.put_frame(&mut text, &end, settings);
        log.end(&mut text, &episode.world, "000000000000");
        text
    }

    /// A forked process has none of its parent's threads. With none to be had, one does all the work.
    fn renew_pool(&mut self) {
        // Dropping it would wait for locks that those threads may have held.
        std::mem::forget(self.pool.take_if(|(_, maker)| *maker != process::id()));
        if self.pool.is_none() && self.threads != 1 && self.worlds.len() > LEAST_PER_THREAD {
            let pool = ThreadPoolBuilder::new().num_threads(self.threads).build();
            self.pool = pool.ok().map(|pool| (pool, process::id()));
        }
    }

    /// Changes and observes each world while it is in the processor's cache.
    fn advance(&mut self, change: impl Fn(usize, &mut Lane) -> Option<Frames> + Sync) -> Outputs {
        self.renew_pool();
        let (count, agents, keeps_frames) =
            (self.worlds.len(), self.agents.len(), self.keeps_frames);
        let [size, kinds, deed] =
            [self.interface.observation_size(), self.interface.kinds.len(), 3]
                .map(|it| agents * it);
        let mut out = Outputs {
            observations: vec![0.0; count * size],
            masks: vec![false; count * kinds],
            states: vec![0.0; count * STATE_SIZE],
            deeds: vec![0.0; count * deed],
            ..Outputs::default()
        };
        let parts = out.observations.chunks_mut(size).zip(out.masks.chunks_mut(kinds));
        let parts = parts.zip(out.states.chunks_mut(STATE_SIZE).zip(out.deeds.chunks_mut(deed)));
        let jobs = self.worlds.iter_mut().enumerate().zip(parts);
        let jobs = jobs.map(|((index, lane), ((observations, masks), (state, deeds)))| Job {
            index,
            lane,
            observations,
            masks,
            state,
            deeds,
        });
        let work = |job: Job| {
            if let Some(frames) = change(job.index, job.lane).filter(|_| keeps_frames) {
                if frames == Frames::Begin {
                    job.lane.frames.clear();
                }
                job.lane.frames.push(job.lane.episode.world.clone());
            }
            job.lane.episode.observe(job.observations, job.masks, job.deeds);
            put_state(&job.lane.episode.world, job.state);
        };
        match &self.pool {
            Some((pool, _)) => {
                let jobs = Vec::from_iter(jobs);
                pool.install(|| jobs.into_par_iter().with_max_len(LEAST_PER_THREAD).for_each(work));
            }
            None => jobs.for_each(work),
        }
        for Lane { episode, .. } in &self.worlds {
            let Episode { reward, events, ending, .. } = episode;
            out.rewards.extend(self.agents.iter().map(|id| id.side().pick(*reward, -reward)));
            out.endings.push(ending.map_or(0, |it| it as u8));
            out.seeds.push(episode.seed());
            out.events.extend(events.of_players.as_flattened());
            out.last_touches.push(events.last_touch.map_or(-1, |id| id.index() as i8));
        }
        out
    }
}

/// One world, and its parts of the outputs.
struct Job<'a> {
    index: usize,
    lane: &'a mut Lane,
    observations: &'a mut [f32],
    masks: &'a mut [bool],
    state: &'a mut [f64],
    deeds: &'a mut [f32],
}

/// What a change means for the frames that are kept of an episode.
#[derive(PartialEq)]
enum Frames {
    Begin,
    GoOn,
}
