//! What follows from the map's messages.

use crate::area::Kind;
use crate::{Agent, Area, Fire, Id, Map, Point, geometry};

impl Map {
    /// The road or building with this id.
    pub fn area(&self, id: Id) -> Option<&Area> {
        // Where ids have no gaps this saves a search, which in a large city misses the cache.
        let guess = self.areas.get(id.checked_sub(self.areas.first()?.id)? as usize);
        guess.filter(|area| area.id == id).or_else(|| {
            Some(&self.areas[self.areas.binary_search_by_key(&id, |area| area.id).ok()?])
        })
    }

    /// The platoon agent or centre with this id.
    pub fn agent(&self, id: Id) -> Option<&Agent> {
        let index = self.agents.binary_search_by_key(&id, |agent| agent.id).ok()?;
        Some(&self.agents[index])
    }

    /// The areas that are no roads, by id.
    pub fn buildings(&self) -> impl Iterator<Item = &Area> {
        self.areas.iter().filter(|area| area.kind().is_building())
    }
}

impl Area {
    /// Its corners, either way round.
    pub fn outline(&self) -> Vec<Point> {
        self.edges.iter().map(|edge| edge.start).collect()
    }

    /// In square metres.
    pub fn ground_area(&self) -> f64 {
        geometry::square_metres(&self.outline())
    }
}

impl Point {
    /// In millimetres.
    pub fn distance(self, other: Self) -> f64 {
        self.vector().distance(other.vector())
    }
}

impl Kind {
    /// All are, but roads and hydrants.
    pub fn is_building(self) -> bool {
        !matches!(self, Self::Road | Self::Hydrant)
    }
}

impl Fire {
    /// It is alight now, and not just warm, wet or burnt.
    pub fn is_burning(&self) -> bool {
        (1..=3).contains(&self.fieryness)
    }
}
