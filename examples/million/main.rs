//! A million cars in columns. Two modules each drive half of them, and a third, in Python, counts them.
//!
//! `fuss run examples/million/scenario.toml`

mod cars;

fn main() -> std::process::ExitCode {
    libfuss::Program::new().module::<cars::Cars>("cars").main()
}
