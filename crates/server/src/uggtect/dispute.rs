//! The verdict on photos or a video of a monument, against a card file or a photo of the printed card.

use anyhow::{Context, Result};
use axum::Extension;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::Response;
use nalgebra::Vector3;
use serde_json::json;
use tableref_engine::files::{self, SizeSource, SizedParts};
use tableref_engine::uggtect::Shelf;
use tableref_engine::uggtect::drawing::card_svg;
use tableref_engine::uggtect::verdict::{findings, judge, picture, report};
use tableref_engine::words::Language;
use tableref_referee::uggtect::{Card, Part, Placement, Pose, tidy};
use tableref_referee::{Spot, Verdict};
use tableref_vision::Stages;
use tableref_vision::source::Video;
use tableref_vision::uggtect::{Plan, Reel, Setup, Shot, Taught, read_points};

use crate::http::{Answer, SharedTable, Upload, data_url, heavy, verdict, worded};

const FIELDS: [(&str, usize); 7] =
    [("photo", 6), ("video", 1), ("card", 1), ("parts", 1), ("camera", 1), ("near", 1), ("mirrored", 1)];

pub async fn settle(
    State(table): State<SharedTable>,
    Extension(language): Extension<Language>,
    headers: HeaderMap,
    upload: Upload,
) -> Answer<Response> {
    heavy(move || {
        upload.expect_only(&FIELDS)?;
        let (shelf, is_mirrored) = (Shelf(&table.home), upload.is_mirrored()?);
        let is_print = upload.files("card").any(|(_, bytes)| imagesize::image_type(bytes).is_ok());
        let (print, text, card);
        let (sized, plan) = if is_print {
            print = upload.colour_photos("card")?.swap_remove(0);
            (parts(&upload, &shelf, None)?, Plan::Print(&print))
        } else {
            text = upload.text("card")?.context("Send a card file, or a photo of the card, in the field `card`.")?;
            let sized = parts(&upload, &shelf, Some(&text))?;
            card = files::parse_card("card", &text, &sized.parts)?;
            (sized, Plan::Card(&card))
        };
        let (photos, reel) = match upload.video(&table.home)? {
            Some(path) => (Vec::new(), Some(Reel::of_video(&mut Video::open_skipping(&path)?.mirrored(is_mirrored))?)),
            None => (upload.colour_photos("photo")?, None),
        };
        let camera = match upload.text("camera")?.as_deref() {
            Some("table") => table.sight().calibration,
            Some(text) => Some(files::parse_camera("camera", text)?),
            None => None,
        };
        let shots = photos.iter().map(Shot::Photo).chain(reel.iter().map(Shot::Film));
        let mut shots: Vec<_> = shots.map(|shot| (shot, Setup { camera, ..Setup::default() })).collect();
        let near = upload.text("near")?.map(|text| spot(&text, is_mirrored)).transpose()?;
        shots[0].1.near = near.zip(shots[0].0.last_picture()).map(|(spot, picture)| spot.pixel(picture.size()));

        let mut judgement = judge(&shots, sized.set(), plan, &Stages::default())?;
        let mut report = report(&judgement, &sized.parts, sized.source)?.at_time(reel.as_ref().and_then(Reel::end));
        let lesson = judgement.learnt.as_ref().filter(|_| judgement.verdict != Verdict::Unsure);
        let kept = lesson.map(|learnt| shelf.learn(learnt).inspect_err(|error| tracing::warn!("{error:#}")));
        report.json["kept_sizes"] = matches!(kept, Some(Ok(true))).into();
        let whole = picture(&judgement, &sized.parts)?;
        let read = judgement.print.take();
        let parts = judgement.parts(&sized.parts);
        report.json["card_svg"] = json!(match (plan, &read) {
            (Plan::Card(card), _) => Some(card_svg(card, &sized.parts, language)),
            (_, Some(read)) => {
                let card = Card::new("", read_points(&read.picture)?.unwrap_or(0), facing_front(read, parts));
                Some(card_svg(&card, parts, language))
            }
            _ => None,
        });
        report.json["print"] = json!(read.map(|read| data_url(&read.picture)).transpose()?);
        let findings = worded(language, findings(&judgement, &sized.parts));
        verdict::answer(&headers, report, findings, &whole, &picture(&judgement, &sized.parts)?)
    })
    .await
}

/// Those that were sent, or else the family's own, or else those that the card's text records.
fn parts(upload: &Upload, shelf: &Shelf, card: Option<&str>) -> Result<SizedParts> {
    if let Some(text) = upload.text("parts")? {
        return Ok(SizedParts { parts: files::parse_parts("parts", &text)?, source: SizeSource::PartsFile });
    }
    let own = shelf.sized_parts()?;
    Ok(card.filter(|_| own.source == SizeSource::Assumed).map_or(own, SizedParts::for_card_text))
}

/// In the picture as it is judged, from shares of the picture as it was sent.
fn spot(text: &str, is_mirrored: bool) -> Result<Spot> {
    let share = |text: &str| text.trim().parse().ok().filter(|share| (0.0..=1.0).contains(share));
    let spot = text.split_once(',').and_then(|(x, y)| Some(Spot(share(x)?, share(y)?)));
    let Spot(x, y) =
        spot.context("The field `near` takes shares of the picture's width and height, such as 0.3,0.6.")?;
    Ok(Spot(if is_mirrored { 1.0 - x } else { x }, y))
}

/// Tidied, with the side that was pictured as the card's front, so that the two are easy to compare.
pub(super) fn facing_front(taught: &Taught, parts: &[Part]) -> Vec<Placement> {
    let forward = taught.monument.forward();
    let turn = Pose::rotation(Vector3::z() * forward.x.atan2(forward.y));
    let turned = taught.placements.iter().map(|placed| Placement { pose: turn * placed.pose, ..*placed });
    tidy(parts, &turned.collect::<Vec<_>>())
}
