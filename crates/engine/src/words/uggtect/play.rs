//! What is said, listed and refused during a game.

use tableref_referee::Verdict;
use tableref_referee::uggtect::Part;
use tableref_referee::uggtect::game::{Call, Event, Face, MAX_PLAYERS, Members, Outcome, Refusal, Remark};

use super::monuments::findings;
use crate::words::{Announcement, Text, Tone, Worded, bad_name, no_such_call, text};

impl Worded for Refusal {
    fn words(&self) -> Text {
        match self {
            Self::BadName => bad_name(),
            Self::TeamSizes => text!(
                "Each team needs an ugg-tect and a worker, with {MAX_PLAYERS} players at most.",
                "Jedes Team braucht einen Ugg-Tect und einen Arbeiter, bei höchstens {MAX_PLAYERS} Spielern."
            ),
            Self::TeamCount => text!("Ugg-Tect is for one or two teams.", "Ugg-Tect ist für ein oder zwei Teams."),
            Self::SingleTeamSize => text!(
                "A single team has one ugg-tect and 1 to 3 workers.",
                "Ein einzelnes Team hat einen Ugg-Tect und 1 bis 3 Arbeiter."
            ),
            Self::TooFewParts => text!("Each worker must hold a part.", "Jeder Arbeiter braucht ein Teil."),
            Self::TooFewCards => text!(
                "The deck needs a card for each team, and one that would fall over does not count.",
                "Der Stapel braucht eine Karte für jedes Team, und eine, die umfallen würde, zählt nicht."
            ),
            Self::BadTolerance => text!("The tolerance is 2 to 100 mm.", "Die Toleranz beträgt 2 bis 100 mm."),
            Self::BadTimeLimit => text!("The time limit must be more than 0.", "Die Spielzeit muss größer als 0 sein."),
            Self::NoSuchTeam => text!("There is no such team.", "Dieses Team gibt es nicht."),
            Self::Late => text!(
                "That was meant for an earlier card or claim, so nothing was done.",
                "Das galt einer früheren Karte oder Meldung, also ist nichts passiert."
            ),
            Self::GameOver => text!("The game is over.", "Das Spiel ist vorbei."),
            Self::Stopped => {
                text!("Both teams stop until the claim is judged.", "Beide Teams warten, bis das Bauwerk geprüft ist.")
            }
            Self::HasCard => text!("This team is building a card.", "Dieses Team baut gerade eine Karte."),
            Self::NoCard => text!("This team has no card.", "Dieses Team hat keine Karte."),
            Self::NotClaimed => {
                text!("This team has not claimed its card.", "Dieses Team hat noch nicht „Ugg-Tect!“ gerufen.")
            }
            Self::NotShown => text!("First say which card it is.", "Sagt zuerst, welche Karte es ist."),
            Self::NoSuchCard => text!("The deck has no such card.", "Diese Karte ist nicht im Stapel."),
            Self::NoPoints => text!("Say what the card is worth.", "Sagt, wie viele Punkte die Karte bringt."),
            Self::AlreadyDrawn => text!("This card has already been drawn.", "Diese Karte wurde schon gezogen."),
            Self::TooManyProtests => {
                text!("There are more protests than opponents.", "Das sind mehr Proteste als Gegner.")
            }
            Self::NoDiscard => text!("That is no cause for a discard.", "Das ist kein Grund zum Abwerfen."),
            Self::NotAWorker => {
                text!("This player is not one of the team's workers.", "Dieser Spieler ist kein Arbeiter des Teams.")
            }
            Self::NoSuchCall => no_such_call(),
            Self::NotYetThen => text!("The game has not got that far.", "So weit ist das Spiel noch nicht."),
            Self::SiteTaken => {
                text!("The other team builds there. Tap further away.", "Dort baut das andere Team. Tipp weiter weg.")
            }
        }
    }
}

impl Worded for Outcome {
    fn words(&self) -> Text {
        match self {
            Self::Built => text!("built", "gebaut"),
            Self::Flaw => text!("not right", "nicht richtig"),
            Self::Protest => text!("voted down", "überstimmt"),
            Self::GivenUp => text!("given up", "aufgegeben"),
            Self::WrongSigns => text!("foul: other words or gestures", "Foul: andere Wörter oder Gesten"),
            Self::Touched => text!("foul: the ugg-tect touched a part", "Foul: der Ugg-Tect hat ein Teil berührt"),
            Self::Struck => text!("struck", "gestrichen"),
        }
    }
}

/// For a team that the camera found.
pub fn team_name(team: usize) -> String {
    format!("Team {}", team + 1)
}

/// What is said at a live table. Both teams hear it, so it tells nothing of a card, nor of a score that is hidden.
pub fn announcement(remark: &Remark, names: &[String], teams: &[Members], hides_scores: bool) -> Option<Announcement> {
    let to = |tone, team: usize, text: &dyn Fn(&str) -> Text| Announcement::new(tone, team, text(&names[team]));
    let plain = |team: usize, text| Announcement::new(Tone::Plain, team, text);
    Some(match *remark {
        Remark::Claimed { team } => plain(team, text!("Ugg-tect! Everybody stop.", "Ugg-Tect! Alle anhalten.")),
        Remark::AnyProtest { team } => plain(team, text!("Does anybody protest?", "Protestiert jemand?")),
        Remark::Built { team, .. } if hides_scores => {
            to(Tone::Cheer, team, &|name| text!("Well built, {name}!", "Gut gebaut, {name}!"))
        }
        Remark::Built { team, card: Face { points, .. } } => to(Tone::Cheer, team, &|name| {
            text!("Well built! {points} points for {name}.", "Gut gebaut! {points} Punkte für {name}.")
        }),
        Remark::Discarded { team, cause: Outcome::Flaw } => to(Tone::Warn, team, &|name| {
            text!("Not right. Minus one for {name}.", "Nicht richtig. Ein Minuspunkt für {name}.")
        }),
        Remark::Discarded { team, .. } => {
            to(Tone::Warn, team, &|name| text!("Minus one for {name}.", "Ein Minuspunkt für {name}."))
        }
        Remark::Unsure { team, again: false } => {
            plain(team, text!("I am not sure. Show me a photo.", "Ich bin nicht sicher. Zeigt mir ein Foto."))
        }
        Remark::Unsure { team, again: true } => {
            plain(team, text!("I am still not sure. You decide.", "Ich bin immer noch nicht sicher. Entscheidet ihr."))
        }
        Remark::NearMiss { team, .. } => {
            to(Tone::Warn, team, &|name| text!("Not right yet, {name}.", "Noch nicht richtig, {name}."))
        }
        Remark::Fell { team } => {
            plain(team, text!("It fell. Build it again!", "Es ist umgefallen. Baut es noch einmal!"))
        }
        Remark::NewUggTect { team, member } => {
            let name = teams.get(team)?.members.get(member)?;
            plain(team, text!("{name} is the ugg-tect now.", "{name} ist jetzt der Ugg-Tect."))
        }
        Remark::CameraMoved => {
            let text = text!(
                "The camera moved. Play on: I will find the table again.",
                "Die Kamera hat sich bewegt. Spielt weiter: Ich finde den Tisch wieder."
            );
            Announcement::new(Tone::Plain, None, text)
        }
        Remark::Ruled { team, ref card, verdict, .. } => {
            let same = match verdict {
                Verdict::Valid => Remark::Built { team, card: card.clone() },
                Verdict::Invalid => Remark::Discarded { team, cause: Outcome::Flaw },
                Verdict::Unsure => Remark::Unsure { team, again: true },
            };
            return announcement(&same, names, teams, hides_scores);
        }
        Remark::Mirrored { is_sure: false } => {
            let text = text!("Is my picture a mirror image?", "Ist mein Bild spiegelverkehrt?");
            Announcement::new(Tone::Plain, None, text)
        }
        Remark::Mirrored { is_sure: true } => {
            let text = text!(
                "My picture is a mirror image. Flip it under Camera.",
                "Mein Bild ist spiegelverkehrt. Spiegelt es unter Kamera."
            );
            Announcement::new(Tone::Warn, None, text)
        }
        Remark::Joined { .. } => return None,
    })
}

/// A call with its reason. `card` is its name, if that may be told, and then so may its flaws.
pub fn call(call: &Call, card: Option<&str>, parts: &[Part]) -> Text {
    let finding = call.finding.as_ref().filter(|_| card.is_some() && call.outcome == Outcome::Flaw);
    let flaws = finding.map(|finding| findings(finding, parts)).unwrap_or_default();
    let colon = if flaws.is_empty() { "" } else { ": " };
    let (flaws, outcome) = (Text::join(flaws, &Text::same("; ")), call.outcome.words());
    let outcome = match call.is_overruled && call.outcome != Outcome::Struck {
        true => text!("{outcome} after all", "doch {outcome}", outcome),
        false => outcome,
    };
    let card = card.map_or(text!("A card", "Eine Karte"), Text::same);
    text!("{card}, {outcome}{colon}{flaws}", "{card}, {outcome}{colon}{flaws}", card, outcome, flaws)
}

/// What Undo takes back, or Redo puts back. It names no card.
pub fn step(event: &Event, names: &[String]) -> Text {
    let (what, team) = match *event {
        Event::Dealt { team, .. } => (text!("the draw", "Ziehen"), team),
        Event::Claimed { team } => (text!("the claim", "Meldung"), team),
        Event::Shown { team, .. } => (text!("the choice of card", "Wahl der Karte"), team),
        Event::Judged { team, .. } | Event::Torn { team, .. } => (text!("the verdict", "Urteil"), team),
        Event::Built { team, .. } => (text!("the monument", "Bauwerk"), team),
        Event::Voted { team, .. } => (text!("the vote", "Abstimmung"), team),
        Event::Fell { team } => (text!("“it fell”", "„umgefallen“"), team),
        Event::Discarded { team, .. } => (text!("the discard", "Abwerfen"), team),
        Event::RolesChanged { team, .. } => (text!("the change of roles", "Rollentausch"), team),
        Event::Overruled { .. } => return text!("the overruling", "Korrektur"),
        Event::Joined { .. } | Event::Seat { .. } | Event::SeatsChanged { .. } | Event::Camera { .. } => {
            return text!("the change of sites", "Platztausch");
        }
    };
    let name = names.get(team).map_or("", String::as_str);
    text!("{what} of {name}", "{what} ({name})", what)
}

#[cfg(test)]
mod tests {
    use tableref_referee::uggtect::Fault;

    use super::*;

    #[test]
    fn an_announcement_tells_nothing_of_a_card() {
        let card = Face { name: "Gate".into(), points: 4 };
        let near_miss = Remark::NearMiss { team: 0, card: card.name.clone(), faults: vec![Fault::Missing { part: 5 }] };
        let said = [near_miss, Remark::Discarded { team: 0, cause: Outcome::Flaw }, Remark::Built { team: 0, card }]
            .map(|remark| announcement(&remark, &["Lions".into()], &[], true).unwrap().text);
        let expected = [
            text!("Not right yet, Lions.", "Noch nicht richtig, Lions."),
            text!("Not right. Minus one for Lions.", "Nicht richtig. Ein Minuspunkt für Lions."),
            text!("Well built, Lions!", "Gut gebaut, Lions!"),
        ];
        assert_eq!(said, expected);
    }
}
