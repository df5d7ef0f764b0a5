//! Routes for the game in progress: its state, as it changes, and its buttons.

use std::convert::Infallible;
use std::time::Duration;

use axum::extract::State;
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use serde::Deserialize;
use serde_json::Value;
use tokio_stream::wrappers::ReceiverStream;

use super::{Answer, Problem, blocking};
use crate::live::{SharedTable, Viewer};

const MOST_PAGES: usize = 32;
/// How soon a page learns of a change that is not announced, such as a board that has moved.
const REFRESH: Duration = Duration::from_millis(200);
/// A page runs the clock by itself, and is put right this often.
const CLOCK_CHECK_SECONDS: f64 = 2.0;

pub fn routes() -> Router<SharedTable> {
    Router::new()
        .route("/api/state", get(state))
        .route("/api/events", get(events))
        .route("/api/start", post(start))
        .route("/api/act", post(act))
}

fn with_time((mut view, time): (Value, f64)) -> Value {
    view["time"] = time.into();
    view
}

async fn state(State(table): State<SharedTable>, Extension(viewer): Extension<Viewer>) -> Answer<Json<Value>> {
    blocking(move || Ok(Json(with_time(table.view(viewer))))).await
}

/// Sends the whole state whenever it differs, so a page that reloads or reconnects can miss nothing.
async fn events(State(table): State<SharedTable>, Extension(viewer): Extension<Viewer>) -> Answer<Response> {
    if table.open_pages() >= MOST_PAGES {
        return Err(Problem::busy());
    }
    let mut changed = table.subscribe();
    let (sender, receiver) = tokio::sync::mpsc::channel::<Result<Event, Infallible>>(1);
    tokio::spawn(async move {
        let mut sent = (Value::Null, 0.0);
        while !sender.is_closed() {
            let table = table.clone();
            let Ok((view, time)) = blocking(move || Ok(table.view(viewer))).await else { return };
            if view != sent.0 || time > sent.1 + CLOCK_CHECK_SECONDS {
                sent = (view.clone(), time);
                let event = Event::default().data(with_time((view, time)).to_string());
                sender.send(Ok(event)).await.ok();
            }
            tokio::time::timeout(REFRESH, changed.changed()).await.ok();
        }
    });
    Ok(Sse::new(ReceiverStream::new(receiver)).keep_alive(KeepAlive::default()).into_response())
}

#[derive(Deserialize)]
struct NewGame {
    game: String,
    choices: Value,
}

async fn start(State(table): State<SharedTable>, Json(new): Json<NewGame>) -> Answer<()> {
    super::heavy(move || table.start(&new.game, new.choices).map(|()| table.wake_pages())).await
}

async fn act(
    State(table): State<SharedTable>,
    Extension(viewer): Extension<Viewer>,
    Json(action): Json<Value>,
) -> Answer<()> {
    blocking(move || {
        table.with(|shared| match &mut shared.session {
            Some(session) => session.act(action, viewer),
            None => anyhow::bail!("No game is being played."),
        })?;
        table.wake_pages();
        Ok(())
    })
    .await
}
