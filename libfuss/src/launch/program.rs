//! A program's catalogue of modules, and making one from its parameters.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::pin::Pin;
use std::process::ExitCode;

use clap::Parser;
use fskernel::{Logging, Scenario};
use fuss_proto::kernel::{Failure, Registered};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::commands::{Command, exit_with};
use crate::session::{Session, without_panic};
use crate::{Declaration, Edge, Link, Module, Picture, Result};

/// The modules that a program holds. Its `main` gives them the same commands as `fuss`.
///
/// ```no_run
/// # #[derive(serde::Deserialize)] struct Room {}
/// # impl libfuss::Module for Room {
/// #     fn declare(&self, _: &mut libfuss::Declaration) {}
/// #     fn cycle(&mut self, _: &mut libfuss::Cycle) -> libfuss::Result { Ok(()) }
/// # }
/// fn main() -> std::process::ExitCode {
///     libfuss::Program::new().module::<Room>("room").main()
/// }
/// ```
#[derive(Clone, Default)]
pub struct Program {
    kinds: BTreeMap<String, Maker>,
    pub(super) pictures: Vec<Picture>,
    pub(super) player: Option<Player>,
    /// Inside another executable, such as Python: the command that starts it, and its command line.
    embedding: Option<(Vec<OsString>, Vec<OsString>)>,
}

/// Makes the scenario that plays a file that is no recording.
type Player = fn(&Path) -> Result<Scenario>;

pub(super) type Make<T> = fn(&Value) -> std::result::Result<T, Failure>;

#[derive(Clone, Copy)]
pub(super) enum Maker {
    Module(Make<Box<dyn Module>>),
    Edge(Make<Box<dyn BoxedEdge>>),
}

/// [`Edge`], in a form that can be boxed.
pub(super) trait BoxedEdge {
    fn declare(&self, me: &mut Declaration);
    fn run(self: Box<Self>, link: &mut Link) -> Pin<Box<dyn Future<Output = Result> + '_>>;
}

impl<E: Edge> BoxedEdge for E {
    fn declare(&self, me: &mut Declaration) {
        Edge::declare(self, me);
    }

    fn run(self: Box<Self>, link: &mut Link) -> Pin<Box<dyn Future<Output = Result> + '_>> {
        Box::pin(Edge::run(*self, link))
    }
}

/// Run a simulation, or act on one that is running
#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    logging: Logging,
}

impl Program {
    /// A program with no modules.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a module. A scenario asks for it by `kind`, or by giving a module that name.
    pub fn module<M: Module + DeserializeOwned>(mut self, kind: &str) -> Self {
        self.kinds.insert(kind.into(), Maker::Module(|json| Ok(Box::new(parse::<M>(json)?))));
        self
    }

    /// Adds a module that runs its own loop.
    pub fn edge<E: Edge + DeserializeOwned>(mut self, kind: &str) -> Self {
        self.kinds.insert(kind.into(), Maker::Edge(|json| Ok(Box::new(parse::<E>(json)?))));
        self
    }

    /// Adds a picture for the browser viewer. A run gets the first that is for it.
    pub fn picture(mut self, picture: Picture) -> Self {
        self.pictures.push(picture);
        self
    }

    /// Does what the command line says.
    pub fn main(self) -> ExitCode {
        let Arguments { command, logging } = Arguments::parse();
        exit_with(&logging, || command.execute(&self))
    }

    #[doc(hidden)]
    pub fn embedded(self, own_command: Vec<OsString>, command_line: Vec<OsString>) -> Self {
        Self { embedding: Some((own_command, command_line)), ..self }
    }

    #[doc(hidden)]
    pub fn playing(self, player: Player) -> Self {
        Self { player: Some(player), ..self }
    }

    /// The scenario's `program`, if that has modules that this one lacks.
    pub(super) fn other_for<'a>(&self, scenario: &'a Scenario) -> Option<&'a Vec<String>> {
        let mut own_modules = scenario.modules.values().filter(|spec| spec.command.is_none());
        scenario
            .program
            .as_ref()
            .filter(|_| own_modules.any(|spec| self.maker(&spec.kind).is_err()))
    }

    #[doc(hidden)]
    pub fn own_command(&self) -> Result<Vec<OsString>> {
        match &self.embedding {
            Some((command, _)) => Ok(command.clone()),
            None => Ok(vec![env::current_exe()?.into()]),
        }
    }

    /// With the program's name first.
    pub(super) fn command_line(&self) -> Vec<OsString> {
        self.embedding.as_ref().map_or_else(|| env::args_os().collect(), |(_, line)| line.clone())
    }

    pub(super) fn maker(&self, kind: &str) -> std::result::Result<Maker, String> {
        self.kinds.get(kind).copied().ok_or_else(|| {
            let hint = fskernel::did_you_mean(kind, self.kinds.keys().map(String::as_str));
            format!("this program has no module of kind `{kind}`. {hint}")
        })
    }
}

/// Makes a module from the parameters that the kernel sent, and has it declare itself.
pub(super) fn make<T>(
    make: Make<T>,
    registered: &Registered,
    declare: impl FnOnce(&T, &mut Declaration),
) -> std::result::Result<(T, Session), Failure> {
    let made = without_panic(|| {
        let mut parameters = serde_json::from_str(&registered.parameters)?;
        let module = make(&parameters).or_else(|failure| {
            fskernel::text_to_dates(&mut parameters, &registered.dates);
            if registered.dates.is_empty() {
                Err(failure)
            } else {
                make(&parameters).or(Err(failure))
            }
        });
        Ok(module.map(|module| {
            let session = Session::new(|me| declare(&module, me));
            (module, session)
        }))
    });
    made.map_err(failure)?
}

pub(super) fn failure(error: impl ToString) -> Failure {
    Failure { message: error.to_string(), parameter: String::new() }
}

/// Refuses a parameter that the module would ignore, since it is most likely misspelt.
fn parse<T: DeserializeOwned>(parameters: &Value) -> std::result::Result<T, Failure> {
    let no_such = |parameter: String, advice: &str| Failure {
        message: format!("it has no parameter `{parameter}`: {advice}"),
        parameter,
    };
    // To serde, a unit struct is null and not an empty table.
    if size_of::<T>() == 0
        && let Ok(unit) = T::deserialize(Value::Null)
    {
        let first = parameters.as_object().and_then(|table| table.keys().next()).cloned();
        return first.map_or(Ok(unit), |parameter| Err(no_such(parameter, "it takes none")));
    }
    let mut unknown = None;
    let mut note = |path: serde_ignored::Path| _ = unknown.get_or_insert(path.to_string());
    let parsed =
        serde_path_to_error::deserialize(serde_ignored::Deserializer::new(parameters, &mut note));
    match (parsed, unknown) {
        (Ok(module), None) => Ok(module),
        (parsed, Some(parameter)) => {
            let advice =
                parsed.err().map_or("correct or remove it".into(), |e| e.inner().to_string());
            Err(no_such(parameter, &advice))
        }
        (Err(error), None) => {
            let parameter = error.path().to_string();
            let fault = fskernel::in_plain_words(&error.to_string());
            Err(Failure { message: format!("in its parameters: {fault}"), parameter })
        }
    }
}
