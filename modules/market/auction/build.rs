//! Generates the market's messages.

fn main() -> fuss_build::Result {
    fuss_build::compile(&["fuss/market/v1/market.proto"])
}
