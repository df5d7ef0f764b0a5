//! What the page shows of an Ugg-Tect game. A card's name is in it only for those who may know it.

use serde_json::{Value, json};
use tableref_referee::uggtect::game::{self, Claim, Event, Face, Goal, Outcome, Uggtect};
use tableref_referee::{Book, Game, Step};

use super::Bench;
use crate::presentation::{About, Call, Presented, Viewer};
use crate::session::Session;
use crate::words::{Amendment, Text, Worded, uggtect as words};

/// With no claims, nobody draws a card to put the live view back.
const UNCLAIMED_RULING_SECONDS: f64 = 4.0;

pub fn of(session: &Session<Uggtect>, viewer: Viewer) -> Value {
    let (game, setup) = (session.game(), session.game().setup());
    let (target, time_limit) = match game.goal() {
        Goal::Points(points) => (Some(points), None),
        Goal::Time(seconds) => (None, Some(seconds)),
    };
    // All of the deck, since a list without the drawn cards would tell which they are.
    let deck = game.equipment().cards.iter().filter(|_| viewer.team().is_none() || setup.printed);
    let teams = 0..game.book().teams.len();
    json!({
        "target": target,
        "time_limit": time_limit,
        "printed": setup.printed,
        "knows_prints": !game.equipment().faces.is_empty(),
        "automatic": setup.automatic,
        "cards_left": game.cards_left(),
        "cards": deck.map(Face::from).collect::<Vec<_>>(),
        "left_out": words::falling(&game.equipment().left_out),
        "stopped": game.book().is_stopped(),
        "teams": teams.map(|team| self::team(session, team, viewer)).collect::<Vec<_>>(),
        "ruling": latest_ruling(session).filter(|_| viewer.team().is_none()),
        "advice": framing(session),
    })
}

/// Known only of a calibrated camera.
pub fn framing(session: &Session<Uggtect>) -> Option<Text> {
    let (game, camera) = (session.game(), session.scenery?);
    (0..game.book().teams.len()).find_map(|team| Bench::of(game).placing(&camera, game.site(team))).map(|it| it.words())
}

fn is_ugg_tect(game: &Uggtect, viewer: Viewer, team: usize) -> bool {
    viewer == Viewer::Team { team, member: game.secret_holder(team) }
}

fn card(game: &Uggtect, team: usize, face: &Face) -> Value {
    let known = game.equipment().card(&face.name).is_some();
    json!({ "name": face.name, "points": face.points, "known": known, "can_judge": game.can_judge(team, &face.name) })
}

fn team(session: &Session<Uggtect>, number: usize, viewer: Viewer) -> Value {
    let game = session.game();
    let team = &game.book().teams[number];
    let is_own = is_ugg_tect(game, viewer, number);
    let claim = team.claim().filter(|_| is_own || viewer.team().is_none());
    let may_see = is_own || (claim.is_some() && !game.inquiry(number).is_secret);
    let member = |(member, name): (usize, &String)| {
        let held = game.equipment().parts.iter().zip(&team.holders).filter(|(_, holder)| **holder == member);
        json!({ "name": name, "parts": held.map(|(part, _)| &part.name).collect::<Vec<_>>() })
    };
    let members = game.setup().teams.get(number).into_iter().flat_map(|team| &team.members);
    json!({
        "members": members.enumerate().map(member).collect::<Vec<_>>(),
        "ugg_tect": team.ugg_tect,
        "turn": team.turn,
        "spot": game.site(number),
        "holds_card": team.hand.is_some(),
        "card": team.card().filter(|_| may_see).map(|face| card(game, number, face)),
        "opponents": game.book().opponents(number),
        "claim": claim.map(|claim| self::claim(session, number, claim)),
    })
}

fn claim(session: &Session<Uggtect>, team: usize, claim: &Claim) -> Value {
    let (game, doubt) = (session.game(), claim.doubts.last());
    let inquiry = game.inquiry(team);
    json!({
        "stage": inquiry.stage,
        "awaits_protest": game.awaits_protest(team),
        "is_read": inquiry.is_read,
        "doubts_handedness": inquiry.doubts_handedness,
        "unsure": claim.doubts.len(),
        "nearest": inquiry.nearest.iter().filter(|name| !game.book().is_drawn(name)).collect::<Vec<_>>(),
        "texts": doubt.map(|(_, finding)| words::findings(finding, &game.equipment().parts)).unwrap_or_default(),
        "picture": doubt.and_then(|(entry, _)| session.journal.pictures.get(entry)),
    })
}

/// The camera's verdict stays up beside its card until the game moves on.
fn latest_ruling(session: &Session<Uggtect>) -> Option<Value> {
    let (game, parts) = (session.game(), &session.game().equipment().parts);
    let moves_on = |event: &Event| {
        game::Scorebook::step(event) == Step::Move
            && !matches!(event, Event::Overruled { .. } | Event::RolesChanged { .. })
    };
    let latest = game.history().standing().iter().rfind(|entry| moves_on(&entry.event))?;
    let call =
        game.book().calls.last().filter(|call| call.number == latest.number && call.outcome != Outcome::Struck)?;
    let finding = call.finding.as_ref()?;
    if game.setup().automatic && session.journal.now() > finding.seen? + UNCLAIMED_RULING_SECONDS {
        return None;
    }
    Some(json!({
        "call": call.number,
        "team": call.team,
        "built": call.outcome == Outcome::Built,
        "card": call.face.as_ref().map(|face| card(game, call.team, face)),
        "texts": words::findings(finding, parts),
        "orders": words::orders(finding, parts),
        "picture": session.journal.pictures.get(&call.number),
    }))
}

/// A card that was not built lies face down, and only its own team may look at it.
pub fn calls(game: &Uggtect, viewer: Viewer, is_over: bool) -> Vec<Call> {
    let listed = |call: &game::Call| {
        let overrule = |label: Amendment, outcome: Outcome| {
            (label.words(), json!({ "action": "overrule", "call": call.number, "outcome": outcome }))
        };
        let strike = overrule(Amendment::Strike, Outcome::Struck);
        let changes = match call.outcome {
            Outcome::Built => vec![overrule(Amendment::ItWasWrong, Outcome::Flaw), strike],
            Outcome::Struck => vec![overrule(Amendment::Restore, call.before_striking)],
            _ if call.face.is_some() => vec![overrule(Amendment::ItWasRight, Outcome::Built), strike],
            _ => vec![strike],
        };
        let is_open = is_over || call.outcome == Outcome::Built || viewer.team() == Some(call.team);
        let name = call.face.as_ref().filter(|_| is_open).and_then(|face| game.equipment().card(&face.name));
        let name = name.map(|card| card.name.as_str());
        Call {
            number: call.number,
            time: call.time,
            player: call.team,
            points: call.points(),
            about: About::Card(name.map(String::from)),
            text: words::call(call, name, &game.equipment().parts),
            by_camera: call.finding.is_some() && !call.is_overruled,
            // The camera's picture shows where the card wants each part.
            shows_picture: is_open || call.finding.is_none(),
            is_face_down: !is_open,
            changes,
        }
    };
    game.book().calls_in_order().into_iter().map(listed).collect()
}
