//! `tableref play`, and the serving that `demo` shares with it.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::json;
use tableref_engine::live::{Archive, Cameraman, Source, Table};
use tableref_engine::uggtect::Shelf;
use tableref_engine::{GAMES, Given, Home, Report, Status, files};
use tableref_server::{Keys, Origin, Server};

const KEYS: &str = "keys.json";
/// How often it is asked whether to stop.
const TICK: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tableref play
  tableref play --lan --record
  tableref play --source http://192.168.1.23:8080/video
  tableref play --lan --second-source browser
  tableref play --source game.mp4 --no-open --port 9000
  tableref play --allow-origin http://localhost:3000")]
pub struct Arguments {
    /// A camera from `tableref cameras`, the stream address of a phone's webcam app, `browser`, or a video file
    #[arg(long)]
    source: Option<String>,
    /// A second camera, whose view is added to each claim of Ugg-Tect. It needs no calibration
    #[arg(long, value_name = "SOURCE")]
    second_source: Option<String>,
    /// The camera's picture is a mirror image. This sets the page's switch, which is remembered for that camera
    #[arg(long)]
    mirrored: bool,
    /// Save each game's video beside its log
    #[arg(long)]
    record: bool,
    /// Keep games, parts, decks and calibrations here, not in your data folder. It is made private
    #[arg(long, value_name = "FOLDER")]
    home: Option<PathBuf>,
    #[command(flatten)]
    page: PageOptions,
    /// Ugg-Tect: use this parts file
    #[arg(long, value_name = "PARTS")]
    parts: Option<PathBuf>,
    /// Ugg-Tect: offer this folder of cards first
    #[arg(long, value_name = "FOLDER")]
    deck: Option<PathBuf>,
    /// Ugg-Tect: use this camera file, in place of the page's calibration
    #[arg(long, value_name = "CAMERA")]
    camera: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct PageOptions {
    /// Serve the page on this port; 0 takes any free one [default: 8337, or any if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Do not open the page in a browser
    #[arg(long)]
    pub no_open: bool,
    /// Let phones on your network in from the start, by a QR code. They use HTTPS, on the next port
    #[arg(long)]
    lan: bool,
    /// Let the pages of this web site use /api/v1 and show the scoreboard. May be given more than once
    #[arg(long, value_name = "ORIGIN")]
    allow_origin: Vec<Origin>,
}

pub fn play(arguments: Arguments, json: bool) -> Result<Report> {
    let Arguments { source, second_source, mirrored, record, home, page, parts, deck, camera } = arguments;
    let home = Home::new(home, Given { parts, deck, camera })?;
    if let Some(deck) = &home.given.deck {
        files::read_deck(deck, &Shelf(&home).parts()?)?;
    } else if home.given.parts.is_some() {
        Shelf(&home).parts()?;
    }
    let source = Source::named(source.as_deref(), &home)?;
    let table = open_table(home, source.clone(), json)?;
    if mirrored {
        table.set_mirrored(true)?;
        // A given camera file is for the picture as it is flipped now.
        table.choose_source(source)?;
    }
    let unknown = "--second-source names no camera. Give one from `tableref cameras`, a stream's address, or `browser`";
    table.choose_second_source(second_source.map(|name| Source::camera(&name).context(unknown)).transpose()?)?;
    let resumed = Archive(&table).resume_latest();
    // Phones stay connected through a crash, and an old link opens nothing on another evening.
    let keys = resumed.as_ref().and_then(|_| table.home.recall(KEYS)).unwrap_or_else(Keys::random);
    table.home.remember(KEYS, &keys);
    if let Some(id) = resumed {
        table.say(&format!("Going on with the game {id}."));
    }
    serve(&table, page, keys, record, || false)?;
    let games = table.home.games();
    Report::new(Status::Done, format!("Your games are in {}.", games.display()), &json!({ "games": games }))
}

pub fn open_table(home: Home, source: Source, json: bool) -> Result<Arc<Table>> {
    let say: fn(&str) = match json {
        true => |line| tracing::info!("{line}"),
        // A closed terminal is no reason to stop a game.
        false => |line| writeln!(std::io::stdout(), "{line}").unwrap_or(()),
    };
    let table = Table::open(home, GAMES, say);
    table.choose_source(source).map(|()| table)
}

/// Runs the camera and the server until the program is told to end, or until `is_done`.
pub fn serve(
    table: &Arc<Table>,
    options: PageOptions,
    keys: Keys,
    record: bool,
    mut is_done: impl FnMut() -> bool,
) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build()?;
    let told_to_end = runtime.spawn(told_to_end());
    let server = runtime.block_on(Server::bind(options.port, keys, options.allow_origin))?;
    table.say(&format!("The referee is at {}  (Ctrl-C stops it)", server.address()));
    if options.lan {
        table.say(&runtime.block_on(server.let_phones_in(&table.home))?);
    }
    if !options.no_open && open::that_detached(server.address()).is_err() {
        table.say("Open that address in a browser.");
    }
    let cameraman = Cameraman::start(table, record);
    let serving = runtime.spawn(server.run(table.clone()));
    while !(serving.is_finished() || told_to_end.is_finished() || is_done()) {
        std::thread::sleep(TICK);
    }
    cameraman.stop();
    table.close();
    tableref_server::discard_videos(&table.home);
    runtime.shutdown_background();
    Ok(())
}

/// Ctrl-C, a closed terminal and a shutdown all leave time to finish the recording and the log.
async fn told_to_end() -> std::io::Result<()> {
    #[cfg(unix)]
    let [mut closed, mut shut_down] = {
        use tokio::signal::unix::{SignalKind, signal};
        [signal(SignalKind::hangup())?, signal(SignalKind::terminate())?]
    };
    #[cfg(windows)]
    let (mut closed, mut shut_down) = (tokio::signal::windows::ctrl_close()?, tokio::signal::windows::ctrl_shutdown()?);
    tokio::select! {
        interrupted = tokio::signal::ctrl_c() => interrupted,
        _ = closed.recv() => Ok(()),
        _ = shut_down.recv() => Ok(()),
    }
}
