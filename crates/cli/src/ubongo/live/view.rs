//! What the page shows of an Ubongo game.

use nalgebra::Point2;
use serde_json::{Value, json};
use tableref_referee::ubongo::Shape;
use tableref_referee::ubongo::game::Event;
use tableref_vision::ubongo::{BoardState, Place, UnreadBoard};

use super::{Logged, Phase, Ubongo};
use crate::live::{Call, Spot};

pub fn of(ubongo: &Ubongo, now: f64) -> Value {
    let (game, seen) = (ubongo.game(), &ubongo.seen);
    let (phase, number) = (Phase::of(game, now), ubongo.round_in_hand(now));
    let outline =
        |corners: &[Point2<f64>]| corners.iter().map(|&corner| Spot::of(corner, seen.size)).collect::<Vec<_>>();
    let place =
        |place: &Place| json!({ "outline": outline(&place.outline), "player": ubongo.seating.player_at(place.id) });
    let unread = |board: &UnreadBoard| json!({ "outline": outline(&board.outline), "advice": board.trouble.advice() });
    let sand_ends = game.rounds().last().filter(|_| phase.is_racing()).map(|round| match phase {
        Phase::ExtraTime => (0..ubongo.boards.len()).map(|player| round.deadline(player)).fold(0.0, f64::max),
        Phase::SecondTurn => round.turn_end(now),
        _ => round.turn_end(round.started()),
    });
    json!({
        "phase": phase,
        "round": number,
        "rounds": game.settings().rounds(),
        "has_rounds": !game.rounds().is_empty(),
        "starter": game.starting_player(number),
        "hourglass": ubongo.setup.hourglass,
        // Infinite, and so null, with the box's hourglass.
        "sand_ends": sand_ends,
        "mixed": ubongo.setup.mixed,
        "die": ubongo.die(now),
        "claim_by_key": ubongo.setup.claim_by_key,
        "automatic": ubongo.setup.automatic,
        "undo": undo_label(ubongo),
        "players": (0..ubongo.boards.len()).map(|player| seat(ubongo, player, now)).collect::<Vec<_>>(),
        "places": seen.places.iter().filter(|place| place.state != BoardState::Away).map(place).collect::<Vec<_>>(),
        "unread": seen.unread.iter().map(unread).collect::<Vec<_>>(),
    })
}

fn seat(ubongo: &Ubongo, player: usize, now: f64) -> Value {
    let place = ubongo.place_of(player).filter(|place| place.state != BoardState::Away);
    let awards = ubongo.game().rounds().last().map(|round| round.awards()).unwrap_or_default();
    json!({
        "spot": place.map(|place| Spot::of(place.centre, ubongo.seen.size)).or(ubongo.seating.spot(player)),
        "in_view": place.is_some(),
        "puzzle": puzzle(ubongo, player, place, now),
        "gems": awards.iter().find(|award| award.player == player).map(|award| award.gems),
        "claimed": ubongo.boards[player].claimed_at.is_some(),
        "extra_time": ubongo.setup.players[player].extra_time,
    })
}

/// The area, and the tiles to use. Those of an original board are known once the die is.
fn puzzle(ubongo: &Ubongo, player: usize, place: Option<&Place>, now: f64) -> Option<Value> {
    let Some((place, puzzle)) = place.and_then(|place| Some((place, place.puzzle.as_ref()?))) else {
        let (_, tapped) = ubongo.corrections.get(&player).filter(|(round, _)| *round == ubongo.round_in_hand(now))?;
        let tiles: Vec<_> = tapped.tiles.iter().map(|rows| json!({ "rows": rows, "colour": null })).collect();
        return Some(json!({ "area": tapped.area, "tiles": tiles }));
    };
    let row = if puzzle.choices.len() == 1 { Some(0) } else { ubongo.die(now).map(|roll| usize::from(roll) - 1) };
    let tiles = row.and_then(|row| {
        let colour = |index| place.colours.get(row).and_then(|colours| colours.get(index));
        let tile = |(index, shape): (usize, &Shape)| json!({ "rows": shape.rows(), "colour": colour(index) });
        Some(puzzle.choices.get(row)?.iter().enumerate().map(tile).collect::<Vec<_>>())
    });
    Some(json!({ "area": puzzle.area.rows(), "tiles": tiles }))
}

fn undo_label(ubongo: &Ubongo) -> Option<String> {
    Some(match *ubongo.ledger.standing().next_back()?.0 {
        Event::Finished(player) | Event::Awarded(player) => format!("the finish of {}", ubongo.name(player)),
        Event::Struck(player) => format!("striking the finish of {}", ubongo.name(player)),
        Event::RoundStarted => "the start of the round".into(),
        _ => "“time is up”".into(),
    })
}

/// Every finish, the struck ones too, so that they can be restored.
pub fn calls(ubongo: &Ubongo) -> Vec<Call> {
    let (rounds, awards) = (ubongo.game().rounds(), ubongo.game().awards());
    let mut calls: Vec<Call> = Vec::new();
    for (event, line) in ubongo.ledger.standing() {
        let time = line.time;
        let (Event::Finished(player) | Event::Awarded(player)) = *event else { continue };
        if calls.iter().any(|call| call.player == player && call.time == time) {
            continue;
        }
        let round = rounds.iter().filter(|round| round.started() <= time).count();
        let award = awards.iter().find(|award| award.player == player && award.time == time);
        let (label, action) = if award.is_some() { ("Strike", "strike") } else { ("Restore", "award") };
        calls.push(Call {
            time,
            player,
            points: award.map_or(0, |award| award.gems.cast_signed()),
            text: format!("Round {round}{}", if award.is_some() { "" } else { ", struck" }),
            by_camera: matches!(line.event(), Ok(Logged::Finished { .. })),
            picture: line.picture.clone(),
            changes: vec![(label, json!({ "action": action, "player": player, "time": time }))],
        });
    }
    calls.sort_by(|one, other| one.time.total_cmp(&other.time));
    calls
}
