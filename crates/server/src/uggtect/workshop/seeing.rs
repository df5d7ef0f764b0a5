//! Measuring parts and teaching cards from photos.

use anyhow::{Context, Result};
use axum::extract::State;
use axum::{Extension, Json};
use serde::Serialize;
use tableref_engine::live::Table;
use tableref_engine::uggtect::Shelf;
use tableref_engine::words::uggtect::{Lack, doubt};
use tableref_engine::words::{Language, Worded};
use tableref_referee::uggtect::settle;
use tableref_vision::uggtect::{Setup, measure_parts, read_points, teach_card, teach_print};
use tableref_vision::{Camera, Image, Stages, calibration};

use super::cards::{Draft, twin};
use super::parts::{PartJson, checked_parts, parts_json};
use crate::http::{Answer, SharedTable, Upload, data_url, heavy};
use crate::uggtect::dispute::facing_front;

/// Pixels. The picture is shown small, beside the card.
const PICTURE_WIDTH: usize = 960;
/// Pixels on the longer side of a card's photo as it is kept. It must fit in a request of 1 MB.
const KEPT_SIDE: usize = 960;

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
    /// Otherwise only the proportions are true.
    has_scale: bool,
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
            Some(camera) => Some(camera),
            None => calibration::from_sheet(&photos[0], &Stages::default())?.ok().map(|found| found.camera),
        };
        let measured = measure_parts(&photos, camera.as_ref(), &like, &Stages::default())?;
        Ok(Json(Measured { parts: parts_json(&measured.parts), unseen: measured.unseen, has_scale: camera.is_some() }))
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
    /// The rest is known only of a printed card: what it is worth, and how it looks from straight above.
    points: Option<u32>,
    print: Option<String>,
    /// To be saved with the card, which is then recognised at the table.
    photo: Option<String>,
}

/// Saves no card: the result is shown to be confirmed.
pub async fn teach(
    Extension(language): Extension<Language>,
    State(table): State<SharedTable>,
    upload: Upload,
) -> Answer<Json<Taught>> {
    heavy(move || {
        let (shelf, stages) = (Shelf(&table.home), Stages::default());
        let (sized, (photos, camera)) = (shelf.sized_parts()?, photos(&table, &upload)?);
        let is_printed = upload.text("printed")?.is_some_and(|text| text == "true");
        let mut taught = match is_printed {
            true => teach_print(&photos, sized.set(), &stages)?.context(Lack::NoPrint.words())?,
            false => teach_card(&photos, sized.set(), &Setup { camera, ..Setup::default() }, &stages)?
                .context(Lack::NoMonument.words())?,
        };
        if let (Some(learnt), None) = (&taught.learnt, &taught.advice) {
            shelf.learn(learnt)?;
        }
        let (parts, seen_as) = (shelf.parts()?, taught.learnt.take().map_or(sized.parts, |learnt| learnt.parts));
        let placements = settle(&seen_as, &parts, &facing_front(&taught, &seen_as));
        let deck = upload.text("deck")?.map(|deck| shelf.cards(&deck, &parts)).transpose()?;
        let print = is_printed.then(|| taught.picture.clone());
        taught.monument.draw(&mut taught.picture, &seen_as, &[])?;
        let photo = &photos[taught.photo];
        let kept_width = KEPT_SIDE * photo.width() / photo.width().max(photo.height());
        Ok(Json(Taught {
            twin: twin(&parts, &deck.unwrap_or_default(), &placements),
            draft: Draft::new(&parts, placements, language),
            advice: taught.advice.map(|advice| doubt(&advice, &parts).of(language).into()),
            picture: data_url(&taught.picture.no_wider_than(PICTURE_WIDTH)?)?,
            points: print.as_ref().map(read_points).transpose()?.flatten(),
            print: print.as_ref().map(data_url).transpose()?,
            photo: is_printed.then(|| data_url(&photo.no_wider_than(kept_width)?)).transpose()?,
        }))
    })
    .await
}
