//! The game log (`.rcg`): a record on each line, or a JSON array of them.

use fuss_soccer_model::{Clock, Graphic, PlayMode, Settings, Side, World};

use crate::monitor::Format;
use crate::monitor::notes::{self, Board};
use crate::monitor::show::{Viewer, put_show};
use crate::{VERSION, put};

/// Remembers what has been written, since the mode and the score are logged only as they change.
pub struct GameLog {
    format: Format,
    mode: Option<PlayMode>,
    /// Each team's name, goals, and penalties taken.
    teams: [(String, u32, u32); 2],
    has_final_frame: bool,
}

impl GameLog {
    /// `started` is the local time in the form of ISO 8601.
    pub fn begin(out: &mut String, format: Format, settings: &Settings, started: &str) -> Self {
        match format {
            Format::Text(protocol) => put!(out, "ULG", protocol + 1, '\n'),
            Format::Json => {
                put!(out, "[\n{\"version\":\"", VERSION, "\"},\n");
                put!(out, "{\"timestamp\":\"", started, "\"}");
            }
        }
        let log = Self { format, mode: None, teams: Default::default(), has_final_frame: false };
        format.parameters(settings).iter().for_each(|record| log.put(out, record));
        log
    }

    /// Nothing is logged of the waits for kick-off, and only one frame once time is over.
    pub fn put_frame(&mut self, out: &mut String, world: &World, settings: &Settings) {
        match world.mode {
            PlayMode::BeforeKickOff => return,
            PlayMode::TimeOver if self.has_final_frame => return,
            PlayMode::TimeOver => self.has_final_frame = true,
            _ => {}
        }
        if self.mode.replace(world.mode) != Some(world.mode) {
            self.put(out, &notes::play_mode(world, self.format));
        }
        let teams = Side::BOTH.map(|side| &world[side]);
        let teams = teams.map(|team| (team.name.clone(), team.score, team.penalties_taken));
        if teams != self.teams {
            self.teams = teams;
            self.put(out, &notes::teams(world, self.format));
        }
        self.put_with(out, |out| put_show(out, world, settings, self.format, Viewer::Log));
    }

    pub fn put_message(&self, out: &mut String, text: &str, board: Board, clock: Clock) {
        self.put(out, &notes::message(text, board, clock, self.format));
    }

    pub fn put_graphic(&self, out: &mut String, tile: &Graphic, clock: Clock) {
        self.put(out, &notes::graphic(tile, clock, self.format));
    }

    /// `started` is the local time as `%Y%m%d%H%M`.
    pub fn end(self, out: &mut String, world: &World, started: &str) {
        let result = format!("(result {started} {})", super::result::title(world));
        self.put_message(out, &result, Board::Messages, world.clock);
        self.put(out, &notes::teams(world, self.format));
        if self.format == Format::Json {
            out.push_str("\n]\n");
        }
    }

    fn put(&self, out: &mut String, record: &str) {
        self.put_with(out, |out| out.push_str(record));
    }

    fn put_with(&self, out: &mut String, put_record: impl FnOnce(&mut String)) {
        let (before, after) = if self.format == Format::Json { (",\n", "") } else { ("", "\n") };
        out.push_str(before);
        put_record(out);
        out.push_str(after);
    }
}

#[cfg(test)]
mod tests {
    use PlayMode::*;

    use super::*;
    use crate::monitor::example;

    fn log_of_a_match(format: Format) -> String {
        let ((mut world, settings), mut out) = (example(), String::new());
        let mut log = GameLog::begin(&mut out, format, &settings, "2026-01-02T03:04:05+0000");
        for mode in [BeforeKickOff, PlayOn, PlayOn, TimeOver, TimeOver] {
            (world.clock, world.mode) = (world.clock.ticked(), mode);
            log.put_frame(&mut out, &world, &settings);
        }
        log.end(&mut out, &world, "202601020304");
        out
    }

    #[test]
    fn only_play_and_changes_are_logged() {
        let log = log_of_a_match(Format::Text(5));
        assert!(log.starts_with("ULG6\n(server_param "));
        let records = log.lines().skip(21).map(|line| line.split(" ((b)").next().unwrap());
        assert_eq!(
            records.collect::<Vec<_>>(),
            [
                "(playmode 9 play_on)",
                "(team 9 Left null 1 0)",
                "(show 9",
                "(show 10",
                "(playmode 11 time_over)",
                "(show 11",
                "(msg 12 1 \"(result 202601020304 Left_1-vs-null)\")",
                "(team 12 Left null 1 0)",
            ]
        );
    }

    #[test]
    fn a_json_log_is_one_array() {
        let log = log_of_a_match(Format::Json);
        assert_eq!(serde_json::from_str::<Vec<serde_json::Value>>(&log).unwrap().len(), 30);
    }
}
