//! What the page shows of an Ugg-Tect game. A card's name is in it only for those who may know it.

use serde_json::{Value, json};
use tableref_referee::Verdict;
use tableref_referee::uggtect::game::{self, Discard, Event, Face, Goal, Outcome};

use super::record::Finding;
use super::{Logged, Uggtect};
use crate::live::{Call, Line, Viewer};

/// With no claims, nobody draws a card to put the live view back.
const UNCLAIMED_RULING_SECONDS: f64 = 4.0;

pub fn of(uggtect: &Uggtect, now: f64, viewer: Viewer) -> Value {
    let (game, setup) = (uggtect.game(), &uggtect.setup);
    let (target, time_limit) = match game.settings().goal {
        Goal::Points(points) => (Some(points), None),
        Goal::Time(seconds) => (None, Some(seconds)),
    };
    // All of the deck, since a list without the drawn cards would tell which they are.
    let deck: Vec<_> =
        uggtect.bench.cards.iter().map(|card| json!({ "name": card.name, "points": card.points })).collect();
    let is_team = matches!(viewer, Viewer::Team(_));
    json!({
        "target": target,
        "time_limit": time_limit,
        "printed": setup.printed,
        "automatic": setup.automatic,
        "cards_left": game.cards_left(),
        "cards": if is_team && !setup.printed { Vec::new() } else { deck },
        "stopped": game.is_stopped(),
        "teams": (0..setup.teams.len()).map(|team| self::team(uggtect, team, viewer)).collect::<Vec<_>>(),
        "ruling": latest_ruling(uggtect, now).filter(|_| !is_team),
        "undo": uggtect.ledger.standing().next_back().map(|(event, _)| undo_label(event)),
        "advice": advice(uggtect),
    })
}

fn advice(uggtect: &Uggtect) -> Option<&'static str> {
    let camera = uggtect.camera?;
    (0..uggtect.seats.len()).find_map(|team| uggtect.bench.advice(&camera, uggtect.seat(team)))
}

fn card(uggtect: &Uggtect, face: &Face) -> Value {
    json!({ "name": face.name, "points": face.points, "known": uggtect.bench.card(&face.name).is_some() })
}

fn team(uggtect: &Uggtect, number: usize, viewer: Viewer) -> Value {
    let (team, members) = (&uggtect.game().teams()[number], &uggtect.setup.teams[number].members);
    let is_other_team = matches!(viewer, Viewer::Team(own) if own != number);
    let may_see = viewer == Viewer::Team(number) || (team.claim().is_some() && !is_other_team);
    let held = team.hand.as_ref().and_then(|hand| hand.face.as_ref()).filter(|_| may_see);
    let member = |(member, name): (usize, &String)| {
        let held = uggtect.bench.parts.iter().zip(&team.holders).filter(|(_, holder)| **holder == member);
        json!({ "name": name, "parts": held.map(|(part, _)| &part.name).collect::<Vec<_>>() })
    };
    json!({
        "members": members.iter().enumerate().map(member).collect::<Vec<_>>(),
        "ugg_tect": team.ugg_tect,
        "spot": uggtect.seat(number),
        "holds_card": team.hand.is_some(),
        "card": held.map(|face| card(uggtect, face)),
        "opponents": uggtect.game().opponents(number),
        "claim": team.claim().filter(|_| !is_other_team).map(|claim| self::claim(uggtect, number, claim)),
    })
}

fn claim(uggtect: &Uggtect, team: usize, claim: game::Claim) -> Value {
    let inquiry = &uggtect.inquiries[team];
    let is_doubt = |(event, _): &(&Event, &Line)| **event == Event::Judged { team, verdict: Verdict::Unsure };
    let doubt = uggtect.ledger.standing().rfind(is_doubt).filter(|_| claim.unsure > 0).map(|(_, line)| line);
    let nearest: Vec<_> = inquiry.nearest.iter().filter(|name| !uggtect.game().is_drawn(name)).collect();
    json!({
        "stage": inquiry.stage,
        "unsure": claim.unsure,
        "nearest": nearest,
        "texts": doubt.and_then(finding).map(|finding| finding.texts).unwrap_or_default(),
        "picture": doubt.and_then(|line| line.picture.as_ref()),
    })
}

fn finding(line: &Line) -> Option<Finding> {
    line.event::<Logged>().ok()?.finding()
}

/// Each of the game's calls with the line that made it.
pub fn calls_with_lines(uggtect: &Uggtect) -> impl Iterator<Item = (&game::Call, &Line)> {
    let decides = |event: &Event| match event {
        Event::Judged { verdict, .. } => *verdict != Verdict::Unsure,
        other => matches!(other, Event::Voted { .. } | Event::Discarded { .. } | Event::Built { .. }),
    };
    uggtect
        .game()
        .calls()
        .iter()
        .zip(uggtect.ledger.standing().filter(move |(event, _)| decides(event)).map(|(_, line)| line))
}

/// The camera's verdict stays up beside its card until the game moves on.
fn latest_ruling(uggtect: &Uggtect, now: f64) -> Option<Value> {
    let (index, (call, line)) = calls_with_lines(uggtect).enumerate().last()?;
    let moves_on =
        |(event, _): &(&Event, &Line)| !matches!(event, Event::Overruled { .. } | Event::RolesChanged { .. });
    let (_, latest) = uggtect.ledger.standing().rfind(moves_on)?;
    let finding = finding(line).filter(|_| std::ptr::eq(latest, line) && call.outcome != Outcome::Struck)?;
    if uggtect.setup.automatic && now > finding.seen? + UNCLAIMED_RULING_SECONDS {
        return None;
    }
    Some(json!({
        "call": index,
        "team": call.team,
        "built": call.outcome == Outcome::Built,
        "card": call.face.as_ref().map(|face| card(uggtect, face)),
        "texts": finding.texts,
        "orders": finding.orders,
        "picture": line.picture,
    }))
}

fn undo_label(event: &Event) -> &'static str {
    match event {
        Event::Dealt { .. } => "drawing the card",
        Event::Claimed { .. } => "the claim",
        Event::Shown { .. } => "the choice of card",
        Event::Voted { .. } => "the vote",
        Event::Fell { .. } => "“it fell”",
        Event::Discarded { .. } => "the discard",
        Event::RolesChanged { .. } => "the change of roles",
        Event::Overruled { .. } => "the overruling",
        _ => "the verdict",
    }
}

pub fn outcome_words(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Built => "built",
        Outcome::Discarded(Discard::Flaw) => "not right",
        Outcome::Discarded(Discard::Protest) => "voted down",
        Outcome::Discarded(Discard::GivenUp) => "given up",
        Outcome::Discarded(Discard::WrongSigns) => "foul: other words or gestures",
        Outcome::Discarded(Discard::Touched) => "foul: the ugg-tect touched a part",
        Outcome::Struck => "struck",
    }
}

pub fn calls(uggtect: &Uggtect) -> Vec<Call> {
    let listed = |(index, (call, line)): (usize, (&game::Call, &Line))| {
        let overrule = |label, outcome| (label, json!({ "action": "overrule", "call": index, "outcome": outcome }));
        let changes = match call.outcome {
            Outcome::Built => vec![overrule("It was wrong", "flaw"), overrule("Strike", "struck")],
            Outcome::Discarded(_) if call.face.is_some() => {
                vec![overrule("It was right", "built"), overrule("Strike", "struck")]
            }
            Outcome::Discarded(_) => vec![overrule("Strike", "struck")],
            Outcome::Struck => Vec::new(),
        };
        let name = call.face.as_ref().map_or("A printed card", |face| &face.name);
        Call {
            time: call.time,
            player: call.team,
            points: call.points(),
            text: format!("{name}, {}", outcome_words(call.outcome)),
            by_camera: finding(line).is_some(),
            picture: line.picture.clone(),
            changes,
        }
    };
    calls_with_lines(uggtect).enumerate().map(listed).collect()
}
