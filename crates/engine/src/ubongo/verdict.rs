//! The verdict on a photo of covered boards, as the command line and the server both report it.

use anyhow::Result;
use serde::Serialize;
use tableref_referee::Verdict;
use tableref_referee::ubongo::CoverFlaw;
use tableref_vision::Image;
use tableref_vision::ubongo::JudgedBoard;

use crate::report::Report;
use crate::words::ubongo::{self as words, Lack};
use crate::words::{Text, Worded};

/// The photo with every board's reading drawn on it.
pub fn picture(photo: &Image, boards: &[JudgedBoard]) -> Result<Image> {
    let mut picture = photo.clone();
    boards.iter().try_for_each(|board| board.draw(&mut picture))?;
    Ok(picture)
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    first: &'a RulingJson,
    boards: &'a [RulingJson],
}

#[derive(Serialize)]
struct RulingJson {
    verdict: &'static str,
    flaws: Vec<FlawJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    /// The pixel in the middle of the area.
    #[serde(skip_serializing_if = "Option::is_none")]
    at: Option<[f64; 2]>,
}

#[derive(Serialize)]
struct FlawJson {
    kind: &'static str,
    /// The shape of the tile at fault, with `/` between its rows.
    parts: Vec<String>,
    text: String,
    at: [f64; 2],
}

impl RulingJson {
    fn of(board: &JudgedBoard) -> Self {
        let flaw = |flaw: &CoverFlaw| FlawJson {
            kind: flaw.kind.word(),
            parts: flaw.tile.iter().map(|tile| tile.rows().join("/")).collect(),
            text: words::flaw(board, flaw).en,
            at: board.locate(flaw).map(f64::round).into(),
        };
        Self {
            verdict: board.ruling.verdict.word(),
            flaws: board.ruling.flaws.iter().map(flaw).collect(),
            reason: board.ruling.doubt.map(|doubt| doubt.words().en),
            at: Some(board.centre().map(f64::round).into()),
        }
    }

    fn words(&self, is_one_of_several: bool) -> String {
        let flaws = self.flaws.iter().map(|flaw| flaw.text.as_str());
        words::verdict(self.at.filter(|_| is_one_of_several), self.reason.as_deref(), flaws)
    }
}

/// Words and JSON for every board. The verdict is that of the first.
pub fn report(boards: &[JudgedBoard]) -> Result<Report> {
    let Some(first) = boards.first() else { return nothing_found(&Lack::NoBoard.words().en) };
    let rulings: Vec<RulingJson> = boards.iter().map(RulingJson::of).collect();
    let words = rulings.iter().map(|ruling| ruling.words(boards.len() > 1)).collect::<Vec<_>>().join("\n");
    Report::new(first.ruling.verdict.into(), words, &Json { first: &rulings[0], boards: &rulings })
}

/// What is wrong with the first board, or why that is not known, for the players.
pub fn findings(boards: &[JudgedBoard]) -> Vec<Text> {
    boards.first().map_or_else(|| vec![Lack::NoBoard.words()], words::findings)
}

/// An unsure verdict on no board at all.
pub fn nothing_found(reason: &str) -> Result<Report> {
    let first =
        RulingJson { verdict: Verdict::Unsure.word(), flaws: Vec::new(), reason: Some(reason.into()), at: None };
    Report::new(Verdict::Unsure.into(), first.words(false), &Json { first: &first, boards: &[] })
}
