//! What commands print. It is for grown-ups, and so has the measures that the page leaves out.

use tableref_referee::Verdict;
use tableref_referee::uggtect::game::{Face, Finding};
use tableref_referee::uggtect::{Doubt, Fault, Part, Placement};

use super::monuments::{self, findings, the, too_close, too_far};
use crate::words::Text;

/// A recording shows a monument that the log does not have.
pub const NOT_CALLED: &str = "nothing";

/// A flaw of a monument.
pub fn fault(fault: &Fault, parts: &[Part]) -> String {
    match *fault {
        Fault::Mirrored => {
            let flaw = monuments::fault(fault, parts);
            format!("{flaw}, unless the camera mirrors its pictures: --mirrored flips them back")
        }
        Fault::Turned { part, degrees } => format!("{} is turned {degrees} degrees from its place", the(parts, part)),
        Fault::Moved { part, ref by } if !by.is_empty() => {
            let ways: Vec<_> = by.iter().map(|&(mm, direction)| format!("{mm} mm {}", too_far(direction))).collect();
            format!("{} is {}", the(parts, part), ways.join(" and "))
        }
        _ => monuments::fault(fault, parts).en,
    }
}

/// Why there is no verdict, and what would settle it.
pub fn doubt(doubt: &Doubt<Fault>, parts: &[Part]) -> String {
    let sides = |[x, y, z]: [f64; 3]| format!("{x:.0} x {y:.0} x {z:.0} mm");
    match *doubt {
        Doubt::Borderline(ref flaw) => too_close(&Text::same(fault(flaw, parts))).en,
        Doubt::Size { part, size } => format!(
            "the parts' sizes seem to be off, which is no fault of the builders: {} looks about {}, not {}. \
             Measure them with `tableref teach parts`",
            the(parts, part),
            sides(size),
            sides(parts.get(part).map_or([0.0; 3], |part| part.size.into()))
        ),
        Doubt::PoorFit => "the parts do not fit the picture well. Take hands away and add light. If that does not \
                           help, the parts' sizes may be off: measure them with `tableref teach parts`"
            .into(),
        Doubt::Overhead => "heights do not show from straight above. Look from 30 to 55 degrees above the table".into(),
        Doubt::Nothing => {
            "no monument was found. Show all of it in good light, from 30 to 55 degrees above the table".into()
        }
        _ => monuments::doubt(doubt, parts).en,
    }
}

/// The verdict on photos, then a line for each sentence of its details.
pub fn verdict(verdict: Verdict, details: impl Iterator<Item = String>) -> Vec<String> {
    let headline = match verdict {
        Verdict::Valid => "Ugg-tect! The monument matches its card.",
        Verdict::Invalid => "Invalid: the monument does not match its card.",
        Verdict::Unsure => "Unsure:",
    };
    let line = |sentence: &str| {
        let mut letters = sentence.chars();
        format!("  {}.", letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>())
    };
    let lines = details.flat_map(|text| text.split(". ").map(line).collect::<Vec<_>>());
    [headline.to_owned()].into_iter().chain(lines).collect()
}

/// Which parts a printed card was read to have.
pub fn read_from_card(placements: &[Placement], parts: &[Part]) -> String {
    let names: Vec<_> = placements.iter().map(|placed| the(parts, placed.part).en).collect();
    format!("The card was read to have {}.", names.join(", "))
}

/// A replay has found a team.
pub fn joined(name: &str, [x, y]: [f64; 2]) -> String {
    format!("{name} builds at pixel {x}, {y}")
}

/// A finished monument in a replay.
pub fn built(name: &str, card: &Face) -> String {
    format!("Ugg-tect! {name} has built {:?}, for {} points", card.name, card.points)
}

/// A card that was shown in a replay.
pub fn shown(name: &str, card: &Face, verdict: Verdict, finding: &Finding, parts: &[Part]) -> String {
    let faults = finding.faults.iter().map(|it| fault(it, parts));
    let why = faults.chain(finding.doubt.iter().map(|it| doubt(it, parts))).collect::<Vec<_>>().join(", and ");
    match verdict {
        Verdict::Valid => built(name, card),
        Verdict::Invalid => format!("{name} shows {:?} and loses a point: {why}", card.name),
        Verdict::Unsure => format!("{name} shows {:?}, which is not scored: {why}", card.name),
    }
}

/// A replay has seen a card's mirror image.
pub const MIRRORED_CARD: &str = "A card shows as its mirror image, and is not counted. Give --mirrored.";

/// A near miss in a replay.
pub fn near_miss(name: &str, card: &str, faults: &[Fault], parts: &[Part]) -> String {
    let faults: Vec<_> = faults.iter().map(|it| fault(it, parts)).collect();
    format!("{name} nearly has {card:?}, but {}", faults.join(", and "))
}

/// What a recording shows of a monument that the log calls otherwise.
pub fn second_opinion(finding: Option<&Finding>, parts: &[Part]) -> String {
    let flaws = finding.map(|finding| Text::join(findings(finding, parts), &Text::same("; ")));
    flaws.map_or("not built".into(), |flaws| format!("not right ({flaws})"))
}
