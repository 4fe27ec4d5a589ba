//! One host through a run: a thread keeps a link to it, and makes a new one when that is lost.

use std::convert::Infallible;
use std::io::{self, ErrorKind};
use std::net::Shutdown;
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use fskernel::with_advice;
use fuss_proto::kernel::status;
use humantime::format_duration;
use parking_lot::{Condvar, Mutex};

use super::contact::Contact;
use super::route::Route;
use super::session::Session;
use crate::guard::Guard;
use crate::link::{Brief, Link, Meter, Note, beat_for};

/// How long an outpost has to end its processes after the run.
const EXIT_PATIENCE: Duration = Duration::from_secs(3);
const LONGEST_BETWEEN_TRIES: Duration = Duration::from_secs(30);

pub struct Host {
    pub name: String,
    route: Route,
    brief: Brief,
    guard: Arc<Guard>,
    meter: Arc<Meter>,
    state: Mutex<State>,
    /// Rung when the host is dismissed, or its link has ended.
    bell: Condvar,
}

struct State {
    standing: Standing,
    losses: u64,
    is_wanted: bool,
}

#[derive(Clone)]
pub enum Standing {
    /// It has yet to pass its first check.
    Sought,
    Refused(String),
    Up(Arc<Session>),
    /// With why it is not back.
    Lost {
        since: Instant,
        fault: String,
    },
}

/// Why a link has ended, or could not be made.
struct Loss {
    fault: String,
    /// For how long nothing had come.
    silence: Duration,
}

impl From<String> for Loss {
    fn from(fault: String) -> Self {
        Self { fault, silence: Duration::ZERO }
    }
}

impl Host {
    pub fn new(name: &str, route: Route, brief: Brief, guard: Arc<Guard>) -> Self {
        let state = Mutex::new(State { standing: Standing::Sought, losses: 0, is_wanted: true });
        let (name, meter) = (name.into(), Arc::new(Meter::new()));
        Self { name, route, brief, guard, meter, state, bell: Condvar::new() }
    }

    pub fn standing(&self) -> Standing {
        self.state.lock().standing.clone()
    }

    pub fn timeout(&self) -> Duration {
        self.brief.timeout
    }

    pub fn status(&self) -> status::Link {
        let state = self.state.lock();
        status::Link {
            host: self.name.clone(),
            connected: matches!(state.standing, Standing::Up(_)),
            sent_bytes: self.meter.sent(),
            received_bytes: self.meter.received(),
            round_trip_ns: self.meter.round_trip_ns().unwrap_or(0),
            losses: state.losses,
        }
    }

    pub fn dismiss(&self) {
        self.state.lock().is_wanted = false;
        self.bell.notify_all();
    }

    /// Returns when the host is dismissed, or has failed its first check.
    pub fn keep(&self) {
        while self.is_wanted() {
            let Err(loss) = self.visit();
            let Some(lost_for) = self.note_loss(loss) else { return };
            // Even the first pause lets an outpost that is cut off end before the next begins.
            let pause = (lost_for / 10).clamp(beat_for(self.timeout()), LONGEST_BETWEEN_TRIES);
            self.wait(pause, |state| !state.is_wanted);
        }
    }

    /// One link from its start to its end.
    fn visit(&self) -> Result<Infallible, Loss> {
        let mut contact = Contact::start(&self.route, &self.guard)?;
        let input = contact.greet(&self.route, self.timeout(), || self.is_wanted())?;
        let failed = |error: io::Error| with_advice(&error);
        let output = contact.socket.try_clone().map_err(failed)?;
        let link = Link::open(output, Arc::clone(&self.meter)).map_err(failed)?;
        link.tell(Note::Brief(Box::new(self.brief.clone())));
        let (session, end) = (Arc::new(Session::new(&self.name, link.clone())), OnceLock::new());
        let listen = || {
            let ended = session.serve(input, || self.note_arrival(&session));
            let _waiter_is_ready = self.state.lock();
            end.get_or_init(|| ended.err());
            self.bell.notify_all();
        };
        let is_silent = thread::scope(|scope| {
            thread::Builder::new().name("host".into()).spawn_scoped(scope, listen)?;
            let is_over = |state: &State| !state.is_wanted || end.get().is_some();
            let is_silent = link.falls_silent(self.timeout(), |beat| self.wait(beat, is_over));
            if !is_silent && contact.socket.shutdown(Shutdown::Write).is_ok() {
                self.wait(EXIT_PATIENCE, |_| end.get().is_some());
            }
            contact.socket.shutdown(Shutdown::Both).ok();
            Ok(is_silent)
        });
        if is_silent.map_err(failed)? {
            let silence = self.timeout();
            let fault = format!("it has not answered for {}.", format_duration(silence));
            return Err(Loss { fault, silence });
        }
        let is_its_own = |it: &io::Error| it.kind() == ErrorKind::Other;
        Err(Loss::from(match end.into_inner().flatten().filter(is_its_own) {
            Some(fault) => fault.to_string(),
            None => format!("{}.", contact.complaint().unwrap_or("its link has closed".into())),
        }))
    }

    fn note_arrival(&self, session: &Arc<Session>) {
        let up = Standing::Up(Arc::clone(session));
        let before = std::mem::replace(&mut self.state.lock().standing, up);
        if let (Standing::Lost { .. }, host) = (before, &self.name) {
            tracing::info!(host, "host `{host}` is back");
        }
    }

    /// Gives how long it has been lost, if it is to be tried again.
    fn note_loss(&self, Loss { fault, silence }: Loss) -> Option<Duration> {
        let (host, before, is_wanted) = (&self.name, self.standing(), self.is_wanted());
        let since = match &before {
            Standing::Sought | Standing::Refused(_) => {
                self.state.lock().standing = Standing::Refused(fault);
                return None;
            }
            Standing::Up(_) => {
                self.state.lock().losses += 1;
                if is_wanted {
                    tracing::warn!(host, "host `{host}` is lost: {fault}");
                }
                Instant::now().checked_sub(silence).unwrap_or_else(Instant::now)
            }
            Standing::Lost { since, fault: last } => {
                if is_wanted && *last != fault {
                    tracing::warn!(host, "host `{host}` is not back: {fault}");
                }
                *since
            }
        };
        self.state.lock().standing = Standing::Lost { since, fault };
        // Only now, or its modules would be started on it again.
        if let Standing::Up(session) = before {
            session.close();
        }
        Some(since.elapsed())
    }

    fn is_wanted(&self) -> bool {
        self.state.lock().is_wanted
    }

    /// Says whether that has come about.
    fn wait(&self, patience: Duration, is_over: impl Fn(&State) -> bool) -> bool {
        let mut state = self.state.lock();
        self.bell.wait_while_for(&mut state, |state| !is_over(state), patience);
        is_over(&state)
    }
}
