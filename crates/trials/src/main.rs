//! The `trials` command. docs/trials.md is its manual.

use std::fmt::Debug;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use clap::{Args, Parser, ValueEnum};
use tableref_trials::ubongo::examples::{covers, tables};
use tableref_trials::ubongo::{Hardship, Task, fit, score};
use tableref_trials::{training, uggtect};
use tableref_vision::network::Network;
use tableref_vision::ubongo::Cue;

/// The system's allocator hands large blocks back at once, and each picture then pays for fresh pages.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Each use has a seed of its own, so that no figure comes from a scene that was learnt from.
const TRAINING_SEED: u64 = 1;
const FITTING_SEED: u64 = 2;
const FIGURES_SEED: u64 = 1001;
/// A fit adds one trap for so many monuments, which makes them about as common as any one hardship.
const CASES_PER_TRAP: u64 = 12;

/// Draws scenes with known truth, scores the referee on them, and fits its weights.
#[derive(Parser)]
enum Command {
    /// Print how the referee does, by flaw and by hardship. With no options, these are the manual's figures.
    Score {
        #[arg(long, default_value_t = FIGURES_SEED)]
        seed: u64,
        #[command(flatten)]
        homes: Homes,
        /// What to ask.
        #[arg(long, value_delimiter = ',', default_value = "read,judge,alone")]
        tasks: Vec<Task>,
        /// Write the photos of each miss here, and print the command that repeats it.
        #[arg(long, value_name = "FOLDER")]
        misses: Option<PathBuf>,
    },
    /// Print better weights for the cover judge's params.rs.
    Fit {
        #[arg(long, default_value_t = FITTING_SEED)]
        seed: u64,
        #[command(flatten)]
        homes: Homes,
    },
    /// Print how the referee does on Ugg-Tect's monuments. With no options, these are the manual's figures.
    Monuments {
        #[arg(long, default_value_t = FIGURES_SEED)]
        seed: u64,
        /// How many to draw. Every second one is right.
        #[arg(long, default_value_t = 2000)]
        count: u64,
        /// What the referee gets besides the photo.
        #[arg(long, value_delimiter = ',', default_value = "camera,card")]
        given: Vec<uggtect::Given>,
        /// Draw right monuments that look wrong, under a hand or a sleeve or with a wrong parts file.
        #[arg(long)]
        traps: bool,
        /// Write the pictures and the stages of each miss here.
        #[arg(long, value_name = "FOLDER")]
        misses: Option<PathBuf>,
        /// Also print better weights for the referee's cues.rs and ruling.rs. Use another seed than that of the figures.
        #[arg(long)]
        fit: bool,
    },
    /// Judge the calls that players have reported again. It fails if any verdict is wrong.
    Reports {
        /// Zips that the page saved, or folders of them.
        #[arg(required = true, value_name = "FOLDER")]
        paths: Vec<PathBuf>,
    },
    /// Train the network that marks a game's things in a picture.
    Train {
        #[arg(long, default_value = "ubongo")]
        game: Game,
        /// The weights file to write.
        output: PathBuf,
        #[arg(long, default_value_t = TRAINING_SEED)]
        seed: u64,
        #[arg(long, default_value_t = 30_000)]
        steps: usize,
        /// Go on from these weights, and not from random ones.
        #[arg(long, value_name = "FILE")]
        from: Option<PathBuf>,
        /// The greatest rate of learning, over the usual one. Use less than 1 to polish weights.
        #[arg(long, default_value_t = 1.0)]
        pace: f32,
    },
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Game {
    /// Ubongo's boards and pictured tiles.
    Ubongo,
    /// The tiles on an Ubongo board.
    UbongoCovers,
    Uggtect,
}

#[derive(Args)]
struct Homes {
    /// How many homes to draw. Each has a right cover and a flawed one.
    #[arg(long, default_value_t = 1000)]
    homes: u64,
    /// Keep only those with this main hardship.
    #[arg(long, value_name = "HARDSHIP")]
    only: Option<Hardship>,
}

impl Homes {
    fn numbers(&self) -> Vec<u64> {
        (0..self.homes).filter(|number| self.only.is_none_or(|only| only == Hardship::in_turn(*number))).collect()
    }
}

fn print_weights(cues: &[impl Debug], weights: &[f32]) {
    cues.iter().zip(weights).for_each(|(cue, weight)| println!("Self::{cue:?} => {weight:.2},"));
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Score { seed, homes, tasks, misses } => {
            if let Some(folder) = &misses {
                std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
            }
            print!("{}", score::table(&score::run(seed, &homes.numbers(), &tasks, misses.as_deref())?, &tasks));
        }
        Command::Fit { seed, homes } => {
            let weights = fit::weights(&score::run(seed, &homes.numbers(), &[Task::Judge], None)?);
            print_weights(&Cue::ALL, weights.as_slice());
        }
        Command::Monuments { seed, count, given, traps, misses, fit } => {
            let hardships = if traps { uggtect::Hardship::TRAPS.to_vec() } else { uggtect::Hardship::usual() };
            let mut answers =
                uggtect::score::run(seed, &Vec::from_iter(0..count), &hardships, &given, misses.as_deref())?;
            print!("{}", uggtect::score::table(&answers, &given));
            if fit {
                let numbers = Vec::from_iter(count..count + count / CASES_PER_TRAP);
                answers.extend(uggtect::score::run(seed, &numbers, &uggtect::Hardship::TRAPS, &given, None)?);
                print_weights(&tableref_referee::uggtect::Cue::ALL, uggtect::fit::cues(&answers).as_slice());
                println!("{:#.2?}", uggtect::fit::thresholds(&answers));
            }
        }
        Command::Reports { paths } => {
            let report = tableref_engine::recheck(&paths)?;
            println!("{}", report.words);
            anyhow::ensure!(report.status != tableref_engine::Status::Invalid, "a reported call is judged wrongly");
        }
        Command::Train { game, output, seed, steps, from, pace } => {
            let blank = match game {
                Game::Ubongo | Game::UbongoCovers => Network::default(),
                Game::Uggtect => tableref_vision::uggtect::blank_network(),
            };
            let network = match from {
                Some(path) => {
                    let bytes = std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
                    let other = || format!("{} holds no weights of this network", path.display());
                    blank.with_weights(&bytes).with_context(other)?
                }
                None => training::untrained(blank, seed),
            };
            let start = Instant::now();
            let report = |step: usize, losses: &[f32], network: &Network| {
                println!("step {step}, after {:.0?}: loss by class {losses:.4?}", start.elapsed());
                std::fs::write(&output, network.to_bytes())
                    .with_context(|| format!("cannot write {}", output.display()))
            };
            match game {
                Game::Ubongo => {
                    let draw = |number| tables::examples(seed, number);
                    training::train(network, &tables::COURSE, seed, steps, pace, draw, report)?;
                }
                Game::UbongoCovers => {
                    let draw = |number| covers::examples(seed, number);
                    training::train(network, &covers::COURSE, seed, steps, pace, draw, report)?;
                }
                Game::Uggtect => {
                    let draw = |number| uggtect::examples(seed, number);
                    training::train(network, &uggtect::COURSE, seed, steps, pace, draw, report)?;
                }
            }
        }
    }
    Ok(())
}
