//! An edge in its kernel's process.

use std::panic::resume_unwind;
use std::{io, thread};

use fuss_sdk::hosting::{Catalogue, Connection, serve, without_panic};
use tokio::runtime::Builder;

/// Runs it on a thread of its own. `give_up` gets its name and its error, if it fails.
pub fn spawn_edge(
    catalogue: Catalogue,
    name: String,
    host: String,
    connection: Connection,
    give_up: impl FnOnce(&str, String) + Send + 'static,
) -> io::Result<()> {
    let thread = thread::Builder::new().name(name.clone());
    let work = move || {
        let served = without_panic(|| {
            // As a task, since tokio makes a system call before each turn of what it blocks on.
            let runtime =
                Builder::new_current_thread().enable_all().build_local(Default::default())?;
            let name = name.clone();
            let task = runtime
                .spawn_local(async move { serve(&catalogue, &name, &host, connection).await.0 });
            runtime.block_on(task).unwrap_or_else(|error| match error.try_into_panic() {
                Ok(panic) => resume_unwind(panic),
                Err(error) => Err(error.into()),
            })
        });
        if let Err(error) = served {
            give_up(&name, format!("module `{name}`: {error}"));
        }
    };
    thread.spawn(work).map(drop)
}
