//! Random runs of timers, events, adjuncts, delays and loops. Times are milliseconds.

use std::collections::BTreeMap;

use libfuss::Random;

use super::role::{BLOCKS, Part, Place, ROWS, Role, TRACES};

pub const CHANNELS: [usize; 2] = [TRACES + 1, TRACES + 2];
pub const STEPS: u64 = 40;
pub const MOST_ROUNDS: usize = 60;

#[derive(Clone, Debug, Default)]
pub struct Graph {
    pub seed: u64,
    /// That with id 3 is the module `m3`.
    pub roles: Vec<Role>,
    pub delays: BTreeMap<usize, Delay>,
    /// Each with its modules.
    pub loops: Vec<Vec<usize>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Delay {
    pub by: u64,
    pub jitter: u64,
    pub loss: f64,
}

impl Graph {
    /// Only loops whose numbers are not whole are accelerated.
    pub fn draw(seed: u64, is_whole: bool) -> Self {
        let dice = &mut Random::new(seed, "graph", 0, 0);
        let (count, mut places) = (2 + dice.below(4), BTreeMap::new());
        let mut loops = vec![Vec::new(); dice.below(3)];
        let mut roles = Vec::new();
        for id in 0..count {
            let own_loop = Some(dice.below(loops.len() + 1)).filter(|&it| it < loops.len());
            let own_loop = own_loop.or((id < 2 && !loops.is_empty()).then_some(0));
            own_loop.inspect(|&index| loops[index].push(id));
            // Two loops may not send on one channel.
            let channel = CHANNELS[own_loop.unwrap_or_else(|| dice.below(2))];
            let mut parts = Vec::from_iter((0..=dice.below(2)).map(|index| {
                let (phase, place) = draw_phase(&mut places, dice);
                let sources = (0..2 * count).chain([ROWS]).chain(CHANNELS);
                let reads = some_of(sources, 0.4, dice);
                let share = if matches!(place, Place::Event { .. }) { 0.4 } else { 0.1 };
                let wakes_on = some_of(reads.iter().copied(), share, dice);
                // Now and then a value has writers in two phases.
                let value = if index == 1 && dice.chance(0.2) { 2 * id } else { 2 * id + index };
                let writes =
                    [vec![value], some_of([ROWS, channel].into_iter(), 0.5, dice)].concat();
                Part { phase, place, reads, wakes_on, writes, sets_alarms: false }
            }));
            parts.dedup_by(|a, b| a.phase == b.phase);
            let is_event = |part: &Part| matches!(part.place, Place::Event { .. });
            let events = parts.iter().filter(|part| is_event(part)).count();
            parts.iter_mut().for_each(|part| part.sets_alarms = is_event(part) || events == 1);
            let rows = some_of(0..count, 0.2, dice).into_iter().map(|key| key as u64).collect();
            roles.push(Role {
                id: id as u64,
                rows,
                parts,
                has_private_state: dice.chance(0.5),
                is_whole,
            });
        }
        let parts = roles.iter().flat_map(|role| &role.parts);
        let delayed = some_of(parts.flat_map(|part| part.writes.iter().copied()), 0.15, dice);
        let delays = delayed.into_iter().map(|block| {
            let by = dice.below(5) as u64;
            let (jitter, loss) = (by * dice.below(3) as u64 / 2, [0.0, 0.0, 0.3][dice.below(3)]);
            (block, Delay { by, jitter, loss })
        });
        loops.retain(|modules| !modules.is_empty());
        Self { seed, delays: delays.collect(), roles, loops }
    }

    /// `more` is further parameters for a module of that name.
    pub fn scenario(&self, more: impl Fn(&str) -> String) -> String {
        let mut text = format!("seed = {}\nsteps = {STEPS}\n", self.seed);
        for role in &self.roles {
            let (name, json) = (format!("m{}", role.id), serde_json::to_string(role).unwrap());
            let parameters = format!("role = '{json}'\n{}", more(&name));
            text += &format!(
                "[modules.{name}]\nkind = 'puppet'\nblocks.trace = 'trace{}'\n[modules.{name}.parameters]\n{parameters}\n",
                role.id
            );
        }
        for (&block, Delay { by, jitter, loss }) in &self.delays {
            let name = BLOCKS[block];
            text += &format!(
                "[delays.{name}]\nby = '{by}ms'\njitter = '{jitter}ms'\nloss = {loss:?}\n"
            );
        }
        for (index, modules) in self.loops.iter().enumerate() {
            let modules = Vec::from_iter(modules.iter().map(|id| format!("m{id}")));
            let accelerate = !self.roles[0].is_whole;
            text += &format!(
                "[loops.l{index}]\nmodules = {modules:?}\nlimit = {MOST_ROUNDS}\naccelerate = {accelerate}\n"
            );
        }
        text
    }
}

fn some_of(items: impl Iterator<Item = usize>, share: f64, dice: &mut Random) -> Vec<usize> {
    items.filter(|_| dice.chance(share)).collect()
}

/// A new one, or one that another module has joined.
fn draw_phase(places: &mut BTreeMap<String, Place>, dice: &mut Random) -> (String, Place) {
    let name = char::from(b'a' + dice.below(7) as u8).to_string();
    let priority = [-1, 0, 0, 0, 1][dice.below(5)];
    let roots = places.iter().filter(|(_, place)| !matches!(place, Place::Adjunct { .. }));
    let roots = Vec::from_iter(roots.map(|(name, _)| name.clone()));
    let place = match dice.below(8) {
        0..2 if !roots.is_empty() => Place::Adjunct {
            mother: roots[dice.below(roots.len())].clone(),
            after: dice.chance(0.6),
        },
        0..5 => Place::Timer {
            interval: 1 + dice.below(4) as u64,
            offset: dice.below(3) as u64,
            priority,
        },
        _ => Place::Event { priority },
    };
    (name.clone(), places.entry(name).or_insert(place).clone())
}
