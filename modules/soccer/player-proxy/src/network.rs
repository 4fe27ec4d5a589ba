//! The sockets.

use std::collections::BTreeMap;
use std::future::poll_fn;
use std::io::{self, ErrorKind};
use std::net::{IpAddr, SocketAddr};
use std::task::Poll;

use fuss_soccer_model::settings::ServerOptions;
use fuss_soccer_wire::MAX_DATAGRAM;
use fuss_soccer_wire::compression::{Inflater, compress};
use libfuss::Result;
use socket2::SockRef;
use tokio::io::ReadBuf;
use tokio::net::UdpSocket;

use crate::mail::{Arrival, Door, Line, LineAction};
use crate::parameters::Parameters;

pub struct Network {
    host: IpAddr,
    doors: Vec<(Door, UdpSocket)>,
    lines: BTreeMap<Line, Connection>,
    /// One byte longer than a datagram may be, to tell when one is too long.
    buffer: Vec<u8>,
}

struct Connection {
    socket: UdpSocket,
    compression: Option<(u32, Inflater)>,
    muted: bool,
}

impl Network {
    pub fn open(proxy: &Parameters, server: &ServerOptions) -> Result<Self> {
        let standard = [
            (Door::Player, server.port, "server::port"),
            (Door::Trainer, server.coach_port, "server::coach_port"),
            (Door::Coach, server.olcoach_port, "server::olcoach_port"),
        ];
        let doors = (0..).zip(standard).map(|(offset, (door, port, option))| {
            let own = proxy.port.map(|first| (i32::from(first) + offset, "the proxy's `port`"));
            let (port, option) = own.unwrap_or((port, option));
            let address = u16::try_from(port).map(|port| SocketAddr::new(proxy.listen, port));
            let socket = address.map_err(io::Error::other).and_then(bind).map_err(|error| {
                let option =
                    if error.kind() == ErrorKind::AddrNotAvailable { "--listen" } else { option };
                format!(
                    "cannot open UDP port {port} on {}: {error}. Choose another with {option}.",
                    proxy.listen
                )
            })?;
            Ok((door, socket))
        });
        let doors = doors.collect::<Result<_>>()?;
        Ok(Self {
            host: proxy.listen,
            doors,
            lines: BTreeMap::new(),
            buffer: vec![0; MAX_DATAGRAM + 1],
        })
    }

    /// Waits for datagrams, and takes at most one from each socket, so that no client can crowd
    /// out the others. It is safe to cancel.
    pub async fn receive(&mut self, mut take: impl FnMut(Arrival)) {
        poll_fn(|context| {
            let mut any = false;
            for (&line, connection) in self.lines.iter_mut().filter(|(_, c)| !c.muted) {
                let mut read = ReadBuf::new(&mut self.buffer);
                let Poll::Ready(result) = connection.socket.poll_recv(context, &mut read) else {
                    continue;
                };
                any = true;
                match (result, read.filled(), &mut connection.compression) {
                    (Err(_), ..) => take(Arrival::Closed(line)),
                    (_, bytes, _) if bytes.len() > MAX_DATAGRAM => take(Arrival::Garbled(line)),
                    (_, bytes, None) => take(Arrival::OnLine(line, bytes)),
                    (_, bytes, Some((_, inflater))) => match inflater.inflate(bytes) {
                        Some(plain) => take(Arrival::OnLine(line, &plain)),
                        None => take(Arrival::Garbled(line)),
                    },
                }
            }
            for (door, socket) in &self.doors {
                let mut read = ReadBuf::new(&mut self.buffer[..MAX_DATAGRAM]);
                let Poll::Ready(result) = socket.poll_recv_from(context, &mut read) else {
                    continue;
                };
                any = true;
                if let Ok(address) = result {
                    take(Arrival::AtDoor(*door, address, read.filled()));
                }
            }
            if any { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
    }

    /// An error means that the client is gone.
    pub fn act(&mut self, line: Line, action: LineAction, text: &str) -> io::Result<()> {
        match (action, self.lines.get_mut(&line)) {
            (LineAction::Send, Some(connection)) => connection.send(text.as_bytes())?,
            (LineAction::Open { client, own_port }, _) => {
                let socket = bind(SocketAddr::new(self.host, own_port))?;
                SockRef::from(&socket).connect(&client.into())?;
                self.lines.insert(line, Connection { socket, compression: None, muted: false });
            }
            (LineAction::Compress(level), Some(connection)) => {
                let inflater = connection.compression.take().unwrap_or_default().1;
                connection.compression = level.map(|level| (level, inflater));
            }
            (LineAction::Mute(muted), Some(connection)) => connection.muted = muted,
            (LineAction::Close, _) => _ = self.lines.remove(&line),
            (_, None) => {}
        }
        Ok(())
    }

    pub fn own_port(&self, line: Line) -> Option<u16> {
        Some(self.lines.get(&line)?.socket.local_addr().ok()?.port())
    }

    pub fn answer(&self, door: Door, client: SocketAddr, text: &str) {
        if let Some((_, socket)) = self.doors.iter().find(|(known, _)| *known == door) {
            SockRef::from(socket).send_to(format!("{text}\0").as_bytes(), &client.into()).ok();
        }
    }
}

impl Connection {
    /// Straight to the system, since tokio would first wait to hear that a new socket is writable.
    fn send(&self, bytes: &[u8]) -> io::Result<()> {
        let socket = SockRef::from(&self.socket);
        let sent = match &self.compression {
            None => socket.send(bytes),
            Some((level, _)) => socket.send(&compress(*level, bytes)),
        };
        // Any other failure loses one datagram, as UDP may.
        sent.err().filter(|error| error.kind() == ErrorKind::ConnectionRefused).map_or(Ok(()), Err)
    }
}

fn bind(address: SocketAddr) -> io::Result<UdpSocket> {
    let socket = std::net::UdpSocket::bind(address)?;
    socket.set_nonblocking(true)?;
    UdpSocket::from_std(socket)
}
