//! Runs on several hosts, which are network namespaces.

mod by_hand;
mod network;
mod scenarios;
mod sshd;
mod through_ssh;
