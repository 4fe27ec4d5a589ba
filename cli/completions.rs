//! `fuss completions`: a script with which a shell completes our commands.

use std::process::ExitCode;

use clap_complete::Shell;
use libfuss::Result;
use libfuss::internal::Output;

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Arguments {
    /// The shell that is to load it
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Arguments {
    pub fn execute(self) -> Result<ExitCode> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut crate::command_line(), "fuss", &mut script);
        Output::new(false)?.line(String::from_utf8(script)?.trim_end())?;
        Ok(ExitCode::SUCCESS)
    }
}
