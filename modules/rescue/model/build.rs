//! Generates the rescue messages.

fn main() -> fuss_build::Result {
    fuss_build::compile_with(
        &["fuss/rescue/v1/rescue.proto", "fuss/rescue/v1/settings.proto"],
        fuss_build::Config::new().bytes(["."]).enum_attribute(".", "#[non_exhaustive]"),
    )
}
