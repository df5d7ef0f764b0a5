//! Single cards: showing, arranging in the editor, and saving.

use anyhow::{Context, Result, bail, ensure};
use axum::extract::{Query, State};
use axum::{Extension, Json};
use nalgebra::{Quaternion, UnitQuaternion, Vector3};
use serde::{Deserialize, Serialize};
use tableref_engine::files::{card_text, parse_card};
use tableref_engine::uggtect::Shelf;
use tableref_engine::uggtect::drawing::Scene;
use tableref_engine::words::uggtect::Lack;
use tableref_engine::words::{Language, Worded};
use tableref_referee::Verdict;
use tableref_referee::uggtect::{
    Card, Part, Placement, Pose, Tolerance, compare, drop_in_order, find_defect, stands, tidy,
};

use super::decks::WhichDeck;
use crate::http::{Answer, SharedTable, blocking, from_data_url, heavy};

/// Millimetres from the middle: beyond any table.
const FURTHEST: f64 = 5000.0;

/// A part in its place.
#[derive(Deserialize, Serialize)]
pub struct Piece {
    name: String,
    centre: [f64; 3],
    /// A quaternion as x, y, z, w, which the editor can turn further.
    rotation: [f64; 4],
}

/// A monument that the page can show, edit and save.
#[derive(Serialize)]
pub struct Draft {
    /// In an order in which they can be built, as the scene's solids are.
    pieces: Vec<Piece>,
    scene: Scene,
    stands: bool,
}

impl Draft {
    fn in_order(parts: &[Part], placements: &[Placement], language: Language) -> Self {
        let piece = |Placement { part, pose }: &Placement| Piece {
            name: parts[*part].name.clone(),
            centre: pose.translation.vector.into(),
            rotation: pose.rotation.coords.into(),
        };
        Self {
            pieces: placements.iter().map(piece).collect(),
            scene: Scene::new(parts, placements, language),
            stands: stands(parts, placements),
        }
    }

    pub fn new(parts: &[Part], mut placements: Vec<Placement>, language: Language) -> Self {
        // A part's top is higher than that of whatever it rests on.
        let top = |placed: &Placement| parts[placed.part].reach(&placed.pose, &Vector3::z());
        placements.sort_by(|a, b| top(a).total_cmp(&top(b)));
        Self::in_order(parts, &placements, language)
    }
}

fn placements(parts: &[Part], pieces: &[Piece]) -> Result<Vec<Placement>> {
    let mut placements: Vec<Placement> = Vec::new();
    for Piece { name, centre, rotation } in pieces {
        let part = parts.iter().position(|part| part.name == *name);
        let part = part.with_context(|| format!("There is no part named {name}. Reload the page."))?;
        ensure!(placements.iter().all(|other| other.part != part), "The part {name} is used twice.");
        let is_sane = centre.iter().chain(rotation).all(|number| number.abs() <= FURTHEST);
        let rotation = UnitQuaternion::try_new(Quaternion::from(*rotation), 1e-6).filter(|_| is_sane);
        let rotation = rotation.with_context(|| format!("The part {name} is not on the table."))?;
        placements.push(Placement { part, pose: Pose::from_parts((*centre).into(), rotation) });
    }
    Ok(placements)
}

/// The name of a card in the deck that the referee could not surely tell from this monument.
pub fn twin(parts: &[Part], deck: &[Card], placements: &[Placement]) -> Option<String> {
    let is_twin = |card: &&Card| compare(parts, card, placements, &Tolerance::default()).verdict() != Verdict::Invalid;
    deck.iter().find(is_twin).map(|card| card.name.clone())
}

#[derive(Deserialize)]
pub struct WhichCard {
    deck: Option<String>,
    name: String,
}

#[derive(Serialize)]
pub struct StoredCard {
    points: u32,
    #[serde(flatten)]
    draft: Draft,
}

pub async fn show(
    Extension(language): Extension<Language>,
    State(table): State<SharedTable>,
    Query(which): Query<WhichCard>,
) -> Answer<Json<StoredCard>> {
    heavy(move || {
        let parts = Shelf(&table.home).parts()?;
        let cards = WhichDeck { deck: which.deck }.cards(&table.home, &parts)?;
        let card = cards.into_iter().find(|card| card.name == which.name).context(Lack::UnknownCard.words())?;
        Ok(Json(StoredCard { points: card.points, draft: Draft::new(&parts, card.placements, language) }))
    })
    .await
}

/// Drops the editor's parts onto each other.
pub async fn arrange(
    Extension(language): Extension<Language>,
    State(table): State<SharedTable>,
    Json(pieces): Json<Vec<Piece>>,
) -> Answer<Json<Draft>> {
    heavy(move || {
        let parts = Shelf(&table.home).parts()?;
        Ok(Json(Draft::in_order(&parts, &drop_in_order(&parts, &placements(&parts, &pieces)?), language)))
    })
    .await
}

#[derive(Deserialize)]
pub struct NewCard {
    deck: String,
    name: String,
    points: u32,
    pieces: Vec<Piece>,
    /// The name of the card that is being mended.
    replaces: Option<String>,
    /// Of the printed card, as a `data:` address.
    photo: Option<String>,
}

pub async fn save(State(table): State<SharedTable>, Json(sent): Json<NewCard>) -> Answer<()> {
    heavy(move || {
        let parts = Shelf(&table.home).parts()?;
        let placements = placements(&parts, &sent.pieces)?;
        ensure!(!placements.is_empty(), Lack::NoParts.words());
        ensure!(!sent.name.trim().is_empty(), Lack::NoName.words());
        if let Some(defect) = find_defect(&parts, &placements) {
            bail!("{defect}.");
        }
        let card = Card::new(&sent.name, sent.points, tidy(&parts, &placements));
        // Only what can be read again is written.
        let card = parse_card("The card", &card_text(&card, &parts), &parts)?;
        let photo = sent.photo.as_deref().map(from_data_url).transpose()?;
        Shelf(&table.home).save(&sent.deck, &card, sent.replaces.as_deref(), &parts)?;
        photo.map_or(Ok(()), |photo| Shelf(&table.home).save_photo(&sent.deck, &card.name, &photo, &parts))
    })
    .await
}

pub async fn remove(State(table): State<SharedTable>, Json(which): Json<WhichCard>) -> Answer<()> {
    blocking(move || {
        let deck = which.deck.context("Say which deck.")?;
        Shelf(&table.home).remove_card(&deck, &which.name, &Shelf(&table.home).parts()?)
    })
    .await
}
