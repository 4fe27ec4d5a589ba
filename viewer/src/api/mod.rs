//! What the page can ask. These routes serve our own page only, and may change with it.
//!
//! A question about a run names it in the query's `run`, unless it is about the first.

mod numbers;
mod past;
mod present;

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::routing::{MethodRouter, get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::run::Run;
use crate::shown::Shown;

type Answer = Result<Value, String>;

#[derive(Deserialize)]
struct Nothing {}

pub fn routes() -> Router<Arc<Shown>> {
    Router::new()
        .route("/subject", asked(|shown, run, Nothing {}| Ok(present::subject(shown, run))))
        .route("/state", asked(|shown, run, Nothing {}| Ok(present::state(shown, run))))
        .route("/outline", asked(|_, run, Nothing {}| Ok(present::outline(run))))
        .route("/control", post(present::control))
        .route("/frame", asked(|_, run, query| Ok(past::frame(run, query))))
        .route("/messages", asked(|_, run, query| Ok(past::messages(run, query))))
        .route("/turns", asked(|_, run, query| Ok(past::turns(run, query))))
        .route("/step", asked(|_, run, query| Ok(past::step(run, query))))
        .route("/parting", asked(past::parting))
        .route("/suggestions", asked(|_, run, Nothing {}| Ok(numbers::suggestions(run))))
        .route("/figures", asked(|_, run, query| Ok(numbers::figures(run, query))))
        .route("/line", asked(|_, run, query| Ok(numbers::line(run, query))))
        .route("/series", asked(|_, run, query| Ok(numbers::series(run, query))))
}

/// Each answer has a thread of its own, so that a slow one does not make the page think us gone.
fn asked<Question: DeserializeOwned + Send + 'static>(
    answer: fn(&Shown, &Run, Question) -> Answer,
) -> MethodRouter<Arc<Shown>> {
    get(
        async move |State(shown): State<Arc<Shown>>,
                    Query(all): Query<BTreeMap<String, String>>,
                    Query(question): Query<Question>| {
            let answered = tokio::task::spawn_blocking(move || {
                answer(&shown, &*shown.run(all.get("run").map_or("", |it| it))?, question)
            });
            let answered = answered.await.unwrap_or_else(|error| Err(error.to_string()));
            answered.map(Json).map_err(|fault| (StatusCode::NOT_FOUND, fault))
        },
    )
}

fn seconds(nanoseconds: u64) -> f64 {
    nanoseconds as f64 / 1e9
}

fn nanoseconds(seconds: f64) -> u64 {
    (seconds * 1e9).round() as u64
}
