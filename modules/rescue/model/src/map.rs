//! What follows from the map's messages.

use crate::area::Kind;
use crate::{Agent, Area, Fire, Id, Map, Point, geometry};

impl Map {
    pub fn area(&self, id: Id) -> Option<&Area> {
        self.areas.binary_search_by_key(&id, |area| area.id).ok().map(|index| &self.areas[index])
    }

    pub fn agent(&self, id: Id) -> Option<&Agent> {
        let index = self.agents.binary_search_by_key(&id, |agent| agent.id).ok()?;
        Some(&self.agents[index])
    }

    pub fn buildings(&self) -> impl Iterator<Item = &Area> {
        self.areas.iter().filter(|area| area.kind().is_building())
    }
}

impl Area {
    pub fn outline(&self) -> Vec<Point> {
        self.edges.iter().map(|edge| edge.start).collect()
    }

    /// In square metres.
    pub fn ground_area(&self) -> f64 {
        geometry::square_metres(&self.outline())
    }
}

impl Kind {
    pub fn is_building(self) -> bool {
        !matches!(self, Self::Road | Self::Hydrant)
    }
}

impl Fire {
    pub fn is_burning(&self) -> bool {
        (1..=3).contains(&self.fieryness)
    }
}
