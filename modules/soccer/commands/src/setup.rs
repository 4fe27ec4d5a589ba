//! What `server` and `match` share: their options, and the scenario that those describe.

use std::net::IpAddr;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use clap::Args;
use fuss_soccer_model::PlayerId;
use fuss_soccer_model::settings::Options;
use libfuss::Result;
use libfuss::launch::{Launch, Output, Scenario};
use serde::Serialize;
use toml::Table;

use crate::configuration::{Configuration, Help};
use crate::{reference, restored};

/// The noise in motion, kicks, wind and sight.
const NOISE: [&str; 11] = [
    "server::ball_rand",
    "server::player_rand",
    "server::kick_rand",
    "player::kick_rand_delta_factor",
    "server::wind_rand",
    "server::quantize_step",
    "server::quantize_step_l",
    "server::dist_noise_rate",
    "server::focus_dist_noise_rate",
    "server::land_dist_noise_rate",
    "server::land_focus_dist_noise_rate",
];

#[derive(Args)]
#[command(about = None, long_about = None)]
pub struct Setup {
    /// rcssserver's options, such as server::half_time=60 or include=FILE. For lists, give
    /// server::help, player::help or CSVSaver::help
    #[arg(value_name = "GROUP::NAME=VALUE", allow_negative_numbers = true)]
    parameters: Vec<String>,
    /// Have no noise in motion, kicks, wind or sight
    #[arg(long)]
    no_noise: bool,
    /// Disable a player from a cycle on, as in l7@3000; may be repeated
    #[arg(long, value_name = "PLAYER@CYCLE", value_parser = disablement)]
    disable: Vec<String>,
    /// Fail if a team has fewer players than this during play
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=11))]
    pub need_players: Option<u8>,
    /// Add the modules of this scenario that a match does not have, such as one more referee
    #[arg(long, value_name = "FILE")]
    with: Option<PathBuf>,
    /// The parameters of that module.
    #[arg(skip)]
    pub drill: Option<Table>,
    #[command(flatten)]
    pub proxy: Proxy,
    #[command(flatten)]
    pub run: Launch,
}

/// The player proxy's parameters.
#[derive(Args, Serialize)]
#[command(about = None, long_about = None)]
pub struct Proxy {
    /// The IP address on which clients are served; 0.0.0.0 for all [default: 127.0.0.1]
    #[arg(long, value_name = "ADDRESS")]
    pub listen: Option<IpAddr>,
    /// How long a cycle in synch mode waits for (done) [default: 1250ms]
    #[arg(long, value_name = "TIME|forever", value_parser = time_or_forever)]
    pub synch_wait: Option<String>,
    /// How many such waits in a row may run out before the server gives up [default: 20]
    #[arg(long, value_name = "N|never", value_parser = count_or_never)]
    miss_limit: Option<u32>,
    #[arg(skip)]
    pub expect_players: Option<usize>,
    /// Team names, by side.
    #[arg(skip)]
    pub builtin: Table,
    /// Their text, by side.
    #[arg(skip)]
    pub team_files: Table,
    #[arg(skip)]
    pub disclose: u8,
    #[arg(skip)]
    pub quiet: bool,
}

impl Setup {
    /// Lays the command line over `base`. If it asks for help, prints that and returns nothing.
    pub fn options<Usage: Args>(
        &mut self,
        command: &'static str,
        mut base: Configuration,
    ) -> Result<Option<Options>> {
        if let Some(scenario) = self.run.restored()? {
            let disabled;
            (base.options, disabled) = restored::options(&scenario, &base.options)?;
            self.disable.splice(..0, disabled);
        }
        if self.no_noise {
            NOISE.iter().try_for_each(|name| base.options.set(name, "0"))?;
            base.options.server.wind_none = true;
        }
        base.read_arguments(&self.parameters)?;
        self.run.input_files(base.files_read);
        if base.options.server.synch_mode {
            self.run.real_time_if_watched();
        }
        let help = match base.help {
            None => return Ok(Some(base.options)),
            Some(Help::Group(group)) => reference::help(&group, &base.options)?,
            Some(Help::General) => {
                Usage::augment_args(clap::Command::new(command)).render_help().to_string()
            }
        };
        Output::new(false)?.line(help.trim_end()).map(|()| None)
    }

    pub fn scenario(&self, options: &Options) -> Result<Scenario> {
        let server = &options.server;
        let pace: toml::Value = if server.synch_mode {
            "unpaced".into()
        } else {
            (1.0 / f64::from(server.slow_down_factor.max(1))).into()
        };
        let mut field = by_group(options);
        field.insert("disable".into(), self.disable.clone().into());
        let player_proxy = Table::try_from(&self.proxy)?;
        let mut monitor_proxy = player_proxy.clone();
        monitor_proxy.retain(|name, _| matches!(name, "listen" | "quiet"));
        let mut modules = toml::toml! {
            field = { parameters = field }
            referee = {}
            coach = {}
            player-proxy = { parameters = player_proxy }
            monitor-proxy = { parameters = monitor_proxy }
        };
        if let Some(players) = self.need_players {
            modules.extend(toml::toml! { steward.parameters.players = players });
        }
        if let Some(parameters) = self.drill.clone() {
            modules.extend(toml::toml! { drill.parameters = parameters });
        }
        modules.extend(self.with.as_deref().map(add_ons).transpose()?.unwrap_or_default());
        // Their commands run in the folder of their own scenario.
        let name = self.with.clone().unwrap_or_default().with_file_name("the match's scenario");
        let scenario = toml::toml! {
            pace = pace
            modules = modules
        };
        Scenario::parse(&name.to_string_lossy(), &toml::to_string(&scenario)?)
    }
}

/// The modules of a scenario, but for those that every match has.
pub fn add_ons(path: &Path) -> Result<Table> {
    let mut scenario: Table = Scenario::load(path)?.text().parse()?;
    let mut modules: Table =
        scenario.remove("modules").map(|it| it.try_into()).transpose()?.unwrap_or_default();
    modules.retain(|name, module| {
        let kind = module.get("kind").and_then(|it| it.as_str()).unwrap_or(name);
        let is_users = module.get("command").or(module.get("python")).is_some();
        is_users || !["field", "referee", "coach", "player-proxy", "monitor-proxy"].contains(&kind)
    });
    if modules.is_empty() {
        Err(format!(
            "{} adds no module to a match. Give --with a scenario that has one more.",
            path.display()
        ))?;
    }
    Ok(modules)
}

/// The parameters that differ from their defaults, in a table for each group.
fn by_group(options: &Options) -> Table {
    let mut groups = Table::new();
    for (full_name, value) in options.changed() {
        let (group, name) = full_name.split_once("::").unwrap_or_default();
        if let Some(group) = groups.entry(group).or_insert(Table::new().into()).as_table_mut() {
            group.insert(name.into(), value.into());
        }
    }
    groups
}

fn disablement(text: &str) -> Result<String> {
    let parts = text.split_once('@');
    parts
        .and_then(|(player, cycle)| PlayerId::from_name(player).zip(cycle.parse::<u32>().ok()))
        .map(|(player, cycle)| format!("{player}@{cycle}"))
        .ok_or("give a player from l1 to r11 and a cycle, as in l7@3000".into())
}

pub fn time_or_forever(text: &str) -> Result<String> {
    if text == "forever" || humantime::parse_duration(text).is_ok() {
        Ok(text.into())
    } else {
        Err("give a time with its unit, as in 500ms or 10s, or `forever`".into())
    }
}

/// The proxy takes zero for never.
fn count_or_never(text: &str) -> Result<u32> {
    match text.parse::<NonZeroU32>() {
        Ok(count) => Ok(count.get()),
        Err(_) if text == "never" => Ok(0),
        Err(_) => Err("give a whole number from 1 up, or `never`".into()),
    }
}
