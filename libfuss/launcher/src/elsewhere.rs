//! Telling the user how to start the modules that are left to them.

use fskernel::{KernelOptions, Server};
use fskernel_core::Scenario;
use fuss_client::environment::{KERNEL_VARIABLE, MODULE_VARIABLE, host_name};
use fuss_grpc::CREDENTIALS_VARIABLE;
use fuss_sdk::Result;

use crate::program::Program;

pub fn announce(
    program: &Program,
    scenario: &Scenario,
    server: &Server,
    options: &KernelOptions,
) -> Result {
    let mut modules = scenario.modules.iter().filter(|(_, spec)| spec.elsewhere).peekable();
    if modules.peek().is_none() {
        return Ok(());
    }
    let address = match server.network {
        Some(all) if all.ip().is_unspecified() => format!("{}:{}", host_name(), all.port()),
        Some(network) => network.to_string(),
        None => {
            tracing::info!(
                "other hosts can join only with --kernel HOST:PORT and --credentials DIR"
            );
            server.address.to_string()
        }
    };
    let credentials = options.credentials.as_ref().filter(|_| server.network.is_some());
    let credentials = credentials.map(|folder| folder.to_string_lossy());
    let own_name = program.name();
    for (name, spec) in modules {
        // A kind that this program lacks must be in another, which only the user knows.
        let unknown =
            program.catalogue.maker(&spec.kind).is_err().then(|| vec!["ITS_COMMAND".to_owned()]);
        let words: Vec<String> = match spec.command.clone().or(unknown) {
            Some(command) => {
                let ours = [(KERNEL_VARIABLE, &*address), (MODULE_VARIABLE, name)].into_iter();
                let settings =
                    ours.chain(credentials.as_deref().map(|c| (CREDENTIALS_VARIABLE, c)));
                let settings = settings.map(|(variable, value)| format!("{variable}={value}"));
                ["env".into()].into_iter().chain(settings).chain(command).collect()
            }
            None => {
                let words = [&*own_name, "module", name, "--kernel", &address].into_iter();
                let more = credentials.iter().flat_map(|folder| ["--credentials", folder]);
                words.chain(more).map(String::from).collect()
            }
        };
        let command = shlex::try_join(words.iter().map(String::as_str))?;
        tracing::info!(module = name, command, "start module `{name}` on its host with: {command}");
    }
    Ok(())
}
