//! Who hears what, by voice and by radio.

use std::collections::BTreeMap;

use fuss_rescue_model::blocks::*;
use fuss_rescue_model::command::Order;
use fuss_rescue_model::geometry::Bounds;
use fuss_rescue_model::index::Index;
use fuss_rescue_model::radio_settings::{Channel, Noise};
use fuss_rescue_model::{BODIES_EDITION, Command, Heard, Hearing, Id, Map, Person, Speech, phases};
use fuss_sdk::{Cycle, Declaration, Module, Random, Result, Rows};

#[derive(serde::Deserialize)]
pub struct Radio;

impl Module for Radio {
    fn declare(&self, me: &mut Declaration) {
        let phase = me.join_phase(phases::placed(phases::WORK)).reads(SETTINGS).reads(MAP);
        phase.reads(HEEDED).reads(PEOPLE).updates(SUBSCRIPTIONS).updates(HEARINGS);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let (map, people, commands) =
            (cycle.download(MAP)?, cycle.download(PEOPLE)?, cycle.download(HEEDED)?);
        let channels = &cycle.download(SETTINGS)?.radio.channels;
        let mut air = Air::new(map, people, subscribe(cycle, &commands)?);
        let mut hearings = vec![Hearing::default(); map.agents.len()];
        let mut turns: Vec<_> = commands.chunk_by(|one, next| one.agent == next.agent).collect();
        if cycle.edition() >= BODIES_EDITION {
            turns.sort_by_cached_key(|said| turn_of(said[0].agent, people, cycle.seed()));
        }
        for said in turns {
            let speaker = said[0].agent;
            let mut random = None;
            for command in said {
                let Some(Order::Speak(speech)) = &command.order else { continue };
                let Some(channel) = channels.get(speech.channel as usize) else { continue };
                let random = random.get_or_insert_with(|| cycle.random("noise", speaker.into()));
                let hearers = air.carry(speaker, speech, channel);
                let Some(sent) = disturb(speech, channel.input, random) else { continue };
                for hearer in hearers {
                    let heard = disturb(&sent, channel.output, random);
                    hearings[hearer].messages.extend(heard.map(|speech| Heard { speaker, speech }));
                }
            }
        }
        let mut rows = map.agents.iter().zip(hearings);
        rows.try_for_each(|(agent, hearing)| {
            cycle.upload_if_changed(HEARINGS, agent.id.into(), hearing)
        })
    }
}

/// Who is early gets through a full band. In the league that goes by id, which centres have from
/// the map and people draw.
fn turn_of(speaker: Id, people: Rows<Person>, seed: u64) -> Option<usize> {
    people.get(speaker.into()).map(|_| Random::new(seed, "turn", speaker.into(), 0).below(1 << 30))
}

/// Takes this step's subscriptions, and returns each channel's listeners by their place in the map.
fn subscribe(cycle: &mut Cycle, commands: &[&Command]) -> Result<BTreeMap<u32, Vec<usize>>> {
    let (settings, before) = (&cycle.download(SETTINGS)?.radio, cycle.download(SUBSCRIPTIONS)?);
    let mut listeners = BTreeMap::<u32, Vec<usize>>::new();
    for (index, agent) in cycle.download(MAP)?.agents.iter().enumerate() {
        let most = if agent.role().is_centre() {
            settings.most_for_centres
        } else {
            settings.most_for_platoons
        };
        let later = &commands[commands.partition_point(|command| command.agent < agent.id)..];
        let own = later.iter().take_while(|command| command.agent == agent.id);
        let asked = own.fold(None, |last, command| match &command.order {
            Some(Order::Subscribe(wish)) if wish.channels.len() <= most as usize => Some(wish),
            _ => last,
        });
        if let Some(wish) = asked {
            cycle.upload_if_changed(SUBSCRIPTIONS, agent.id.into(), wish.clone())?;
        }
        for &channel in
            asked.or(before.get(agent.id.into())).into_iter().flat_map(|it| &it.channels)
        {
            let of_channel = listeners.entry(channel).or_default();
            of_channel.extend(Some(index).filter(|_| of_channel.last() != Some(&index)));
        }
    }
    Ok(listeners)
}

/// The channels in one step.
struct Air<'a> {
    map: &'a Map,
    people: Rows<'a, Person>,
    platoons: Index<usize>,
    listeners: BTreeMap<u32, Vec<usize>>,
    bytes_sent: BTreeMap<u32, usize>,
    times_spoken: BTreeMap<(u32, Id), u32>,
}

impl<'a> Air<'a> {
    fn new(map: &'a Map, people: Rows<'a, Person>, listeners: BTreeMap<u32, Vec<usize>>) -> Self {
        let bodies = map.agents.iter().enumerate().filter_map(|(index, agent)| {
            Some((Bounds::around(people.get(agent.id.into())?.at, 0.0), index))
        });
        let (bytes_sent, times_spoken) = Default::default();
        Self { map, people, platoons: Index::new(bodies), listeners, bytes_sent, times_spoken }
    }

    /// Returns who would hear it, but for noise.
    fn carry(&mut self, speaker: Id, speech: &Speech, channel: &Channel) -> Vec<usize> {
        let (size, most) = (speech.content.len(), channel.most_bytes as usize);
        match (channel.range.map(f64::from), self.people.get(speaker.into())) {
            _ if size == 0 => Vec::new(),
            (None, _) => {
                // What does not fit uses up the band all the same.
                let sent = self.bytes_sent.entry(speech.channel).or_default();
                *sent += size;
                self.listeners
                    .get(&speech.channel)
                    .filter(|_| *sent <= most)
                    .cloned()
                    .unwrap_or_default()
            }
            (Some(range), Some(&Person { at, .. })) if size <= most => {
                let times = self.times_spoken.entry((speech.channel, speaker)).or_default();
                *times += 1;
                let mut near = self.platoons.touching(Bounds::around(at, range));
                let body = |index: usize| self.people.get(self.map.agents[index].id.into());
                near.retain(|&index| {
                    *times <= channel.most_messages
                        && body(index).is_some_and(|it| it.at.distance(at) <= range)
                });
                near
            }
            (Some(_), _) => Vec::new(),
        }
    }
}

fn disturb(speech: &Speech, noise: Noise, random: &mut Random) -> Option<Speech> {
    if random.chance(noise.failure) {
        return None;
    }
    let content = if random.chance(noise.dropout) {
        Default::default()
    } else if noise.flip > 0.0 {
        let mut flips =
            || (0..8).fold(0, |bits, _| bits << 1 | u8::from(random.chance(noise.flip)));
        speech.content.iter().map(|byte| byte ^ flips()).collect()
    } else {
        speech.content.clone()
    };
    Some(Speech { channel: speech.channel, content })
}
