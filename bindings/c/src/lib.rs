//! `libfuss_c`: a module's blocking loop, for C and C++. `include/fuss.h` is generated from these
//! files, so their doc comments are written for a reader in C.
#![allow(unsafe_code, reason = "C hands over raw pointers")]
#![allow(clippy::missing_safety_doc, reason = "the header states the rules once, at its top")]

mod arguments;
mod blocks;
mod channels;
mod cycle;
mod declaring;
mod link;
mod parameter_values;
mod parameters;
mod pointers;
mod sigpipe;
mod status;
mod tables;
