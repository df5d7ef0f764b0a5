//! Judges each call of a logged game again, on its video's frame of that moment.

use std::sync::Arc;

use anyhow::Result;
use tableref_referee::uggtect::game::{Call, Discard, Outcome};

use super::bench::View;
use super::record::Answer;
use super::view::{calls_with_lines, outcome_words};
use super::{Logged, Uggtect};
use crate::files;
use crate::live::{Difference, Footage, Line};

/// Seconds. The recording may show a moment a frame before or after the one that was judged.
const FRAME_SLACK: f64 = 0.1;

pub fn differences(logged: &Uggtect, footage: &Footage) -> Result<Vec<Difference>> {
    calls_with_lines(logged).filter_map(|(call, line)| difference(logged, footage, call, line).transpose()).collect()
}

fn difference(logged: &Uggtect, footage: &Footage, call: &Call, line: &Line) -> Result<Option<Difference>> {
    // A picture has nothing to say about a foul, or about a card that the referee does not know.
    let is_about_the_monument =
        !matches!(call.outcome, Outcome::Discarded(Discard::GivenUp | Discard::WrongSigns | Discard::Touched));
    let card = call.face.as_ref().and_then(|face| logged.bench.card(&face.name));
    let Some(card) = card.filter(|_| is_about_the_monument) else { return Ok(None) };

    let finding = line.event::<Logged>()?.finding().unwrap_or_default();
    let seen = finding.seen.unwrap_or(line.time);
    let video = match footage.picture_at((seen - FRAME_SLACK).max(0.0)) {
        Err(_) => "nothing, as it does not show that moment".to_owned(),
        Ok(picture) => {
            let file = logged.cameras.iter().rfind(|(time, _)| *time <= line.time).and_then(|(_, file)| file.as_ref());
            let camera = file.map(|text| files::parse_camera("a camera in the log", text)).transpose()?;
            let near = finding.near.or(logged.seat(call.team));
            let ruling =
                logged.bench.judge(&[View { picture: Arc::new(picture), camera, near, seen: Some(seen) }], card)?;
            match (ruling.verdict, call.outcome == Outcome::Built) {
                (Answer::Valid, true) | (Answer::Invalid, false) => return Ok(None),
                (Answer::Valid, false) => "built".into(),
                (Answer::Invalid, true) => format!("not right ({})", ruling.finding.texts.join("; ")),
                (Answer::Unsure, _) => "unsure".into(),
            }
        }
    };
    let (player, log) = (logged.name(call.team).into(), outcome_words(call.outcome).into());
    Ok(Some(Difference { time: call.time, player, about: card.name.clone(), log, video }))
}
