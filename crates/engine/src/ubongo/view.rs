//! What the page shows of an Ubongo game.

use nalgebra::Point2;
use serde_json::{Value, json};
use tableref_referee::Spot;
use tableref_referee::ubongo::Shape;
use tableref_referee::ubongo::game::{self, Phase, Reason, Ubongo};
use tableref_vision::ubongo::{BoardState, Place, UnreadBoard};

use crate::presentation::{About, Call};
use crate::session::Session;
use crate::words::{Amendment, Text, Worded, ubongo as words};

pub fn of(session: &Session<Ubongo>) -> Value {
    let (game, scenery, now) = (session.game(), &session.scenery, session.journal.now());
    let (setup, book, phase, number) = (game.setup(), game.book(), game.phase(now), game.round_in_hand(now));
    let outline = |corners: &[Point2<f64>]| corners.iter().map(|&it| Spot::of(it, scenery.size)).collect::<Vec<_>>();
    let place = |place: &Place| json!({ "outline": outline(&place.outline), "player": game.player_at(place.id) });
    let unread = |board: &UnreadBoard| json!({ "outline": outline(&board.outline), "advice": board.trouble.words() });
    let sand_ends = book.rounds.last().filter(|_| phase.is_racing()).map(|round| match phase {
        Phase::ExtraTime => (0..book.players()).map(|player| round.deadline(player)).fold(0.0, f64::max),
        Phase::SecondTurn => round.turn_end(now),
        _ => round.turn_end(round.started),
    });
    json!({
        "phase": phase,
        "round": number,
        "rounds": setup.rounds(),
        "rounds_started": book.rounds.len(),
        "starter": game.starting_player(number),
        "hourglass": setup.hourglass,
        // Infinite, and so null, with the box's hourglass.
        "sand_ends": sand_ends,
        "may_end_turn": game.may_end_turn(now),
        "mixed": setup.mixed,
        "die": game.die(now),
        "claim_by_key": setup.claim_by_key,
        "automatic": setup.automatic,
        "players": (0..book.players()).map(|player| seat(session, player)).collect::<Vec<_>>(),
        "places": scenery.places.iter().filter(|place| place.state != BoardState::Away).map(place).collect::<Vec<_>>(),
        "unread": scenery.unread.iter().map(unread).collect::<Vec<_>>(),
    })
}

pub fn framing(Session { scenery, .. }: &Session<Ubongo>) -> Option<Text> {
    let in_view = scenery.places.iter().filter(|place| place.state != BoardState::Away).count();
    let trouble = scenery.unread.first().filter(|_| in_view == 0).map(|board| board.trouble.words());
    trouble.or(Some(words::boards_in_view(in_view)))
}

fn seat(session: &Session<Ubongo>, player: usize) -> Value {
    let game = session.game();
    let is_theirs = |place: &&Place| game.player_at(place.id) == Some(player) && place.state != BoardState::Away;
    let place = session.scenery.places.iter().find(is_theirs);
    let award = game.book().rounds.last().and_then(|round| round.awards().find(|award| award.player == player));
    json!({
        "spot": game.seat(player).map(|seat| seat.spot).or(game.book().seats[player]),
        "in_view": place.is_some(),
        "puzzle": puzzle(game, player, place, session.journal.now()),
        "gems": award.map(|award| award.gems),
        "claimed": game.is_claiming(player),
        "extra_time": game.setup().players.get(player).map_or(0.0, |player| player.extra_time),
    })
}

/// The area, and the tiles to use. Those of an original board are known once the die is.
fn puzzle(game: &Ubongo, player: usize, place: Option<&Place>, now: f64) -> Option<Value> {
    let Some((place, puzzle)) = place.and_then(|place| Some((place, place.puzzle.as_ref()?))) else {
        let (_, tapped) = game.correction(player, now)?;
        let tiles: Vec<_> = tapped.tiles.iter().map(|rows| json!({ "rows": rows, "colour": null })).collect();
        return Some(json!({ "area": tapped.area, "tiles": tiles }));
    };
    let row = if puzzle.choices.len() == 1 { Some(0) } else { game.die(now).map(|roll| usize::from(roll) - 1) };
    let tiles = row.and_then(|row| {
        let colour = |index| place.colours.get(row).and_then(|colours| colours.get(index));
        let tile = |(index, shape): (usize, &Shape)| json!({ "rows": shape.rows(), "colour": colour(index) });
        Some(puzzle.choices.get(row)?.iter().enumerate().map(tile).collect::<Vec<_>>())
    });
    Some(json!({ "area": puzzle.area.rows(), "tiles": tiles }))
}

/// Every finish, those that took nothing too, so that they can be restored.
pub fn calls(game: &Ubongo) -> Vec<Call> {
    let listed = |call: game::Call| {
        let (label, action) =
            if call.gems > 0 { (Amendment::Strike, "strike") } else { (Amendment::Restore, "restore") };
        Call {
            number: call.number,
            time: call.time,
            player: call.player,
            points: call.gems,
            about: About::Round(call.round),
            text: words::call(&call),
            by_camera: call.reason == Reason::Seen,
            shows_picture: true,
            is_face_down: false,
            changes: vec![(label.words(), json!({ "action": action, "call": call.number }))],
        }
    };
    game.book().calls().into_iter().map(listed).collect()
}
