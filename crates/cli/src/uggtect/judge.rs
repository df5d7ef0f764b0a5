//! `tableref judge uggtect`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use serde::Serialize;
use tableref_referee::Verdict;
use tableref_referee::uggtect::{Part, Tolerance};
use tableref_vision::uggtect::{Judgement, Monument, judge};
use tableref_vision::{Image, Stages};

use super::scan::{PartJson, parts_json};
use super::sitting::{Sitting, colour_photos};
use crate::files::{SizeSource, SizedParts};
use crate::report::Report;
use crate::{files, save};

/// Check an Ugg-Tect monument against its card
#[derive(Args)]
#[command(after_help = "Examples:\n  tableref judge uggtect phone.jpg --card temple.toml --picture verdict.jpg\n  \
                        tableref judge uggtect front.jpg back.jpg --card temple.toml --camera camera.toml")]
pub struct JudgeUggtect {
    /// One or more photos of the same monument
    #[arg(required = true, value_name = "PHOTO")]
    photos: Vec<PathBuf>,
    /// The card that it should match
    #[arg(long)]
    card: PathBuf,
    #[command(flatten)]
    sitting: Sitting,
    /// Millimetres that a part may stray and be fine; 1.6 times as far is a flaw
    #[arg(long, value_name = "MM", default_value_t = 10, value_parser = clap::value_parser!(u8).range(2..))]
    tolerance: u8,
    /// Write the photo with the parts, the flaws and the verdict drawn on it
    #[arg(long, value_name = "OUT")]
    picture: Option<PathBuf>,
}

#[derive(Serialize)]
struct FlawJson {
    kind: &'static str,
    parts: Vec<String>,
    text: String,
}

#[derive(Serialize)]
struct JudgementJson {
    verdict: &'static str,
    flaws: Vec<FlawJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    parts: Vec<PartJson>,
    photo: usize,
    sizes: SizeSource,
}

impl JudgeUggtect {
    pub fn run(self, stages: &Stages) -> Result<Report> {
        let SizedParts { parts, source } = self.sitting.parts_for_card(&self.card)?;
        let (card, photos) = (files::read_card(&self.card, &parts)?, colour_photos(&self.photos)?);
        let mut setup = self.sitting.setup(photos.iter().map(Image::size))?;
        setup.tolerance = Tolerance::with_fine_mm(self.tolerance.into());
        let judgement = judge(&photos, &parts, &card, &setup, stages)?;
        if let Some(path) = &self.picture {
            save::picture(path, &picture(&photos, &judgement, &parts)?)?;
        }
        report(&judgement, &parts, source)
    }
}

fn flaws_json(judgement: &Judgement, parts: &[Part]) -> Vec<FlawJson> {
    let forward = judgement.forward();
    let flaws = judgement.flaws.iter().map(|flaw| FlawJson {
        kind: flaw.kind.word(),
        parts: flaw.parts.iter().map(|at_fault| parts[at_fault.part].name.clone()).collect(),
        text: flaw.text(parts, forward),
    });
    flaws.collect()
}

/// The verdict, then a line for each flaw or for the reason.
fn lines(judgement: &Judgement, parts: &[Part]) -> Vec<String> {
    let headline = match judgement.verdict {
        Verdict::Valid => "Ugg-tect! The monument matches its card.",
        Verdict::Invalid => "Invalid: the monument does not match its card.",
        Verdict::Unsure => "Unsure:",
    };
    let details = flaws_json(judgement, parts).into_iter().map(|flaw| flaw.text).chain(judgement.reason.clone());
    let sentences = details
        .flat_map(|text| text.split(". ").map(|sentence| format!("  {}.", capitalised(sentence))).collect::<Vec<_>>());
    [headline.to_owned()].into_iter().chain(sentences).collect()
}

fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub fn report(judgement: &Judgement, parts: &[Part], sizes: SizeSource) -> Result<Report> {
    let json = JudgementJson {
        verdict: judgement.verdict.word(),
        flaws: flaws_json(judgement, parts),
        reason: judgement.reason.clone(),
        parts: judgement.monument.as_ref().map(|monument| parts_json(&monument.parts, parts)).unwrap_or_default(),
        photo: judgement.photo,
        sizes,
    };
    let words = format!("{}\n{}", lines(judgement, parts).join("\n"), sizes.sentence());
    Report::new(judgement.verdict.into(), words, &json)
}

/// The photo that decided, with the verdict drawn on it.
pub fn picture(photos: &[Image], judgement: &Judgement, parts: &[Part]) -> Result<Image> {
    let mut photo = photos.get(judgement.photo).context("there is no photo to draw on")?.clone();
    if let Some(monument) = &judgement.monument {
        monument.draw(&mut photo, parts, &judgement.flaws)?;
    }
    Monument::caption(&mut photo, judgement.verdict, &lines(judgement, parts))?;
    Ok(photo)
}
