//! Short scripted situations for the field, the referee and the coach module, with no proxy and
//! no sockets. Every expected report is what rcssserver 19.0.0 gave for the same script.

mod coaching;
mod drill;
mod physics;
mod rules;
mod script;
