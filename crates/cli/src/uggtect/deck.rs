//! `deck`: makes, prints and shares decks of cards.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::json;
use tableref_engine::files::{Bundle, SizedParts, clear_deck, parts_path, read_deck, save, toml_files, write_deck};
use tableref_engine::uggtect::drawing::sheet_html;
use tableref_engine::uggtect::falling_cards;
use tableref_engine::words::Language;
use tableref_engine::words::uggtect::falling;
use tableref_engine::{Report, Status};
use tableref_referee::uggtect::{Card, Part, new_deck};

use crate::outputs::Outputs;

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
    /// Move the cards that are in the folder to its subfolder `replaced`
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
    /// Move the cards and parts that are in the folder to its subfolder `replaced`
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
        if self.force {
            clear_deck(&self.out, false)?;
        }
        let cards = cards_json(&deck, &write_deck(&self.out, &deck, &parts)?);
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
        Outputs::beside(&self.source.parts).replaced(&out, &["html", "htm"])?;
        let title = self.source.folder.file_name().unwrap_or_default().to_string_lossy();
        save::replace(&out, sheet_html(&title, &cards, &parts, Language::English).as_bytes())?;
        let words = format!("Open {} in a browser and print it. It has {} cards.\n", out.display(), cards.len())
            + &falling(&falling_cards(&cards, &parts)).unwrap_or_default().en;
        Report::new(Status::Done, words, &json!({ "file": out.to_string_lossy(), "count": cards.len() }))
    }
}

impl Export {
    fn run(self) -> Result<Report> {
        let inputs = toml_files(&self.source.folder).unwrap_or_default();
        Outputs::beside(inputs.iter().chain(&self.source.parts)).kept(&self.out, self.force)?;
        let bundle = self.source.read()?;
        save::keep(&self.out, bundle.text()?.as_bytes(), self.force)?;
        let words = format!("{} holds {} cards and their parts.", self.out.display(), bundle.cards.len());
        Report::new(Status::Done, words, &json!({ "file": self.out.to_string_lossy(), "count": bundle.cards.len() }))
    }
}

impl Import {
    fn run(self) -> Result<Report> {
        let bundle = Bundle::read(&self.file)?;
        let paths = bundle.unpack(&self.out, self.force)?;
        let (cards, parts_path) = (bundle.cards, parts_path(&self.out));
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

fn cards_json(deck: &[Card], paths: &[PathBuf]) -> Vec<serde_json::Value> {
    let entry = |(card, path): (&Card, &PathBuf)| json!({ "name": card.name, "points": card.points, "file": path.to_string_lossy() });
    deck.iter().zip(paths).map(entry).collect()
}
