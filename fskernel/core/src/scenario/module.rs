//! A module's section of a scenario.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use fuss_proto::kernel::Instances;
use fuss_proto::{DATA_KIND, FMU_KIND, MAX_INSTANCES};
use fuss_text::{IN_BLOCK_NAMES, as_name, dates_to_text, did_you_mean};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value, json};

use super::hosts::one_or_more;
use super::{command, duration};
use crate::contract::{check_name, check_unit};
use crate::error::{Error, Result, ScenarioError};

/// Enough for a long run on flaky machines, and soon used up by a module that always crashes.
const RESTARTS: u32 = 10;
/// -P keeps a user's file from standing in for one of Python's own.
const PYTHON_HOST: [&str; 4] = ["python3", "-P", "-m", "fuss_sim._host"];
const KEYS: [&str; 16] = [
    "kind",
    "command",
    "python",
    "data",
    "fmu",
    "count",
    "each",
    "processes",
    "parameters",
    "blocks",
    "units",
    "optional",
    "timeout",
    "restarts",
    "host",
    "elsewhere",
];
const MOST_PROCESSES: u64 = 1024;
const READING_OF_EACH: [&str; 4] = ["columns", "ignore", "decimal", "header"];

/// With the keys that lead to it.
type Mistake = (Vec<String>, Box<Error>);

#[derive(Clone, Debug, Default, Deserialize)]
pub struct ModuleSpec {
    /// The module's name, unless the file says otherwise.
    #[serde(default)]
    pub kind: String,
    /// Starts the module, if it is a program of its own.
    #[serde(default, deserialize_with = "command")]
    pub command: Option<Vec<String>>,
    /// A class, as `file:Class`. It gets a command that runs it.
    pub python: Option<String>,
    /// A time series to play. It gets the kind that does so.
    pub data: Option<String>,
    /// The same for an FMU to run.
    pub fmu: Option<String>,
    pub count: Option<u64>,
    /// A file with a row for each instance.
    pub each: Option<String>,
    /// Among how many modules its instances are shared out.
    processes: Option<u64>,
    /// Which of those this one is.
    #[serde(skip)]
    part: u64,
    #[serde(default = "no_parameters", deserialize_with = "table")]
    pub parameters: Value,
    /// JSON pointers to the parameters that are dates or times.
    #[serde(skip)]
    pub dates: Vec<String>,
    /// The module's names for blocks, with the names that they have in shared memory.
    #[serde(default)]
    pub blocks: BTreeMap<String, String>,
    /// By the module's names for blocks.
    #[serde(default)]
    pub units: BTreeMap<String, String>,
    /// The run goes on without it when it is lost.
    #[serde(default)]
    pub optional: bool,
    /// How long an optional module may keep the run waiting.
    #[serde(default, deserialize_with = "duration")]
    pub timeout: Option<Duration>,
    /// How often the launcher starts it again.
    #[serde(default = "restarts")]
    pub restarts: u32,
    /// Where the launcher starts it: on the first of these, and on the next when one is lost.
    #[serde(default, rename = "host", deserialize_with = "one_or_more")]
    pub hosts: Vec<String>,
    /// Somebody else starts it.
    #[serde(default)]
    pub elsewhere: bool,
    /// Where its command runs, if not in the scenario's folder.
    #[serde(skip)]
    pub folder: Option<PathBuf>,
    /// It is not in the file, and has been added to serve a viewer.
    #[serde(skip)]
    pub is_companion: bool,
    /// All other keys. They are about the file of `data`, `each` or `fmu`, whose reader checks them.
    #[serde(flatten)]
    pub(super) reading: Map<String, Value>,
    /// The name that it has in the file.
    #[serde(skip)]
    pub section: String,
}

impl ModuleSpec {
    pub fn companion(kind: &str) -> Self {
        Self {
            kind: kind.into(),
            parameters: no_parameters(),
            is_companion: true,
            ..Self::default()
        }
    }

    /// Checks the section, and fills in what follows from it.
    pub(super) fn complete(&mut self, name: &str, dates: &Value) -> Result<(), Mistake> {
        self.check()?;
        self.section = name.into();
        self.dates = dates_to_text(&mut self.parameters);
        if let Some(class) = &self.python {
            self.command =
                Some(PYTHON_HOST.into_iter().chain([&**class]).map(String::from).collect());
        }
        if let Some(file) = &self.data {
            self.kind = DATA_KIND.into();
            self.parameters =
                json!({ "module": name, "file": file, "dates": dates, "keys": self.reading });
        }
        if self.fmu.is_some() {
            self.kind = FMU_KIND.into();
        }
        if self.kind.is_empty() {
            self.kind = name.into();
        }
        Ok(())
    }

    fn check(&self) -> Result<(), Mistake> {
        let at = |keys: &[&str], fault: Error| {
            (keys.iter().copied().map(String::from).collect(), Box::new(fault))
        };
        let [kind, python, data, command, count, each, parameters] = [
            ("kind", !self.kind.is_empty()),
            ("python", self.python.is_some()),
            ("data", self.data.is_some()),
            ("command", self.command.is_some()),
            ("count", self.count.is_some()),
            ("each", self.each.is_some()),
            ("parameters", self.parameters != no_parameters()),
        ];
        let rivals = [kind, python, command, count, each, parameters].map(|other| (data, other));
        let fmu = ("fmu", self.fmu.is_some());
        let of_fmu = [kind, python, data, command, count, each].map(|other| (fmu, other));
        let mut rivals = rivals.into_iter().chain(of_fmu).chain([
            (python, kind),
            (python, command),
            (count, each),
            (("elsewhere", self.elsewhere), ("host", !self.hosts.is_empty())),
        ]);
        if let Some(((one, _), (other, _))) = rivals.find(|(one, other)| one.1 && other.1) {
            return Err(at(&[other], ScenarioError::Either(one, other).into()));
        }
        let is_read = |key: &str| data.1 || fmu.1 || each.1 && READING_OF_EACH.contains(&key);
        if let Some(key) = self.reading.keys().find(|key| !is_read(key)) {
            let fault =
                ScenarioError::UnknownKey { key: key.clone(), hint: did_you_mean(key, KEYS) };
            return Err(at(&[key], fault.into()));
        }
        if let Some(class) = self.python.as_ref().filter(|_| self.python_file().is_none()) {
            return Err(at(&["python"], ScenarioError::BadClass(class.clone()).into()));
        }
        if self.count.is_some_and(|count| !(1..=MAX_INSTANCES).contains(&count)) {
            return Err(at(&["count"], ScenarioError::BadCount.into()));
        }
        let most =
            MOST_PROCESSES.min(self.count.or(self.each.as_ref().map(|_| u64::MAX)).unwrap_or(1));
        if self.processes.is_some_and(|processes| !(1..=most).contains(&processes)) {
            return Err(at(&["processes"], ScenarioError::BadProcesses(MOST_PROCESSES).into()));
        }
        if self.timeout.is_some() && !self.optional && !fmu.1 {
            return Err(at(&["timeout"], ScenarioError::TimeoutOfRequired.into()));
        }
        for (own, shared) in &self.blocks {
            check_name("block", shared).map_err(|fault| at(&["blocks", own], fault.into()))?;
        }
        let check = |(own, unit): (&String, &String)| {
            check_unit(unit).map_err(|it| at(&["units", own], it.into()))
        };
        self.units.iter().try_for_each(check)
    }

    /// Whether a parameter that the module blames is a key of its section, as all of a data file's are.
    pub(crate) fn has_key(&self, key: &str) -> bool {
        self.data.is_some()
            || self.fmu.is_some()
            || key == "python" && self.python.is_some()
            || key == "each" && self.each.is_some()
    }

    pub fn instances(&self) -> Option<Instances> {
        (self.count.is_some() || self.each.is_some()).then(|| Instances {
            count: self.count.unwrap_or_default(),
            file: self.each.clone().unwrap_or_default(),
            reading: Value::from(self.reading.clone()).to_string(),
            section: self.section.clone(),
            parts: self.processes.unwrap_or(1),
            part: self.part,
        })
    }

    /// The modules that it stands for. Their names sort where its own would, since messages are merged
    /// in that order, and no result may depend on how many there are.
    pub(super) fn parts(&self) -> Vec<(String, Self)> {
        let Some(count @ 2..) = self.processes else {
            return vec![(self.section.clone(), self.clone())];
        };
        let width = count.to_string().len();
        (0..count)
            .map(|part| {
                (format!("{}--{:0width$}", self.section, part + 1), Self { part, ..self.clone() })
            })
            .collect()
    }

    /// The files that it names, from the scenario's folder.
    pub fn files(&self) -> impl Iterator<Item = String> {
        let code =
            self.python_file().into_iter().flat_map(|file| [file.into(), format!("{file}.py")]);
        code.chain(self.data.clone()).chain(self.each.clone()).chain(self.fmu.clone())
    }

    fn python_file(&self) -> Option<&str> {
        let (file, class) = self.python.as_ref()?.rsplit_once(':')?;
        (!file.is_empty() && !class.is_empty()).then_some(file)
    }

    /// What the names of an FMU's blocks begin with.
    pub fn prefix(&self) -> String {
        self.reading
            .get("prefix")
            .and_then(Value::as_str)
            .map_or(format!("{}.", self.section), String::from)
    }

    /// Whether it is an FMU that has to have a process of its own.
    pub fn is_isolated(&self) -> bool {
        self.fmu.is_some() && self.reading.get("isolate") != Some(&Value::Bool(false))
    }

    pub(crate) fn dies_with_the_kernel(&self) -> bool {
        self.fmu.is_some() && !self.is_isolated() && !self.elsewhere && self.hosts.is_empty()
    }

    /// Whether a key of `blocks` or `units` is for this block. It may be the name of a data file's
    /// column, or of an FMU's variable.
    pub(crate) fn means(&self, key: &str, block: &str) -> bool {
        if self.fmu.is_some() {
            return block.strip_prefix(&self.prefix()) == Some(&as_name(key, IN_BLOCK_NAMES));
        }
        let column = || block.strip_prefix(&self.section)?.strip_prefix('.');
        let is_like = |name: &str| name.to_lowercase() == key.to_lowercase();
        key == block || self.data.is_some() && (is_like(block) || column().is_some_and(is_like))
    }

    pub(crate) fn said_of<'a>(
        &self,
        said: &'a BTreeMap<String, String>,
        block: &str,
    ) -> Option<&'a String> {
        said.get(block)
            .filter(|_| self.fmu.is_none())
            .or_else(|| said.iter().find(|(key, _)| self.means(key, block)).map(|(_, it)| it))
    }
}

fn restarts() -> u32 {
    RESTARTS
}

fn no_parameters() -> Value {
    Value::Object(Default::default())
}

fn table<'de, D: Deserializer<'de>>(from: D) -> Result<Value, D::Error> {
    Deserialize::deserialize(from).map(Value::Object)
}
