//! What the players of a logged match would have observed, and what they did.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use fuss_sdk::Result;
use fuss_soccer_model::{Clock, PlayMode, PlayerId, Side, World};
use fuss_soccer_team::Action;
use fuss_soccer_wire::logs::reading::Received;
use fuss_soccer_wire::player_command;
use serde_json::{Map, json};

use crate::command::{Command, Kind};
use crate::episode::Episode;
use crate::interface::Interface;
use crate::state::{STATE_SIZE, put_state};
use crate::task::Task;
use crate::template::Template;

/// By frame, and then by player.
#[derive(Default)]
pub struct Demonstrations {
    pub players: Vec<PlayerId>,
    pub observations: Vec<f32>,
    pub masks: Vec<bool>,
    pub states: Vec<f64>,
    pub commands: Vec<f32>,
    /// What is wrong with either log.
    pub flaws: Vec<String>,
}

/// Each player's body command, by the time and the stoppage at which it was received.
struct Deeds(BTreeMap<(u32, u32), [Option<Action>; PlayerId::COUNT]>);

impl Demonstrations {
    /// `team` is a name or a side, and `None` is both.
    pub fn read(
        [game_log, command_log]: [&Path; 2],
        team: Option<&str>,
        interface: Interface,
        seed: u64,
    ) -> Result<Self> {
        let mut log = fuss_soccer_game_log::open(game_log)?;
        let (game_name, command_name) = (game_log.display(), command_log.display());
        while log.world.mode == PlayMode::BeforeKickOff {
            log.next_frame()
                .then_some(())
                .ok_or_else(|| format!("{game_name} ends before its kick-off"))?;
        }
        let (deeds, task) = (Deeds::read(command_log, &log.world)?, task_of(team, &log.world)?);
        let mut it = Self { players: task.agents.clone(), ..Self::default() };
        let template = Template::fixed(
            task,
            Interface { team_size: PlayerId::PER_SIDE.into(), ..interface },
            log.told.clone(),
        );
        let mut episode = Episode::at_frame(&Arc::new(template), seed, &log.world);
        let (mut kicks, mut uncommanded) = (0, 0);
        while log.next_frame() {
            let (world, next) = (&episode.world, &log.world);
            let Some(actions) = deeds.between(world.clock, next.clock) else {
                it.flaws
                    .push(format!("{command_name} is cut off after cycle {}", world.clock.time));
                break;
            };
            let command = |id: &PlayerId| Command::of(actions[id.index()].unwrap_or(Action::Wait));
            for id in PlayerId::all().filter(|&id| next[id].counts.kicks > world[id].counts.kicks) {
                (kicks, uncommanded) =
                    (kicks + 1, uncommanded + u32::from(command(&id).kind != Kind::Kick));
            }
            let commands = Vec::from_iter(it.players.iter().map(command));
            if !matches!(world.mode, PlayMode::BeforeKickOff | PlayMode::TimeOver) {
                it.note(&episode, &commands);
            }
            episode.watch(&commands, next);
            (log.news, log.speech) = Default::default();
        }
        if uncommanded * 2 > kicks {
            Err(format!(
                "{command_name} lacks most kicks of {game_name}. Give the command log of the same match."
            ))?;
        }
        it.flaws.extend(
            log.flaw().filter(|_| it.flaws.is_empty()).map(|flaw| format!("{game_name} {flaw}")),
        );
        Ok(it)
    }

    fn note(&mut self, episode: &Episode, commands: &[Command]) {
        let (interface, count) = (&episode.template.interface, commands.len());
        let observations = grown(&mut self.observations, count * interface.observation_size());
        let masks = grown(&mut self.masks, count * interface.kinds.len());
        episode.observe(observations, masks, &mut vec![0.0; 3 * count]);
        put_state(&episode.world, grown(&mut self.states, STATE_SIZE));
        self.commands.extend(commands.iter().flat_map(|command| command.numbers()));
    }
}

/// The new part.
fn grown<T: Clone + Default>(all: &mut Vec<T>, by: usize) -> &mut [T] {
    let start = all.len();
    all.resize(start + by, T::default());
    &mut all[start..]
}

fn task_of(team: Option<&str>, world: &World) -> Result<Task> {
    let side = |name: &str| {
        world.side_named(name).or(Side::from_name(name)).ok_or_else(|| {
            format!(
                "there is no team {name:?}. Give {:?}, {:?}, 'l' or 'r'.",
                world.left.name, world.right.name
            )
        })
    };
    let side = team.map(side).transpose()?;
    let agents = PlayerId::all().filter(|id| side.is_none_or(|side| side == id.side()));
    let players = Map::from_iter(agents.map(|id| (id.name().into(), json!({}))));
    Task::from_json(&json!({"game": "match", "players": players}).to_string())
}

impl Deeds {
    fn read(path: &Path, world: &World) -> Result<Self> {
        let mut deeds = BTreeMap::<_, [_; PlayerId::COUNT]>::new();
        fuss_soccer_game_log::read_commands(path, |Received { clock, team, number, text }| {
            let Some(id) = world.side_named(team).and_then(|side| PlayerId::new(side, number))
            else {
                return;
            };
            let deed: &mut Option<Action> =
                &mut deeds.entry((clock.time, clock.stoppage)).or_default()[id.index()];
            *deed = deed.or_else(|| player_command::parse(text).find_map(|it| Action::of(&it?)));
        })?;
        if deeds.is_empty() {
            let (name, [left, right]) = (path.display(), Side::BOTH.map(|side| &world[side].name));
            Err(format!(
                "{name} has no commands of {left} or {right}. Give the .rcl of the same match."
            ))?;
        }
        Ok(Self(deeds))
    }

    /// `None` after the last. A game log leaves out the wait for a kick-off, so its stoppages may be fewer.
    fn between(&self, now: Clock, next: Clock) -> Option<[Option<Action>; PlayerId::COUNT]> {
        let from = (now.time, now.stoppage);
        self.0.range(from..).next()?;
        let until = if next.time > now.time { (now.time, u32::MAX) } else { from };
        Some(self.0.range(from..=until).next_back().map(|it| *it.1).unwrap_or_default())
    }
}
