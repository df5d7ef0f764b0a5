//! The routes of the page's workshop, where a family measures its parts and teaches, enters and shares its cards.

mod cards;
mod decks;
mod parts;
mod seeing;

use axum::Router;
use axum::routing::{get, post};

use crate::http::SharedTable;

pub fn routes() -> Router<SharedTable> {
    let workshop = Router::new()
        .route("/parts", get(parts::show).post(parts::save))
        .route("/measure", post(seeing::measure))
        .route("/teach", post(seeing::teach))
        .route("/decks", get(decks::list))
        .route("/deck", get(decks::show).post(decks::create))
        .route("/deck/remove", post(decks::remove))
        .route("/deck/sheet", get(decks::sheet))
        .route("/deck/export", get(decks::export))
        .route("/deck/import", post(decks::import))
        .route("/card", get(cards::show).post(cards::save))
        .route("/card/remove", post(cards::remove))
        .route("/arrange", post(cards::arrange));
    Router::new().nest("/api/workshop", workshop)
}
