//! Which agents a module plays or serves.

use std::num::NonZeroUsize;

use serde::Deserialize;

use crate::{Agent, Map, Role};

/// A platoon and its centres.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Service {
    Ambulance,
    Fire,
    Police,
}

impl Service {
    pub const ALL: [Self; 3] = [Self::Ambulance, Self::Fire, Self::Police];

    fn of(role: Role) -> Option<Self> {
        match role {
            Role::Civilian => None,
            Role::AmbulanceTeam | Role::AmbulanceCentre => Some(Self::Ambulance),
            Role::FireBrigade | Role::FireStation => Some(Self::Fire),
            Role::PoliceForce | Role::PoliceOffice => Some(Self::Police),
        }
    }
}

/// Such as "2/3": the second of three equal parts.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Share {
    part: usize,
    parts: NonZeroUsize,
}

impl Share {
    pub const WHOLE: Self = Self { part: 1, parts: NonZeroUsize::MIN };
}

impl TryFrom<String> for Share {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let share = text.split_once('/').and_then(|(part, parts)| {
            Some(Self { part: part.trim().parse().ok()?, parts: parts.trim().parse().ok()? })
        });
        share
            .filter(|share| (1..=share.parts.get()).contains(&share.part))
            .ok_or("give a part and the number of parts, as in \"2/3\"")
    }
}

/// The agents of these services are dealt out in the order of their ids.
pub fn select(map: &Map, services: &[Service], share: Share) -> Vec<Agent> {
    let serves = |agent: &&Agent| Service::of(agent.role()).is_some_and(|s| services.contains(&s));
    map.agents
        .iter()
        .filter(serves)
        .skip(share.part - 1)
        .step_by(share.parts.get())
        .copied()
        .collect()
}
