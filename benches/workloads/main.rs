//! The modules that `benches/compare` times, with the usual commands: `workloads run SCENARIO`.

#[path = "../../examples/million/cars.rs"]
mod cars;
mod events;
mod plain_cars;
mod players;
#[path = "../../examples/ring/stopwatch.rs"]
mod stopwatch;
mod table;

fn main() -> std::process::ExitCode {
    libfuss::Program::new()
        .module::<fuss_soccer_field::Field>("field")
        .module::<fuss_soccer_referee::Referee>("referee")
        .module::<players::Players>("players")
        .module::<cars::Cars>("cars")
        .module::<plain_cars::PlainCars>("plain-cars")
        .module::<table::Writer>("writer")
        .module::<table::Reader>("reader")
        .module::<events::Waker>("waker")
        .module::<events::Sleeper>("sleeper")
        .module::<events::Courier>("courier")
        .module::<stopwatch::Stopwatch>("stopwatch")
        .main()
}
