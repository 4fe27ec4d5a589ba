//! Generates the soccer messages.

const FILES: [&str; 3] = [
    "fuss/soccer/v1/soccer.proto",
    "fuss/soccer/v1/analysis.proto",
    "fuss/soccer/v1/internal.proto",
];
const GROWING_ENUMS: [&str; 6] =
    ["Action.kind", "Incident.Kind", "News.Answer.kind", "News.kind", "Play.Kind", "Request.kind"];

fn main() -> fuss_build::Result {
    let mut config = fuss_build::Config::new();
    for name in ["Side", "PlayerId", "PlayMode"] {
        config.extern_path(format!(".fuss.soccer.v1.{name}"), format!("crate::{name}"));
    }
    for name in GROWING_ENUMS {
        config.enum_attribute(format!(".fuss.soccer.v1.{name}"), "#[non_exhaustive]");
    }
    fuss_build::compile_with(&FILES, config.boxed(".fuss.soccer.v1.News.kind.frame"))
}
