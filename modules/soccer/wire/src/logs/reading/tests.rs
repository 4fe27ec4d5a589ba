use fuss_soccer_model::Vec2;
use proptest::prelude::*;

use super::*;
use crate::logs::game::GameLog;
use crate::monitor::notes::Board;
use crate::monitor::{Format, example};

const FORMATS: [Format; 4] = [Format::Text(3), Format::Text(4), Format::Text(5), Format::Json];

/// Three frames at times 8 to 10, the last of them at `time_over`.
fn log(format: Format) -> String {
    let ((mut world, mut settings), mut out) = (example(), String::new());
    settings.options.server.goal_width = 20.0;
    let mut log = GameLog::begin(&mut out, format, &settings, "2026-01-02T03:04:05+0000");
    for mode in [PlayMode::PlayOn, PlayMode::PlayOn, PlayMode::TimeOver] {
        (world.clock, world.mode) = (world.clock.ticked(), mode);
        log.put_frame(&mut out, &world, &settings);
    }
    for text in ["((player Left 1) a } \"b\")", "<i>{", "(referee time_over)"] {
        log.put_message(&mut out, text, Board::Messages, world.clock);
    }
    log.end(&mut out, &world, "202601020304");
    out
}

fn read(bytes: &[u8]) -> Result<LogReader<&[u8]>, OtherFile> {
    let mut reader = LogReader::new(&bytes[..bytes.len().min(100)], bytes)?;
    while reader.next_frame() {}
    Ok(reader)
}

#[test]
fn every_format_gives_the_same_world_however_it_was_saved() {
    let pretty = serde_json::from_str::<serde_json::Value>(&log(Format::Json)).unwrap();
    for text in FORMATS.map(log).into_iter().chain([format!("{pretty:#}"), pretty.to_string()]) {
        for text in
            [format!("\u{feff}{}", text.replace('\n', "\r\n\r\n")), text.replace('\n', "\r"), text]
        {
            let log = read(text.as_bytes()).unwrap();
            let (world, player) = (&log.world, &log.world.players[0]);
            assert_eq!(
                (log.frames, log.flaw(), world.clock.time),
                (3, None, 10),
                "{}",
                &text[..20]
            );
            assert_eq!((&*world.left.name, world.left.score, &*world.right.name), ("Left", 1, ""));
            assert_eq!(
                (world.ball.pos, log.settings.server.goal_width),
                (Vec2::new(1.3319, -0.5), 20.0)
            );
            assert!(player.goalie && (player.body - 1.0).abs() < 1e-4 && player.counts.kicks == 3);
            assert_eq!(player.head.view_angle(&log.settings).to_degrees(), 90.0);
            assert!(world.players[11].has_red_card());
            assert_eq!((&*log.speech[0].text, log.news.len()), ("a } \"b\"", 1));
        }
    }
}

#[test]
fn of_two_joined_logs_only_the_first_counts() {
    let joined = log(Format::Text(5)).repeat(2);
    let log = read(joined.as_bytes()).unwrap();
    assert!(log.frames == 3 && log.flaw().unwrap().ends_with("as in joined logs"));
}

#[test]
fn json_of_release_18_is_read() {
    let text = r#"JSON
        [{"type":"header","version":"18.1.3"},
        {"type":"server_param","params":{"goal_width":20,"use_offside":false}},
        {"type":"player_type","id":0,"params":{"player_size":0.3}},
        {"type":"playmode","time":1,"mode":"time_over"},
        {"type":"team","time":1,"teams":[{"side":"l","name":"A","score":2},{"side":"r","name":null,"score":0}]},
        {"type":"show","time":1,"ball":{"x":1,"y":2,"vx":0,"vy":0},
         "players":[{"side":"r","unum":2,"type":0,"state":1,"x":5,"y":6,"count":{"kick":7}}]}]"#;
    let log = read(text.as_bytes()).unwrap();
    let player = &log.world.players[12];
    assert_eq!(
        (log.flaw(), log.world.left.score, log.settings.server.use_offside),
        (None, 2, false)
    );
    assert_eq!((player.pos, player.counts.kicks), (Vec2::new(5.0, 6.0), 7));
}

#[test]
fn a_flawed_log_gives_what_it_has_and_says_what_is_wrong() {
    for format in FORMATS {
        let (text, ball) = (log(format), "1.3319");
        let second = text.match_indices(ball).nth(1).unwrap().0;
        let flaw = |text: &str| read(text.as_bytes()).map(|log| (log.frames, log.flaw().unwrap()));
        assert_eq!(flaw(&text[..second]), Ok((1, "is cut off after cycle 8".into())));
        let spoilt = format!("{}x{}", &text[..second], &text[second..]);
        let skipped = "has unreadable records, 1 in all, the first after cycle 8";
        assert_eq!(flaw(&spoilt), Ok((2, skipped.into())));
        let endless = format!("{}{}", &text[..second], "1".repeat(2 << 20));
        assert!(flaw(&endless).unwrap().1.ends_with("longer than 1 MiB"));
    }
}

#[test]
fn other_files_are_told_apart() {
    for (text, stranger) in [
        ("ULG\x03\0\x01", OtherFile::BinaryLog),
        ("0,12\tRecv Left_1: (dash 100)", OtherFile::CommandLog),
        ("[{\"name\": 1}]", OtherFile::Unknown),
        ("", OtherFile::Unknown),
    ] {
        assert_eq!(read(text.as_bytes()).err(), Some(stranger));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default()
    })]

    #[test]
    fn no_damage_causes_a_panic(format in 0..4_usize, blows: Vec<(prop::sample::Index, u8)>) {
        let mut bytes = log(FORMATS[format]).into_bytes();
        blows.into_iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = byte);
        prop_assert!(read(&bytes).map_or(0, |log| log.frames) <= 3);
    }
}
