//! One TCP connection: frames, each after its length in four bytes.

use bytes::Bytes;
use tokio::io::{self, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::sync::mpsc;
use tokio::task::JoinHandle;

use crate::seat::ClientId;
use crate::sessions::Event;
use crate::wire;

/// An agent's longest message is a path, of some hundred bytes.
const MOST_BYTES: u32 = 256 << 10;
/// Frames that wait for an agent that does not read. Later ones are dropped.
const BACKLOG: usize = 64;

pub struct Connection {
    outbox: mpsc::Sender<Bytes>,
    reader: JoinHandle<()>,
    writer: JoinHandle<io::Result<()>>,
}

impl Connection {
    pub fn serve(
        stream: TcpStream,
        client: ClientId,
        events: mpsc::Sender<(ClientId, Event)>,
    ) -> Self {
        stream.set_nodelay(true).ok();
        let ((from_agent, to_agent), (outbox, frames)) =
            (stream.into_split(), mpsc::channel(BACKLOG));
        let reader = tokio::spawn(async move {
            let mut from_agent = BufReader::new(from_agent);
            while let Ok((event, unread)) = read(&mut from_agent).await {
                events.send((client, event)).await.ok();
                io::copy(&mut (&mut from_agent).take(unread), &mut io::sink()).await.ok();
                // Frames that are already in the buffer would otherwise keep other agents waiting.
                tokio::task::yield_now().await;
            }
            events.send((client, Event::Closed)).await.ok();
        });
        Self { outbox, reader, writer: tokio::spawn(write(to_agent, frames)) }
    }

    pub fn send(&self, frame: Bytes) {
        self.outbox.try_send(frame).ok();
    }

    /// What has not been sent is dropped.
    pub fn abandon(&self) {
        self.writer.abort();
    }

    /// The task ends when all has been sent.
    pub fn close(self) -> JoinHandle<io::Result<()>> {
        self.reader.abort();
        self.writer
    }
}

/// With the number of bytes that are to be skipped.
async fn read(stream: &mut BufReader<OwnedReadHalf>) -> io::Result<(Event, u64)> {
    let length = stream.read_u32().await?;
    if length > MOST_BYTES {
        let fault = format!("a frame has {length} bytes, and may have {MOST_BYTES}");
        return Ok((Event::Fault(fault), length.into()));
    }
    let mut frame = vec![0; length as usize];
    stream.read_exact(&mut frame).await?;
    Ok((wire::parse(frame.into()).map_or_else(Event::Fault, Event::Request), 0))
}

async fn write(mut stream: OwnedWriteHalf, mut frames: mpsc::Receiver<Bytes>) -> io::Result<()> {
    while let Some(frame) = frames.recv().await {
        stream.write_all(&frame).await?;
    }
    Ok(())
}
