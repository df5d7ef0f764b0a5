//! The state of the table, once or as it changes: for the page, and with nothing secret for other programs.
//!
//! A page uses a WebSocket, since a browser allows only six other connections to one server, for all its tabs together.
//! A phone gets the same as server-sent events, since Safari has refused WebSockets with a certificate that its user accepted.

use std::convert::Infallible;
use std::time::{Duration, Instant};

use anyhow::Result;
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::ws::{Message, WebSocket};
use axum::extract::{Query, State, WebSocketUpgrade};
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};
use tableref_engine::Viewer;
use tableref_engine::live::Table;
use tableref_engine::words::{Language, Objection};
use tokio::sync::mpsc::{Receiver, channel};
use tokio_stream::StreamExt;
use tokio_stream::wrappers::ReceiverStream;

use crate::http::{Answer, SharedTable, blocking};

const MAX_LISTENERS: usize = 64;
/// How soon a listener learns of a change that is not announced, such as a board that has moved.
const REFRESH: Duration = Duration::from_millis(200);
/// A page runs the clock by itself, and is put right this often.
const CLOCK_CHECK_SECONDS: f64 = 2.0;
/// A page gets the state at least this often, so that both ends notice when the other has gone.
const HEARTBEAT: Duration = Duration::from_secs(4);
/// A socket that takes nothing for this long is closed.
const SEND_PATIENCE: Duration = Duration::from_secs(15);
/// A page sends nothing.
const MAX_MESSAGE_BYTES: usize = 1024;

pub fn routes() -> Router<SharedTable> {
    let own_state =
        |State(table), Extension(viewer), Extension(language)| state(table, Audience::Page(viewer, language));
    let own_socket = |State(table), Extension(viewer), Query(Spoken { language }), upgrade| {
        socket(table, Audience::Page(viewer, language), upgrade)
    };
    Router::new()
        .route("/api/state", get(own_state))
        .route("/api/socket", get(own_socket))
        .route("/api/scoreboard", get(|State(table), upgrade| socket(table, Audience::Public, upgrade)))
        .route("/api/v1/state", get(|State(table)| state(table, Audience::Public)))
        .route("/api/v1/events", get(events))
}

/// A page cannot set the headers of its socket.
#[derive(Deserialize)]
struct Spoken {
    language: Language,
}

#[derive(Clone, Copy)]
enum Audience {
    Page(Viewer, Language),
    Public,
}

/// What changes only when something has happened, and for a page the game's time.
fn read(table: &Table, audience: Audience) -> Result<(Value, Option<f64>)> {
    match audience {
        Audience::Page(viewer, language) => table.view(viewer).map(|(view, time)| (language.choose(view), Some(time))),
        Audience::Public => Ok((json!({ "game": table.ask(|play| play.public_state())? }), None)),
    }
}

fn with_time((mut view, time): (Value, Option<f64>)) -> Value {
    if let Some(time) = time {
        view["time"] = time.into();
    }
    view
}

async fn state(table: SharedTable, audience: Audience) -> Answer<Json<Value>> {
    blocking(move || Ok(Json(with_time(read(&table, audience)?)))).await
}

/// Gives the whole state whenever it differs, so a listener that reconnects can miss nothing.
fn follow(table: SharedTable, audience: Audience, heartbeat: Duration) -> Answer<Receiver<String>> {
    if table.open_pages() >= MAX_LISTENERS {
        return Err(Objection::Busy.into());
    }
    let mut changed = table.subscribe();
    let (sender, states) = channel(1);
    tokio::spawn(async move {
        let (mut sent, mut sent_at) = ((Value::Null, None), Instant::now());
        while !sender.is_closed() {
            let table = table.clone();
            let Ok(latest) = blocking(move || read(&table, audience)).await else { return };
            let is_due = latest.1 > sent.1.map(|time| time + CLOCK_CHECK_SECONDS) || sent_at.elapsed() > heartbeat;
            if latest.0 != sent.0 || is_due {
                (sent, sent_at) = (latest.clone(), Instant::now());
                sender.send(with_time(latest).to_string()).await.ok();
            }
            tokio::time::timeout(REFRESH, changed.changed()).await.ok();
        }
    });
    Ok(states)
}

async fn events(State(table): State<SharedTable>) -> Answer<Response> {
    Ok(event_stream(follow(table, Audience::Public, Duration::MAX)?))
}

fn event_stream(states: Receiver<String>) -> Response {
    let events = ReceiverStream::new(states).map(|state| Ok::<_, Infallible>(Event::default().data(state)));
    Sse::new(events).keep_alive(KeepAlive::default()).into_response()
}

async fn socket(
    table: SharedTable,
    audience: Audience,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Answer<Response> {
    let states = follow(table, audience, HEARTBEAT)?;
    let Ok(upgrade) = upgrade else { return Ok(event_stream(states)) };
    let upgrade = upgrade.max_message_size(MAX_MESSAGE_BYTES).max_frame_size(MAX_MESSAGE_BYTES);
    Ok(upgrade.on_upgrade(|socket| pass_on(states, socket)))
}

async fn pass_on(mut states: Receiver<String>, mut socket: WebSocket) {
    loop {
        let message = tokio::select! {
            state = states.recv() => state.map(Message::text),
            received = socket.recv() => match received {
                Some(Ok(_)) => continue,
                _ => None,
            },
        };
        let Some(message) = message else { return };
        if !matches!(tokio::time::timeout(SEND_PATIENCE, socket.send(message)).await, Ok(Ok(()))) {
            return;
        }
    }
}
