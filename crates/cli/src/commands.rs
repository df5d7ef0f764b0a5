//! The command line: one line here registers each command.

use std::path::PathBuf;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use tableref_engine::Report;
use tableref_vision::Stages;

/// A camera referee for Ubongo Junior and Ugg-Tect. With no arguments it opens the page, as `play` does.
#[derive(Parser)]
#[command(name = "tableref", version)]
pub struct Arguments {
    /// Print one JSON object in place of words
    #[arg(long, global = true)]
    pub json: bool,
    /// Write a picture of every stage of seeing into this folder
    #[arg(long, global = true, value_name = "FOLDER")]
    debug: Option<PathBuf>,
    /// At the end, print where the time went: frames, stages and calls
    #[arg(long, global = true)]
    pub timings: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Referee a live game, on a page in your browser
    Play(crate::play::Arguments),
    /// Referee a bundled game on the page, with no camera
    Demo(crate::demo::Arguments),
    /// Read what lies on the table from a photo
    #[command(subcommand)]
    Scan(Scan),
    /// Judge finished work from a photo or a video
    #[command(subcommand)]
    Judge(Judge),
    /// Referee a recorded game
    Replay(Recorded),
    Recheck(crate::recheck::Recheck),
    Calibrate(crate::calibrate::Calibrate),
    Sheet(crate::calibrate::Sheet),
    Cameras(crate::cameras::Cameras),
    Completions(crate::completions::Completions),
    Solve(crate::ubongo::solve::Solve),
    /// Measure your Ugg-Tect parts, and teach your printed cards
    #[command(subcommand)]
    Teach(crate::uggtect::teach::Teach),
    /// Make, print and share decks of Ugg-Tect cards
    #[command(subcommand)]
    Deck(crate::uggtect::deck::Deck),
}

#[derive(Subcommand)]
enum Scan {
    Board(crate::ubongo::scan::ScanBoard),
    Tiles(crate::ubongo::scan::ScanTiles),
    Monument(crate::uggtect::scan::ScanMonument),
}

#[derive(Subcommand)]
enum Judge {
    /// Say whether an Ubongo board is covered rightly, and name each flaw
    Ubongo(crate::ubongo::judge::Arguments),
    Uggtect(crate::uggtect::judge::JudgeUggtect),
}

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true, arg_required_else_help = true)]
#[command(
    after_help = "Examples:\n  tableref replay ubongo game.mp4\n  tableref replay games/2026-03-14-193005-ubongo/game.jsonl"
)]
struct Recorded {
    #[command(subcommand)]
    game: Option<Replay>,
    /// The log of a game played with --record: judge its video again, and list the calls that differ
    log: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Replay {
    /// Find the players and rounds of an Ubongo game, and call each finish
    Ubongo(crate::ubongo::replay::Arguments),
    Uggtect(crate::uggtect::replay::ReplayUggtect),
}

pub fn run(arguments: Arguments) -> Result<Report> {
    let stages = &stages(arguments.debug)?;
    match arguments.command {
        Command::Calibrate(command) => command.run(stages),
        Command::Teach(command) => command.run(stages),
        Command::Recheck(command) => command.run(),
        Command::Sheet(command) => command.run(),
        Command::Cameras(command) => command.run(),
        Command::Completions(command) => command.run(Arguments::command()),
        Command::Play(play) => crate::play::play(play, arguments.json),
        Command::Demo(demo) => crate::demo::run(demo, arguments.json),
        Command::Scan(scan) => match scan {
            Scan::Board(command) => command.run(stages),
            Scan::Tiles(command) => command.run(stages),
            Scan::Monument(command) => command.run(stages),
        },
        Command::Judge(judge) => match judge {
            Judge::Ubongo(command) => crate::ubongo::judge::run(command, stages),
            Judge::Uggtect(command) => command.run(stages),
        },
        Command::Replay(Recorded { game: None, log }) => crate::replay::judge_again(&log.unwrap_or_default()),
        Command::Replay(Recorded { game: Some(replay), .. }) => match replay {
            Replay::Uggtect(command) => command.run(arguments.json),
            Replay::Ubongo(command) => crate::ubongo::replay::run(command, arguments.json),
        },
        Command::Solve(command) => command.run(stages),
        Command::Deck(command) => command.run(),
    }
}

fn stages(folder: Option<PathBuf>) -> Result<Stages> {
    let Some(folder) = folder else { return Ok(Stages::default()) };
    crate::outputs::folder_for("--debug", &folder)?;
    Ok(Stages::in_folder(folder))
}
