//! Ugg-Tect's words.

use tableref_referee::Verdict;
use tableref_referee::uggtect::game::{
    Call, Event, Face, Finding, MAX_PLAYERS, Members, Outcome, Placing, Refusal, Remark,
};
use tableref_referee::uggtect::{Direction, Doubt, Fault, Motion, Order, Part, PartShape, Viewpoint};

use super::{Announcement, Tone, Worded, bad_name};

/// The referee was asked about a card of paper that it was never taught.
pub const UNKNOWN_CARD: &str = "The referee does not know this card.";
/// The button that turns a built card into a discard.
pub const IT_WAS_WRONG: &str = "It was wrong";
/// The button that does the opposite.
pub const IT_WAS_RIGHT: &str = "It was right";

impl Worded for Refusal {
    fn words(&self) -> String {
        let text = match self {
            Self::BadName => return bad_name(),
            Self::TeamSizes => {
                return format!("Each team needs an ugg-tect and a worker, with {MAX_PLAYERS} players at most.");
            }
            Self::TeamCount => "Ugg-Tect is for one or two teams.",
            Self::SingleTeamSize => "A single team has one ugg-tect and 1 to 3 workers.",
            Self::TooFewParts => "Each worker must hold a part.",
            Self::TooFewCards => "The deck needs a card for each team, and one that would fall over does not count.",
            Self::BadTolerance => "The tolerance is 2 to 100 mm.",
            Self::BadTimeLimit => "The time limit must be more than 0.",
            Self::NoSuchTeam => "There is no such team.",
            Self::Late => "That was meant for an earlier card or claim, so nothing was done.",
            Self::GameOver => "The game is over.",
            Self::Stopped => "Both teams stop until the claim is judged.",
            Self::HasCard => "This team is building a card.",
            Self::NoCard => "This team has no card.",
            Self::NotClaimed => "This team has not claimed its card.",
            Self::NotShown => "First say which card it is.",
            Self::NoSuchCard => "The deck has no such card.",
            Self::NoPoints => "Say what the card is worth.",
            Self::AlreadyDrawn => "This card has already been drawn.",
            Self::TooManyProtests => "There are more protests than opponents.",
            Self::NoDiscard => "That is no cause for a discard.",
            Self::NotAWorker => "This player is not one of the team's workers.",
            Self::NoSuchCall => "That call has been taken back.",
            Self::NotYetThen => "The game has not got that far.",
            Self::SiteTaken => "The other team builds there. Tap further away.",
        };
        text.into()
    }
}

impl Worded for Placing {
    fn words(&self) -> String {
        let text = match self {
            Self::TooLow => "The camera is too low, so parts hide each other. Raise it.",
            Self::TooSteep => "The camera is too steep to see heights. Lower it.",
            Self::TooFar => "The camera is too far. Bring it nearer.",
        };
        text.into()
    }
}

impl Worded for Outcome {
    fn words(&self) -> String {
        let text = match self {
            Self::Built => "built",
            Self::Flaw => "not right",
            Self::Protest => "voted down",
            Self::GivenUp => "given up",
            Self::WrongSigns => "foul: other words or gestures",
            Self::Touched => "foul: the ugg-tect touched a part",
            Self::Struck => "struck",
        };
        text.into()
    }
}

/// What players call a part, such as "red triangle". A name other than the colour is added in brackets.
pub fn title(part: &Part) -> String {
    let shape = match part.shape {
        PartShape::Column => "column",
        PartShape::Cylinder => "cylinder",
        PartShape::Triangle => "triangle",
        PartShape::Slab => "slab",
    };
    if part.name.eq_ignore_ascii_case(&part.colour) {
        format!("{} {shape}", part.colour)
    } else {
        format!("{} {shape} ({})", part.colour, part.name)
    }
}

/// A log that was edited may name a part that the set lacks.
fn title_of(parts: &[Part], part: usize) -> String {
    parts.get(part).map_or("part".into(), title)
}

fn side(direction: Direction) -> &'static str {
    match direction {
        Direction::Left => "left",
        Direction::Right => "right",
        Direction::Front => "front",
        Direction::Back => "back",
        Direction::Down => "bottom",
        Direction::Up => "top",
    }
}

/// A flaw of a monument.
pub fn fault(fault: &Fault, parts: &[Part]) -> String {
    let the = |part: &usize| format!("the {}", title_of(parts, *part));
    let too_far = |(mm, direction): &(u32, Direction)| match direction {
        Direction::Front => format!("{mm} mm too far to the front"),
        Direction::Down => format!("{mm} mm too low"),
        Direction::Up => format!("{mm} mm too high"),
        _ => format!("{mm} mm too far {}", side(*direction)),
    };
    match fault {
        Fault::Mirrored => "the monument is the mirror image of the card".into(),
        Fault::Missing { part } => format!("{} is missing", the(part)),
        Fault::Extra { part } => format!("{} does not belong in this monument", the(part)),
        Fault::InPlaceOf { part, other } => format!("{} stands where {} belongs", the(part), the(other)),
        Fault::Swapped { part, other } => format!("{} and {} have changed places", the(part), the(other)),
        Fault::SlabSide { part, light, facing } => {
            let facing = if *facing == Direction::Up { "up" } else { "to the front" };
            format!("{} should have its {} side {facing}", the(part), if *light { "light" } else { "dark" })
        }
        Fault::Turned { part, degrees } => format!("{} is turned {degrees} degrees from its place", the(part)),
        Fault::ShouldStand { part } => format!("{} lies down but should stand", the(part)),
        Fault::ShouldLie { part } => format!("{} stands but should lie down", the(part)),
        Fault::OnWrongSide { part } => format!("{} rests on the wrong side", the(part)),
        Fault::Moved { part, by } if by.is_empty() => format!("{} is out of place", the(part)),
        Fault::Moved { part, by } => {
            format!("{} is {}", the(part), by.iter().map(too_far).collect::<Vec<_>>().join(" and "))
        }
    }
}

/// Why there is no verdict, and what would settle it.
pub fn doubt(doubt: &Doubt<Fault>, parts: &[Part]) -> String {
    let sides = |[x, y, z]: [f64; 3]| format!("{x:.0} x {y:.0} x {z:.0} mm");
    match *doubt {
        Doubt::Unseen { part, look: Viewpoint { side: from, is_low } } => {
            let low = if is_low { ", low down" } else { "" };
            format!("the {} cannot be seen well enough. Look from the {}{low}", title_of(parts, part), side(from))
        }
        Doubt::SlabSide(part) => format!(
            "it is not clear which side the {} shows. Look from another side, with even light on it and on the other \
             parts",
            title_of(parts, part)
        ),
        Doubt::Unsupported(part) => {
            format!("what holds up the {} cannot be seen. Look from the back, low down", title_of(parts, part))
        }
        Doubt::Borderline(ref flaw) => {
            format!("{}, which is too close to call. Let the opponents vote", fault(flaw, parts))
        }
        Doubt::Size { part, size } => format!(
            "the parts' sizes seem to be off, which is no fault of the builders: the {} looks about {}, not {}. \
             Measure them with `tableref teach parts`",
            title_of(parts, part),
            sides(size),
            sides(parts.get(part).map_or([0.0; 3], |part| part.size.into()))
        ),
        Doubt::Unclear => "a right and a wrong monument look alike from here. Look from the left or the right".into(),
        Doubt::PoorFit => "the parts do not fit the picture well. Take hands away and add light. If that does not \
                           help, the parts' sizes may be off: measure them with `tableref teach parts`"
            .into(),
        Doubt::Hand => "a hand hides the monument. Hands off, please".into(),
        Doubt::Overhead => "heights do not show from straight above. Look from 30 to 55 degrees above the table".into(),
        Doubt::Nothing => {
            "no monument was found. Show all of it in good light, from 30 to 55 degrees above the table".into()
        }
        Doubt::Conflict => "the photos disagree. Check that they show the same monument, and take another".into(),
    }
}

/// Each flaw that the camera found, or why it was unsure.
pub fn findings(finding: &Finding, parts: &[Part]) -> Vec<String> {
    let faults = finding.faults.iter().map(|it| fault(it, parts));
    let doubts = finding.doubt.iter().map(|it| doubt(it, parts)).chain(finding.placing.map(|it| it.words()));
    faults.chain(doubts).chain(finding.texts.iter().cloned()).collect()
}

/// The gestures and Stone Age words that would mend those flaws.
pub fn orders(finding: &Finding, parts: &[Part]) -> Vec<String> {
    finding.mends.iter().map(|it| order(it, parts)).chain(finding.orders.iter().cloned()).collect()
}

fn order(order: &Order, parts: &[Part]) -> String {
    let (words, meaning) = match order.motion {
        Motion::Take => ("Ungungu", "take it"),
        Motion::PutAway => ("Ungungu Ungungu", "put it away"),
        Motion::Rebuild => ("Ungungu Ungungu", "take it down, and build it with left and right changed over"),
        Motion::Rotate => ("Karungu", "rotate it"),
        Motion::RotateRound => ("Karungu", "rotate it until its other side shows"),
        Motion::Tilt => ("Karungu Karungu", "tilt it"),
        Motion::TiltOver => ("Karungu Karungu", "tilt it right over"),
        Motion::Stand => ("Akungu", "stand it up"),
        Motion::Lay => ("Akungu Akungu", "lay it flat"),
        Motion::Move(Direction::Up) => ("Konguku", "raise it"),
        Motion::Move(Direction::Down) => ("Konguku Konguku", "lower it"),
        Motion::Move(Direction::Front) => ("Manungu", "move it to the front"),
        Motion::Move(Direction::Back) => ("Manungu Manungu", "move it to the back"),
        Motion::Move(Direction::Left) => ("Kaghingu", "move it left"),
        Motion::Move(Direction::Right) => ("Kaghingu Kaghingu", "move it right"),
    };
    let part = order.part.and_then(|part| parts.get(part));
    let gesture = match part.map(|part| part.colour.as_str()) {
        Some("red") => "hands together above the head, ",
        Some("blue") => "clap hands on the thighs, ",
        Some("green") => "swing the hips, ",
        Some("white") => "stomp the feet, ",
        Some("grey") => "shrug the shoulders, ",
        Some("yellow") => "tilt the head sideways, ",
        _ => "",
    };
    format!("{gesture}\"{words}\" ({}: {meaning})", part.map_or("the whole monument".into(), title))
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

/// For a team that the camera found.
pub fn team_name(team: usize) -> String {
    format!("Team {}", team + 1)
}

/// What is said at a live table. Both teams hear it, so it tells nothing of a card, nor of a score that is hidden.
pub fn announcement(remark: &Remark, names: &[String], teams: &[Members], hides_scores: bool) -> Option<Announcement> {
    let to = |tone, team: usize, text: &dyn Fn(&str) -> String| Announcement::new(tone, team, text(&names[team]));
    Some(match *remark {
        Remark::Claimed { team } => Announcement::new(Tone::Plain, team, "Ugg-tect! Everybody stop."),
        Remark::Built { team, .. } if hides_scores => to(Tone::Cheer, team, &|name| format!("Well built, {name}!")),
        Remark::Built { team, ref card } => {
            to(Tone::Cheer, team, &|name| format!("Well built! {} points for {name}.", card.points))
        }
        Remark::Discarded { team, cause: Outcome::Flaw } => {
            to(Tone::Warn, team, &|name| format!("Not right. Minus one for {name}."))
        }
        Remark::Discarded { team, .. } => to(Tone::Warn, team, &|name| format!("Minus one for {name}.")),
        Remark::Unsure { team, again: false } => {
            Announcement::new(Tone::Plain, team, "I am not sure. Show me a photo.")
        }
        Remark::Unsure { team, again: true } => {
            Announcement::new(Tone::Plain, team, "I am still not sure. You decide.")
        }
        Remark::NearMiss { team, .. } => to(Tone::Warn, team, &|name| format!("Not right yet, {name}.")),
        Remark::Fell { team } => Announcement::new(Tone::Plain, team, "It fell. Build it again!"),
        Remark::NewUggTect { team, member } => Announcement::new(
            Tone::Plain,
            team,
            format!("{} is the ugg-tect now.", teams.get(team)?.members.get(member)?),
        ),
        Remark::CameraMoved => {
            Announcement::new(Tone::Plain, None, "The camera moved. Play on: I will find the table again.")
        }
        Remark::Joined { .. } => return None,
    })
}

/// A replay has found a team.
pub fn joined(name: &str, [x, y]: [f64; 2]) -> String {
    format!("{name} builds at pixel {x}, {y}")
}

/// A finished monument in a replay.
pub fn built(name: &str, card: &Face) -> String {
    format!("Ugg-tect! {name} has built {:?}, for {} points", card.name, card.points)
}

/// A near miss in a replay.
pub fn near_miss(name: &str, card: &str, faults: &[Fault], parts: &[Part]) -> String {
    let faults: Vec<_> = faults.iter().map(|it| fault(it, parts)).collect();
    format!("{name} nearly has {card:?}, but {}", faults.join(", and "))
}

/// A call with its reason. `card` is its name, if that may be told, and then so may its flaws.
pub fn call(call: &Call, card: Option<&str>, parts: &[Part]) -> String {
    let finding = call.finding.as_ref().filter(|_| card.is_some() && call.outcome == Outcome::Flaw);
    let flaws = finding.map(|finding| findings(finding, parts).join("; ")).filter(|flaws| !flaws.is_empty());
    let overruled = if call.is_overruled && call.outcome != Outcome::Struck { " after all" } else { "" };
    let reason = flaws.map(|flaws| format!(": {flaws}")).unwrap_or_default();
    format!("{}, {}{overruled}{reason}", card.unwrap_or("A card"), call.outcome.words())
}

/// What a recording shows of a monument that the log calls otherwise.
pub fn second_opinion(finding: Option<&Finding>, parts: &[Part]) -> String {
    finding.map_or("not built".into(), |finding| format!("not right ({})", findings(finding, parts).join("; ")))
}

/// A recording shows a monument that the log does not have.
pub const NOT_CALLED: &str = "nothing";

/// Cards that do not stand. Settling cannot save a beam whose posts are now of different heights.
pub fn falling(cards: &[String]) -> Option<String> {
    let names = Some(cards.join(", ")).filter(|names| !names.is_empty())?;
    Some(format!("With these parts, these would fall over, and so are not dealt: {names}. Mend or remove them."))
}

/// The deck that the game makes.
pub const MADE_DECK: &str = "Made for your parts";

/// What Undo takes back, or Redo puts back. It names no card.
pub fn step(event: &Event, names: &[String]) -> String {
    let (what, team) = match *event {
        Event::Dealt { team, .. } => ("the draw", team),
        Event::Claimed { team } => ("the claim", team),
        Event::Shown { team, .. } => ("the choice of card", team),
        Event::Judged { team, .. } => ("the verdict", team),
        Event::Built { team, .. } => ("the monument", team),
        Event::Voted { team, .. } => ("the vote", team),
        Event::Fell { team } => ("“it fell”", team),
        Event::Discarded { team, .. } => ("the discard", team),
        Event::RolesChanged { team, .. } => ("the change of roles", team),
        Event::Overruled { .. } => return "the overruling".into(),
        Event::Joined { .. } | Event::Seat { .. } | Event::SeatsChanged { .. } | Event::Camera { .. } => {
            return "the change of sites".into();
        }
    };
    format!("{what} of {}", names.get(team).map_or("", String::as_str))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flaw_is_told_in_plain_words_and_in_stone_age() {
        let finding = Finding {
            faults: vec![Fault::Moved { part: 5, by: vec![(24, Direction::Left), (9, Direction::Down)] }],
            mends: vec![Order { part: Some(5), motion: Motion::Move(Direction::Right) }],
            ..Finding::default()
        };
        let parts = Part::default_set();
        assert_eq!(findings(&finding, &parts), ["the red triangle is 24 mm too far left and 9 mm too low"]);
        assert_eq!(
            orders(&finding, &parts),
            ["hands together above the head, \"Kaghingu Kaghingu\" (red triangle: move it right)"]
        );
    }

    #[test]
    fn an_announcement_tells_nothing_of_a_card() {
        let card = Face { name: "Gate".into(), points: 4 };
        let near_miss = Remark::NearMiss { team: 0, card: card.name.clone(), faults: vec![Fault::Missing { part: 5 }] };
        let said = [near_miss, Remark::Discarded { team: 0, cause: Outcome::Flaw }, Remark::Built { team: 0, card }]
            .map(|remark| announcement(&remark, &["Lions".into()], &[], true).unwrap().text);
        assert_eq!(said, ["Not right yet, Lions.", "Not right. Minus one for Lions.", "Well built, Lions!"]);
    }
}
