//! How a program's messages look.

use std::fmt::Display;
use std::io::Write;
use std::panic;
use std::process::ExitCode;
use std::sync::OnceLock;

use tracing_subscriber::field::MakeExt;
use tracing_subscriber::fmt::format::debug_fn;

use crate::stderr::{self, Message};

/// By which a launcher passes its format on to its modules.
pub const LOG_FORMAT_VARIABLE: &str = "FUSS_LOG_FORMAT";

static FORMAT: OnceLock<LogFormat> = OnceLock::new();

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Logging {
    /// How messages on standard error look
    #[arg(long, global = true, value_name = "FORMAT", default_value = "text", ignore_case = true)]
    #[arg(env = LOG_FORMAT_VARIABLE, display_order = 1000)]
    log_format: LogFormat,
}

impl Logging {
    /// A whole `main`: does the work, and sees its messages and its error printed.
    pub fn around<E: Display>(&self, work: impl FnOnce() -> Result<ExitCode, E>) -> ExitCode {
        self.start();
        let status = work().unwrap_or_else(|error| {
            print_error(error);
            ExitCode::FAILURE
        });
        stderr::flush();
        status
    }

    /// Sends `tracing` events to standard error, unless the program has a subscriber of its own.
    fn start(&self) {
        let logs = tracing_subscriber::fmt().with_target(false);
        let logs = logs.with_writer(Message::default).log_internal_errors(false);
        match FORMAT.get_or_init(|| self.log_format) {
            LogFormat::Json => {
                panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
                logs.json().flatten_event(true).try_init().ok()
            }
            // The other fields repeat the message for programs.
            LogFormat::Text => {
                let message = debug_fn(|out, field, value| match field.name() {
                    "message" => write!(out, "{value:?}"),
                    _ => Ok(()),
                });
                logs.without_time().fmt_fields(message.delimited("")).try_init().ok()
            }
        };
    }
}

pub fn logs_are_json() -> bool {
    FORMAT.get() == Some(&LogFormat::Json)
}

/// The error with which a program ends.
pub fn print_error(error: impl Display) {
    if logs_are_json() {
        tracing::error!("{error}");
    } else {
        writeln!(Message::default(), "error: {error}").ok();
    }
}
