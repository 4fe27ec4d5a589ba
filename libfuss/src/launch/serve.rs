//! One module on a connection of its own, from its registration to the end of the run.

use std::time::Duration;

use fuss_proto::kernel::{Failure, FromModule, Register, Registered, from_module, to_module};
use tokio::sync::mpsc;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::UnboundedReceiverStream;

use super::program::{self, BoxedEdge, Maker, Program, failure};
use super::target::Client;
use crate::link::Connection;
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

pub async fn dial(client: &mut Client) -> Result<Connection> {
    let (to_kernel, outgoing) = mpsc::unbounded_channel();
    let incoming = client.attach(UnboundedReceiverStream::new(outgoing)).await?.into_inner();
    Ok(Connection {
        send: Box::new(move |kind| _ = to_kernel.send(FromModule { kind: Some(kind) })),
        incoming: Box::pin(incoming.map_while(|message| message.ok()).filter_map(|m| m.kind)),
    })
}

pub fn registration(name: &str) -> from_module::Kind {
    from_module::Kind::Register(Register { name: name.into(), pid: std::process::id() })
}

/// An error is one that the kernel knows of, unless it is the kernel's loss.
pub async fn serve(program: &Program, name: &str, mut connection: Connection) -> Result {
    (connection.send)(registration(name));
    let registered = match connection.incoming.next().await {
        Some(to_module::Kind::Registered(registered)) => registered,
        Some(to_module::Kind::Stop(stop)) if !stop.failed => return Ok(()),
        Some(to_module::Kind::Stop(stop)) => return Err(stop.reason.into()),
        _ => return Err("the kernel did not answer the registration".into()),
    };
    let (edge, session) = match make_edge(program, &registered) {
        Ok(made) => made,
        Err(failure) => return leave(connection, Some(failure)).await,
    };
    (connection.send)(from_module::Kind::Declaration(session.declaration.clone()));
    let mut link = Link { connection, session, name: name.into(), ended: None };
    let result = edge.run(&mut link).await;
    let left_early = || link.ended.is_none().then(|| failure("it returned before the run ended"));
    leave(link.connection, result.err().map(failure).or_else(left_early)).await?;
    Ok(link.ended.unwrap_or(Ok(()))?)
}

fn make_edge(
    program: &Program,
    registered: &Registered,
) -> std::result::Result<(Box<dyn BoxedEdge>, crate::session::Session), Failure> {
    match program.maker(&registered.kind).map_err(failure)? {
        Maker::Edge(make) => program::make(make, registered, |edge, me| edge.declare(me)),
        Maker::Module(make) => {
            let (module, session) = program::make(make, registered, |m, me| m.declare(me))?;
            Ok((Box::new(Looped(module)), session))
        }
    }
}

/// Closes our side of the stream, and waits for the kernel to close its own.
async fn leave(Connection { send, mut incoming }: Connection, failure: Option<Failure>) -> Result {
    if let Some(failure) = failure.clone() {
        send(from_module::Kind::Failure(failure));
    }
    drop(send);
    tokio::time::timeout(FAREWELL, async { while incoming.next().await.is_some() {} }).await.ok();
    failure.map_or(Ok(()), |failure| Err(failure.message.into()))
}
