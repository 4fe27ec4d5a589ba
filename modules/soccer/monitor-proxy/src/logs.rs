//! Which logs a match keeps, and what goes into each.

use std::sync::Arc;

use fuss_sdk::Result;
use fuss_soccer_model::news::Kind;
use fuss_soccer_model::settings::ServerOptions;
use fuss_soccer_model::{Clock, News, PlayMode, Settings, Transcript, World};
use fuss_soccer_wire::logs::game::GameLog;
use fuss_soccer_wire::logs::{keepaway, put_text_line, result};
use fuss_soccer_wire::monitor::notes::Board;
use fuss_soccer_wire::monitor::{Format, comms, one_line};
use jiff::ZonedDateTime;

use crate::log_file::{LogFile, Naming};

pub struct Logs {
    settings: Arc<Settings>,
    game: Option<(GameLog, LogFile)>,
    text: Option<LogFile>,
    keepaway: Option<LogFile>,
}

impl Logs {
    pub fn open(settings: Arc<Settings>, started: &ZonedDateTime, resumed: bool) -> Result<Self> {
        let server = &settings.server;
        let date = date(server, started)?;
        let [game, text, keepaway] = namings(server, &date);
        let create = |naming| LogFile::create(naming, resumed);

        let game = server.game_logging.then(|| -> Result<_> {
            let (format, mut file) = (game_log_format(server)?, create(&game)?);
            let started = started.strftime("%FT%T%z").to_string();
            Ok((GameLog::begin(&mut file.text, format, &settings, &started), file))
        });
        let game = game.transpose()?;
        let text = server.text_logging.then(|| create(&text)).transpose()?;
        let logs_keepaway = server.keepaway && server.keepaway_logging;
        let keepaway = logs_keepaway.then(|| create(&keepaway)).transpose()?;
        Ok(Self { settings, game, text, keepaway })
    }

    pub fn are_open(&self) -> bool {
        self.game.is_some() || self.text.is_some() || self.keepaway.is_some()
    }

    pub fn want_transcripts(&self) -> bool {
        self.text.is_some() || self.game.is_some() && self.settings.server.record_messages
    }

    pub fn transcript(&mut self, Transcript { clock, lines }: &Transcript, world: &World) {
        for line in lines {
            let line = format!("Recv {line}");
            self.text_line(&line, *clock);
            self.record_command(&line, *clock, world);
        }
    }

    pub fn speech(&mut self, words: &str, clock: Clock, world: &World) {
        if !matches!(world.mode, PlayMode::BeforeKickOff | PlayMode::TimeOver) {
            self.record(words, Board::Messages, clock);
        }
    }

    pub fn news(&mut self, news: &News, world: &World) {
        let clock = news.clock;
        match (&news.kind, comms::spoken(news), &mut self.keepaway) {
            (Some(Kind::Call(_)), Some(words), _) => {
                self.text_line(&words, clock);
                self.record(&words, Board::Messages, clock);
            }
            (_, Some(words), _) => self.speech(&words, clock, world),
            (Some(Kind::Substitution(change)), ..) => {
                self.record_command(&comms::substitution(change), clock, world);
            }
            (Some(Kind::Graphic(tile)), ..) => {
                if let Some((log, file)) = &mut self.game {
                    log.put_graphic(&mut file.text, tile, clock);
                }
            }
            (Some(Kind::Keepaway(_)), _, Some(file)) => {
                keepaway::put_header(&mut file.text, world, &self.settings);
            }
            (Some(Kind::Episode(episode)), _, Some(file)) => {
                keepaway::put_episode(&mut file.text, episode, clock.time);
            }
            _ => {}
        }
    }

    pub fn frame(&mut self, world: &World) {
        if let Some((log, file)) = &mut self.game {
            log.put_frame(&mut file.text, world, &self.settings);
        }
    }

    /// Hands a phase's text to the system, so that a log can be followed as it grows.
    pub fn write(&mut self) {
        let game = self.game.as_mut().map(|(_, file)| file);
        game.into_iter().chain(&mut self.text).chain(&mut self.keepaway).for_each(LogFile::write);
    }

    /// Says what is wrong with each that is not whole.
    pub fn finish(self, world: &World, started: &ZonedDateTime) -> Vec<String> {
        let game = self.game.map(|(log, mut file)| {
            log.end(&mut file.text, world, &started.strftime("%Y%m%d%H%M").to_string());
            file
        });
        let files = [game, self.text, self.keepaway].into_iter().flatten();
        files.filter_map(|file| file.finish(&result::title(world)).err()).collect()
    }

    fn text_line(&mut self, line: &str, clock: Clock) {
        if let Some(file) = &mut self.text {
            put_text_line(&mut file.text, clock, line);
        }
    }

    fn record_command(&mut self, text: &str, clock: Clock, world: &World) {
        if world.mode != PlayMode::TimeOver {
            self.record(text, Board::Log, clock);
        }
    }

    fn record(&mut self, text: &str, board: Board, clock: Clock) {
        if let Some((log, file)) = &mut self.game
            && self.settings.server.record_messages
        {
            log.put_message(&mut file.text, text, board, clock);
        }
    }
}

fn game_log_format(server: &ServerOptions) -> Result<Format> {
    let version = server.game_log_version;
    Format::of_game_log(version).ok_or_else(|| {
        let what = if version > 0 { "a binary format, which is not supported" } else { "unknown" };
        format!("server::game_log_version={version} is {what}. Use 4, 5, 6, or -1 for JSON.").into()
    })
}

/// It is part of a file name, so a slash in it must not name a folder.
fn date(server: &ServerOptions, started: &ZonedDateTime) -> Result<String> {
    let format = &server.log_date_format;
    let date = jiff::fmt::strtime::format(format, started)
        .map_err(|error| format!("server::log_date_format={format:?} is not valid: {error}"))?;
    Ok(one_line(&date).replace(std::path::is_separator, "-"))
}

/// Those of the game log, the text log and the keepaway log.
fn namings<'a>(server: &'a ServerOptions, date: &'a str) -> [Naming<'a>; 3] {
    let date = |dated| if dated { date } else { "" };
    [
        Naming {
            option: "game_log",
            extension: "rcg",
            folder: &server.game_log_dir,
            fixed_name: server.game_log_fixed.then_some(&server.game_log_fixed_name),
            date: date(server.game_log_dated),
            compression: server.game_log_compression,
        },
        Naming {
            option: "text_log",
            extension: "rcl",
            folder: &server.text_log_dir,
            fixed_name: server.text_log_fixed.then_some(&server.text_log_fixed_name),
            date: date(server.text_log_dated),
            compression: server.text_log_compression,
        },
        Naming {
            option: "keepaway_log",
            extension: "kwy",
            folder: &server.keepaway_log_dir,
            fixed_name: server.keepaway_log_fixed.then_some(&server.keepaway_log_fixed_name),
            date: date(server.keepaway_log_dated),
            compression: 0,
        },
    ]
}

#[cfg(test)]
mod tests {
    use fuss_soccer_model::Nothing;
    use fuss_soccer_model::news::Episode;
    use fuss_soccer_model::settings::Options;
    use tempfile::TempDir;

    use super::*;

    fn open(folder: &TempDir, given: &[(&str, &str)]) -> Result<Logs> {
        let mut options = Options::default();
        for log in ["game", "text", "keepaway"] {
            options.set(&format!("server::{log}_log_dir"), folder.path().to_str().unwrap())?;
        }
        for (name, value) in given {
            options.set(&format!("server::{name}"), value)?;
        }
        Logs::open(Arc::new(Settings::new(options, 0)), &ZonedDateTime::now(), false)
    }

    #[test]
    fn a_bad_option_is_named() {
        for (option, value) in [("game_log_version", "3"), ("log_date_format", "%Y%")] {
            let error = open(&TempDir::new().unwrap(), &[(option, value)]).err().unwrap();
            assert!(error.to_string().starts_with(&format!("server::{option}=")), "{error}");
        }
    }

    #[test]
    fn each_log_gets_its_part() {
        let folder = TempDir::new().unwrap();
        let given = [("keepaway", "true"), ("record_messages", "true"), ("log_date_format", "a/")];
        let mut logs = open(&folder, &given).unwrap();
        let (world, clock) = (World::new(&logs.settings), Clock { time: 9, stoppage: 1 });
        logs.transcript(&Transcript { clock, lines: vec!["A_1: (turn 5)".into()] }, &world);
        let episode = Kind::Episode(Episode { number: 1, start: 2, taken: true });
        for kind in [Kind::Call("play_on".into()), Kind::Keepaway(Nothing {}), episode] {
            logs.news(&News { clock, kind: Some(kind) }, &world);
        }
        assert_eq!(logs.finish(&world, &ZonedDateTime::now()), [""; 0]);

        let [game, text, keepaway] = ["rcg", "rcl", "kwy"].map(|extension| {
            let path = folder.path().join("a-null-vs-null").with_extension(extension);
            std::fs::read_to_string(path).unwrap()
        });
        assert!(game.contains("(msg 9 2 \"Recv A_1: (turn 5)\")\n(msg 9 1 \"(referee play_on)\")"));
        assert_eq!(text, "9,1\tRecv A_1: (turn 5)\n9,1\t(referee play_on)\n");
        assert!(keepaway.starts_with("# Keepers: 0\n# Takers:  0\n# Region:  20 x 20\n"));
        assert!(keepaway.ends_with("#\n1\t2\t9\t7\tt\n"));
    }
}
