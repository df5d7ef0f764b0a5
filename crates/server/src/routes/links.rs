//! The addresses that let phones in, and their QR codes.

use std::net::Ipv4Addr;
use std::sync::Arc;

use axum::extract::State;
use axum::routing::get;
use axum::{Extension, Json, Router};
use qrcode::render::unicode::Dense1x2;
use qrcode::{Color, QrCode};
use serde_json::{Value, json};
use tableref_engine::Viewer;
use tableref_engine::words::Objection;

use crate::http::{Answer, Gate, KEY_PREFIX, SharedTable, blocking};

fn link(gate: &Gate, address: Ipv4Addr, key: &str) -> String {
    format!("http://{address}:{}{KEY_PREFIX}{key}/", gate.port)
}

pub fn invitation(gate: &Gate) -> Option<String> {
    let link = link(gate, own_addresses()[0], &gate.keys.as_ref()?.phone);
    let code = QrCode::new(&link).ok()?;
    let code = code.render().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build();
    Some(format!("{code}\nPhones on this network can join at {link}"))
}

/// This computer's addresses, the likeliest on a home network first. There is always one.
fn own_addresses() -> Vec<Ipv4Addr> {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter().filter(|it| !it.is_loopback());
    let mut addresses: Vec<_> = interfaces
        .filter_map(|interface| match interface.ip() {
            std::net::IpAddr::V4(address) => Some(address),
            std::net::IpAddr::V6(_) => None,
        })
        .collect();
    // Routers hand out 192.168 and 10, while containers take 172.
    addresses.sort_by_key(|address| [192, 10, 172].iter().position(|&first| first == address.octets()[0]).unwrap_or(3));
    if addresses.is_empty() { vec![Ipv4Addr::LOCALHOST] } else { addresses }
}

pub fn routes() -> Router<SharedTable> {
    Router::new().route("/api/links", get(list))
}

/// One set of links for each of this computer's addresses. There are none without `--lan`.
async fn list(
    State(table): State<SharedTable>,
    Extension(gate): Extension<Arc<Gate>>,
    Extension(viewer): Extension<Viewer>,
) -> Answer<Json<Value>> {
    if viewer != Viewer::Table {
        return Err(Objection::OnlyAtTheTable.into());
    }
    let Some(keys) = &gate.keys else { return Ok(Json(json!([]))) };
    let holders =
        blocking(move || table.ask(|play| [0, 1].map(|team| play.secret_holder(team)))).await?.unwrap_or_default();
    let set = |address| {
        let code = |key: &String| with_code(link(&gate, address, key));
        let teams: Vec<_> = keys.members.iter().zip(holders).map(|(team, holder)| code(&team[holder])).collect();
        json!({ "address": address, "phone": code(&keys.phone), "teams": teams })
    };
    Ok(Json(own_addresses().into_iter().map(set).collect()))
}

/// A link with its QR code as rows of `#` and `.`.
fn with_code(link: String) -> Value {
    let code = QrCode::new(&link).expect("a short link fits in a QR code");
    let row = |row: &[Color]| row.iter().map(|module| module.select('#', '.')).collect::<String>();
    json!({ "link": link, "code": code.to_colors().chunks(code.width()).map(row).collect::<Vec<_>>() })
}
