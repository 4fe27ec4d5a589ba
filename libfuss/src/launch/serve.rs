//! One module on a connection of its own, from its registration to the end of the run.

use std::time::Duration;

use fuss_proto::kernel::{Failure, Register, Registered, from_module, to_module};
use tokio_stream::StreamExt;

use super::program::{self, BoxedEdge, Maker, Program, failure};
use crate::link::{Connection, Parting};
use crate::{Declaration, Edge, Link, Module, Result};

/// How long a module that is leaving waits for its last messages to reach the kernel.
const FAREWELL: Duration = Duration::from_secs(2);

/// In a process of its own, a module is just the simplest edge.
struct Looped(Box<dyn Module>);

impl Edge for Looped {
    fn declare(&self, me: &mut Declaration) {
        self.0.declare(me);
    }

    async fn run(mut self, link: &mut Link) -> Result {
        while let Some(due) = link.next_phase().await {
            link.cycle(due, |cycle| self.0.cycle(cycle))?;
        }
        Ok(())
    }
}

pub fn registration(name: &str) -> from_module::Kind {
    let (name, pid) = (name.into(), std::process::id());
    from_module::Kind::Register(Register { name, pid, host: host_name() })
}

pub fn host_name() -> String {
    rustix::system::uname().nodename().to_string_lossy().into()
}

/// An error is the module's own, which the kernel has been told of.
pub async fn serve(program: &Program, name: &str, mut connection: Connection) -> Result<Parting> {
    (connection.send)(registration(name));
    let registered = match connection.incoming.next().await {
        Some(to_module::Kind::Registered(registered)) => registered,
        Some(to_module::Kind::Stop(stop)) => return Ok(Parting::Stopped(stop)),
        _ => return Ok(Parting::Lost),
    };
    let (edge, session) = match make_edge(program, &registered) {
        Ok(made) => made,
        Err(failure) => return leave(connection, Err(failure)).await,
    };
    (connection.send)(from_module::Kind::Declaration(session.declaration.clone()));
    let mut link = Link { connection, session, name: name.into(), ended: None };
    let result = edge.run(&mut link).await.map_err(failure);
    let parting = result.and(link.ended.ok_or_else(|| failure("it returned before the run ended")));
    leave(link.connection, parting).await
}

fn make_edge(
    program: &Program,
    registered: &Registered,
) -> std::result::Result<(Box<dyn BoxedEdge>, crate::session::Session), Failure> {
    match program.maker(&registered.kind).map_err(failure)? {
        Maker::Edge(make) => program::make(make, registered, |edge, me| {
            edge.declare(me);
            me.wire.edge = true;
        }),
        Maker::Module(make) => {
            let (module, session) = program::make(make, registered, |m, me| m.declare(me))?;
            Ok((Box::new(Looped(module)), session))
        }
    }
}

/// Closes our side of the stream, and waits for the kernel to close its own.
pub async fn leave(
    Connection { send, mut incoming }: Connection,
    parting: std::result::Result<Parting, Failure>,
) -> Result<Parting> {
    if let Err(failure) = &parting {
        send(from_module::Kind::Failure(failure.clone()));
    }
    drop(send);
    tokio::time::timeout(FAREWELL, async { while incoming.next().await.is_some() {} }).await.ok();
    Ok(parting.map_err(|failure| failure.message)?)
}
