//! Measuring parts and teaching cards from photos.

use anyhow::{Context, Result};
use axum::extract::State;
use axum::{Extension, Json};
use nalgebra::Vector3;
use serde::Serialize;
use tableref_engine::live::Table;
use tableref_engine::uggtect::Shelf;
use tableref_engine::words::uggtect::{Lack, doubt, no_scale};
use tableref_engine::words::{Language, Worded};
use tableref_referee::uggtect::{Placement, Pose, tidy};
use tableref_vision::uggtect::{Set, Setup, measure_parts, teach_card};
use tableref_vision::{Camera, Image, Stages, calibration};

use super::cards::{Draft, twin};
use super::parts::{PartJson, checked_parts, parts_json};
use crate::http::{Answer, SharedTable, Upload, data_url, heavy};

/// Pixels. The picture is shown small, beside the card.
const PICTURE_WIDTH: usize = 960;

/// The photos, and the table's calibration if its camera took them.
fn photos(table: &Table, upload: &Upload) -> Result<(Vec<Image>, Option<Camera>)> {
    let photos = upload.colour_photos("photo")?;
    let from_camera = upload.text("from_camera")?.is_some_and(|text| text == "true");
    let camera = table.sight().camera_for(&photos[0]).filter(|_| from_camera);
    Ok((photos, camera))
}

#[derive(Serialize)]
pub struct Measured {
    parts: Vec<PartJson>,
    /// Indices of the parts that keep their old size.
    unseen: Vec<usize>,
}

/// Saves nothing: the sizes go into the page's form.
pub async fn measure(State(table): State<SharedTable>, upload: Upload) -> Answer<Json<Measured>> {
    heavy(move || {
        let like = match upload.text("parts")? {
            Some(form) => checked_parts(&serde_json::from_str::<Vec<_>>(&form).context(Lack::NoSizes.words())?)?,
            None => Shelf(&table.home).parts()?,
        };
        let (photos, camera) = photos(&table, &upload)?;
        let camera = match camera.filter(|camera| camera.camera_from_table.is_some()) {
            Some(camera) => camera,
            None => calibration::from_sheet(&photos[0], &Stages::default())?.map_err(no_scale)?.camera,
        };
        let measured = measure_parts(&photos, Some(&camera), &like, &Stages::default())?;
        Ok(Json(Measured { parts: parts_json(&measured.parts), unseen: measured.unseen }))
    })
    .await
}

#[derive(Serialize)]
pub struct Taught {
    #[serde(flatten)]
    draft: Draft,
    /// From where another view is needed.
    advice: Option<String>,
    /// A card of the deck that has this monument already.
    twin: Option<String>,
    picture: String,
}

/// Saves nothing: the result is shown to be confirmed.
pub async fn teach(
    Extension(language): Extension<Language>,
    State(table): State<SharedTable>,
    upload: Upload,
) -> Answer<Json<Taught>> {
    heavy(move || {
        let parts = Shelf(&table.home).parts()?;
        let deck = upload.text("deck")?.map(|deck| Shelf(&table.home).cards(&deck, &parts)).transpose()?;
        let (mut photos, camera) = photos(&table, &upload)?;
        let setup = Setup { camera, ..Setup::default() };
        let taught = teach_card(&photos, Set::measured(&parts), &setup, &Stages::default())?;
        let taught = taught.context(Lack::NoMonument.words())?;
        // The side that was photographed becomes the card's front, so that the two are easy to compare.
        let forward = taught.monument.forward();
        let turn = Pose::rotation(Vector3::z() * forward.x.atan2(forward.y));
        let turned = taught.placements.iter().map(|placed| Placement { pose: turn * placed.pose, ..*placed });
        let placements = tidy(&parts, &turned.collect::<Vec<_>>());
        let photo = &mut photos[taught.photo];
        taught.monument.draw(photo, &parts, &[])?;
        Ok(Json(Taught {
            twin: twin(&parts, &deck.unwrap_or_default(), &placements),
            draft: Draft::new(&parts, placements, language),
            advice: taught.advice.map(|advice| doubt(&advice, &parts).of(language).into()),
            picture: data_url(&photo.no_wider_than(PICTURE_WIDTH)?)?,
        }))
    })
    .await
}
