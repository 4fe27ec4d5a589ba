//! The `fuss` command, as a program of its own.

fn main() -> std::process::ExitCode {
    fuss_sim::main(None, std::env::args_os().collect())
}
