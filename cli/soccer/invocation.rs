//! Turning a command line that was written for rcssserver into one that clap can read.

use std::ffi::OsString;
use std::path::Path;

use fuss_soccer_wire::config;

pub struct Invocation {
    pub arguments: Vec<OsString>,
    /// The program was called through a link or a copy of that name.
    pub as_rcssserver: bool,
}

impl Invocation {
    pub fn new(mut arguments: Vec<OsString>) -> Self {
        let name = arguments.first().and_then(|program| Path::new(program).file_name());
        // The launcher starts its modules from its own file, whatever that is called.
        let is_module = arguments.get(1).is_some_and(|first| first == "module");
        let as_rcssserver = name.is_some_and(|name| name == "rcssserver") && !is_module;
        if as_rcssserver {
            arguments.splice(1..1, ["soccer".into(), "server".into()]);
        }
        if arguments.get(1).is_some_and(|first| first == "soccer") {
            arguments.iter_mut().for_each(drop_dashes);
        }
        Self { arguments, as_rcssserver }
    }

    pub fn is_server(&self) -> bool {
        self.arguments.get(1..3).is_some_and(|words| words == ["soccer", "server"])
    }
}

/// rcssserver's options may have dashes, with which clap would take them for its own.
fn drop_dashes(argument: &mut OsString) {
    let Some(text) = argument.to_str() else { return };
    let bare = text.trim_start_matches('-');
    if config::begins_statement(bare) || text == "-help" {
        *argument = bare.into();
    }
}
