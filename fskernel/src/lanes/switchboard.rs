//! The thread that moves messages between the hub and the lanes.
//!
//! It watches the memory of the lanes that are in use. The others doze, and ring when they have news.

use std::mem;
use std::os::fd::AsRawFd;
use std::sync::Arc;
use std::time::{Duration, Instant};

use fskernel_core::{Kernel, Pace};
use fuss_proto::kernel::status::Transport;
use fuss_proto::kernel::to_module;
use fuss_shm::{Lane, linger};
use mio::unix::SourceFd;
use mio::{Events, Interest, Poll, Token};

use super::line::Line;
use super::tempo::{Tempo, most_lingerers};
use super::tray::{Item, Tray};
use crate::reception::Reception;

/// How often the bells are listened for while there is other work.
const LISTEN_EVERY: Duration = Duration::from_micros(250);

pub struct Switchboard {
    reception: Arc<dyn Reception>,
    tray: Arc<Tray>,
    /// Empty between uses.
    items: Vec<Item>,
    poll: Poll,
    events: Events,
    listened_at: Instant,
    lines: Vec<Option<Line>>,
    /// The indexes of the lines that do not doze.
    watched: Vec<usize>,
    tempo: Tempo,
    most_lingerers: usize,
    /// As of when the bells were last listened for. A paced run is in no hurry, and on another
    /// host the core is better left to the process that carries the link.
    is_unpaced: bool,
    has_ended: bool,
}

impl Switchboard {
    pub fn new(reception: Arc<dyn Reception>, tray: Arc<Tray>, poll: Poll) -> Self {
        Self {
            reception,
            tray,
            items: Vec::new(),
            poll,
            events: Events::with_capacity(256),
            listened_at: Instant::now(),
            lines: Vec::new(),
            watched: Vec::new(),
            tempo: Tempo::default(),
            most_lingerers: most_lingerers(),
            is_unpaced: false,
            has_ended: false,
        }
    }

    pub fn serve(mut self) {
        let (mut busy_since, mut idle_since) = (Instant::now(), None);
        while !self.has_ended {
            let now = Instant::now();
            if self.visit_lines() | self.empty_tray() {
                if let Some(idle_since) = idle_since.take() {
                    self.tempo.note(idle_since - busy_since, now - idle_since);
                    busy_since = now;
                }
            } else {
                let idle_since = *idle_since.get_or_insert(now);
                if !(self.may_linger() && linger(idle_since)) {
                    self.sleep();
                }
            }
            if now > self.listened_at + LISTEN_EVERY {
                self.let_doze(|line| !mem::take(&mut line.was_used));
                self.listen(Some(Duration::ZERO));
            }
        }
    }

    fn may_linger(&self) -> bool {
        self.is_unpaced && self.tempo.is_quick() && self.lines.len() < self.most_lingerers
    }

    /// Says whether anything has moved.
    fn visit_lines(&mut self) -> bool {
        let (mut has_moved, mut position) = (false, 0);
        while let Some(&index) = self.watched.get(position) {
            position += 1;
            let Some(line) = &mut self.lines[index] else { continue };
            match line.visit(&*self.reception) {
                Some(had_news) => has_moved |= had_news,
                None => self.close(index),
            }
        }
        has_moved
    }

    /// Says whether it held anything.
    fn empty_tray(&mut self) -> bool {
        let mut items = mem::take(&mut self.items);
        self.tray.take(&mut items);
        let held_any = !items.is_empty();
        for item in items.drain(..) {
            match item {
                Item::Arrival(lane, peer) => self.open(*lane, peer),
                Item::Mail(index, message) => self.post(index, message),
                Item::End => self.has_ended = true,
            }
        }
        self.items = items;
        held_any
    }

    fn open(&mut self, lane: Lane, peer: Option<u32>) {
        let index = self.lines.iter().position(Option::is_none).unwrap_or(self.lines.len());
        let socket = &mut SourceFd(&lane.socket().as_raw_fd());
        if self.poll.registry().register(socket, Token(index), Interest::READABLE).is_err() {
            return;
        }
        let tray = Arc::clone(&self.tray);
        let mailbox = move |message| tray.put(Item::Mail(index, message));
        let instance = self.reception.connect(Transport::SharedMemory, Box::new(mailbox));
        self.lines.resize_with(self.lines.len().max(index + 1), || None);
        self.lines[index] = Some(Line::new(lane, instance, peer));
        self.watch(index);
        // The waits for modules to start say nothing of the run.
        self.tempo = Tempo::default();
    }

    fn close(&mut self, index: usize) {
        self.lines[index].iter().for_each(|line| self.reception.disconnect(line.instance));
        // Its last mail must not go to the next line with this index.
        self.empty_tray();
        if let Some(line) = self.lines[index].take() {
            self.poll.registry().deregister(&mut SourceFd(&line.lane.socket().as_raw_fd())).ok();
        }
        self.watched.retain(|&other| other != index);
    }

    fn post(&mut self, index: usize, message: to_module::Kind) {
        let may_linger = self.may_linger();
        if let Some(line) = self.watch(index) {
            line.lane.allow_lingering(may_linger);
            line.post(message);
        }
    }

    fn watch(&mut self, index: usize) -> Option<&mut Line> {
        let line = self.lines.get_mut(index)?.as_mut()?;
        line.was_used = true;
        if !mem::replace(&mut line.is_watched, true) {
            line.lane.stop_dozing();
            self.watched.push(index);
        }
        Some(line)
    }

    fn let_doze(&mut self, mut is_idle: impl FnMut(&mut Line) -> bool) {
        self.watched.retain(|&index| {
            self.lines[index].as_mut().is_some_and(|line| {
                line.send_postponed();
                line.is_watched = !(is_idle(line) && line.lane.doze());
                line.is_watched
            })
        });
    }

    fn sleep(&mut self) {
        self.let_doze(|_| true);
        if !self.has_ended && self.watched.is_empty() && self.tray.look_away() {
            self.listen(None);
        }
    }

    fn listen(&mut self, patience: Option<Duration>) {
        let mut events = mem::replace(&mut self.events, Events::with_capacity(0));
        if self.poll.poll(&mut events, patience).is_ok() {
            for Token(index) in events.iter().map(|event| event.token()) {
                self.watch(index).into_iter().for_each(|line| line.lane.hear());
            }
        }
        (self.events, self.listened_at) = (events, Instant::now());
        let pace = self.reception.hub().map(|hub| hub.look(Kernel::pace));
        self.is_unpaced = pace == Some(Pace::Unpaced);
    }
}
