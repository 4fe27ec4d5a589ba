//! Reading a scenario, and pointing at its mistakes.

use std::path::Path;

use fskernel_core::{Pace, Scenario, Settings};

use crate::declare::{TABLE, VALUE, ticker};
use crate::driver::{Driver, ms};

fn parse(text: &str) -> Result<Scenario, String> {
    Scenario::parse(Path::new("test.toml"), text).map_err(|error| error.to_string())
}

#[test]
fn a_scenario_reads_the_same_however_it_was_saved() {
    let plain = "until = '2s'\npace = 10\n[modules.a]\ncommand = \"run 'two words'\"\n";
    for text in [plain, plain.trim_end(), &plain.replace('\n', "\r\n"), &format!("\u{feff}{plain}")]
    {
        let scenario = parse(text).unwrap();
        assert_eq!((scenario.until, scenario.pace), (Some(ms(2000)), Pace::Times(10.0)));
        assert_eq!(scenario.modules["a"].command.as_ref().unwrap(), &["run", "two words"]);
    }
}

#[test]
fn a_mistake_in_the_text_is_reported_at_its_line() {
    #[track_caller]
    fn check(text: &str, line: usize, words: &str) {
        for text in [text, &format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
            let error = parse(text).unwrap_err();
            assert!(error.starts_with(&format!("test.toml:{line}: ")), "{error}");
            assert!(error.contains(words), "{error}");
        }
    }
    check("seed = 1\n[modules.a\n", 2, "[modules.a");
    check("seed = 1\nstep = 2\n[modules.a]", 2, "Did you mean `steps`?");
    check("seed = 1\nsteeps = 2\n[modules.a]", 2, "unknown field `steeps`");
    check("\nseed = 'one'\n[modules.a]", 2, "invalid type");
    check("\nuntil = 90\n[modules.a]", 2, "Give it with a unit");
    check("\npace = 0\n[modules.a]", 2, "is no pace");
    check("[modules.a]\nparams = {}", 2, "no key `params`. Did you mean `parameters`?");
    check("[modules.a]\ncommand = ''", 2, "the command is empty");
    check("[modules.a]\n[modules.'b c']", 2, "cannot name a module");
    check("[modules.a.parameters]\nx = 1\ny = [1, nan]", 3, "must be finite");
    check("[modules.a]\n[blocks]\nx = inf", 3, "must be finite");
}

#[test]
fn a_mistake_about_blocks_is_reported_at_its_line_before_any_phase() {
    #[track_caller]
    fn check(more: &str, words: &str) {
        let reader = ticker("a").reads(VALUE).reads(TABLE);
        let run = Driver::start_with(&[reader], Settings::default(), more);
        run.assert_failed(words);
        assert!(run.called().is_empty());
    }
    check("blocks = { valeu = 'x' }", "test.toml:2: module `a`: it has no block `valeu`");
    check("[blocks]\nvaleu = 1", "test.toml:3: no module declares a block `valeu`");
    check("[blocks]\nvalue = 'one'", "test.toml:3: this is no fuss.data.v1.Integer");
    check("[blocks]\ntable = [1]", "test.toml:3: a table is written as");
    check("[blocks]\ntable = { first = 1 }", "test.toml:3: key `first` is no whole number");
}
