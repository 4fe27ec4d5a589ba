//! The other machines on which the launcher starts modules.

use std::time::Duration;

use fuss_text::did_you_mean;
use serde::{Deserialize, Deserializer, de};

use super::{Scenario, command, duration};
use crate::contract::check_name;
use crate::error::{Result, ScenarioError};

/// Longer than a network's hiccup, and short beside the time that a person takes to notice.
const TIMEOUT: Duration = Duration::from_secs(10);
const TIMEOUTS: [Duration; 2] = [Duration::from_millis(100), Duration::from_hours(24 * 7)];
/// Each takes a process and a few threads on the kernel's machine.
const MOST_HOSTS: usize = 1024;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HostSpec {
    /// Runs its arguments there.
    #[serde(default, deserialize_with = "command")]
    pub launch: Option<Vec<String>>,
    /// The scenario's folder there, if it has another path.
    pub folder: Option<String>,
    /// The same for the program that runs the scenario.
    #[serde(default, deserialize_with = "command")]
    pub program: Option<Vec<String>>,
    #[serde(default, deserialize_with = "duration")]
    pub timeout: Option<Duration>,
}

impl HostSpec {
    /// How long it may be lost before its modules move.
    pub fn timeout(&self) -> Duration {
        self.timeout.unwrap_or(TIMEOUT)
    }
}

impl Scenario {
    pub(super) fn check_hosts(&self) -> Result {
        if self.hosts.len() > MOST_HOSTS {
            return Err(self.mistake(&["hosts"], ScenarioError::TooManyHosts(MOST_HOSTS)));
        }
        for (name, spec) in &self.hosts {
            check_name("host", name).map_err(|fault| self.mistake(&["hosts", name], fault))?;
            if spec.launch.is_none() {
                return Err(self.mistake(&["hosts", name], ScenarioError::NoLaunch(name.clone())));
            } else if !(TIMEOUTS[0]..=TIMEOUTS[1]).contains(&spec.timeout()) {
                return Err(
                    self.mistake(&["hosts", name, "timeout"], ScenarioError::BadHostTimeout)
                );
            }
        }
        for (name, spec) in &self.modules {
            if spec.optional && spec.hosts.len() > 1 {
                return Err(self.mistake(&["modules", name, "host"], ScenarioError::OptionalMoves));
            }
            if let Some(host) = spec.hosts.iter().find(|host| !self.hosts.contains_key(*host)) {
                let hint = match self.hosts.is_empty() {
                    true => format!("Add a section [hosts.{host}] with its `launch` command."),
                    false => did_you_mean(host, self.hosts.keys().map(String::as_str)),
                };
                let fault = ScenarioError::UnknownHost { host: host.clone(), hint };
                return Err(self.mistake(&["modules", name, "host"], fault));
            }
        }
        Ok(())
    }

    /// The launcher is to start all modules, and on its own machine.
    pub fn gather_here(&mut self) {
        for spec in self.modules.values_mut() {
            (spec.elsewhere, spec.hosts) = (false, Vec::new());
        }
    }
}

pub(super) fn one_or_more<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Names {
        One(String),
        More(Vec<String>),
    }
    match Names::deserialize(from) {
        Ok(Names::One(name)) => Ok(vec![name]),
        Ok(Names::More(names)) => Ok(names),
        Err(_) => Err(de::Error::custom(ScenarioError::BadHost)),
    }
}
