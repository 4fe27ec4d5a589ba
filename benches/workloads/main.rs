//! The modules that `compare.py` times, with the usual commands: `workloads run SCENARIO`.

mod players;
#[path = "../../examples/ring/stopwatch.rs"]
mod stopwatch;
mod table;

fn main() -> std::process::ExitCode {
    libfuss::Program::new()
        .module::<fuss_soccer_field::Field>("field")
        .module::<fuss_soccer_referee::Referee>("referee")
        .module::<players::Players>("players")
        .module::<table::Writer>("writer")
        .module::<table::Reader>("reader")
        .module::<stopwatch::Stopwatch>("stopwatch")
        .main()
}
