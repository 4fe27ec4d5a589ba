//! SoccerBots, the five-a-side robot game of TeamBots: its field, and the teams of the paper on
//! division of labour. A team of your own is a module that writes [`model::ORDERS`].

mod field;
pub mod model;
mod physics;
mod teams;

#[doc(hidden)]
pub use crate::{
    field::Field,
    teams::{Strategy, Team},
};

#[doc(hidden)]
pub fn picture() -> libfuss::Picture {
    libfuss::Picture::new(&[("main.js", include_str!("../picture/main.js"))])
}
