//! `fuss soccer analyze`: the viewer's figures, from game logs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use fuss_soccer_analysis::{Attacks, Cell, Goal, follow, named_totals, pass_in};
use fuss_soccer_model::{Analysis, Incident, PlayerId, Side, World};
use fuss_text::as_cell;
use libfuss::Result;
use libfuss::launch::Output;
use serde_json::{Value, json};

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Arguments {
    /// Game logs: text of versions 4 to 6 or JSON, plain or packed by gzip or xz
    #[arg(value_name = "LOG", required = true)]
    logs: Vec<PathBuf>,
    /// Which table to print as CSV
    #[arg(long, default_value = "teams", ignore_case = true)]
    table: Table,
    /// Print all the tables, as one JSON object
    #[arg(long, conflicts_with = "table")]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Table {
    /// Each team's totals
    Teams,
    /// How often each player passed to each other, and when
    Passes,
    /// Each shot, with the time and place of its kick, and its result
    Shots,
    /// Each goal, with the play that led to it since the ball was won
    Goals,
    /// The cycles that each player spent in each cell of a grid
    Heat,
}

type Row = Vec<(&'static str, Value)>;

struct Findings {
    log: String,
    flaw: Option<String>,
    world: World,
    analysis: Analysis,
    /// The times of their kicks.
    passes: BTreeMap<(PlayerId, PlayerId), Vec<u32>>,
    goals: Vec<Goal>,
    /// Each with the time of its kick.
    shots: Vec<(u32, Incident)>,
    heat: BTreeMap<Cell, u64>,
}

impl Arguments {
    /// A log that cannot be opened fails the command, but not the others' figures.
    pub fn execute(self) -> Result<ExitCode> {
        let (output, mut exit_code) = (Output::new(false)?, ExitCode::SUCCESS);
        let read = self.logs.iter().filter_map(|path| {
            let found = Findings::read(path).map_err(|error| output.error(error));
            found.inspect_err(|()| exit_code = ExitCode::FAILURE).ok()
        });
        let text = if self.json {
            json!({ "logs": Vec::from_iter(read.map(|found| found.to_json())) }).to_string()
        } else {
            to_csv(read.flat_map(|found| found.rows(self.table)))?
        };
        if !text.is_empty() {
            output.line(text.trim_end())?;
        }
        Ok(exit_code)
    }
}

impl Findings {
    fn read(path: &Path) -> Result<Self> {
        let mut log = fuss_soccer_game_log::open(path)?;
        let (mut analysis, mut shots) = (Analysis::default(), Vec::new());
        let (mut passes, mut heat) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::new());
        let mut attacks = Attacks::default();
        // A kick shows in the frame after the one in which it was made.
        let (mut touched_at, mut last_frame) = (0, 0);
        while log.next_frame() {
            let touch = analysis.touch.clone();
            let incidents = follow(&mut analysis, &log.world, &log.settings);
            let new_touch = analysis.touch.as_ref().filter(|_| analysis.touch != touch);
            attacks.follow(new_touch, last_frame, &incidents);
            for incident in incidents {
                if let Some(pair) = pass_in(&incident) {
                    passes.entry(pair).or_default().push(touched_at);
                }
                shots.extend(incident.is_shot().then_some((touched_at, incident)));
            }
            if analysis.touch != touch {
                touched_at = last_frame;
            }
            last_frame = log.world.clock.time;
            Cell::occupied(&log.world).for_each(|cell| *heat.entry(cell).or_default() += 1);
            (log.news, log.speech) = Default::default();
        }
        let (name, flaw) = (path.display().to_string(), log.flaw());
        if let Some(flaw) = &flaw {
            tracing::warn!("{name} {flaw}. Its figures are of what it has.");
        }
        Ok(Self {
            log: name,
            flaw,
            world: log.world,
            analysis,
            passes,
            goals: attacks.goals,
            shots,
            heat,
        })
    }

    fn rows(&self, table: Table) -> Vec<Row> {
        let row = |side: Side, rest: Row| {
            let team = json!(self.world[side].name);
            [vec![("log", json!(self.log)), ("side", json!(side.name())), ("team", team)], rest]
                .concat()
        };
        let of = |id: PlayerId, rest: &[_]| {
            row(id.side(), [&[("player", json!(id.number()))], rest].concat())
        };
        let team = |side: Side| {
            let totals = named_totals(side.pick(&self.analysis.left, &self.analysis.right));
            let totals = totals.into_iter().map(|(name, total)| (name, json!(total)));
            let shoot_out = ("shoot_out_goals", json!(self.world[side].penalties_scored));
            row(side, totals.chain([shoot_out, ("whole", json!(self.flaw.is_none()))]).collect())
        };
        let link = |(&(from, to), times): (&(_, PlayerId), &Vec<_>)| {
            of(
                from,
                &[
                    ("receiver", json!(to.number())),
                    ("passes", json!(times.len())),
                    ("times", json!(times)),
                ],
            )
        };
        let shot = |(time, shot): &(u32, Incident)| {
            let result = json!(shot.kind().as_str_name().replace("SHOT_", "").to_lowercase());
            let (time, x, y) = (json!(time), metres(shot.from.x), metres(shot.from.y));
            of(
                shot.player.unwrap_or_default(),
                &[("time", time), ("x", x), ("y", y), ("result", result)],
            )
        };
        let cell = |(cell, cycles): (&Cell, _)| {
            let (x, y) = (metres(cell.centre().x), metres(cell.centre().y));
            of(cell.player, &[("x", x), ("y", y), ("cycles", json!(cycles))])
        };
        match table {
            Table::Teams => Side::BOTH.map(team).into(),
            Table::Passes => self.passes.iter().map(link).collect(),
            Table::Shots => self.shots.iter().map(shot).collect(),
            Table::Goals => self.goals.iter().map(|goal| row(goal.side, goal_row(goal))).collect(),
            Table::Heat => self.heat.iter().map(cell).collect(),
        }
    }

    fn to_json(&self) -> Value {
        let object =
            |row: Row| Value::from_iter(row.into_iter().filter(|(name, _)| *name != "log"));
        let table = |table| Value::from_iter(self.rows(table).into_iter().map(object));
        json!({
            "log": self.log, "flaw": self.flaw, "teams": table(Table::Teams),
            "passes": table(Table::Passes), "shots": table(Table::Shots), "heat": table(Table::Heat),
            "goals": table(Table::Goals),
        })
    }
}

fn metres(length: f64) -> Value {
    json!((length * 100.0).round() / 100.0)
}

fn goal_row(Goal { side, time, last_touch, attack }: &Goal) -> Row {
    let chain = attack.as_ref().map_or(&[][..], |it| &it.chain);
    let start = chain.first();
    vec![
        ("time", json!(time)),
        ("player", json!(chain.last().map(|(player, ..)| player.number()))),
        ("deflected_by", json!(last_touch.filter(|it| it.side() != *side).map(PlayerId::number))),
        ("origin", json!(attack.as_ref().map(|it| &it.origin))),
        ("lost_by", json!(attack.as_ref().and_then(|it| it.lost_by).map(PlayerId::number))),
        ("start_time", json!(start.map(|(_, time, _)| time))),
        ("start_x", json!(start.map(|(.., spot)| metres(spot.x)))),
        ("start_y", json!(start.map(|(.., spot)| metres(spot.y)))),
        ("chain", chain.iter().map(|(player, ..)| player.number()).collect()),
        ("times", chain.iter().map(|&(_, time, _)| time).collect()),
    ]
}

fn as_text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => as_cell(text),
        Value::Array(items) => Vec::from_iter(items.iter().map(as_text)).join(" "),
        other => other.to_string(),
    }
}

fn to_csv(rows: impl Iterator<Item = Row>) -> Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for (index, row) in rows.enumerate() {
        if index == 0 {
            writer.write_record(row.iter().map(|(name, _)| name))?;
        }
        writer.write_record(row.iter().map(|(_, value)| as_text(value)))?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}
