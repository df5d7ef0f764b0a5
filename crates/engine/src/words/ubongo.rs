//! Ubongo's words.

use tableref_referee::Verdict;
use tableref_referee::ubongo::game::{Call, Event, MAX_PLAYERS, Reason, Refusal, Remark};
use tableref_referee::ubongo::{CoverDoubt, CoverFlaw, CoverFlawKind};
use tableref_vision::ubongo::{JudgedBoard, Trouble};

use super::{Announcement, Tone, Worded, bad_name, clock, counted};

/// The symbols on the original game's die, in the order of its boards' rows.
pub const DIE_FACES: [&str; 6] = ["shield", "hand", "antelope", "snake", "elephant", "mask"];
/// A flaw within this share of the area's reach from its centre is "in the middle", each way.
const MIDDLE: f64 = 0.35;

/// A photo shows no board.
pub const NO_BOARD: &str = "No board was found. Show the whole board from above, with hands off it and its pictured \
    tiles in view. A photo of the empty board helps.";
/// The photo of the empty board shows none.
pub const NO_EMPTY_BOARD: &str = "No empty board could be read there. `tableref scan board` on that photo says why.";
/// Help was asked for a board that is not watched.
pub const NOT_IN_VIEW: &str = "The camera does not see this player's board.";
/// Flaws were asked for too soon.
pub const NO_TILES_YET: &str = "No tile lies on this board yet.";
/// A hint was asked for a misread board.
pub const NO_SOLUTION: &str = "This board, as it was read, has no solution. Correct it.";

impl Worded for Refusal {
    fn words(&self) -> String {
        match *self {
            Self::PlayerCount => format!("Ubongo is for 1 to {MAX_PLAYERS} players."),
            Self::NoSuchPlayer => "There is no such player.".into(),
            Self::BadName => bad_name(),
            Self::BadHourglass => "The hourglass must run for more than 0 seconds.".into(),
            Self::BadExtraTime => "Extra time must be 0 seconds or more.".into(),
            Self::Late => "That was meant for an earlier part of the game, so nothing was done.".into(),
            Self::OtherBoard => "Another board lies there now, so nothing was changed.".into(),
            Self::RoundUnderWay => "Finish this round first.".into(),
            Self::NotRacing => "The hourglass is not running.".into(),
            Self::TurnJustBegun => "The hourglass has only just been turned.".into(),
            Self::NoRoundThen => "No round was being played at that moment.".into(),
            Self::AlreadyFinished => "This player has another finish in that round. Strike that first.".into(),
            Self::NoSuchCall => "That call has been taken back.".into(),
            Self::BadRoll => "A die shows 1 to 6.".into(),
            Self::BadShape => "The area and each tile need from 1 to 100 squares.".into(),
            Self::SizesDiffer { area, tiles } => format!("The area has {area} squares, but the tiles have {tiles}."),
            Self::TileInPieces => "A tile must be all in one piece.".into(),
            Self::Unsolvable => "These tiles cannot cover this area. Compare both with the board again.".into(),
        }
    }
}

impl Worded for CoverDoubt {
    fn words(&self) -> String {
        let text = match self {
            Self::Hidden => "Part of the area is hidden. Take hands off it, and keep the whole board in the picture.",
            Self::Loose => "A tile is well off its place. Push the tiles together inside the outline.",
            Self::Unclear => "The tiles cannot be told apart. Come closer, or add light without glare.",
            Self::OtherBoard => "The empty board was not found again. Show the same board, with hands off it.",
            Self::PuzzleUnknown => {
                "The pictured tiles cannot be read. Uncover them, or add a photo of the empty board."
            }
        };
        text.into()
    }
}

impl Worded for Trouble {
    fn words(&self) -> String {
        let text = match self {
            Self::CutOff => "A board is cut off. Move it, or the camera, until all of it is in view.",
            Self::TooFar => "A board is too far away. Bring the camera closer.",
            Self::TooLow => "The camera is too low. Raise it, so that it looks down on the boards.",
            Self::TooDark => "It is too dark to read a board. Turn on more light.",
            Self::Unreadable => "A board cannot be read. Take everything off it, and check for glare and blur.",
        };
        text.into()
    }
}

/// A flaw of a cover. Left and right are as seen in the picture.
pub fn flaw(board: &JudgedBoard, flaw: &CoverFlaw) -> String {
    let (place, count) = (place(board, flaw), flaw.cells.len());
    match flaw.kind {
        CoverFlawKind::Gap if count == board.cells() => "no tile lies on the area yet".into(),
        CoverFlawKind::Gap if count == 1 => format!("a square is not covered {place}"),
        CoverFlawKind::Gap => format!("{count} squares are not covered {place}"),
        CoverFlawKind::Overhang => format!("a tile lies over the outline {place}"),
        CoverFlawKind::Overlap => format!("one tile lies on another {place}"),
        CoverFlawKind::WrongTile => format!("the tile of {count} squares {place} is not one of the pictured tiles"),
    }
}

fn place(board: &JudgedBoard, flaw: &CoverFlaw) -> String {
    let offset = board.offset(flaw);
    let word = |value: f64, words: [&'static str; 2]| (value.abs() > MIDDLE).then(|| words[usize::from(value > 0.0)]);
    match (word(offset.y, ["top", "bottom"]), word(offset.x, ["left", "right"])) {
        (Some(row), Some(side)) => format!("at the {row} {side}"),
        (Some(only), None) | (None, Some(only)) => format!("at the {only}"),
        (None, None) => "in the middle".into(),
    }
}

/// What is wrong with a board, or why that is not known.
pub fn findings(board: &JudgedBoard) -> Vec<String> {
    match (board.ruling.verdict, board.ruling.doubt) {
        (Verdict::Valid, _) => vec!["Nothing is wrong.".into()],
        (_, Some(doubt)) => vec![doubt.words()],
        _ => board.ruling.flaws.iter().map(|it| flaw(board, it)).collect(),
    }
}

/// The verdict on one board of a photo, which is named by its pixel if there are several.
pub fn verdict<'a>(at: Option<[f64; 2]>, reason: Option<&str>, flaws: impl Iterator<Item = &'a str>) -> String {
    let board = at.map(|[x, y]| format!("The board at pixel {x}, {y}. ")).unwrap_or_default();
    match (reason, flaws.flat_map(|flaw| ["\n  - ", flaw]).collect::<String>()) {
        (Some(reason), _) => format!("{board}Unsure. {reason}"),
        (None, flaws) if flaws.is_empty() => format!("{board}Valid. Ubongo!"),
        (None, flaws) => format!("{board}Invalid:{flaws}"),
    }
}

/// For a player whom the camera found.
pub fn player_name(player: usize) -> String {
    format!("Player {}", player + 1)
}

/// Such as "round 3".
pub fn round(number: usize) -> String {
    format!("round {number}")
}

/// What a finish took.
pub fn gems(gems: i32) -> String {
    if gems == 0 { "not finished".into() } else { counted(gems, "gem") }
}

/// What is said at a live table. Nothing is said about a wrong or a late attempt.
pub fn announcement(remark: &Remark, names: &[String]) -> Option<Announcement> {
    let to = |tone, player: usize, text: fn(&str) -> String| Announcement::new(tone, player, text(&names[player]));
    Some(match *remark {
        Remark::RoundStarted { round } => Announcement::new(Tone::Plain, None, format!("Round {round}")),
        Remark::Countdown(seconds) => Announcement::new(Tone::Count, None, seconds.to_string()),
        Remark::Go => Announcement::new(Tone::Count, None, "Go!"),
        Remark::SecondTurn => Announcement::new(Tone::Plain, None, "Nobody yet. One more hourglass!"),
        Remark::ExtraTime => Announcement::new(Tone::Plain, None, "Extra time!"),
        Remark::TimeIsUp => Announcement::new(Tone::Warn, None, "Time is up!"),
        Remark::Die(roll) => {
            Announcement::new(Tone::Plain, None, format!("The die shows the {}.", DIE_FACES[usize::from(roll) - 1]))
        }
        Remark::Finished { player } => to(Tone::Cheer, player, |name| format!("Ubongo! {name}")),
        Remark::HandsOff { player } => to(Tone::Warn, player, |name| format!("Hands off, {name}!")),
        Remark::NotYet { player } => to(Tone::Warn, player, |name| format!("Not yet, {name}.")),
        Remark::BoardUnseen { player } => to(Tone::Warn, player, |name| format!("I cannot see your board, {name}.")),
        Remark::CorrectionUnwatched { player } => {
            to(Tone::Warn, player, |name| format!("I cannot find your board, {name}. Press Ubongo! when you finish."))
        }
        Remark::Joined { .. } | Remark::TooLate { .. } | Remark::Rejected { .. } => return None,
    })
}

/// A replay has found a player.
pub fn joined(name: &str, [x, y]: [f64; 2], is_late: bool) -> String {
    let late = if is_late { ", so each call so far is worth one gem more" } else { "" };
    format!("{name} plays at pixel {x}, {y}{late}")
}

/// A finish in a replay.
pub fn finished(name: &str, taken: i32) -> String {
    if taken == 0 {
        format!("{name} finishes too late for a gem")
    } else {
        format!("Ubongo! {name} takes {}", gems(taken))
    }
}

/// A wrong attempt in a replay.
pub fn rejected(name: &str, flaws: &[String]) -> String {
    format!("Not yet, {name}: {}", flaws.join("; "))
}

/// A replay was not told the hourglass.
pub fn assumed_hourglass(seconds: f64, has_shut_out: bool) -> String {
    let effect = if has_shut_out { "That shut out these finishes:" } else { "That shut out no finish." };
    format!("The hourglass was assumed to run for {seconds} s; --hourglass sets it. {effect}")
}

/// A finish that an assumed hourglass shut out.
pub fn shut_out(time: f64, name: &str, round: usize, seconds: f64) -> String {
    format!("{:>9}  {name}, round {round}, {seconds:.1} s too late", clock(time))
}

/// A replay took the hourglass from the log beside its video.
pub const HOURGLASS_FROM_LOG: &str =
    "The hourglass is that of the log beside the video. Replay that log to check each of its calls.";

/// A call with its reason.
pub fn call(call: &Call) -> String {
    let reason = match call.reason {
        Reason::Seen => "seen finished",
        Reason::Claimed => "claimed with no camera",
        Reason::Awarded => "awarded",
        Reason::Struck => "struck",
        Reason::OutOfTime => "after the sand ran out",
    };
    format!("Round {}, {reason}", call.round)
}

/// What Undo takes back, or Redo puts back.
pub fn step(event: &Event, names: &[String]) -> String {
    let name = |player: usize| names.get(player).map_or("", String::as_str);
    match *event {
        Event::Finished { player } | Event::Claimed { player } | Event::Awarded { player } => {
            format!("the finish of {}", name(player))
        }
        Event::Struck { player } => format!("striking {}", name(player)),
        Event::RoundStarted | Event::RoundMoved => "the round's start".into(),
        Event::SandRanOut => "“time's up”".into(),
        Event::Die { .. } => "the die".into(),
        Event::Joined { .. } | Event::Seat { .. } | Event::SeatsChanged { .. } => "the change of seats".into(),
        Event::Corrected(ref correction) => format!("correcting the board of {}", name(correction.player)),
    }
}
