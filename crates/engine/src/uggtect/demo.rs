//! The bundled game of Ugg-Tect.

use std::path::Path;

use anyhow::Result;
use include_dir::{Dir, include_dir};
use serde_json::{Value, json};

use crate::files::save;
use crate::home::Given;
use crate::live::Demo;

static DECK: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../fixtures/demo/uggtect.deck");
const PARTS: &[u8] = include_bytes!("../../../../fixtures/demo/uggtect.parts.toml");
const CAMERA: &[u8] = include_bytes!("../../../../fixtures/demo/uggtect.camera.toml");

pub const DEMO: Demo = Demo { video: include_bytes!("../../../../fixtures/demo/uggtect.mp4"), prepare };

fn prepare(folder: &Path) -> Result<(Given, Value)> {
    let [parts, camera, deck] = ["parts.toml", "camera.toml", "Demo deck"].map(|name| folder.join(name));
    save::with_folder(&parts, PARTS)?;
    save::with_folder(&camera, CAMERA)?;
    DECK.files().try_for_each(|card| save::with_folder(&deck.join(card.path()), card.contents()))?;
    let teams = ["Lions", "Mammoths"].map(|name| json!({ "name": name, "members": ["Ugg", "Ogg"] }));
    let given = Given { parts: Some(parts), deck: Some(deck), camera: Some(camera) };
    Ok((given, json!({ "teams": teams, "automatic": true })))
}
