use rand::prelude::*;
use serde_json::{Value, json};
use tableref_referee::Spot;
use tableref_referee::ubongo::game::{Boards, Observation, Place, Progress, Sighted, Ubongo};
use tableref_referee::{Game, Pace};

use super::Tried;

const SPOTS: [Spot; 4] = [Spot(0.3, 0.7), Spot(0.3, 0.3), Spot(0.7, 0.3), Spot(0.7, 0.7)];

impl Tried for Ubongo {
    fn random_setup(rng: &mut StdRng) -> Value {
        let count = rng.random_range(1..=4);
        let players: Vec<_> =
            (0..count).map(|_| json!({ "name": "Zoë", "extra_time": ([0, 0, 5].choose(rng)) })).collect();
        let [mixed, claim_by_key, automatic]: [bool; 3] = rng.random();
        json!({
            "players": players,
            "hourglass": rng.random_bool(0.8).then_some(6),
            "oldest": rng.random_range(0..count),
            "mixed": mixed,
            "claim_by_key": claim_by_key,
            "automatic": automatic,
        })
    }

    fn random_action(view: &Value, now: f64, rng: &mut StdRng) -> Value {
        let play = &view["play"];
        let (round, started) = (&play["round"], &play["rounds_started"]);
        let player = rng.random_range(0..view["names"].as_array().unwrap().len());
        match rng.random_range(0..14) {
            0..3 => json!({ "action": "start-round", "round": round }),
            3 | 4 => {
                json!({ "action": "time-up", "round": round, "second_turn": play["phase"]["name"] == "second-turn" })
            }
            5 | 6 => json!({ "action": "award", "player": player, "round": started }),
            7 => json!({ "action": "claim", "player": player, "round": started }),
            8 => json!({ "action": "award-late", "player": player, "round": started }),
            9 => json!({ "action": "add-call", "player": player, "time": now * rng.random::<f64>() }),
            10 => json!({ "action": "seat", "player": player, "at": SPOTS.choose(rng) }),
            11 => json!({ "action": "set-die", "round": round, "roll": rng.random_range(1..=6) }),
            _ => match view["calls"].as_array().unwrap().choose(rng) {
                Some(call) => call["changes"][0][1].clone(),
                None => json!({ "action": "roll-die", "round": round }),
            },
        }
    }

    fn random_observations(&self, _: f64, rng: &mut StdRng) -> Vec<Observation> {
        let progress = [Progress::Empty, Progress::Unfinished, Progress::Hidden, Progress::Finished];
        let place =
            |id| Place { id, spot: SPOTS[id], is_seat: true, progress: *progress.choose(rng).unwrap(), puzzle: None };
        let places = (0..self.book().players()).map(place).collect();
        let sighted = [Sighted::NewBoard, Sighted::Finished, Sighted::Finished, Sighted::Changed, Sighted::HandResting];
        let sightings = (0..self.book().players()).map(|place| Observation::At(place, *sighted.choose(rng).unwrap()));
        [Observation::Boards(Boards { places, unread: Vec::new(), aspect: 1.0 })].into_iter().chain(sightings).collect()
    }

    fn is_late(action: &Value, view: &Value) -> bool {
        action["round"].as_u64().is_some_and(|round| Some(round) < view["play"]["rounds_started"].as_u64())
    }

    fn check_rules(&self, now: f64) {
        let (book, scores) = (self.book(), self.scores());
        assert!(book.rounds.len() <= self.setup().rounds());
        assert!(book.rounds.is_sorted_by(|one, next| one.started < next.started));
        assert!(self.pace(now) != Pace::Over || book.rounds.len() == self.setup().rounds());
        for round in &book.rounds {
            let awards: Vec<_> = round.awards().collect();
            for (place, award) in awards.iter().enumerate() {
                let before = place.checked_sub(1).map(|place| awards[place]);
                let tied = before.filter(|before| award.time - before.time < 0.0015).map(|before| before.gems);
                let own = (book.players() - place) as i32;
                assert!(award.gems == own || Some(award.gems) == tied, "{awards:?}");
                assert!(award.time >= round.started && awards[..place].iter().all(|it| it.player != award.player));
            }
        }
        let places: Vec<_> = (0..book.players()).filter_map(|player| self.seat(player)?.place).collect();
        assert!(places.iter().enumerate().all(|(index, place)| !places[..index].contains(place)));
        assert!(self.leaders().iter().all(|&leader| Some(&scores[leader]) == scores.iter().max()));
    }
}
