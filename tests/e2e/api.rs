//! The lasting routes, as another program uses them.

use std::io::{BufRead, BufReader};

use serde_json::{Value, json};

use crate::program::fixture;
use crate::referee::{FORM, NO_CAMERA, Referee, form, two_teams};

fn read(name: &str) -> Vec<u8> {
    std::fs::read(fixture(name)).unwrap()
}

#[test]
fn games_state_and_events_follow_the_table() {
    let home = tempfile::tempdir().unwrap();
    let referee = Referee::start(home.path(), &NO_CAMERA);
    let lines = BufReader::new(referee.begin("GET /api/v1/events", &[], 0)).lines().map(Result::unwrap);
    let mut events = lines.filter_map(|line| serde_json::from_str::<Value>(line.strip_prefix("data: ")?).ok());
    assert_eq!(
        [events.next().unwrap(), referee.get("/api/v1/state").json()],
        [(); 2].map(|()| json!({ "game": null }))
    );

    referee.start_round_of_two();
    referee.award(1);
    let event = events.find(|event| event["game"]["scores"] == json!([0, 2])).unwrap();
    assert_eq!(event, referee.get("/api/v1/state").json());
    let (game, call) = (&event["game"], &event["game"]["calls"][0]);
    assert_eq!(json!([game["game"], game["names"], game["over"]]), json!(["ubongo", ["Zoë", "Max"], false]));
    assert_eq!(json!([call["player"], call["points"], call["round"]]), json!(["Max", 2, 1]));

    let mut hidden = two_teams();
    hidden["hidden_scores"] = true.into();
    referee.start_game("uggtect", hidden);
    referee.team_does(0, "draw");
    let games = referee.get("/api/v1/games").json();
    let listed: Vec<_> = games.as_array().unwrap().iter().map(|game| json!([game["game"], game["scores"]])).collect();
    assert_eq!(listed, [json!(["uggtect", null]), json!(["ubongo", [0, 2]])]);
}

#[test]
fn each_viewer_gets_the_same_game_in_their_own_language() {
    let home = tempfile::tempdir().unwrap();
    let referee = Referee::start(home.path(), &NO_CAMERA);
    referee.start_round_of_two();
    referee.award(1);
    let photo = form(&[("photo", &read("ubongo/junior.gap.jpg")), ("board", &read("ubongo/junior.empty.jpg"))]);
    for (language, [call, camera, refusal, flaw]) in [
        ("de-AT,en;q=0.5", ["Runde 1, zugesprochen", "Kamera", "Dieses Spiel gibt es nicht.", "frei"]),
        ("fr", ["Round 1, awarded", "camera", "There is no such game.", "not covered"]),
    ] {
        let ask = |request, body| referee.ask(request, &[("Accept-Language", language), FORM], body).json();
        let state = ask("GET /api/state", b"");
        assert_eq!(state["game"]["calls"][0]["text"], call);
        assert!(state["camera"]["trouble"].as_str().unwrap().contains(camera));
        assert_eq!(ask("GET /api/games/none", b"")["error"], refusal);
        let dispute = ask("POST /api/v1/judge/ubongo", &photo);
        assert!(dispute["findings"][0].as_str().unwrap().contains(flaw));
        assert!(dispute["text"].as_str().unwrap().contains("not covered"), "what programs read stays English");
    }
}

#[test]
fn only_a_named_origin_may_read_them() {
    let home = tempfile::tempdir().unwrap();
    let referee = Referee::start(home.path(), &[NO_CAMERA[0], NO_CAMERA[1], "--allow-origin", "http://tv.test:3000"]);
    let from = |origin, request| referee.ask(request, &[("Origin", origin), ("Sec-Fetch-Site", "cross-site")], b"");
    for (request, status) in [("GET /api/v1/state", 200), ("OPTIONS /api/v1/judge/ubongo", 204)] {
        let reply = from("http://tv.test:3000", request);
        assert!(reply.status == status && reply.head.contains("access-control-allow-origin: http://tv.test:3000"));
    }
    for refused in [from("http://tv.test", "GET /api/v1/state"), from("http://tv.test:3000", "GET /api/view")] {
        assert!(refused.status == 403 && !refused.head.contains("access-control"));
    }
    assert!(referee.get("/scoreboard").head.contains("frame-ancestors http://tv.test:3000"));
    assert!(referee.get("/").head.contains("frame-ancestors 'none'"));
}

#[test]
fn the_dispute_route_answers_with_json_or_a_picture() {
    let home = tempfile::tempdir().unwrap();
    let referee = Referee::start(home.path(), &NO_CAMERA);
    let photos = form(&[("photo", &read("ubongo/junior.gap.jpg")), ("board", &read("ubongo/junior.empty.jpg"))]);
    let answer = referee.ask("POST /api/v1/judge/ubongo", &[FORM], &photos).json();
    assert_eq!([&answer["verdict"], &answer["flaws"][0]["kind"]], ["invalid", "gap"]);
    assert!(answer["picture"].as_str().unwrap().starts_with("data:image/jpeg;base64,/9j/"));
    let picture = referee.ask("POST /api/v1/judge/ubongo", &[FORM, ("Accept", "image/jpeg")], &photos);
    assert!(picture.body.starts_with(&[0xff, 0xd8]));
}

#[test]
fn the_dispute_routes_pass_over_nothing_that_is_sent() {
    let home = tempfile::tempdir().unwrap();
    let referee = Referee::start(home.path(), &NO_CAMERA);
    let (photo, card) = (read("ubongo/junior.valid.jpg"), read("uggtect/roof.card.toml"));
    for (game, extra, bytes) in [("ubongo", "photo", &photo), ("ubongo", "bord", &photo), ("uggtect", "crad", &card)] {
        let sent = form(&[("photo", &photo), (extra, bytes)]);
        let reply = referee.ask(&format!("POST /api/v1/judge/{game}"), &[FORM], &sent);
        assert!(reply.status == 400 && reply.json()["error"].as_str().unwrap().contains(&format!("`{extra}`")));
    }
}
