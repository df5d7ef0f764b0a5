//! Parts, flaws, doubts and orders, in a child's words. German parts stand in the nominative throughout.

use nalgebra::Vector3;
use tableref_referee::uggtect::game::{Finding, Placing};
use tableref_referee::uggtect::{Direction, Doubt, Fault, Motion, Order, Part, PartShape, Viewpoint};

use crate::words::{Text, Worded, and, text};

/// Each colour word with its German stem, and the gesture for a part of that colour.
const COLOURS: [(&str, &str, Option<[&str; 2]>); 11] = [
    ("red", "rot", Some(["hands together above the head", "Hände über dem Kopf zusammen"])),
    ("blue", "blau", Some(["clap hands on the thighs", "auf die Oberschenkel klatschen"])),
    ("green", "grün", Some(["swing the hips", "die Hüften schwingen"])),
    ("white", "weiß", Some(["stomp the feet", "mit den Füßen stampfen"])),
    ("grey", "grau", Some(["shrug the shoulders", "mit den Schultern zucken"])),
    ("yellow", "gelb", Some(["tilt the head sideways", "den Kopf zur Seite neigen"])),
    ("orange", "orangefarben", None),
    ("purple", "violett", None),
    ("pink", "rosafarben", None),
    ("brown", "braun", None),
    ("black", "schwarz", None),
];
/// The upward share of a slab's light side over which it counts as lying.
const MIN_LYING: f64 = 0.3;

/// What players call a part, such as "red triangle". A name other than the colour is added in brackets.
pub fn title(part: &Part) -> Text {
    named(part, false)
}

fn named(part: &Part, with_article: bool) -> Text {
    let (shape, article, ending) = match part.shape {
        PartShape::Column => (text!("column", "Säule"), "die", "e"),
        PartShape::Cylinder => (text!("cylinder", "Zylinder"), "der", "er"),
        PartShape::Triangle => (text!("triangle", "Dreieck"), "das", "es"),
        PartShape::Slab => (text!("slab", "Platte"), "die", "e"),
    };
    let (article, ending) = if with_article { (text!("the ", "{article} "), "e") } else { (Text::default(), ending) };
    let colour = &part.colour;
    let adjective = COLOURS.iter().find(|(word, ..)| word == colour).map(|(_, stem, _)| format!("{stem}{ending} "));
    let adjective = adjective.unwrap_or_else(|| format!("{colour}-"));
    let name = if part.name.eq_ignore_ascii_case(colour) { String::new() } else { format!(" ({})", part.name) };
    text!("{article}{colour} {shape}{name}", "{article}{adjective}{shape}{name}", article, shape)
}

/// A log that was edited may name a part that the set lacks.
pub(super) fn the(parts: &[Part], part: usize) -> Text {
    parts.get(part).map_or(text!("the part", "das Teil"), |part| named(part, true))
}

/// A monument for those who cannot see its picture.
pub fn description<'a>(parts: impl Iterator<Item = &'a Part>) -> Text {
    let titles = Text::join(parts.map(title), &Text::same(", "));
    text!("A monument of: {titles}", "Ein Bauwerk: {titles}", titles)
}

/// Which way a slab faces whose light side points along `light`.
pub fn slab_side(light: Vector3<f64>) -> Text {
    match (light.z.abs() > MIN_LYING, light.y.abs() > light.x.abs()) {
        (true, _) if light.z > 0.0 => text!("Light side up", "Helle Seite oben"),
        (true, _) => text!("Dark side up", "Dunkle Seite oben"),
        (false, true) if light.y < 0.0 => text!("Light side to the front", "Helle Seite vorn"),
        (false, true) => text!("Dark side to the front", "Dunkle Seite vorn"),
        (false, false) if light.x < 0.0 => text!("Light side to the left", "Helle Seite links"),
        (false, false) => text!("Light side to the right", "Helle Seite rechts"),
    }
}

fn side(direction: Direction) -> Text {
    match direction {
        Direction::Left => text!("left", "links"),
        Direction::Right => text!("right", "rechts"),
        Direction::Front => text!("front", "vorn"),
        Direction::Back => text!("back", "hinten"),
        Direction::Down => text!("bottom", "unten"),
        Direction::Up => text!("top", "oben"),
    }
}

pub(super) fn too_far(direction: Direction) -> Text {
    let side = side(direction);
    match direction {
        Direction::Front => text!("too far to the front", "zu weit vorn"),
        Direction::Down => text!("too low", "zu tief"),
        Direction::Up => text!("too high", "zu hoch"),
        _ => text!("too far {side}", "zu weit {side}", side),
    }
}

/// A flaw of a monument.
pub fn fault(fault: &Fault, parts: &[Part]) -> Text {
    let (part, rest) = match *fault {
        Fault::Mirrored => {
            return text!("the monument is the mirror image of the card", "das Bauwerk ist das Spiegelbild der Karte");
        }
        Fault::Missing { part } => (part, text!("is missing", "fehlt")),
        Fault::Extra { part } => (part, text!("does not belong in this monument", "gehört nicht in dieses Bauwerk")),
        Fault::InPlaceOf { part, other } => {
            let other = the(parts, other);
            (part, text!("stands where {other} belongs", "steht da, wo {other} hingehört", other))
        }
        Fault::Swapped { part, other } => {
            let other = the(parts, other);
            (part, text!("and {other} have changed places", "und {other} sind vertauscht", other))
        }
        Fault::SlabSide { part, light, facing } => {
            let facing = if facing == Direction::Up { text!("up", "oben") } else { text!("to the front", "vorn") };
            let shade = if light { text!("light", "hellen") } else { text!("dark", "dunklen") };
            (
                part,
                text!(
                    "should have its {shade} side {facing}",
                    "muss mit der {shade} Seite nach {facing} zeigen",
                    shade,
                    facing
                ),
            )
        }
        Fault::Turned { part, .. } => (part, text!("points the wrong way", "ist verdreht")),
        Fault::ShouldStand { part } => (part, text!("lies down but should stand", "liegt, soll aber stehen")),
        Fault::ShouldLie { part } => (part, text!("stands but should lie down", "steht, soll aber liegen")),
        Fault::OnWrongSide { part } => (part, text!("rests on the wrong side", "liegt auf der falschen Seite")),
        Fault::Moved { part, ref by } if by.is_empty() => (part, text!("is out of place", "ist am falschen Platz")),
        Fault::Moved { part, ref by } => {
            let ways = Text::join(by.iter().map(|&(_, direction)| too_far(direction)), &and());
            (part, text!("is {ways}", "ist {ways}", ways))
        }
    };
    let part = the(parts, part);
    text!("{part} {rest}", "{part} {rest}", part, rest)
}

/// Why there is no verdict, and what would settle it.
pub fn doubt(doubt: &Doubt<Fault>, parts: &[Part]) -> Text {
    match *doubt {
        Doubt::Unseen { part, look: Viewpoint { side: from, is_low } } => {
            let (part, from) = (the(parts, part), side(from));
            let low = if is_low { text!(", low down", ", ganz flach") } else { Text::default() };
            text!(
                "{part} cannot be seen well enough. Look from the {from}{low}",
                "{part} ist nicht gut genug zu sehen. Schau von {from}{low}",
                part,
                from,
                low
            )
        }
        Doubt::SlabSide(part) => {
            let part = the(parts, part);
            text!(
                "it is not clear which side {part} shows. Look from another side, with even light on it and on the other parts",
                "es ist nicht klar, welche Seite {part} zeigt. Schau von einer anderen Seite, bei gleichmäßigem Licht",
                part
            )
        }
        Doubt::Unsupported(part) => {
            let part = the(parts, part);
            text!(
                "what holds up {part} cannot be seen. Look from the back, low down",
                "es ist nicht zu sehen, worauf {part} ruht. Schau von hinten, ganz flach",
                part
            )
        }
        Doubt::Borderline(ref flaw) => too_close(&fault(flaw, parts)),
        Doubt::Size { .. } => text!(
            "your parts are not as big as I thought, which is not your fault. Ask a grown-up to measure them in the workshop",
            "eure Teile sind nicht so groß, wie ich dachte. Dafür könnt ihr nichts. Lasst sie in der Werkstatt messen"
        ),
        Doubt::Unclear => text!(
            "a right and a wrong monument look alike from here. Look from the left or the right",
            "von hier sehen richtig und falsch gleich aus. Schau von links oder von rechts"
        ),
        Doubt::PoorFit => text!(
            "I cannot make out the parts. Take hands away and add light, or measure the parts in the workshop",
            "ich erkenne die Teile nicht. Nehmt die Hände weg und macht mehr Licht, oder messt die Teile in der Werkstatt"
        ),
        Doubt::Hand => {
            text!("a hand hides the monument. Hands off, please", "eine Hand verdeckt das Bauwerk. Hände weg, bitte")
        }
        Doubt::Overhead => text!(
            "from straight above I cannot see how high things are. Look at a slant",
            "genau von oben sehe ich nicht, wie hoch etwas ist. Schau schräg darauf"
        ),
        Doubt::Nothing => text!(
            "no monument was found. Show all of it in good light, at a slant from above",
            "kein Bauwerk gefunden. Zeig es ganz, bei gutem Licht und schräg von oben"
        ),
        Doubt::Stranger => text!(
            "something on the monument is none of its parts. Take it away",
            "auf dem Bauwerk ist etwas, das nicht dazugehört. Nehmt es weg"
        ),
        Doubt::NoPrint => text!(
            "I cannot read the card. Lay it flat in even light, and show all of it from above",
            "ich kann die Karte nicht lesen. Leg sie flach ins Licht und zeig sie ganz von oben"
        ),
        Doubt::Print(Some(part)) => {
            let part = the(parts, part);
            text!(
                "{part} is not clear on the card. Show the card again, nearer and with no glare",
                "{part} ist auf der Karte nicht klar zu sehen. Zeig die Karte noch einmal, näher und ohne Spiegelung",
                part
            )
        }
        Doubt::Print(None) => text!(
            "I may have misread the card. Show it again, nearer and with no glare",
            "vielleicht habe ich die Karte falsch gelesen. Zeig sie noch einmal, näher und ohne Spiegelung"
        ),
        Doubt::Conflict => text!(
            "the photos disagree. Check that they show the same monument, and take another",
            "die Fotos passen nicht zusammen. Zeigen sie dasselbe Bauwerk? Mach noch eines"
        ),
    }
}

/// The other cause of a mirror image in a photo.
pub fn mirroring_camera() -> Text {
    text!(
        "or the camera has mirrored the picture. If so, switch on “The pictures are mirror images”",
        "oder die Kamera hat das Bild gespiegelt. Dann schalte „Die Bilder sind spiegelverkehrt“ ein"
    )
}

/// Names the parts that count only because they were seen before they were built in, if there are any.
pub fn remembered(hidden: &[usize], parts: &[Part]) -> Option<Text> {
    let names = Text::join(hidden.iter().map(|&part| the(parts, part)).collect::<Vec<_>>(), &text!(" and ", " und "));
    let sentence = text!(
        "hidden now, but seen while you built: {names}",
        "jetzt verdeckt, aber beim Bauen gesehen: {names}",
        names
    );
    (!hidden.is_empty()).then_some(sentence)
}

pub(super) fn too_close(flaw: &Text) -> Text {
    text!(
        "{flaw}, which is too close to call. Let the opponents vote",
        "{flaw}, aber nur ganz knapp. Lasst die Gegner abstimmen",
        flaw
    )
}

impl Worded for Placing {
    fn words(&self) -> Text {
        match self {
            Self::TooLow => text!(
                "The camera is too low, so parts hide each other. Raise it.",
                "Die Kamera ist zu tief, sodass Teile einander verdecken. Stell sie höher."
            ),
            Self::TooSteep => text!(
                "The camera is too steep to see heights. Lower it.",
                "Die Kamera ist zu steil, um Höhen zu sehen. Stell sie tiefer."
            ),
            Self::TooFar => {
                text!("The camera is too far. Bring it nearer.", "Die Kamera ist zu weit weg. Hol sie näher heran.")
            }
        }
    }
}

/// Each flaw that the camera found, or why it was unsure.
pub fn findings(finding: &Finding, parts: &[Part]) -> Vec<Text> {
    let faults = finding.faults.iter().map(|it| fault(it, parts));
    let doubts = finding.doubt.iter().map(|it| doubt(it, parts)).chain(finding.placing.map(|it| it.words()));
    faults
        .chain(doubts)
        .chain(remembered(&finding.remembered, parts))
        .chain(finding.texts.iter().map(Text::same))
        .collect()
}

/// The gestures and Stone Age words that would mend those flaws.
pub fn orders(finding: &Finding, parts: &[Part]) -> Vec<Text> {
    finding.mends.iter().map(|it| order(it, parts)).chain(finding.orders.iter().map(Text::same)).collect()
}

fn order(order: &Order, parts: &[Part]) -> Text {
    let (words, meaning) = match order.motion {
        Motion::Take => ("Ungungu", text!("take it", "nehmen")),
        Motion::PutAway => ("Ungungu Ungungu", text!("put it away", "weglegen")),
        Motion::Rebuild => (
            "Ungungu Ungungu",
            text!(
                "take it down, and build it with left and right changed over",
                "abbauen, und mit links und rechts vertauscht neu bauen"
            ),
        ),
        Motion::Rotate => ("Karungu", text!("rotate it", "drehen")),
        Motion::RotateRound => {
            ("Karungu", text!("rotate it until its other side shows", "drehen, bis die andere Seite zu sehen ist"))
        }
        Motion::Tilt => ("Karungu Karungu", text!("tilt it", "kippen")),
        Motion::TiltOver => ("Karungu Karungu", text!("tilt it right over", "ganz umkippen")),
        Motion::Stand => ("Akungu", text!("stand it up", "aufstellen")),
        Motion::Lay => ("Akungu Akungu", text!("lay it flat", "hinlegen")),
        Motion::Move(Direction::Up) => ("Konguku", text!("raise it", "nach oben")),
        Motion::Move(Direction::Down) => ("Konguku Konguku", text!("lower it", "nach unten")),
        Motion::Move(Direction::Front) => ("Manungu", text!("move it to the front", "nach vorn")),
        Motion::Move(Direction::Back) => ("Manungu Manungu", text!("move it to the back", "nach hinten")),
        Motion::Move(Direction::Left) => ("Kaghingu", text!("move it left", "nach links")),
        Motion::Move(Direction::Right) => ("Kaghingu Kaghingu", text!("move it right", "nach rechts")),
    };
    let part = order.part.and_then(|part| parts.get(part));
    let gesture = part.and_then(|part| COLOURS.iter().find(|(word, ..)| *word == part.colour)?.2);
    let gesture = gesture.map(|[en, de]| text!("{en}, ", "{de}, ")).unwrap_or_default();
    let what = part.map_or(text!("the whole monument", "das ganze Bauwerk"), title);
    text!("{gesture}\"{words}\" ({what}: {meaning})", "{gesture}„{words}“ ({what}: {meaning})", gesture, what, meaning)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::words::uggtect::terminal;

    #[test]
    fn a_flaw_is_told_in_plain_words_and_in_stone_age() {
        let finding = Finding {
            faults: vec![Fault::Moved { part: 5, by: vec![(24, Direction::Left), (9, Direction::Down)] }],
            mends: vec![Order { part: Some(5), motion: Motion::Move(Direction::Right) }],
            ..Finding::default()
        };
        let parts = Part::default_set();
        assert_eq!(
            terminal::fault(&finding.faults[0], &parts),
            "the red triangle is 24 mm too far left and 9 mm too low"
        );
        assert_eq!(
            findings(&finding, &parts),
            [text!("the red triangle is too far left and too low", "das rote Dreieck ist zu weit links und zu tief")]
        );
        assert_eq!(
            orders(&finding, &parts),
            [text!(
                "hands together above the head, \"Kaghingu Kaghingu\" (red triangle: move it right)",
                "Hände über dem Kopf zusammen, „Kaghingu Kaghingu“ (rotes Dreieck: nach rechts)"
            )]
        );
    }

    #[test]
    fn a_child_hears_no_measure_and_no_command() {
        let turned = Doubt::Borderline(Fault::Turned { part: 5, degrees: 40 });
        for it in [turned, Doubt::Size { part: 1, size: [9.0; 3] }, Doubt::PoorFit, Doubt::Overhead, Doubt::Nothing] {
            let Text { en, de } = doubt(&it, &Part::default_set());
            assert!(!(en + &de).contains(|letter: char| letter.is_numeric() || letter == '`'), "{it:?}");
        }
    }
}
