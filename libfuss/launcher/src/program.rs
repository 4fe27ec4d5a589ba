//! A program's modules and pictures, and how to start it again.

use std::env;
use std::ffi::OsString;
use std::path::Path;

use fskernel_core::Scenario;
use fuss_sdk::hosting::Catalogue;
use fuss_sdk::{Edge, Module, Picture, Result, Value};
use serde::de::DeserializeOwned;

/// The modules that a program holds. Its `main` gives them the same commands as `fuss`.
#[derive(Clone)]
pub struct Program {
    pub(crate) catalogue: Catalogue,
    pub(super) pictures: Vec<Picture>,
    pub(super) player: Option<Player>,
    /// The parameters that hold shell commands, by the kind of module that starts those.
    pub(super) starters: Vec<(&'static str, &'static [&'static str])>,
    /// Inside another executable, such as Python: the command that starts it, and its command line.
    embedding: Option<(Vec<OsString>, Vec<OsString>)>,
}

/// How `view` shows a file that is no recording.
#[derive(Clone, Copy)]
pub(crate) struct Player {
    /// Gives the text of the scenario that plays it.
    pub scenario: fn(&Path) -> Result<String>,
    /// Where that says what is wrong with the file.
    pub flaw: Value<String>,
}

impl Default for Program {
    fn default() -> Self {
        let mut catalogue = Catalogue::default();
        catalogue.add_built_in(fuss_proto::DATA_KIND, fuss_series::make);
        catalogue.add_built_in(fuss_proto::FMU_KIND, fuss_fmi::make);
        Self {
            catalogue,
            pictures: Vec::new(),
            player: None,
            starters: Vec::new(),
            embedding: None,
        }
    }
}

impl Program {
    /// A program with no modules.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a module. A scenario asks for it by `kind`, or by giving a module that name.
    pub fn module<M: Module + DeserializeOwned>(mut self, kind: &str) -> Self {
        self.catalogue.add_module::<M>(kind);
        self
    }

    /// Adds a module that runs its own loop.
    pub fn edge<E: Edge + DeserializeOwned>(mut self, kind: &str) -> Self {
        self.catalogue.add_edge::<E>(kind);
        self
    }

    /// Adds a picture for the browser viewer. A run gets the first that is for it.
    pub fn picture(mut self, picture: Picture) -> Self {
        self.pictures.push(picture);
        self
    }

    #[doc(hidden)]
    pub fn embedded(self, own_command: Vec<OsString>, command_line: Vec<OsString>) -> Self {
        Self { embedding: Some((own_command, command_line)), ..self }
    }

    #[doc(hidden)]
    pub fn playing(self, scenario: fn(&Path) -> Result<String>, flaw: Value<String>) -> Self {
        Self { player: Some(Player { scenario, flaw }), ..self }
    }

    /// Modules of this kind start the commands in these parameters, which a user must get to see.
    #[doc(hidden)]
    pub fn starting(mut self, kind: &'static str, parameters: &'static [&'static str]) -> Self {
        self.starters.push((kind, parameters));
        self
    }

    /// The scenario's `program`, if that has modules that this one lacks.
    pub(super) fn other_for<'a>(&self, scenario: &'a Scenario) -> Option<&'a Vec<String>> {
        let mut own_modules = scenario.modules.values().filter(|spec| spec.command.is_none());
        scenario
            .program
            .as_ref()
            .filter(|_| own_modules.any(|spec| self.catalogue.maker(&spec.kind).is_err()))
    }

    #[doc(hidden)]
    pub fn own_command(&self) -> Result<Vec<OsString>> {
        match &self.embedding {
            Some((command, _)) => Ok(command.clone()),
            None => Ok(vec![env::current_exe()?.into()]),
        }
    }

    pub(super) fn command_for_module(&self, name: &str) -> Result<Vec<OsString>> {
        Ok([self.own_command()?, ["module", "--", name].map(OsString::from).into()].concat())
    }

    /// As it is called on `PATH`.
    pub(super) fn name(&self) -> String {
        let typed = self.command_line().into_iter().next().unwrap_or_default();
        Path::new(&typed).file_name().unwrap_or_default().to_string_lossy().into()
    }

    /// Whether its executable is another's, such as Python.
    pub(super) fn is_embedded(&self) -> bool {
        self.embedding.is_some()
    }

    /// With the program's name first.
    pub(super) fn command_line(&self) -> Vec<OsString> {
        self.embedding.as_ref().map_or_else(|| env::args_os().collect(), |(_, line)| line.clone())
    }
}
