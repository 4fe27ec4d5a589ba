//! `data = FILE`: what is played, and what is refused.

use libfuss::{Cycle, Declaration, Module, Phase, Program, TextTable, Value};

use super::{is_refused, trial_with};

const POWER: Value<f64> = Value::new("file.power").unit("kW");
/// Each time in seconds, and the power then.
const SEEN: Value<Vec<f64>> = Value::new("seen");
const START: &str = "start = 2025-06-21T00:00:00+02:00";

#[derive(serde::Deserialize)]
struct Reader;

impl Module for Reader {
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(Phase::event("read")).wakes_on_change(POWER).updates(SEEN);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> libfuss::Result {
        let now = [cycle.time().as_secs_f64(), *cycle.download(POWER)?];
        cycle.upload(SEEN, [&cycle.download(SEEN)?[..], &now].concat())
    }
}

fn play(top: &str, keys: &str, file: impl AsRef<[u8]>) -> Result<Vec<f64>, String> {
    let scenario = format!("{top}\n[modules.reader]\n[modules.file]\ndata = FILE\n{keys}");
    let (trial, _file) = trial_with(&Program::new().module::<Reader>("reader"), &scenario, file)?;
    trial.step(100).and_then(|()| trial.download(SEEN)).map_err(|error| error.to_string())
}

#[test]
fn files_as_spreadsheets_save_them_give_the_clean_file_s_result() {
    let rows = |header: &str, separator: &str, times: [&str; 3], numbers: [&str; 3]| {
        let rows =
            times.iter().zip(numbers).map(|(time, number)| format!("{time}{separator}{number}\n"));
        format!("{header}\n{}", String::from_iter(rows))
    };
    let (points, commas) = (["1.5", "-2", "1234.25"], ["1,5", "−2", "1.234,25"]);
    let clean = rows("time,power", ",", ["0", "900", "86400"], points);
    let german = rows(
        "Zeit;Power (kW)",
        ";",
        ["21.06.2025 00:00", "21.06.2025 00:15", "22.06.2025"],
        commas,
    );
    let mut files = vec![
        clean.clone(),
        german.clone(),
        format!("\u{feff}{}", german.replace('\n', "\r\n")),
        clean.replace('\n', "\r").trim_end().into(),
        format!("Load of the street;\n;\n{}", german.replace('\n', "\n;\n\n")),
        format!("Exported on, 2025-07-01\n\n{clean}"),
        format!("Street, north side\n\n{clean}"),
        format!("sep=;\n{}", german.replace('\n', ";;\n")),
        rows("TIME\tPOWER\n[min]\t[W]", "\t", ["0", "15", "1440"], ["1500", "-2000", "1 234 250"]),
        rows("\"hour\", power", ", ", ["0", "0.25", "24"], ["15e-1", "-2.0", "+1234.25"]),
        rows(",power", ",", ["0:00", "00:15:00", "24:00"], ["1.5", "\"-2\"", "\"1,234.25\""]),
    ];
    files.extend([
        ",time,power\n0,0,1.5\n1,900,-2\n2,86400,1234.25".into(),
        "Datum;Uhrzeit;power\n21.06.2025;00:00;1,5\n21.06.2025;00:15;-2\n22.06.2025;00:00;1234,25"
            .into(),
        rows(
            "time (UTC),power",
            ",",
            ["2025-06-20 22:00", "2025-06-20 22:15", "2025-06-21 22:00"],
            points,
        ),
    ]);
    let dates = [
        ["21.06.2025 00:00 - 21.06.2025 00:15", "21.06.2025 00:15 - 21.06.2025 00:30", "22.6.25"],
        ["2025-06-21T00:00:00", "2025-06-21 00:15", "2025-06-21 24:00"],
        ["2025-06-20T22:00:00Z", "2025-06-21T00:15:00.000+02:00", "2025-06-21 22:00:00 UTC"],
        ["6/21/2025 12:00 AM", "6/21/25 12:15:00 am", "6/22/2025"],
        ["21/06/2025 0:00", "21-06-2025 00:15", "22 Jun 2025"],
        ["2025/06/21", "21-Jun-25 00:15", "\"June 22, 2025\""],
    ];
    files.extend(dates.map(|times| rows("time,power", ",", times, points)));
    let right = vec![0.0, 1.5, 900.0, -2.0, 86_400.0, 1234.25];
    for file in &files {
        assert_eq!(play(START, "", file), Ok(right.clone()), "{file}");
    }
    let utf_16 =
        Vec::from_iter(format!("\u{feff}{german}").encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!(play(START, "", utf_16), Ok(right));
}

#[test]
fn what_cannot_be_told_is_refused_at_its_line_and_a_key_settles_it() {
    let autumn = "start = 2025-10-26T01:30:00+02:00";
    let berlin = "zone = \"Europe/Berlin\"";
    let in_berlin = &format!("start = 2025-10-26T01:30:00\n{berlin}");
    let in_spring = &format!("start = 2025-03-30T01:30:00\n{berlin}");
    let twice =
        "t;power\n26.10.2025 01:30;1\n26.10.2025 02:30;2\n26.10.2025 02:30;3\n26.10.2025 03:30;4";
    let cases: [(&str, &str, u32, &str, &[f64]); 11] = [
        (
            "start = 2025-02-01",
            "t,power\n01/02/2025,1\n02/02/2025,2",
            2,
            "dates = \"day-first\"",
            &[0., 1., 86_400., 2.],
        ),
        (autumn, twice, 4, berlin, &[0., 1., 3600., 2., 7200., 3., 10_800., 4.]),
        (
            in_berlin,
            "t,power\n01:30,1\n02:30,2\n03:30,3",
            3,
            "repeated_hour = \"second\"",
            &[0., 1., 7200., 2., 10_800., 3.],
        ),
        (in_spring, "t,power\n01:30,1\n02:30,2", 3, "zone = \"+01:00\"", &[0., 1., 3600., 2.]),
        ("", "t,power\r\n0,1\r\n\r\n5,\r\n9,3", 4, "empty = \"hold\"", &[0., 1., 9., 3.]),
        ("", "t,power\n0,1\n5,#N/A\n9,3", 3, "empty = 0", &[0., 1., 5., 0., 9., 3.]),
        ("", "t,power\n9,3\n5,2\n0,1", 3, "out_of_order = \"sort\"", &[0., 1., 5., 2., 9., 3.]),
        ("", "t;power\n0;1\n5;1.250", 3, "decimal = \",\"", &[0., 1., 5., 1250.]),
        ("", "t,power\nsec,kilowatts\n0,1", 2, "header = 1", &[]),
        (
            START,
            "date,clock,power\n2025-06-21,00:00,1\n2025-06-21,00:01,2",
            3,
            "time = [\"date\", \"clock\"]",
            &[0., 1., 60., 2.],
        ),
        ("", "Street, north\nt,power\n0,1", 2, "header = 2", &[0., 1.]),
    ];
    for (top, file, line, key, right) in cases {
        let named = key
            .find(['[', '1', '2'])
            .filter(|_| key.starts_with(['h', 't']))
            .map_or(key, |end| &key[..end]);
        is_refused(play(top, "", file), &[&format!("file.csv:{line}: "), named]);
        match right {
            [] => is_refused(play(top, key, file), &["file.csv:2: \"sec\" is no time"]),
            _ => assert_eq!(play(top, key, file).as_deref(), Ok(right), "{file}"),
        }
    }
}

#[test]
fn other_flaws_say_what_to_do() {
    for (top, keys, file, words) in [
        (
            "",
            "",
            "t,power\n2025-06-21,1",
            ":2: \"2025-06-21\" is a date, and the scenario has none",
        ),
        ("start = 2025-06-21", "", "t,power\n2025-06-21T00:00Z,1", "`start` has none"),
        (
            "",
            "",
            "t,power\n0,1\n1,high",
            ":3: column `power` has \"high\" here, but a number in line 2",
        ),
        ("", "", "t;power\n0;1,5\n1;2.5", "other numbers have a decimal comma"),
        ("", "", "t,power\n0,1\n1,2\n2,3\n3,4\n4,5\n5,6,7", ":7: this row has 3 cells"),
        ("", "", "t,power\n0,1,5\n1,2,5", ":2: this row has 3 cells"),
        ("", "", "0,1\n1,2", ":1: this is a row of values"),
        ("", "", "t,power\n", "no rows"),
        ("", "", "", "no header"),
        ("", "", "t,power,Power\n0,1,2", "two columns are called"),
        ("", "time = 'tme'", "time,power\n0,1", "Did you mean `time`?"),
        (
            "",
            "interpolate = true",
            "t,power\n0,1",
            "scenario:5: module `file`: give the time between",
        ),
        ("", "interpolat = '1s'", "t,power\n0,1", "no key `interpolat`"),
        ("", "count = 2", "t,power\n0,1", "both `data` and `count`"),
        ("", "", "t,power [V]\n0,1", "in V to module `file`, but in kW to module `reader`"),
        ("start = 'soon'", "", "", "scenario:1: \"soon\" is no date"),
    ] {
        is_refused(play(top, keys, file), &[words]);
    }
    is_refused(play("", "", b"t,power\n0,1\n1,\xb0"), &[":3: this is not UTF-8"]);
}

#[test]
fn rows_are_held_or_interpolated_and_those_before_the_start_count() {
    let file = "power,second\n0,-20\n1,-10\n3,10\n8,15";
    assert_eq!(play("", "time = 'second'", file), Ok(vec![0., 1., 10., 3., 15., 8.]));
    let between =
        play("", "time = 'second'\ninterpolate = '4s'\nunits.power = 'MW'", file).unwrap();
    assert_eq!(between, [0., 2000., 4., 2400., 8., 2800., 10., 3000., 12., 5000., 15., 8000.]);
}

#[test]
fn columns_may_be_text_or_truth_values_or_the_rows_of_a_table() {
    let start = |keys, file| {
        trial_with(&Program::new(), &format!("[modules.f]\ndata = FILE\n{keys}"), file).unwrap()
    };
    let (trial, _file) = start("", "t,Is on,mode\n0,TRUE,eco");
    trial.step(1).unwrap();
    assert!(trial.download(Value::<bool>::new("f.Is_on")).unwrap());
    assert_eq!(trial.download(Value::<String>::new("f.mode")).unwrap(), "eco");
    let (trial, _file) = start("table = true", "t,1,No 2\n0,0.5,7");
    trial.step(1).unwrap();
    let rows = trial.download(TextTable::<f64>::new("f")).unwrap();
    assert_eq!(Vec::from_iter(rows), [("1".into(), 0.5), ("No 2".into(), 7.0)]);
}
