//! A lane's socket. It wakes the other side, hands it descriptors, and closes when either process ends.

use std::collections::VecDeque;
use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::net::Shutdown;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::io::{Errno, retry_on_intr};
use rustix::net::{
    self, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags,
};

/// A C program would be ended by the signal for a peer that has gone.
const QUIETLY: SendFlags = SendFlags::DONTWAIT.union(SendFlags::NOSIGNAL);
const ONE_DESCRIPTOR: usize = rustix::cmsg_space!(ScmRights(1));

pub struct Bell {
    pub socket: UnixStream,
    /// In the order in which they came.
    descriptors: VecDeque<OwnedFd>,
    /// One has come for which this process had no room, so that the order is lost.
    has_lost_one: bool,
    pub has_hung_up: bool,
}

impl Bell {
    pub fn new(socket: UnixStream) -> Self {
        let (descriptors, has_lost_one, has_hung_up) = Default::default();
        Self { socket, descriptors, has_lost_one, has_hung_up }
    }

    /// If the socket is full, they have enough to wake them.
    pub fn ring(&self) {
        retry_on_intr(|| net::send(&self.socket, &[0], QUIETLY)).ok();
    }

    pub fn hand_over(&self, words: &[u8], descriptor: BorrowedFd) -> io::Result<()> {
        let (mut space, descriptors) = ([MaybeUninit::uninit(); ONE_DESCRIPTOR], [descriptor]);
        let mut rights = SendAncillaryBuffer::new(&mut space);
        rights.push(SendAncillaryMessage::ScmRights(&descriptors));
        retry_on_intr(|| net::sendmsg(&self.socket, &[IoSlice::new(words)], &mut rights, QUIETLY))?;
        Ok(())
    }

    /// Reads once, and says how many bytes there were.
    pub fn listen(&mut self, words: &mut [u8]) -> usize {
        let mut space = [MaybeUninit::uninit(); ONE_DESCRIPTOR];
        let mut rights = RecvAncillaryBuffer::new(&mut space);
        let flags = RecvFlags::DONTWAIT | RecvFlags::CMSG_CLOEXEC;
        let heard = retry_on_intr(|| {
            net::recvmsg(&self.socket, &mut [IoSliceMut::new(words)], &mut rights, flags)
        });
        for message in rights.drain() {
            if let RecvAncillaryMessage::ScmRights(descriptors) = message {
                self.descriptors.extend(descriptors);
            }
        }
        match heard {
            Ok(heard) if heard.bytes > 0 => {
                self.has_lost_one |= heard.flags.contains(net::ReturnFlags::CTRUNC);
                return heard.bytes;
            }
            Err(Errno::AGAIN) => {}
            Ok(_) | Err(_) => self.has_hung_up = true,
        }
        0
    }

    pub fn empty(&mut self) {
        while self.listen(&mut [0; 64]) > 0 {}
    }

    /// The next that they have handed over. It reads no further, so that few are open at a time.
    pub fn take_descriptor(&mut self) -> io::Result<OwnedFd> {
        while self.descriptors.is_empty() && self.listen(&mut [0; 64]) > 0 {}
        if self.has_lost_one {
            return Err(Errno::MFILE.into());
        }
        self.descriptors.pop_front().ok_or_else(|| io::Error::other("its descriptor has not come"))
    }

    pub fn hang_up(&self) {
        self.socket.shutdown(Shutdown::Write).ok();
    }
}
