//! Two modules that follow a match and change nothing in it, and the picture that shows their work.
//!
//! The analyst turns each cycle into incidents and totals, and the commentator puts incidents into
//! words.
//!
//! This crate is internal to FUSS, and any release may change it.
#![doc(hidden)]

mod attacks;
mod heat;
mod incidents;
mod remarks;
mod totals;

use fuss_sdk::{Cycle, Declaration, Module, Picture, Result, Table};
use fuss_soccer_model::blocks::*;
use fuss_soccer_model::incident::Kind;
use fuss_soccer_model::{Analysis, Incident, PlayMode, PlayerId, Settings, World, phases};

pub use crate::attacks::{Attacks, Goal};
pub use crate::heat::Cell;
pub use crate::totals::named_totals;

/// Takes in one cycle. The waits for kick-off are left out, as they are from a game log.
pub fn follow(analysis: &mut Analysis, world: &World, settings: &Settings) -> Vec<Incident> {
    if world.mode == PlayMode::BeforeKickOff {
        return Vec::new();
    }
    let incidents = incidents::detect(analysis, world, &settings.server);
    totals::count(analysis, world, &incidents);
    analysis.before = Some(incidents::before(world));
    incidents
}

/// The passer and the receiver, if it is a pass.
pub fn pass_in(incident: &Incident) -> Option<(PlayerId, PlayerId)> {
    incident.player.zip(incident.other).filter(|_| incident.kind() == Kind::Pass)
}

#[derive(serde::Deserialize)]
pub struct Analyst;

impl Module for Analyst {
    fn declare(&self, me: &mut Declaration) {
        let publish = me.join_phase(phases::placed(phases::PUBLISH)).reads(SETTINGS).reads(WORLD);
        publish.updates(ANALYSIS).updates(PASSES).updates(HEAT).writes(INCIDENTS);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let (world, mut analysis) = (cycle.download(WORLD)?, cycle.download(ANALYSIS)?.clone());
        for incident in follow(&mut analysis, world, cycle.download(SETTINGS)?) {
            if let Some((from, to)) = pass_in(&incident) {
                add_one(cycle, PASSES, from.index() * PlayerId::COUNT + to.index())?;
            }
            cycle.upload(INCIDENTS, incident)?;
        }
        Cell::occupied(world).try_for_each(|cell| add_one(cycle, HEAT, cell.key()))?;
        cycle.upload(ANALYSIS, analysis)
    }
}

fn add_one(cycle: &mut Cycle, table: Table<i64>, key: usize) -> Result {
    let count = cycle.download(table)?.get(key as u64).copied().unwrap_or(0);
    cycle.upload(table, (key as u64, count.saturating_add(1)))
}

#[derive(serde::Deserialize)]
pub struct Commentator;

impl Module for Commentator {
    /// Right after the analyst, so that the last whistle is not missed.
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(phases::placed(phases::PUBLISH)).reads(NEWS).writes(COMMENTARY);
        let comment = me.join_phase(phases::placed(phases::COMMENT)).wakes_on(INCIDENTS);
        comment.reads(WORLD).writes(COMMENTARY);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let remarks: Vec<_> = if cycle.phase() == phases::PUBLISH {
            cycle.download(NEWS)?.into_iter().filter_map(remarks::on_news).collect()
        } else {
            remarks::on_incidents(&cycle.download(INCIDENTS)?, cycle.download(WORLD)?)
        };
        remarks.into_iter().try_for_each(|remark| cycle.upload(COMMENTARY, remark))
    }
}

pub fn picture() -> Picture {
    Picture::new(&[
        ("main.js", include_str!("../picture/main.js")),
        ("style.css", include_str!("../picture/style.css")),
        ("match.js", include_str!("../picture/match.js")),
        ("markings.js", include_str!("../picture/markings.js")),
        ("pitch.js", include_str!("../picture/pitch.js")),
        ("panels.js", include_str!("../picture/panels.js")),
        ("thoughts.js", include_str!("../picture/thoughts.js")),
        ("maps.js", include_str!("../picture/maps.js")),
    ])
}
