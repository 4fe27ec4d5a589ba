//! A socket that wakes its thread only when there is something to do.
//!
//! tokio's own also listens for room to write, which Linux announces each time that the other side
//! reads. That is a second wake-up for every message, and wake-ups are most of what a hop costs.

use std::io::{self, ErrorKind, IoSlice};
use std::net::Shutdown;
use std::os::fd::AsFd;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use socket2::SockRef;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::unix::pipe::{Receiver, Sender};
use tokio::net::{TcpStream, UnixStream};
use tonic::transport::server::Connected;

/// tokio's ends of a pipe each listen for one thing, and work on any descriptor.
pub struct Socket {
    socket: Receiver,
    /// Listens for room, while the socket is full.
    congested: Option<Sender>,
    peer: Peer,
}

/// The id of the process that has connected, if it can be seen from here.
#[derive(Clone, Copy)]
pub struct Peer(pub Option<u32>);

impl Socket {
    pub fn unix(stream: UnixStream) -> io::Result<Self> {
        let peer = Peer(stream.peer_cred()?.pid().map(i32::cast_unsigned));
        let socket = Receiver::from_owned_fd_unchecked(stream.into_std()?.into())?;
        Ok(Self { socket, congested: None, peer })
    }

    /// With one type for both kinds, the server's HTTP/2 is compiled once.
    pub fn tcp(stream: TcpStream) -> io::Result<Self> {
        let socket = Receiver::from_owned_fd_unchecked(stream.into_std()?.into())?;
        Ok(Self { socket, congested: None, peer: Peer(None) })
    }
}

impl Connected for Socket {
    type ConnectInfo = Peer;

    fn connect_info(&self) -> Peer {
        self.peer
    }
}

impl AsyncRead for Socket {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        ready!(Pin::new(&mut self.socket).poll_read(context, buffer))?;
        // With room to spare the socket is empty, which need not be found out by another read. Our
        // runtimes have one thread, so no news can have come in between.
        if buffer.remaining() > 0 {
            self.socket.try_io(|| Err::<(), _>(ErrorKind::WouldBlock.into())).ok();
        }
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for Socket {
    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        pieces: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        let (written, congested) =
            (SockRef::from(&self.socket).send_vectored(pieces), self.congested.take());
        if !written.as_ref().is_err_and(|error| error.kind() == ErrorKind::WouldBlock) {
            return Poll::Ready(written);
        }
        let sender = match congested {
            Some(sender) => sender,
            None => Sender::from_owned_fd_unchecked(self.socket.as_fd().try_clone_to_owned()?)?,
        };
        Pin::new(self.congested.insert(sender)).poll_write_vectored(context, pieces)
    }

    fn poll_write(
        self: Pin<&mut Self>,
        context: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(context, &[IoSlice::new(bytes)])
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(SockRef::from(&self.socket).shutdown(Shutdown::Write))
    }
}
