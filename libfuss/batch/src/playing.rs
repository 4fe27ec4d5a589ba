//! Playing a batch's matches, each as a `match` in a process of its own.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::num::NonZeroUsize;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use fuss_launcher::{Guard, Program};
use fuss_sdk::Result;
use fuss_study::crew::Crew;
use parking_lot::Mutex;
use serde::Deserialize;

use crate::folder::{FORMAT, Folder};
use crate::outcome::Outcome;
use crate::plan::Fixture;
use crate::{Entrant, Game};

/// Of a match's error output, that an outcome keeps.
const MOST_LINES: usize = 40;
/// A pairing is given up if a team has not come to this many matches, and none has been valid.
const MOST_NO_SHOWS: u32 = 2;

/// What `match --json` prints.
#[derive(Deserialize)]
struct Printed {
    digest: String,
    left: Team,
    right: Team,
    unsaved: Option<String>,
}

#[derive(Deserialize)]
struct Team {
    score: u32,
    penalties: Option<u32>,
}

pub fn play<G: Game>(
    program: &Program,
    folder: &Folder,
    fixtures: &[Fixture],
    jobs: Option<NonZeroUsize>,
) -> Result {
    let (crew, no_shows) = (Crew::new(jobs, fixtures.len() as u64, "matches")?, NoShows::default());
    crew.announce("play", &folder.path)?;
    let play = |fixture| {
        let Outcome { error, .. } = play_one::<G>(program, folder, fixture)?;
        let gives_up = no_shows.note(fixture, error.as_deref().map(G::is_no_show));
        if let Some(error) = error {
            crew.warn(format!("match {} is invalid:\n{error}", folder.plan.name_of(fixture)));
        }
        if gives_up {
            crew.warn("these two play no more, until you go on with the batch".into());
        }
        Ok(())
    };
    let due = fixtures.iter().copied().filter(|&fixture| !no_shows.has_given_up(fixture));
    crew.work_through(due.map(Ok), || play)
}

/// By version and opponent. `None` once they have played a valid match.
#[derive(Default)]
struct NoShows(Mutex<BTreeMap<(usize, usize), Option<u32>>>);

impl NoShows {
    fn has_given_up(&self, Fixture { version, opponent, .. }: Fixture) -> bool {
        self.0.lock().get(&(version, opponent)) >= Some(&Some(MOST_NO_SHOWS))
    }

    /// `is_no_show` is `None` for a valid match. Says whether this was the last straw.
    fn note(&self, Fixture { version, opponent, .. }: Fixture, is_no_show: Option<bool>) -> bool {
        let mut counts = self.0.lock();
        let count = counts.entry((version, opponent)).or_insert(Some(0));
        *count = count.zip(is_no_show).map(|(count, is_one)| count + u32::from(is_one));
        is_no_show == Some(true) && *count == Some(MOST_NO_SHOWS)
    }
}

fn play_one<G: Game>(program: &Program, folder: &Folder, fixture: Fixture) -> Result<Outcome> {
    let lock = folder.reserve(fixture)?;
    let log = folder.of_match(fixture).join("match.log");
    let mut command = command::<G>(program, folder, fixture)?;
    // In a group of its own, so that Ctrl-C makes no invalid matches. The guard ends it with us.
    command
        .process_group(0)
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(File::create(&log)?);
    let cannot_start = |error| format!("cannot start a match: {error}");
    let guard = Guard::new().map_err(cannot_start)?;
    guard.mark(&mut command, "match");
    let child = command.spawn().map_err(cannot_start)?;
    guard.add_group(child.id());
    let finished = child.wait_with_output()?;
    drop(guard);
    let mut outcome =
        Outcome { format: FORMAT, goals: None, penalties: None, digest: None, error: None };
    match serde_json::from_slice(&finished.stdout) {
        Ok(Printed { digest, left, right, .. }) if finished.status.success() => {
            let [ours, theirs] =
                if folder.plan.is_swapped(fixture) { [right, left] } else { [left, right] };
            outcome.goals = Some([ours.score, theirs.score]);
            outcome.penalties = ours.penalties.zip(theirs.penalties).map(Into::into);
            outcome.digest = Some(digest);
        }
        printed => {
            let status = || format!("it ended with {}", finished.status);
            let unsaved = printed.ok().and_then(|printed| printed.unsaved);
            outcome.error = Some(unsaved.or(last_words(&fs::read(&log)?)).unwrap_or_else(status));
        }
    }
    folder.record(fixture, &outcome)?;
    folder.release(fixture, lock);
    Ok(outcome)
}

fn command<G: Game>(program: &Program, folder: &Folder, fixture: Fixture) -> Result<Command> {
    let (plan, words) = (&folder.plan, program.own_command()?);
    let mut teams = [
        Entrant { team: &plan.left[fixture.version], name: plan.version_name(fixture.version) },
        Entrant { team: &plan.right[fixture.opponent], name: plan.opponent_name(fixture.opponent) },
    ];
    if plan.is_swapped(fixture) {
        teams.reverse();
    }
    let mut command = Command::new(words.first().ok_or("this program has no name")?);
    command.args(&words[1..]).args([G::NAME, "match", "--json", "--single-process", "--run-dir"]);
    let run_dir = std::path::absolute(folder.of_match(fixture))?;
    command.arg(&run_dir).arg(format!("--seed={}", plan.seed_of(fixture)));
    G::prepare(plan, teams, &run_dir, &mut command)?;
    Ok(command)
}

/// From its error on, if it has one.
fn last_words(log: &[u8]) -> Option<String> {
    let log = String::from_utf8_lossy(log);
    let lines: Vec<_> =
        log.lines().skip_while(|line| !line.starts_with("error")).take(MOST_LINES).collect();
    Some(lines.join("\n")).filter(|text| !text.is_empty())
}
