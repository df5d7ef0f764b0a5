//! `deck`: makes, prints and shares decks of cards.

mod bundle;
mod folder;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::json;
use tableref_referee::uggtect::{Card, Part, new_deck, stands};

pub use self::bundle::Bundle;
pub use self::folder::{card_file_name, write_deck};
use super::drawing::sheet_html;
use crate::files::{SizedParts, parts_path, parts_text, read_deck};
use crate::report::{Report, Status};
use crate::save;

/// Past the limit for any text file, which is then reported without reading the rest.
const MOST_BYTES_READ: u64 = 2 << 20;

#[derive(clap::Subcommand)]
pub enum Deck {
    New(New),
    Print(Print),
    Export(Export),
    Import(Import),
}

/// Make 24 monuments for a set of parts
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tableref deck new --out our-deck
  tableref deck new --parts toy-blocks.toml --seed 7 --out blocks-deck")]
pub struct New {
    /// A parts file [default: the folder's parts.toml, or else the box's six parts in assumed sizes]
    #[arg(long)]
    parts: Option<PathBuf>,
    /// The folder that gets one file for each card
    #[arg(long, value_name = "FOLDER")]
    out: PathBuf,
    /// The same number gives the same deck [default: a new deck each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Replace card files that are in the folder
    #[arg(long)]
    force: bool,
}

#[derive(clap::Args)]
struct Source {
    /// A folder of card files
    folder: PathBuf,
    /// A parts file [default: the folder's parts.toml, or else the sizes that the cards record]
    #[arg(long)]
    parts: Option<PathBuf>,
}

/// Write a sheet of cards to print from a browser and cut out
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tableref deck print our-deck
  tableref deck print blocks-deck --parts toy-blocks.toml --out cards.html")]
pub struct Print {
    #[command(flatten)]
    source: Source,
    /// Where the sheet goes [default: sheet.html in the folder]
    #[arg(long, value_name = "HTML")]
    out: Option<PathBuf>,
}

/// Pack a deck and its parts into one file for a friend
#[derive(clap::Args)]
#[command(after_help = "Example:
  tableref deck export our-deck --parts our-parts.toml --out ours.deck")]
pub struct Export {
    #[command(flatten)]
    source: Source,
    /// The file to send
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

/// Unpack a friend's deck into card files and a parts.toml
#[derive(clap::Args)]
#[command(after_help = "Example:
  tableref deck import theirs.deck --out their-deck")]
pub struct Import {
    /// A file made by `deck export` or by the workshop
    file: PathBuf,
    /// The folder that gets the cards and their parts
    #[arg(long, value_name = "FOLDER")]
    out: PathBuf,
    /// Replace files that are in the folder
    #[arg(long)]
    force: bool,
}

impl Deck {
    pub fn run(self) -> Result<Report> {
        match self {
            Self::New(command) => command.run(),
            Self::Print(command) => command.run(),
            Self::Export(command) => command.run(),
            Self::Import(command) => command.run(),
        }
    }
}

impl New {
    fn run(self) -> Result<Report> {
        let set = SizedParts::from_file(self.parts.as_deref(), &self.out)?;
        let parts = set.map_or_else(Part::default_set, |set| set.parts);
        // Short enough to pass on by word of mouth.
        let seed = self.seed.unwrap_or_else(|| rand::random_range(1..100_000));
        let origin = || self.parts.as_deref().unwrap_or(Path::new("the box's parts")).display().to_string();
        let deck = new_deck(&parts, seed).with_context(origin)?;
        let cards = cards_json(&deck, &write_deck(&self.out, &deck, &parts, self.force)?);
        let words = format!(
            "Made {} cards in {} (seed {seed}). `tableref deck print` makes a sheet of them to cut out.",
            deck.len(),
            self.out.display()
        );
        Report::new(Status::Done, words, &json!({ "seed": seed, "cards": cards }))
    }
}

impl Source {
    fn read(&self) -> Result<Bundle> {
        let parts = SizedParts::for_deck(self.parts.as_deref(), &self.folder)?.parts;
        Ok(Bundle { cards: read_deck(&self.folder, &parts)?, parts })
    }
}

impl Print {
    fn run(self) -> Result<Report> {
        let Bundle { parts, cards } = self.source.read()?;
        let out = self.out.unwrap_or_else(|| self.source.folder.join("sheet.html"));
        let title = self.source.folder.file_name().unwrap_or_default().to_string_lossy();
        save::replace(&out, sheet_html(&title, &cards, &parts).as_bytes())?;
        let words = format!("Open {} in a browser and print it. It has {} cards.\n", out.display(), cards.len())
            + &falling_cards(&cards, &parts).unwrap_or_default();
        Report::new(Status::Done, words, &json!({ "file": out.to_string_lossy(), "count": cards.len() }))
    }
}

impl Export {
    fn run(self) -> Result<Report> {
        let bundle = self.source.read()?;
        save::keep(&self.out, bundle.text()?.as_bytes(), self.force)?;
        let words = format!("{} holds {} cards and their parts.", self.out.display(), bundle.cards.len());
        Report::new(Status::Done, words, &json!({ "file": self.out.to_string_lossy(), "count": bundle.cards.len() }))
    }
}

impl Import {
    fn run(self) -> Result<Report> {
        let (origin, mut bytes) = (self.file.display().to_string(), Vec::new());
        File::open(&self.file)
            .and_then(|file| file.take(MOST_BYTES_READ).read_to_end(&mut bytes))
            .with_context(|| format!("{origin}: cannot read this file. Check its name and folder"))?;
        let Bundle { parts, cards } = Bundle::parse(&origin, &bytes)?;
        let parts_path = parts_path(&self.out);
        save::check_free(&parts_path, self.force)?;
        let paths = write_deck(&self.out, &cards, &parts, self.force)?;
        save::keep(&parts_path, parts_text(&parts).as_bytes(), self.force)?;
        let words = format!(
            "Unpacked {} cards into {}. If you have another set, use your own parts file: the cards settle to its \
             sizes. The sender's is {}.",
            cards.len(),
            self.out.display(),
            parts_path.display()
        );
        let json = json!({ "parts": parts_path.to_string_lossy(), "cards": cards_json(&cards, &paths) });
        Report::new(Status::Done, words, &json)
    }
}

/// Names the cards that do not stand. Settling cannot save a beam whose posts are now of different heights.
pub fn falling_cards(deck: &[Card], parts: &[Part]) -> Option<String> {
    let falling: Vec<&str> =
        deck.iter().filter(|card| !stands(parts, &card.placements)).map(|card| card.name.as_str()).collect();
    (!falling.is_empty())
        .then(|| format!("With these parts, these would fall over: {}. Mend or remove them.", falling.join(", ")))
}

fn cards_json(deck: &[Card], paths: &[PathBuf]) -> Vec<serde_json::Value> {
    let entry = |(card, path): (&Card, &PathBuf)| json!({ "name": card.name, "points": card.points, "file": path.to_string_lossy() });
    deck.iter().zip(paths).map(entry).collect()
}
