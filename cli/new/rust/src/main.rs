//! The program's modules, by the kinds that a scenario asks for.

mod tank;

fn main() -> std::process::ExitCode {
    libfuss::Program::new().module::<tank::Tank>("tank").main()
}
