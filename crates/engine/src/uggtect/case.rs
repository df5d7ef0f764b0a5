//! A reported monument: its pictures, with the card, the parts and the camera that it was judged by.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::json;
use tableref_referee::uggtect::Tolerance;
use tableref_referee::uggtect::game::{Event, Uggtect};
use tableref_referee::{Game, Spot, Verdict};
use tableref_vision::Stages;
use tableref_vision::uggtect::{Plan, Set, Setup, Shot, judge};

use crate::case::{Case, Exhibits};
use crate::files;
use crate::session::Session;

const CARD: &str = "card.toml";
const PARTS: &str = "parts.toml";
const CAMERA: &str = "camera.toml";

/// The site and the camera are those of the first frame. The second may be the second camera's, and any other is a
/// phone's photo.
#[derive(Serialize, Deserialize)]
struct Settings {
    site: Option<Spot>,
    second_site: Option<Spot>,
    tolerance: Option<f64>,
    #[serde(default)]
    is_unmeasured: bool,
}

pub fn exhibits(session: &Session<Uggtect>, number: usize) -> Option<Exhibits> {
    let (game, equipment) = (session.game(), session.game().equipment());
    let call = game.book().calls.iter().find(|call| call.number == number)?;
    let card = equipment.card(&call.face.as_ref()?.name)?;
    let is_from_table = call.finding.as_ref().is_none_or(|finding| finding.seen.is_some());
    let site = call.finding.as_ref().map_or(game.site(call.team), |finding| finding.near);
    let second_site = call.finding.as_ref().and_then(|finding| finding.second_near);
    let mut before = game.history().standing().iter().rev().filter(|entry| entry.number < number);
    let camera = before.find_map(|entry| if let Event::Camera { file } = &entry.event { Some(file) } else { None });
    let camera = camera.cloned().flatten().filter(|_| is_from_table).map(|text| (CAMERA, text));
    let texts = [(CARD, files::card_text(card, &equipment.parts)), (PARTS, files::parts_text(&equipment.parts))];
    Some(Exhibits {
        settings: json!(Settings {
            site,
            second_site,
            tolerance: game.setup().tolerance,
            is_unmeasured: equipment.is_unmeasured
        }),
        pictures: Vec::new(),
        texts: texts.into_iter().chain(camera).collect(),
    })
}

pub fn retry(case: &mut Case) -> Result<Verdict> {
    let (Settings { site, second_site, tolerance, is_unmeasured }, frames) = (case.settings()?, case.frames()?);
    let lacking = |name| format!("it has no {name}. Ask for the report again");
    let parts = files::parse_parts(PARTS, &case.text(PARTS)?.context(lacking(PARTS))?)?;
    let card = files::parse_card(CARD, &case.text(CARD)?.context(lacking(CARD))?, &parts)?;
    let camera = case.text(CAMERA)?.map(|text| files::parse_camera(CAMERA, &text)).transpose()?;
    let unknown = Setup { tolerance: tolerance.map(Tolerance::with_fine_mm).unwrap_or_default(), ..Setup::default() };
    let mut views: Vec<_> = frames.iter().map(|frame| (frame, unknown)).collect();
    views[0].1 = Setup { camera, near: site.map(|site| site.pixel(frames[0].size())), ..unknown };
    if let Some((frame, setup)) = views.get_mut(1) {
        setup.near = second_site.map(|site| site.pixel(frame.size()));
    }
    let shots: Vec<_> = views.into_iter().map(|(frame, setup)| (Shot::Photo(frame), setup)).collect();
    Ok(judge(&shots, Set { parts: &parts, is_measured: !is_unmeasured }, Plan::Card(&card), &Stages::default())?
        .verdict)
}
