//! The family's parts, as the page's form has them.

use anyhow::Result;
use axum::Json;
use axum::extract::State;
use serde::{Deserialize, Serialize};
use tableref_engine::files::{SizeSource, parse_parts, parts_text, save};
use tableref_engine::uggtect::Shelf;
use tableref_engine::uggtect::drawing::ink;
use tableref_referee::uggtect::{Part, PartShape};

use crate::http::{Answer, SharedTable, blocking};

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
enum Shape {
    Column,
    Cylinder,
    Triangle,
    Slab,
}

#[derive(Deserialize, Serialize)]
pub struct PartJson {
    name: String,
    shape: Shape,
    size: [f64; 3],
    colour: String,
    paint: Option<[u8; 3]>,
    /// The colour that it has on cards.
    #[serde(skip_deserializing)]
    ink: [u8; 3],
}

impl From<&Part> for PartJson {
    fn from(part: &Part) -> Self {
        let shape = match part.shape {
            PartShape::Cylinder => Shape::Cylinder,
            PartShape::Triangle => Shape::Triangle,
            PartShape::Slab => Shape::Slab,
            PartShape::Column => Shape::Column,
        };
        let (name, colour) = (part.name.clone(), part.colour.clone());
        Self { name, shape, size: part.size.into(), colour, paint: part.paint, ink: ink(part) }
    }
}

impl From<&PartJson> for Part {
    fn from(json: &PartJson) -> Self {
        let shape = match json.shape {
            Shape::Column => PartShape::Column,
            Shape::Cylinder => PartShape::Cylinder,
            Shape::Triangle => PartShape::Triangle,
            Shape::Slab => PartShape::Slab,
        };
        let mut part = Self::new(&json.name, shape, json.size, &json.colour);
        part.paint = json.paint;
        part
    }
}

/// Holds the form to the same limits as a parts file.
pub fn checked_parts(form: &[PartJson]) -> Result<Vec<Part>> {
    Ok(parse_parts("The parts", &parts_text(&form.iter().map(Part::from).collect::<Vec<_>>()))?)
}

pub fn parts_json(parts: &[Part]) -> Vec<PartJson> {
    parts.iter().map(PartJson::from).collect()
}

#[derive(Serialize)]
pub struct PartsInUse {
    parts: Vec<PartJson>,
    /// False while the sizes are the assumed ones.
    measured: bool,
    /// They are not measured, and pictures have shown others.
    learnt: bool,
    /// Why the parts file cannot be read. The form then starts from the box's parts.
    trouble: Option<String>,
    box_parts: Vec<PartJson>,
}

pub async fn show(State(table): State<SharedTable>) -> Answer<Json<PartsInUse>> {
    blocking(move || {
        let (read, box_parts) = (Shelf(&table.home).parts(), Part::default_set());
        let parts = read.as_ref().unwrap_or(&box_parts);
        Ok(Json(PartsInUse {
            parts: parts_json(parts),
            measured: read.is_ok() && Shelf(&table.home).parts_file().exists(),
            learnt: Shelf(&table.home).sized_parts().is_ok_and(|sized| sized.source == SizeSource::Pictures),
            trouble: read.as_ref().err().map(|error| format!("{error:#}")),
            box_parts: parts_json(&box_parts),
        }))
    })
    .await
}

pub async fn save(State(table): State<SharedTable>, Json(sent): Json<Vec<PartJson>>) -> Answer<()> {
    blocking(move || {
        let text = parts_text(&checked_parts(&sent)?);
        let file = Shelf(&table.home).parts_file();
        table.home.keep_a_copy(&file)?;
        save::with_folder(&file, text.as_bytes())
    })
    .await
}
