//! The port and its connections.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::Duration;

use bytes::Bytes;
use fuss_sdk::Result;
use tokio::net::{TcpListener, TcpSocket};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep, timeout_at};

use crate::connection::Connection;
use crate::seat::ClientId;
use crate::sessions::{Event, Sessions};
use crate::wire;

/// Beside one for each agent. A launcher keeps those on which it was refused.
const SPARE_CONNECTIONS: u32 = 4096;
const WAITING_EVENTS: usize = 256;
const CLOSING_PATIENCE: Duration = Duration::from_millis(500);

pub struct Listener {
    listener: TcpListener,
    connections: BTreeMap<ClientId, Connection>,
    most_connections: usize,
    last_caller: ClientId,
    reporter: mpsc::Sender<(ClientId, Event)>,
    events: mpsc::Receiver<(ClientId, Event)>,
}

impl Listener {
    pub fn open(address: SocketAddr, sessions: &Sessions) -> Result<Self> {
        let listener = bind(address).map_err(|error| {
            format!("cannot listen on {address}: {error}. Give another port, or end what uses it.")
        })?;
        tracing::info!(
            "agents ({}) can connect to {}",
            sessions.describe_absent(),
            listener.local_addr()?
        );
        let (reporter, events) = mpsc::channel(WAITING_EVENTS);
        Ok(Self {
            listener,
            connections: BTreeMap::new(),
            most_connections: sessions.seats() + SPARE_CONNECTIONS as usize,
            last_caller: 0,
            reporter,
            events,
        })
    }

    pub fn address(&self) -> Result<SocketAddr> {
        Ok(self.listener.local_addr()?)
    }

    /// It is safe to cancel.
    pub async fn next_event(&mut self) -> (ClientId, Event) {
        loop {
            tokio::select! {
                Some((client, event)) = self.events.recv() => {
                    if let Event::Closed = event {
                        self.connections.remove(&client).inspect(|gone| gone.abandon());
                    }
                    return (client, event);
                }
                accepted = self.listener.accept() => match accepted {
                    Ok(_) if self.connections.len() >= self.most_connections => {}
                    Ok((stream, _)) => {
                        self.last_caller += 1;
                        let connection = Connection::serve(stream, self.last_caller, self.reporter.clone());
                        self.connections.insert(self.last_caller, connection);
                    }
                    Err(error) => {
                        tracing::warn!("cannot take an agent's connection: {error}");
                        sleep(Duration::from_millis(100)).await;
                    }
                },
            }
        }
    }

    pub fn send(&self, client: ClientId, frame: Bytes) {
        self.connections.get(&client).inspect(|connection| connection.send(frame));
    }

    pub async fn shut_down(self) {
        let deadline = Instant::now() + CLOSING_PATIENCE;
        self.connections.values().for_each(|connection| connection.send(wire::shutdown()));
        for sent in self.connections.into_values().map(Connection::close).collect::<Vec<_>>() {
            timeout_at(deadline, sent).await.ok();
        }
    }
}

/// With a long queue, since a launcher opens hundreds of connections at once.
fn bind(address: SocketAddr) -> std::io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    socket.listen(SPARE_CONNECTIONS)
}
