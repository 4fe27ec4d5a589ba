//! Telling the user of a wait.

use std::fmt::Display;
use std::io::{self, Write};

/// Inside a program of another language, nobody has started the log.
pub fn tell(news: impl Display) {
    if tracing::dispatcher::has_been_set() {
        tracing::info!("{news}");
    } else {
        writeln!(io::stderr(), "{}", fuss_text::printable(&news.to_string())).ok();
    }
}
