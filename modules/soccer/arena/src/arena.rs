//! All the worlds of a batch, and the arrays that they fill.

use fuss_sdk::Result;
use fuss_soccer_model::{PlayMode, World};
use fuss_soccer_wire::logs::game::GameLog;
use fuss_soccer_wire::monitor::Format;
use rayon::prelude::*;

use crate::command::Command;
use crate::episode::{Episode, Template};
use crate::observation;
use crate::state::{STATE_SIZE, put_state};
use crate::task::Task;

/// Fewer worlds than this are not worth handing to another thread.
const LEAST_PER_THREAD: usize = 4;

pub struct Arena {
    template: Template,
    worlds: Vec<Lane>,
    /// `None` for one thread.
    pool: Option<rayon::ThreadPool>,
    keeps_frames: bool,
}

/// One world's episode, and its frames so far if those are kept.
struct Lane {
    episode: Episode,
    frames: Vec<World>,
}

/// By world, and then by agent.
pub struct Outputs {
    pub observations: Vec<f32>,
    pub masks: Vec<bool>,
    pub states: Vec<f64>,
    pub rewards: Vec<f32>,
    pub terminated: Vec<bool>,
    pub truncated: Vec<bool>,
    pub seeds: Vec<u64>,
}

impl Arena {
    /// Zero `threads` are one for each core.
    pub fn new(task: Task, worlds: usize, threads: usize, keeps_frames: bool) -> Result<Self> {
        let template = Template::new(task)?;
        let lane =
            |seed| Lane { episode: Episode::begin(&template, seed, None), frames: Vec::new() };
        let pool = (threads != 1 && worlds > LEAST_PER_THREAD)
            .then(|| rayon::ThreadPoolBuilder::new().num_threads(threads).build());
        Ok(Self {
            worlds: (0..worlds as u64).map(lane).collect(),
            template,
            pool: pool.transpose()?,
            keeps_frames,
        })
    }

    /// For each world: whether to, its seed if not the next, and its finite state if any.
    pub fn reset(
        &mut self,
        chosen: &[bool],
        seeds: Option<&[u64]>,
        states: Option<&[f64]>,
    ) -> Outputs {
        self.advance(|index, episode, template| {
            let seed = seeds.map_or(episode.next_seed(), |seeds| seeds[index]);
            let state = states.map(|states| &states[index * STATE_SIZE..][..STATE_SIZE]);
            chosen[index]
                .then(|| *episode = Episode::begin(template, seed, state))
                .map(|()| Frames::Begin)
        })
    }

    /// A world whose episode has ended begins the next instead.
    pub fn step(&mut self, commands: &[Command]) -> Outputs {
        self.advance(|index, episode, template| {
            if episode.has_ended() {
                *episode = Episode::begin(template, episode.next_seed(), None);
                return Some(Frames::Begin);
            }
            let agents = template.task.agents.len();
            episode.step(template, &commands[index * agents..][..agents]);
            Some(Frames::GoOn)
        })
    }

    pub fn snapshot(&self, world: usize) -> Vec<u8> {
        self.worlds[world].episode.snapshot()
    }

    pub fn restore(&mut self, snapshot: &[u8], chosen: &[bool]) -> Result<Outputs> {
        let saved = Episode::restore(&self.template, snapshot)?;
        Ok(self.advance(|index, episode, _| {
            chosen[index].then(|| episode.clone_from(&saved)).map(|()| Frames::Begin)
        }))
    }

    /// Of a world's episode so far.
    pub fn game_log(&self, world: usize) -> String {
        let (Lane { episode, frames }, mut text) = (&self.worlds[world], String::new());
        let mut log = GameLog::begin(&mut text, Format::Text(5), &episode.settings, "");
        frames.iter().for_each(|frame| log.put_frame(&mut text, frame, &episode.settings));
        // A log without the last whistle counts as cut off.
        let end = World { mode: PlayMode::TimeOver, ..episode.world.clone() };
        log.put_frame(&mut text, &end, &episode.settings);
        log.end(&mut text, &episode.world, "000000000000");
        text
    }

    /// Changes and observes each world while it is in the processor's cache.
    fn advance(
        &mut self,
        change: impl Fn(usize, &mut Episode, &Template) -> Option<Frames> + Sync,
    ) -> Outputs {
        let (template, count, keeps_frames) =
            (&self.template, self.worlds.len(), self.keeps_frames);
        let task = &template.task;
        let (agents, size) = (task.agents.len(), task.observation_size());
        let mut observations = vec![0.0; count * agents * size];
        let (mut masks, mut states) =
            (vec![false; count * agents * Command::KINDS], vec![0.0; count * STATE_SIZE]);
        let parts =
            observations.chunks_mut(agents * size).zip(masks.chunks_mut(agents * Command::KINDS));
        let jobs = self.worlds.iter_mut().zip(parts).zip(states.chunks_mut(STATE_SIZE)).enumerate();
        let jobs = jobs.map(|(index, ((lane, (observations, masks)), state))| Job {
            index,
            lane,
            observations,
            masks,
            state,
        });
        let work = |Job { index, lane, observations, masks, state }: Job| {
            if let Some(frames) =
                change(index, &mut lane.episode, template).filter(|_| keeps_frames)
            {
                if frames == Frames::Begin {
                    lane.frames.clear();
                }
                lane.frames.push(lane.episode.world.clone());
            }
            lane.episode.observe(task, observations, masks);
            put_state(&lane.episode.world, state);
        };
        match &self.pool {
            Some(pool) => {
                let jobs = Vec::from_iter(jobs);
                pool.install(|| jobs.into_par_iter().with_min_len(LEAST_PER_THREAD).for_each(work));
            }
            None => jobs.for_each(work),
        }
        let episodes = || self.worlds.iter().map(|lane| &lane.episode);
        let rewards = |it: &Episode| {
            let reward = it.reward;
            task.agents.iter().map(move |id| id.side().pick(reward, -reward))
        };
        Outputs {
            observations,
            masks,
            states,
            rewards: episodes().flat_map(rewards).collect(),
            terminated: episodes().map(|it| it.is_terminated).collect(),
            truncated: episodes().map(|it| it.is_truncated).collect(),
            seeds: episodes().map(|it| it.settings.seed).collect(),
        }
    }
}

/// One world, and its parts of the outputs.
struct Job<'a> {
    index: usize,
    lane: &'a mut Lane,
    observations: &'a mut [f32],
    masks: &'a mut [bool],
    state: &'a mut [f64],
}

/// What a change means for the frames that are kept of an episode.
#[derive(PartialEq)]
enum Frames {
    Begin,
    GoOn,
}

impl Episode {
    fn observe(&self, task: &Task, observations: &mut [f32], masks: &mut [bool]) {
        let size = observations.len() / task.agents.len();
        let parts = observations.chunks_mut(size).zip(masks.chunks_mut(Command::KINDS));
        for (id, (out, mask)) in task.agents.iter().zip(parts) {
            match self.brains.get(id).filter(|_| task.is_noisy) {
                Some(brain) => observation::of_beliefs(brain.world(), task, out, mask),
                None => observation::of_truth(&self.world, *id, &self.settings, task, out, mask),
            }
        }
    }
}
