//! The keepaway log (`.kwy`): a line for each episode.

use fuss_soccer_model::news::Episode;
use fuss_soccer_model::{Settings, Side, World};

use crate::put;

const LEGEND: &str = "\
#
# Description of Fields:
# 1) Episode number
# 2) Start time in simulator steps (100ms)
# 3) End time in simulator steps (100ms)
# 4) Duration in simulator steps (100ms)
# 5) (o)ut of bounds / (t)aken away
#
";

pub fn put_header(out: &mut String, world: &World, settings: &Settings) {
    let [keepers, takers] = Side::BOTH.map(|side| world.squad(side).count());
    let (length, width) = (settings.server.keepaway_length, settings.server.keepaway_width);
    put!(out, "# Keepers: ", keepers, "\n# Takers:  ", takers, '\n');
    put!(out, "# Region:  ", length, " x ", width, '\n', LEGEND);
}

pub fn put_episode(out: &mut String, &Episode { number, start, taken }: &Episode, end: u32) {
    let (duration, ending) = (end.saturating_sub(start), if taken { 't' } else { 'o' });
    put!(out, number, '\t', start, '\t', end, '\t', duration, '\t', ending, '\n');
}
