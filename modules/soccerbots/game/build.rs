//! Generates the SoccerBots messages.

fn main() -> fuss_build::Result {
    fuss_build::compile(&[
        "fuss/soccerbots/v1/soccerbots.proto",
        "fuss/soccerbots/teams/v1/teams.proto",
    ])
}
