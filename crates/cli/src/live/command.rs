//! `tableref play`, and the serving that `demo` shares with it.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use serde_json::json;

use super::home::Given;
use super::server::{Keys, Server};
use super::source::{self, Source};
use super::{Home, SharedTable, Table, archive, camera};
use crate::report::{Report, Status};

const KEYS: &str = "keys.json";
/// How often the game's clock is looked at, so that the hourglass ends on time even with no camera.
const TICK: Duration = Duration::from_millis(50);
/// How long a recording gets to be finished. A camera that hangs must not keep the program from ending.
const LAST_WORDS: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tableref play
  tableref play --lan --record
  tableref play --source http://192.168.1.23:8080/video
  tableref play --source game.mp4 --no-open --port 9000")]
pub struct Arguments {
    /// A camera from `tableref cameras`, the stream address of a phone's webcam app, or a video file
    #[arg(long)]
    source: Option<String>,
    /// Save each game's video beside its log
    #[arg(long)]
    record: bool,
    /// Keep games, parts, decks and calibrations here, not in your data folder
    #[arg(long, value_name = "FOLDER")]
    home: Option<PathBuf>,
    #[command(flatten)]
    page: PageOptions,
    #[command(flatten)]
    given: Given,
}

#[derive(clap::Args)]
pub struct PageOptions {
    /// Serve the page on this port; 0 takes any free one [default: 8337, or any if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Do not open the page in a browser
    #[arg(long)]
    pub no_open: bool,
    /// Let phones on your network in, by a QR code
    #[arg(long)]
    lan: bool,
}

pub fn play(arguments: Arguments, json: bool) -> Result<Report> {
    let home = Home::new(arguments.home, arguments.given)?;
    if let Some(deck) = &home.given.deck {
        crate::files::read_deck(deck, &home.parts()?)?;
    } else if home.given.parts.is_some() {
        home.parts()?;
    }
    let source = Source::named(arguments.source.as_deref(), &home)?;
    let unfinished = archive::game_to_resume(&home, &source);
    let table = open_table(home, source, json)?;
    let resumed = unfinished.filter(|id| table.resume(id).inspect_err(|error| tracing::warn!("{error:#}")).is_ok());
    // Phones stay connected through a crash, and an old link opens nothing on another evening.
    let keys = resumed.as_ref().and_then(|_| table.home.recall(KEYS)).unwrap_or_else(Keys::random);
    if arguments.page.lan {
        table.home.remember(KEYS, &keys);
    }
    if let Some(id) = resumed {
        table.say(&format!("Going on with the game {id}."));
    }
    serve(&table, &arguments.page, keys, arguments.record, || false)?;
    let games = table.home.games();
    Report::new(Status::Done, format!("Your games are in {}.", games.display()), &json!({ "games": games }))
}

pub(super) fn open_table(home: Home, source: Source, json: bool) -> Result<SharedTable> {
    let say: fn(&str) = match json {
        true => |line| tracing::info!("{line}"),
        // A closed terminal is no reason to stop a game.
        false => |line| writeln!(std::io::stdout(), "{line}").unwrap_or(()),
    };
    let table = Arc::new(Table::new(home, say));
    source::choose(&table, source)?;
    Ok(table)
}

/// Runs the camera and the server until Ctrl-C, or until `is_done`, which is asked at every tick.
pub(super) fn serve(
    table: &SharedTable,
    options: &PageOptions,
    keys: Keys,
    record: bool,
    mut is_done: impl FnMut() -> bool,
) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build()?;
    let server = runtime.block_on(Server::bind(options.port, options.lan.then_some(keys)))?;
    table.say(&format!("The referee is at {}  (Ctrl-C stops it)", server.address()));
    if let Some(invitation) = server.invitation() {
        table.say(&invitation);
    }
    if !options.no_open && open::that_detached(server.address()).is_err() {
        table.say("Open that address in a browser.");
    }

    let stop = Arc::new(AtomicBool::new(false));
    let camera = std::thread::Builder::new().name("camera".into()).spawn({
        let (table, stop) = (table.clone(), stop.clone());
        move || camera::run(&table, record, &stop)
    })?;
    let (serving, interrupted) = (runtime.spawn(server.run(table.clone())), runtime.spawn(tokio::signal::ctrl_c()));
    while !(serving.is_finished() || interrupted.is_finished() || is_done()) {
        table.with(|_| ());
        std::thread::sleep(TICK);
    }
    stop.store(true, Ordering::Relaxed);
    let stopped = Instant::now();
    while !camera.is_finished() && stopped.elapsed() < LAST_WORDS {
        std::thread::sleep(TICK);
    }
    runtime.shutdown_background();
    Ok(())
}
