//! Who plays the platoons and centres: the options for that, and the modules that they make.

use std::ffi::OsStr;
use std::net::{IpAddr, Ipv4Addr};
use std::str::FromStr;
use std::time::Duration;

use clap::builder::{PossibleValue, TypedValueParser};
use clap::{Arg, Command};
use fuss_rescue_proxy::Process;
use libfuss::Result;
use libfuss::launch::ShellCommand;
use toml::{Table, toml};

use crate::sections::with;

pub const SERVICES: [&str; 3] = ["ambulance", "fire", "police"];
pub const PROXY: &str = "agent-proxy";

#[derive(Clone, PartialEq)]
pub enum Agents {
    Builtin,
    Rest,
    /// They connect by themselves.
    Outside,
    /// By a shell command.
    Started(String),
}

impl FromStr for Agents {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        match &*text.trim().to_lowercase() {
            "builtin" => Ok(Self::Builtin),
            "rest" => Ok(Self::Rest),
            "outside" => Ok(Self::Outside),
            // One plain word is far more likely a slip than a program.
            word if !word.contains([' ', '/']) => {
                Err("give builtin, rest, outside, or a command such as './start.sh {host} {port}'")
            }
            _ => Ok(Self::Started(text.into())),
        }
    }
}

/// So that a shell can complete the words.
#[derive(Clone)]
struct AgentsParser;

impl TypedValueParser for AgentsParser {
    type Value = Agents;

    fn parse_ref(
        &self,
        command: &Command,
        option: Option<&Arg>,
        text: &OsStr,
    ) -> std::result::Result<Agents, clap::Error> {
        Agents::from_str.parse_ref(command, option, text)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(["builtin", "rest", "outside"].into_iter().map(PossibleValue::new)))
    }
}

/// How outside agents are spoken to.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Manners {
    /// How long a step goes on taking speech once all outside agents have acted
    #[arg(long, value_name = "TIME", default_value = "25ms", value_parser = humantime::parse_duration)]
    linger: Duration,
    /// The id that they are told is beyond a wall; -1 for rcrs-core-python of 2022 [default: 0]
    #[arg(long, value_name = "ID", allow_negative_numbers = true, value_parser = clap::value_parser!(i32).range(-1..=0))]
    wall_neighbour: Option<i32>,
}

impl Manners {
    /// A proxy's parameters, but for where it listens and whom it serves.
    pub fn parameters(&self, agents: &Agents, precompute: Option<&str>) -> Result<Table> {
        let linger = humantime::format_duration(self.linger).to_string();
        let mut parameters = toml! { linger = linger };
        parameters.extend(self.wall_neighbour.map(|id| ("wall_neighbour".into(), id.into())));
        if let Agents::Started(command) = agents {
            parameters.insert("start".into(), command.as_str().into());
        } else if precompute.is_some() {
            return Err(
                "--precompute needs the team's start command too, as --agents 'COMMAND'.".into()
            );
        }
        parameters.extend(precompute.map(|command| ("precompute".into(), command.into())));
        Ok(parameters)
    }
}

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
#[command(mut_group("Manners", |group| group.conflicts_with("restore")))]
pub struct Teams {
    /// Who plays the platoons and centres: builtin, rest, outside (they connect by themselves), or
    /// a team's start command, in which {host} and {port} are filled in
    #[arg(long, value_name = "AGENTS", default_value = "builtin", conflicts_with = "restore")]
    #[arg(value_parser = AgentsParser, hide_possible_values = true)]
    agents: Agents,
    /// The command with which that team precomputes before the run
    #[arg(long, value_name = "COMMAND", conflicts_with = "restore")]
    precompute: Option<String>,
    /// Leave only these services to outside agents
    #[arg(long, value_name = "SERVICE", value_delimiter = ',', value_parser = SERVICES, conflicts_with = "restore")]
    outside: Vec<String>,
    /// The port for outside agents, or 0 for any [default: kernel.port, which is 27931]
    #[arg(long, conflicts_with = "restore")]
    port: Option<u16>,
    /// The IP address on which they are served; 0.0.0.0 for all
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into(), conflicts_with = "restore")]
    listen: IpAddr,
    /// Share them out among this many proxies, on consecutive ports
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256), conflicts_with = "restore")]
    proxies: u16,
    #[command(flatten)]
    manners: Manners,
}

impl Teams {
    pub fn modules(&self, league_port: u16) -> Result<Table> {
        let is_outside = |service: &&str| match &self.outside[..] {
            [] => matches!(self.agents, Agents::Outside | Agents::Started(_)),
            some => some.iter().any(|it| it == service),
        };
        let (outside, others): (Vec<_>, Vec<_>) = SERVICES.into_iter().partition(is_outside);
        let mut modules = Table::new();
        match self.agents {
            _ if others.is_empty() => {}
            Agents::Builtin | Agents::Started(_) => {
                modules.insert("agents".into(), with(toml! { services = others }));
            }
            Agents::Rest => {}
            Agents::Outside => {
                return Err(
                    "with --outside, --agents is for the others. Give builtin or rest.".into()
                );
            }
        }
        let parameters = self.manners.parameters(&self.agents, self.precompute.as_deref())?;
        if !outside.is_empty() {
            modules.extend(self.proxies(&outside, league_port, &parameters)?);
        } else if self.port.is_some()
            || self.manners.wall_neighbour.is_some()
            || self.proxies > 1
            || !self.listen.is_loopback()
        {
            return Err("no agent is to connect. Add --agents outside, or --outside.".into());
        }
        Ok(modules)
    }

    fn proxies(&self, services: &[&str], league_port: u16, common: &Table) -> Result<Table> {
        // A command that is told its port can have any, so that runs do not get in each other's way.
        let is_told =
            |command: &toml::Value| command.as_str().is_some_and(|it| it.contains("{port}"));
        let mut commands = fuss_rescue_proxy::COMMANDS_IN.iter().filter_map(|&key| common.get(key));
        let usual =
            if common.contains_key("start") && commands.all(is_told) { 0 } else { league_port };
        let (first, count) = (self.port.unwrap_or(usual), self.proxies);
        let module = |number: u16| {
            let port = if first == 0 { Some(0) } else { first.checked_add(number - 1) };
            let port = port.ok_or("the proxies' ports would pass 65535. Give a lower --port.")?;
            let (listen, services, share) =
                (self.listen.to_string(), services.to_vec(), format!("{number}/{count}"));
            let mut parameters = toml! {
                listen = listen
                port = port
                services = services
                share = share
            };
            parameters.extend(common.clone());
            let name = if count == 1 { PROXY.into() } else { format!("{PROXY}-{number}") };
            let module = toml! {
                kind = PROXY
                parameters = parameters
            };
            Ok((name, module.into()))
        };
        (1..=count).map(module).collect()
    }
}

/// A team's command. It prints to standard error, since the result goes to standard output.
pub struct Shell(ShellCommand);

impl Process for Shell {
    fn start(command: &str) -> Result<Self> {
        ShellCommand::start(&format!("exec >&2; {command}")).map(Self)
    }

    fn ending(&self) -> Option<std::result::Result<(), String>> {
        self.0.ending()
    }

    fn is_running(&self) -> bool {
        self.0.is_running()
    }
}
