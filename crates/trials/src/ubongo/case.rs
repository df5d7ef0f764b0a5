//! One trial: a home, photos of its board empty and with two attempts, and what the referee made of them.

use std::path::Path;

use anyhow::{Context, Result};
use tableref_referee::Verdict;
use tableref_referee::ubongo::CoverDoubt;
use tableref_vision::ubongo::{Explanation, find_boards, judge_photo};
use tableref_vision::{Image, Stages};

use super::attempt::Attempt;
use super::hardship::{Hardship, Hardships};
use super::home::Home;
use crate::dice::Dice;

/// The chance of each hardship besides the main one. Half of the homes then have at least one more.
const HARDSHIP_CHANCE: f32 = 0.03;

/// What the referee is asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Task {
    /// To read the empty board.
    Read,
    /// To judge an attempt, having seen the empty board.
    Judge,
    /// To judge it from its photo alone.
    Alone,
}

/// How an answer compares with the truth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grade {
    /// It is the truth.
    Right,
    /// There was none.
    Unsure,
    /// It is not.
    Wrong,
}

/// One answer.
#[derive(Clone, Debug)]
pub struct Answer {
    /// The home's, within its seed.
    pub number: u64,
    /// Those of the home.
    pub hardships: Hardships,
    /// What was asked.
    pub task: Task,
    /// What was on the board.
    pub attempt: Attempt,
    /// Whether no hand was near the area.
    pub is_clear: bool,
    /// How it did.
    pub grade: Grade,
    /// Why it was unsure, if it found a board.
    pub doubt: Option<CoverDoubt>,
    /// What its verdict rested on.
    pub explanations: Vec<Explanation>,
}

/// The photos of one home.
pub struct Case {
    number: u64,
    home: Home,
    empty: Image,
    /// A right one and a flawed one, each with whether the view is clear.
    attempts: Vec<(Attempt, Image, bool)>,
}

impl Case {
    /// The `number`th home of a seed. The hardships take turns.
    pub fn draw(seed: u64, number: u64) -> Result<Self> {
        let dice = &mut Dice::new(seed, number);
        let hardships = Hardships::new(dice, number, HARDSHIP_CHANCE);
        let home = Home::new(dice, hardships);
        let mut photo = |attempt: Attempt| {
            let shot = home.stage(dice, attempt)?;
            Some(home.shoot(dice, &shot).map(|photo| (attempt, photo, shot.scene.is_clear())))
        };
        let mut certain = |attempt: Attempt| photo(attempt).context("every board can be left empty, and covered")?;
        let (empty, right) = (certain(Attempt::Empty)?.1, certain(Attempt::Right)?);
        // Each hardship meets each flaw in turn. A board that does not allow one gets the next.
        let flaws =
            Attempt::FLAWS.into_iter().cycle().skip(number as usize / Hardship::all().len() % Attempt::FLAWS.len());
        let flawed = flaws.take(Attempt::FLAWS.len()).find_map(photo).context("a tile can always be left out")??;
        Ok(Self { number, home, empty, attempts: vec![right, flawed] })
    }

    /// The referee's answers.
    pub fn ask(&self, task: Task) -> Result<Vec<Answer>> {
        let answer = |attempt: Attempt, is_clear: bool, grade: Grade| {
            let hardships = self.home.hardships.clone();
            Answer {
                number: self.number,
                hardships,
                task,
                attempt,
                is_clear,
                grade,
                doubt: None,
                explanations: Vec::new(),
            }
        };
        if task == Task::Read {
            return Ok(vec![answer(Attempt::Empty, true, self.read()?)]);
        }
        let empty = (task == Task::Judge).then_some(&self.empty);
        let judge = |(attempt, photo, is_clear): &(Attempt, Image, bool)| {
            let Some(board) = judge_photo(photo, empty, self.home.die(), &Stages::default())?.into_iter().next() else {
                return Ok(answer(*attempt, *is_clear, Grade::Unsure));
            };
            let grade = match board.ruling.verdict {
                Verdict::Unsure => Grade::Unsure,
                verdict if (verdict == Verdict::Valid) == (*attempt == Attempt::Right) => Grade::Right,
                _ => Grade::Wrong,
            };
            Ok(Answer {
                doubt: board.ruling.doubt,
                explanations: board.explanations,
                ..answer(*attempt, *is_clear, grade)
            })
        };
        self.attempts.iter().map(judge).collect()
    }

    fn read(&self) -> Result<Grade> {
        let (boards, truth) = (find_boards(&self.empty, &Stages::default())?.read, self.home.board.puzzle.canonical());
        let neighbours = usize::from(self.home.hardships.has(Hardship::Neighbour));
        Ok(match boards.iter().any(|board| board.puzzle.canonical() == truth) {
            is_read if boards.len() > usize::from(is_read) + neighbours => Grade::Wrong,
            true => Grade::Right,
            false => Grade::Unsure,
        })
    }

    /// Writes the photos behind an answer, and gives the command that asks again.
    pub fn save(&self, answer: &Answer, folder: &Path) -> Result<String> {
        let write = |attempt: Attempt, photo: &Image| {
            let path = folder.join(format!("{:04}-{attempt:?}.png", self.number).to_lowercase());
            std::fs::write(&path, photo.encode("png")?).with_context(|| format!("cannot write {}", path.display()))?;
            anyhow::Ok(path.display().to_string())
        };
        let Some((attempt, photo, _)) = self.attempts.iter().find(|(attempt, ..)| *attempt == answer.attempt) else {
            return Ok(format!("tableref scan board {}", write(Attempt::Empty, &self.empty)?));
        };
        let mut command = format!("tableref judge ubongo {}", write(*attempt, photo)?);
        if answer.task == Task::Judge {
            command += &format!(" --board {}", write(Attempt::Empty, &self.empty)?);
        }
        Ok(command + &self.home.die().map_or(String::new(), |die| format!(" --die {die}")))
    }
}
