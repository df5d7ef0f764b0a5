//! Ubongo's words.

use tableref_referee::Verdict;
use tableref_referee::ubongo::game::{Call, Event, MAX_PLAYERS, Reason, Refusal, Remark};
use tableref_referee::ubongo::{CoverDoubt, CoverFlaw, CoverFlawKind};
use tableref_vision::ubongo::{JudgedBoard, Trouble};

use super::{Announcement, Text, Tone, Worded, bad_name, clock, counted, no_such_call, text};

/// The symbols on the original game's die, in the order of its boards' rows.
pub const DIE_FACES: [&str; 6] = ["shield", "hand", "antelope", "snake", "elephant", "mask"];
const GERMAN_DIE_FACES: [&str; 6] =
    ["den Schild", "die Hand", "die Antilope", "die Schlange", "den Elefanten", "die Maske"];
/// A flaw within this share of the area's reach from its centre is "in the middle", each way.
const MIDDLE: f64 = 0.35;

/// Neither a photo nor that of the empty board shows one.
pub const NO_BOARD_IN_EITHER: &str =
    "No board was found in either photo. Show the whole board from above, with its pictured tiles in view.";

/// Why there is no verdict or no help.
#[derive(Clone, Copy)]
pub enum Lack {
    /// A photo shows no board.
    NoBoard,
    /// Help was asked for a board that is not watched.
    NotInView,
    /// Flaws were asked for too soon.
    NoTilesYet,
    /// A hint was asked for a misread board.
    NoSolution,
}

impl Worded for Lack {
    fn words(&self) -> Text {
        match self {
            Self::NoBoard => text!(
                "No board was found. Show the whole board from above, with hands off it and its pictured tiles in view. \
                 A photo of the empty board helps.",
                "Keine Tafel gefunden. Zeig die ganze Tafel von oben, ohne Hände und mit den abgebildeten Teilen. Ein \
                 Foto der leeren Tafel hilft."
            ),
            Self::NotInView => {
                text!("The camera does not see this player's board.", "Die Kamera sieht diese Tafel nicht.")
            }
            Self::NoTilesYet => text!("No tile lies on this board yet.", "Auf dieser Tafel liegt noch kein Teil."),
            Self::NoSolution => text!(
                "This board, as it was read, has no solution. Correct it.",
                "So wie diese Tafel gelesen wurde, hat sie keine Lösung. Korrigier sie."
            ),
        }
    }
}

impl Worded for Refusal {
    fn words(&self) -> Text {
        match *self {
            Self::PlayerCount => {
                text!("Ubongo is for 1 to {MAX_PLAYERS} players.", "Ubongo ist für 1 bis {MAX_PLAYERS} Spieler.")
            }
            Self::NoSuchPlayer => text!("There is no such player.", "Diesen Spieler gibt es nicht."),
            Self::BadName => bad_name(),
            Self::BadHourglass => text!(
                "The hourglass must run for more than 0 seconds.",
                "Die Sanduhr muss länger als 0 Sekunden laufen."
            ),
            Self::BadExtraTime => {
                text!("Extra time must be 0 seconds or more.", "Die Extrazeit muss 0 Sekunden oder mehr sein.")
            }
            Self::Late => text!(
                "That was meant for an earlier part of the game, so nothing was done.",
                "Das galt einem früheren Teil des Spiels, also ist nichts passiert."
            ),
            Self::OtherBoard => text!(
                "Another board lies there now, so nothing was changed.",
                "Dort liegt jetzt eine andere Tafel, also wurde nichts geändert."
            ),
            Self::RoundUnderWay => text!("Finish this round first.", "Spielt erst diese Runde zu Ende."),
            Self::NotRacing => text!("The hourglass is not running.", "Die Sanduhr läuft nicht."),
            Self::TurnJustBegun => {
                text!("The hourglass has only just been turned.", "Die Sanduhr wurde gerade erst umgedreht.")
            }
            Self::NoRoundThen => {
                text!("No round was being played at that moment.", "In diesem Moment lief keine Runde.")
            }
            Self::AlreadyFinished => text!(
                "This player has another finish in that round. Strike that first.",
                "Dieser Spieler hat in der Runde schon eine Wertung. Streich sie zuerst."
            ),
            Self::NoSuchCall => no_such_call(),
            Self::BadRoll => text!("A die shows 1 to 6.", "Ein Würfel zeigt 1 bis 6."),
            Self::BadShape => text!(
                "The area and each tile need from 1 to 100 squares.",
                "Die Fläche und jedes Teil brauchen 1 bis 100 Felder."
            ),
            Self::SizesDiffer { area, tiles } => text!(
                "The area has {area} squares, but the tiles have {tiles}.",
                "Die Fläche hat {area} Felder, aber die Teile haben {tiles}."
            ),
            Self::TileInPieces => text!("A tile must be all in one piece.", "Ein Teil muss zusammenhängen."),
            Self::Unsolvable => text!(
                "These tiles cannot cover this area. Compare both with the board again.",
                "Diese Teile passen nicht auf diese Fläche. Vergleich beides noch einmal mit der Tafel."
            ),
        }
    }
}

impl Worded for CoverDoubt {
    fn words(&self) -> Text {
        match self {
            Self::Hidden => {
                text!(
                    "A hand is over the area. Take hands off it.",
                    "Eine Hand ist über der Fläche. Nimm die Hände weg."
                )
            }
            Self::CutOff => text!(
                "Part of the board is outside the picture. Show all of it.",
                "Ein Stück der Tafel ist nicht im Bild. Zeig sie ganz."
            ),
            Self::TooFar => text!(
                "The board is too small in the picture. Come closer.",
                "Die Tafel ist im Bild zu klein. Geh näher heran."
            ),
            Self::TooLow => text!(
                "The board is seen too flat. Look at it more from above.",
                "Die Tafel ist zu flach zu sehen. Schau mehr von oben."
            ),
            Self::TooDark => {
                text!("The board is too dark. Turn on more light.", "Die Tafel ist zu dunkel. Mach mehr Licht.")
            }
            Self::TooBright => text!(
                "The board is too bright to see the tiles. Shade it, or look from another side.",
                "Die Tafel ist zu hell, um die Teile zu sehen. Mach Schatten, oder schau von einer anderen Seite."
            ),
            Self::Loose => text!(
                "A tile may be off its place. Push the tiles together inside the outline.",
                "Vielleicht ist ein Teil verrutscht. Schieb die Teile im Umriss zusammen."
            ),
            Self::Unclear => text!(
                "Not every tile could be made out. Push the tiles together, and try from another side.",
                "Nicht jedes Teil ist zu erkennen. Schieb die Teile zusammen, und versuch es von einer anderen Seite."
            ),
            Self::OtherBoard => text!(
                "The empty board was not found again. Show that same board, with its pictures uncovered.",
                "Die leere Tafel wurde nicht wiedergefunden. Zeig dieselbe Tafel, und lass ihre Bilder frei."
            ),
            Self::PuzzleUnknown => text!(
                "The pictured tiles could not be matched. Keep them uncovered, and show the empty board from close by.",
                "Die abgebildeten Teile sind nicht sicher zu erkennen. Lass sie frei, und zeig die leere Tafel aus der Nähe."
            ),
        }
    }
}

impl Worded for Trouble {
    fn words(&self) -> Text {
        match self {
            Self::CutOff => text!(
                "A board is cut off. Move it, or the camera, until all of it is in view.",
                "Eine Tafel ist abgeschnitten. Verschieb sie oder die Kamera, bis sie ganz zu sehen ist."
            ),
            Self::TooFar => text!(
                "A board is too far away. Bring the camera closer.",
                "Eine Tafel ist zu weit weg. Hol die Kamera näher heran."
            ),
            Self::TooLow => text!(
                "The camera is too low. Raise it, so that it looks down on the boards.",
                "Die Kamera ist zu tief. Stell sie höher, damit sie auf die Tafeln hinabschaut."
            ),
            Self::TooDark => text!(
                "It is too dark to read a board. Turn on more light.",
                "Es ist zu dunkel für die Tafeln. Mach mehr Licht."
            ),
            Self::Unreadable => text!(
                "A board cannot be read. Take everything off it, and check for glare and blur.",
                "Eine Tafel ist nicht zu erkennen. Nimm alles herunter, und schau, ob sie spiegelt oder unscharf ist."
            ),
        }
    }
}

/// A flaw of a cover. Left and right are as seen in the picture.
pub fn flaw(board: &JudgedBoard, flaw: &CoverFlaw) -> Text {
    let (place, count) = (place(board, flaw), flaw.cells.len());
    match flaw.kind {
        CoverFlawKind::Gap if count == board.cells() => {
            text!("no tile lies on the area yet", "auf der Fläche liegt noch kein Teil")
        }
        CoverFlawKind::Gap if count == 1 => {
            text!("a square is not covered {place}", "{place} ist noch ein Feld frei", place)
        }
        CoverFlawKind::Gap => {
            text!("{count} squares are not covered {place}", "{place} sind noch {count} Felder frei", place)
        }
        CoverFlawKind::Overhang => {
            text!("a tile lies over the outline {place}", "{place} ragt ein Teil über den Rand", place)
        }
        CoverFlawKind::Overlap => {
            text!("one tile lies on another {place}", "{place} liegt ein Teil auf einem anderen", place)
        }
        CoverFlawKind::WrongTile => text!(
            "the tile of {count} squares {place} is not one of the pictured tiles",
            "das Teil mit {count} Feldern {place} ist keines der abgebildeten Teile",
            place
        ),
    }
}

fn place(board: &JudgedBoard, flaw: &CoverFlaw) -> Text {
    let offset = board.offset(flaw);
    let word =
        |value: f64, [less, more]: [Text; 2]| (value.abs() > MIDDLE).then_some(if value > 0.0 { more } else { less });
    let row = word(offset.y, [text!("top", "oben"), text!("bottom", "unten")]);
    match (row, word(offset.x, [text!("left", "links"), text!("right", "rechts")])) {
        (Some(row), Some(side)) => text!("at the {row} {side}", "{row} {side}", row, side),
        (Some(only), None) | (None, Some(only)) => text!("at the {only}", "{only}", only),
        (None, None) => text!("in the middle", "in der Mitte"),
    }
}

/// What is wrong with a board, or why that is not known.
pub fn findings(board: &JudgedBoard) -> Vec<Text> {
    match (board.ruling.verdict, board.ruling.doubt) {
        (Verdict::Valid, _) => vec![text!("Nothing is wrong.", "Alles ist richtig.")],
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

/// For whoever places the camera.
pub fn boards_in_view(count: usize) -> Text {
    match count {
        0 => text!("No board is in view.", "Keine Tafel ist zu sehen."),
        1 => text!("One board is in view.", "Eine Tafel ist zu sehen."),
        _ => text!("{count} boards are in view.", "{count} Tafeln sind zu sehen."),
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
    let (tone, player, text) = match *remark {
        Remark::RoundStarted { round } => (Tone::Plain, None, text!("Round {round}", "Runde {round}")),
        Remark::Countdown(seconds) => (Tone::Count, None, Text::same(seconds)),
        Remark::Go => (Tone::Count, None, text!("Go!", "Los!")),
        Remark::SecondTurn => {
            (Tone::Plain, None, text!("Nobody yet. One more hourglass!", "Noch niemand. Noch eine Sanduhr!"))
        }
        Remark::ExtraTime => (Tone::Plain, None, text!("Extra time!", "Extrazeit!")),
        Remark::TimeIsUp => (Tone::Warn, None, text!("Time is up!", "Die Zeit ist um!")),
        Remark::Die(roll) => {
            let [en, de] = [DIE_FACES, GERMAN_DIE_FACES].map(|faces| faces[usize::from(roll) - 1]);
            (Tone::Plain, None, text!("The die shows the {en}.", "Der Würfel zeigt {de}."))
        }
        Remark::Finished { player } => (Tone::Cheer, Some(player), Text::same(format!("Ubongo! {}", names[player]))),
        Remark::HandsOff { player } => {
            let name = &names[player];
            (Tone::Warn, Some(player), text!("Hands off, {name}!", "Hände weg, {name}!"))
        }
        Remark::NotYet { player } => {
            let name = &names[player];
            (Tone::Warn, Some(player), text!("Not yet, {name}.", "Noch nicht, {name}."))
        }
        Remark::BoardUnseen { player } => {
            let name = &names[player];
            (Tone::Warn, Some(player), text!("I cannot see your board, {name}.", "Ich sehe deine Tafel nicht, {name}."))
        }
        Remark::CorrectionUnwatched { player } => {
            let name = &names[player];
            let text = text!(
                "I cannot find your board, {name}. Press Ubongo! when you finish.",
                "Ich finde deine Tafel nicht, {name}. Drück Ubongo!, wenn du fertig bist."
            );
            (Tone::Warn, Some(player), text)
        }
        Remark::Joined { .. } | Remark::TooLate { .. } | Remark::Rejected { .. } => return None,
    };
    Some(Announcement::new(tone, player, text))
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
pub fn rejected(name: &str, flaws: Vec<Text>) -> String {
    format!("Not yet, {name}: {}", Text::join(flaws, &Text::same("; ")))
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
pub fn call(&Call { round, reason, .. }: &Call) -> Text {
    let reason = match reason {
        Reason::Seen => text!("seen finished", "fertig gesehen"),
        Reason::Claimed => text!("claimed with no camera", "ohne Kamera gemeldet"),
        Reason::Awarded => text!("awarded", "zugesprochen"),
        Reason::Struck => text!("struck", "gestrichen"),
        Reason::OutOfTime => text!("after the sand ran out", "nach Ablauf der Sanduhr"),
    };
    text!("Round {round}, {reason}", "Runde {round}, {reason}", reason)
}

/// What Undo takes back, or Redo puts back.
pub fn step(event: &Event, names: &[String]) -> Text {
    let (what, player) = match *event {
        Event::Finished { player } | Event::Claimed { player } | Event::Awarded { player } => {
            (text!("the finish of", "Ubongo von"), player)
        }
        Event::Struck { player } => (text!("striking", "Streichen bei"), player),
        Event::Corrected(ref correction) => {
            (text!("correcting the board of", "Korrektur der Tafel von"), correction.player)
        }
        Event::RoundStarted | Event::RoundMoved => return text!("the round's start", "Start der Runde"),
        Event::SandRanOut => return text!("“time's up”", "„Zeit ist um“"),
        Event::Die { .. } => return text!("the die", "Würfel"),
        Event::Joined { .. } | Event::Seat { .. } | Event::SeatsChanged { .. } => {
            return text!("the change of seats", "Platztausch");
        }
    };
    let name = names.get(player).map_or("", String::as_str);
    text!("{what} {name}", "{what} {name}", what)
}
