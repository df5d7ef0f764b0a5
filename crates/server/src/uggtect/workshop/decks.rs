//! Whole decks: listing, making, printing and sharing.

use anyhow::{Context, Result, ensure};
use axum::extract::{Query, State};
use axum::http::header;
use axum::response::{Html, IntoResponse};
use axum::{Extension, Json};
use serde::Deserialize;
use serde_json::{Value, json};
use tableref_engine::Home;
use tableref_engine::files::{Bundle, parts_path, read_parts, write_deck};
use tableref_engine::uggtect::drawing::{card_svg, sheet_html};
use tableref_engine::uggtect::{Deck, Shelf, falling_cards};
use tableref_engine::words::uggtect::{Lack, falling};
use tableref_engine::words::{Language, Worded};
use tableref_referee::uggtect::{Card, Part, new_deck};

use super::parts::parts_json;
use crate::http::{Answer, SharedTable, Upload, blocking, heavy, worded};

/// The sheet carries its own style, and nothing else that could run or load.
const SHEET_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'";

/// With no name, the deck that the game makes for the current parts.
#[derive(Deserialize)]
pub struct WhichDeck {
    pub deck: Option<String>,
}

impl WhichDeck {
    pub fn cards(&self, home: &Home, parts: &[Part]) -> Result<Vec<Card>> {
        self.deck.clone().map_or(Deck::Made, Deck::Taught).cards(home, parts)
    }

    /// To print or pass on. The made deck is then kept too, since other parts would get another made for them.
    fn bundle(&self, home: &Home) -> Result<Bundle> {
        let parts = Shelf(home).parts()?;
        let cards = self.cards(home, &parts)?;
        ensure!(!cards.is_empty(), Lack::EmptyDeck.words());
        if self.deck.is_none() {
            Shelf(home).keep_deck("Printed deck", &cards, &parts)?;
        }
        Ok(Bundle { parts, cards })
    }
}

pub async fn list(State(table): State<SharedTable>) -> Answer<Json<Vec<Value>>> {
    blocking(move || {
        let (shelf, parts) = (Shelf(&table.home), Shelf(&table.home).parts().unwrap_or_else(|_| Part::default_set()));
        let entry =
            |name: String| json!({ "count": shelf.cards(&name, &parts).ok().map(|cards| cards.len()), "name": name });
        Ok(Json(shelf.names().into_iter().map(entry).collect()))
    })
    .await
}

pub async fn show(
    Extension(language): Extension<Language>,
    State(table): State<SharedTable>,
    Query(which): Query<WhichDeck>,
) -> Answer<Json<Value>> {
    heavy(move || {
        let parts = Shelf(&table.home).parts()?;
        let folder = which.deck.as_ref().map(|deck| Shelf(&table.home).folder(deck)).transpose()?;
        let senders_parts = folder.and_then(|folder| read_parts(Some(&parts_path(&folder))).ok());
        let cards = which.cards(&table.home, &parts);
        let entry =
            |card: &Card| json!({ "name": card.name, "points": card.points, "svg": card_svg(card, &parts, language) });
        Ok(worded(
            language,
            json!({
                "cards": cards.iter().flatten().map(entry).collect::<Vec<_>>(),
                "falling": cards.as_ref().ok().and_then(|cards| falling(&falling_cards(cards, &parts))),
                "trouble": cards.err().map(|error| error.words()),
                "senders_parts": senders_parts.filter(|theirs| *theirs != parts).as_deref().map(parts_json),
            }),
        ))
    })
    .await
}

#[derive(Deserialize)]
pub struct NewDeck {
    name: String,
    /// Fill it with 24 new monuments.
    #[serde(default)]
    invent: bool,
}

pub async fn create(State(table): State<SharedTable>, Json(wish): Json<NewDeck>) -> Answer<Json<String>> {
    heavy(move || {
        let (shelf, parts) = (Shelf(&table.home), Shelf(&table.home).parts()?);
        let cards = if wish.invent { new_deck(&parts, rand::random())? } else { Vec::new() };
        let name = shelf.create(&wish.name)?;
        write_deck(&shelf.folder(&name)?, &cards, &parts)?;
        Ok(Json(name))
    })
    .await
}

pub async fn remove(State(table): State<SharedTable>, Json(which): Json<WhichDeck>) -> Answer<()> {
    blocking(move || Shelf(&table.home).remove_deck(&which.deck.context("Say which deck.")?)).await
}

pub async fn sheet(
    Extension(language): Extension<Language>,
    State(table): State<SharedTable>,
    Query(which): Query<WhichDeck>,
) -> Answer<impl IntoResponse> {
    heavy(move || {
        let Bundle { parts, cards } = which.bundle(&table.home)?;
        let sheet = sheet_html(which.deck.as_deref().unwrap_or("tableref"), &cards, &parts, language);
        Ok(([(header::CONTENT_SECURITY_POLICY, SHEET_POLICY)], Html(sheet)))
    })
    .await
}

pub async fn export(State(table): State<SharedTable>, Query(which): Query<WhichDeck>) -> Answer<impl IntoResponse> {
    heavy(move || Ok(([(header::CONTENT_TYPE, "application/octet-stream")], which.bundle(&table.home)?.text()?))).await
}

/// Always makes a new deck, and leaves the family's parts as they are.
pub async fn import(State(table): State<SharedTable>, upload: Upload) -> Answer<Json<String>> {
    heavy(move || {
        let (origin, bytes) = upload.files("deck").next().context("Send the file in the field `deck`.")?;
        let bundle = Bundle::parse(origin, bytes)?;
        let shelf = Shelf(&table.home);
        let name = shelf.create(origin.split('.').next().unwrap_or_default())?;
        bundle.unpack(&shelf.folder(&name)?, false)?;
        Ok(Json(name))
    })
    .await
}
