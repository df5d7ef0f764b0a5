//! `tableref demo`: a bundled game, refereed as if a camera saw it.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::command::{PageOptions, open_table, serve};
use super::home::Given;
use super::server::Keys;
use super::source::Source;
use super::{Home, Pace, Table, game_kind, save_in_folder};
use crate::report::{Report, Status};

/// How long the game waits for a browser to open the page.
const WAIT_FOR_PAGE: Duration = Duration::from_secs(8);
/// How long no page must be open after the end for the demo to stop. A reload takes less.
const LINGER: Duration = Duration::from_secs(2);

/// A recorded game that is built into the program.
pub struct Demo {
    pub video: &'static [u8],
    /// Writes any other files into a folder. Gives them, and the choices of the set-up.
    pub prepare: fn(&Path) -> Result<(Given, Value)>,
}

#[derive(clap::Args)]
#[command(after_help = "The demo ends once its game is over and its page is closed.

Examples:
  tableref demo
  tableref demo uggtect
  tableref demo --no-open")]
pub struct Arguments {
    /// Which game to show
    #[arg(default_value = "ubongo", value_parser = clap::builder::PossibleValuesParser::new(super::GAMES.iter().map(|kind| kind.name)))]
    game: String,
    #[command(flatten)]
    page: PageOptions,
}

pub fn run(arguments: Arguments, json: bool) -> Result<Report> {
    let demo = &game_kind(&arguments.game)?.demo;
    let folder = tempfile::tempdir().context("cannot make a temporary folder. Check the free space")?;
    let video = folder.path().join("demo.mp4");
    save_in_folder(&video, demo.video)?;
    let (given, choices) = (demo.prepare)(folder.path())?;
    let table = open_table(Home::new(Some(folder.path().into()), given)?, Source::Video(video), json)?;

    let wait = if arguments.page.no_open { Duration::ZERO } else { WAIT_FOR_PAGE };
    let (opened, mut page_seen, mut choices, mut started) = (Instant::now(), None, Some(choices), Ok(()));
    serve(&table, &arguments.page, Keys::random(), false, || {
        if table.open_pages() > 0 {
            page_seen = Some(Instant::now());
        }
        if let Some(choices) = choices.take_if(|_| page_seen.is_some() || opened.elapsed() >= wait) {
            started = table.start(&arguments.game, choices);
        }
        let is_over = table.with(|shared| shared.session.as_ref().is_some_and(|session| session.pace() == Pace::Over));
        started.is_err() || (is_over && page_seen.is_none_or(|seen| seen.elapsed() > LINGER))
    })?;
    started?;
    outcome(&table)
}

fn outcome(table: &Table) -> Result<Report> {
    let standing =
        table.with(|shared| shared.session.as_ref().map(|it| (it.play.names(), it.play.scores(), it.play.leaders())));
    let (names, scores, leaders) = standing.unwrap_or_default();
    let words: Vec<_> = names.iter().zip(&scores).map(|(name, score)| format!("{name} {score}")).collect();
    let players: Vec<_> =
        names.iter().zip(&scores).map(|(name, score)| json!({ "name": name, "score": score })).collect();
    let winners: Vec<_> = leaders.into_iter().map(|leader| &names[leader]).collect();
    Report::new(
        Status::Done,
        format!("Score: {}", words.join(", ")),
        &json!({ "players": players, "winners": winners }),
    )
}
