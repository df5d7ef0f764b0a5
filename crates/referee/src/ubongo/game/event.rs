//! What can happen, what is said about it, and what is refused. Events are stored in the log.

use serde::{Deserialize, Serialize};

use crate::Spot;
use crate::game::require;
use crate::ubongo::{Cell, Puzzle, Shape};

/// An event belongs to the last round that started by its time, so a verdict may come late.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
#[expect(missing_docs, reason = "the fields' names say what they are")]
pub enum Event {
    /// Where nobody said who plays, one more player is found.
    Joined { at: Spot },
    /// The hourglass is turned for a new round. That ends the round before.
    RoundStarted,
    /// The round started only now, with the board of a player who was found late.
    RoundMoved,
    /// The camera saw this player's finished board.
    Finished { player: usize },
    /// The player pressed their key, and no camera could check.
    Claimed { player: usize },
    /// The players agree that this player finished, whatever the camera or the hourglass says.
    Awarded { player: usize },
    /// This player's finish is overruled. Those behind move up, and the player may finish again.
    Struck { player: usize },
    /// The current turn of the hourglass is over: the box's sand ran out, or the players cut it short.
    SandRanOut,
    /// The roll for a round, or that it is not known.
    Die { round: usize, roll: Option<u8> },
    /// The camera found where a player sits.
    Seat { player: usize, at: Option<Spot> },
    /// The players said where each of them sits.
    SeatsChanged { seats: Vec<Option<Spot>> },
    /// The players tapped a board in.
    Corrected(Correction),
}

/// A board as the players tapped it in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Correction {
    /// Whose board.
    pub player: usize,
    /// The round that it is for. Version 1 of the log leaves that to the time.
    pub round: Option<usize>,
    /// Rows of `#` and `.`.
    pub area: Vec<String>,
    /// The same for each tile.
    pub tiles: Vec<Vec<String>>,
    /// The area as it was misread. `None` for a board that was not read.
    pub read_as: Option<Vec<String>>,
    /// Where the area's corner lies among the cells of the misread one.
    pub shift: Option<Cell>,
}

impl Correction {
    /// The board's puzzle, if it is one that can be solved.
    pub fn puzzle(&self) -> Result<Puzzle, Refusal> {
        let shape = |rows: &Vec<String>| Shape::from_rows(rows).map_err(|_| Refusal::BadShape);
        let area = shape(&self.area)?;
        let tiles: Vec<_> = self.tiles.iter().map(shape).collect::<Result<_, _>>()?;
        let covered = tiles.iter().map(Shape::size).sum();
        require(area.size() == covered, Refusal::SizesDiffer { area: area.size(), tiles: covered })?;
        require(tiles.iter().all(Shape::is_connected), Refusal::TileInPieces)?;
        let puzzle = Puzzle::new(area, vec![tiles]);
        require(puzzle.is_solvable(), Refusal::Unsolvable).map(|()| puzzle)
    }
}

/// Something to tell the players.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the fields' names say what they are")]
pub enum Remark {
    /// One more player was found.
    Joined { player: usize },
    /// A round has started by itself.
    RoundStarted { round: usize },
    /// Seconds until the round starts.
    Countdown(u8),
    /// The countdown is over.
    Go,
    /// Nobody finished, so the hourglass is turned again.
    SecondTurn,
    /// Some players may go on.
    ExtraTime,
    /// The round is over, and not everyone finished.
    TimeIsUp,
    /// The die's face, from 1 to 6.
    Die(u8),
    /// A finish that counts.
    Finished { player: usize },
    /// A right cover, so many seconds after the sand ran out.
    TooLate { player: usize, round: usize, seconds: f64 },
    /// All tiles are on the board, wrongly.
    Rejected { player: usize },
    /// A hand rests on a board that looks finished.
    HandsOff { player: usize },
    /// A claim by key, of a board that is not finished.
    NotYet { player: usize },
    /// A claim by key lapsed, since the board never showed.
    BoardUnseen { player: usize },
    /// A board that was tapped in is not found in the picture.
    CorrectionUnwatched { player: usize },
}

/// Why an action or a set-up is not allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the catalogue of words has a sentence for each")]
pub enum Refusal {
    PlayerCount,
    NoSuchPlayer,
    BadName,
    BadHourglass,
    BadExtraTime,
    /// The action is about another round, or another turn of the hourglass.
    Late,
    /// The correction is of a board that no longer lies there.
    OtherBoard,
    RoundUnderWay,
    NotRacing,
    TurnJustBegun,
    NoRoundThen,
    AlreadyFinished,
    NoSuchCall,
    BadRoll,
    BadShape,
    SizesDiffer {
        area: usize,
        tiles: usize,
    },
    TileInPieces,
    Unsolvable,
}
