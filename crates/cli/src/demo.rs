//! `tableref demo`: a bundled game, refereed as if a camera saw it.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde_json::json;
use tableref_engine::files::save;
use tableref_engine::live::{Archive, Source, Summary};
use tableref_engine::{GAMES, Home, Report, Status};
use tableref_server::Keys;

use crate::play::{PageOptions, open_table, serve};

/// How long the game waits for a browser to open the page.
const WAIT_FOR_PAGE: Duration = Duration::from_secs(8);
/// How long no page must be open after the end for the demo to stop. A reload takes less.
const LINGER: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
#[command(after_help = "The demo ends once its game is over and its page is closed.

Examples:
  tableref demo
  tableref demo uggtect
  tableref demo --no-open")]
pub struct Arguments {
    /// Which game to show
    #[arg(default_value = "ubongo", value_parser = clap::builder::PossibleValuesParser::new(GAMES.iter().map(|kind| kind.name)))]
    game: String,
    #[command(flatten)]
    page: PageOptions,
}

pub fn run(Arguments { game, page }: Arguments, json: bool) -> Result<Report> {
    let demo = &GAMES.iter().find(|kind| kind.name == game).context("there is no such game")?.demo;
    let folder = tempfile::tempdir().context("cannot make a temporary folder. Check the free space")?;
    let video = folder.path().join("demo.mp4");
    save::with_folder(&video, demo.video)?;
    let (given, choices) = (demo.prepare)(folder.path())?;
    let table = open_table(Home::new(Some(folder.path().into()), given)?, Source::Video(video), json)?;

    let wait = if page.no_open { Duration::ZERO } else { WAIT_FOR_PAGE };
    let opened = Instant::now();
    let (mut page_seen, mut choices, mut started, mut standing) = (None, Some(choices), Ok(()), None);
    serve(&table, page, Keys::random(), false, || {
        if table.open_pages() > 0 {
            page_seen = Some(Instant::now());
        }
        if let Some(choices) = choices.take_if(|_| page_seen.is_some() || opened.elapsed() >= wait) {
            started = Archive(&table).start(&game, choices, None);
        }
        standing = table.ask(|play| play.summary()).ok().flatten();
        let is_over = standing.as_ref().is_some_and(|standing| standing.over);
        started.is_err() || (is_over && page_seen.is_none_or(|seen| seen.elapsed() > LINGER))
    })?;
    started.and_then(|()| outcome(standing))
}

fn outcome(standing: Option<Summary>) -> Result<Report> {
    let (names, scores, winners) =
        standing.map(|it| (it.names, it.scores.unwrap_or_default(), it.winners)).unwrap_or_default();
    let words: Vec<_> = names.iter().zip(&scores).map(|(name, score)| format!("{name} {score}")).collect();
    let players: Vec<_> =
        names.iter().zip(&scores).map(|(name, score)| json!({ "name": name, "score": score })).collect();
    Report::new(
        Status::Done,
        format!("Score: {}", words.join(", ")),
        &json!({ "players": players, "winners": winners }),
    )
}
