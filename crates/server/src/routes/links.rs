//! The addresses that let phones in, and their QR codes.

use std::sync::Arc;

use axum::extract::State;
use axum::routing::get;
use axum::{Extension, Json, Router};
use qrcode::render::unicode::Dense1x2;
use qrcode::{Color, QrCode};
use serde_json::{Value, json};
use tableref_engine::Viewer;
use tableref_engine::words::Objection;

use crate::http::{Answer, Door, Gate, Keys, SharedTable, blocking, own_addresses};

pub fn invitation(door: &Door, keys: &Keys) -> Option<String> {
    let link = door.link(own_addresses()[0], &keys.phone)?;
    let code = QrCode::new(&link).ok()?;
    let code = code.render().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build();
    Some(format!("{code}\nPhones on this network can join at {link}\nTheir browser warns once of the certificate."))
}

pub fn routes() -> Router<SharedTable> {
    Router::new().route("/api/links", get(list).post(open))
}

async fn open(
    State(table): State<SharedTable>,
    Extension(door): Extension<Arc<Door>>,
    Extension(viewer): Extension<Viewer>,
) -> Answer<()> {
    if viewer != Viewer::Table {
        return Err(Objection::OnlyAtTheTable.into());
    }
    Ok(door.open(&table.home).await?)
}

/// One set of links for each of this computer's addresses. There are none until phones are let in.
async fn list(
    State(table): State<SharedTable>,
    Extension(gate): Extension<Arc<Gate>>,
    Extension(door): Extension<Arc<Door>>,
    Extension(viewer): Extension<Viewer>,
) -> Answer<Json<Value>> {
    if viewer != Viewer::Table {
        return Err(Objection::OnlyAtTheTable.into());
    }
    let holders =
        blocking(move || table.ask(|play| [0, 1].map(|team| play.secret_holder(team)))).await?.unwrap_or_default();
    let set = |address| {
        let code = |key: &str, page: &str| Some(with_code(door.link(address, key)? + page));
        let Keys { phone, camera, members } = &gate.keys;
        let teams: Vec<_> = members.iter().zip(holders).map(|(team, holder)| code(&team[holder], "")).collect();
        Some(
            json!({ "address": address, "phone": code(phone, "")?, "dispute": code(phone, "#dispute"), "camera": code(camera, "film"), "teams": teams }),
        )
    };
    Ok(Json(own_addresses().into_iter().filter_map(set).collect()))
}

/// A link with its QR code as rows of `#` and `.`.
fn with_code(link: String) -> Value {
    let code = QrCode::new(&link).expect("a short link fits in a QR code");
    let row = |row: &[Color]| row.iter().map(|module| module.select('#', '.')).collect::<String>();
    json!({ "link": link, "code": code.to_colors().chunks(code.width()).map(row).collect::<Vec<_>>() })
}
