//! An edge in its kernel's process.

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
            let runtime = Builder::new_current_thread().enable_all().build()?;
            runtime.block_on(serve(&catalogue, &name, &host, connection)).0
        });
        if let Err(error) = served {
            give_up(&name, format!("module `{name}`: {error}"));
        }
    };
    thread.spawn(work).map(drop)
}
