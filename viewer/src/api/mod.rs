//! What the page can ask. These routes serve our own page only, and may change with it.

mod past;
mod present;

use std::sync::Arc;

use axum::Router;
use axum::routing::{get, post};

use crate::Shown;

type State = axum::extract::State<Arc<Shown>>;

pub fn routes() -> Router<Arc<Shown>> {
    Router::new()
        .route("/state", get(present::state))
        .route("/outline", get(present::outline))
        .route("/control", post(present::control))
        .route("/frame", get(past::frame))
        .route("/messages", get(past::messages))
        .route("/series", get(past::series))
        .route("/turns", get(past::turns))
}

fn seconds(nanoseconds: u64) -> f64 {
    nanoseconds as f64 / 1e9
}
