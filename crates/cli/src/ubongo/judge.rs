//! `judge ubongo`: the verdict on a photo of a covered board.

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;
use tableref_referee::Verdict;
use tableref_referee::ubongo::CoverFlaw;
use tableref_vision::source::read_photo;
use tableref_vision::ubongo::{JudgedBoard, judge_photo};
use tableref_vision::{Image, Stages};

use crate::report::Report;
use crate::save;

const EXAMPLES: &str = "Examples:
  tableref judge ubongo covered.jpg
  tableref judge ubongo covered.jpg --board empty.jpg --picture verdict.jpg
  tableref judge ubongo original.jpg --board empty.jpg --die 3";

const NO_BOARD: &str = "No board was found. Show the whole board from above, with hands off it and its pictured tiles \
                        in view. A photo of the empty board helps.";
const NO_EMPTY_BOARD: &str = "No empty board could be read there. `tableref scan board` on that photo says why.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The board with its tiles on it
    photo: PathBuf,
    /// The same board with no tiles on it, for a surer verdict
    #[arg(long, value_name = "EMPTY_PHOTO")]
    board: Option<PathBuf>,
    /// The printed row that counts on an original board [default: any one]
    #[arg(long, value_name = "1-6", value_parser = clap::value_parser!(u8).range(1..=6))]
    die: Option<u8>,
    /// Write the photo with the tiles and flaws drawn on it
    #[arg(long, value_name = "OUT")]
    picture: Option<PathBuf>,
}

pub fn run(arguments: Arguments, stages: &Stages) -> Result<Report> {
    let (photo, empty) = std::thread::scope(|scope| {
        let photo = scope.spawn(|| read_photo(&arguments.photo));
        let empty = arguments.board.as_deref().map(read_photo).transpose();
        (photo.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), empty)
    });
    let (photo, empty) = (photo?, empty?);
    let boards = judge_photo(&photo, empty.as_ref(), arguments.die, stages)?;
    if let Some(path) = &arguments.picture {
        save::picture(path, &picture(&photo, &boards)?)?;
    }
    match arguments.board {
        Some(path) if boards.is_empty() => nothing_found(&format!("{}: {NO_EMPTY_BOARD}", path.display())),
        _ => report(&boards),
    }
}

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
            text: board.describe(flaw),
            at: board.locate(flaw).map(f64::round).into(),
        };
        Self {
            verdict: board.ruling.verdict.word(),
            flaws: board.ruling.flaws.iter().map(flaw).collect(),
            reason: board.ruling.doubt.map(|doubt| doubt.advice().to_owned()),
            at: Some(board.centre().map(f64::round).into()),
        }
    }

    fn words(&self) -> String {
        match &self.reason {
            Some(reason) => format!("Unsure. {reason}"),
            None if self.flaws.is_empty() => "Valid. Ubongo!".into(),
            None => self.flaws.iter().fold("Invalid:".into(), |words, flaw| format!("{words}\n  - {}", flaw.text)),
        }
    }
}

/// Words and JSON for every board. The verdict is that of the first.
pub fn report(boards: &[JudgedBoard]) -> Result<Report> {
    let Some(first) = boards.first() else { return nothing_found(NO_BOARD) };
    let rulings: Vec<RulingJson> = boards.iter().map(RulingJson::of).collect();
    let paragraph = |ruling: &RulingJson| match ruling.at {
        Some([x, y]) if boards.len() > 1 => format!("The board at pixel {x}, {y}. {}", ruling.words()),
        _ => ruling.words(),
    };
    let words = rulings.iter().map(paragraph).collect::<Vec<_>>().join("\n");
    Report::new(first.ruling.verdict.into(), words, &Json { first: &rulings[0], boards: &rulings })
}

fn nothing_found(reason: &str) -> Result<Report> {
    let first =
        RulingJson { verdict: Verdict::Unsure.word(), flaws: Vec::new(), reason: Some(reason.into()), at: None };
    Report::new(Verdict::Unsure.into(), first.words(), &Json { first: &first, boards: &[] })
}
