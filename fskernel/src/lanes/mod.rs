//! The modules that reach the kernel through shared memory. One thread serves them all.

mod line;
mod switchboard;
mod tempo;
mod tray;

use std::io;
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use fuss_shm::Lane;
use mio::Poll;
use parking_lot::Mutex;

use self::switchboard::Switchboard;
use self::tray::{Item, Tray};
use crate::reception::Reception;

/// The thread starts with the first lane. Dropping this closes them all.
pub struct Lanes {
    reception: Arc<dyn Reception>,
    serving: Mutex<Option<(Arc<Tray>, JoinHandle<()>)>>,
}

impl Lanes {
    pub fn new(reception: Arc<dyn Reception>) -> Self {
        Self { reception, serving: Mutex::default() }
    }

    /// The socket has an offer to be read. After an error it is closed, and the module uses gRPC.
    pub fn admit(&self, socket: UnixStream, peer: Option<u32>) -> io::Result<()> {
        let mut serving = self.serving.lock();
        let (tray, _) = match &mut *serving {
            Some(serving) => serving,
            None => serving.insert(self.start()?),
        };
        tray.put(Item::Arrival(Box::new(Lane::accept(socket)?), peer));
        Ok(())
    }

    fn start(&self) -> io::Result<(Arc<Tray>, JoinHandle<()>)> {
        let poll = Poll::new()?;
        let tray = Arc::new(Tray::new(&poll)?);
        let switchboard = Switchboard::new(Arc::clone(&self.reception), Arc::clone(&tray), poll);
        Ok((tray, thread::Builder::new().name("lanes".into()).spawn(|| switchboard.serve())?))
    }
}

impl Drop for Lanes {
    fn drop(&mut self) {
        if let Some((tray, thread)) = self.serving.get_mut().take() {
            tray.put(Item::End);
            thread.join().ok();
        }
    }
}
