//! The server is a camera in a home: what it refuses.

use serde_json::{Value, json};

use crate::referee::{FORM, NO_CAMERA, Referee, form, two_teams};

const DISPUTE: &str = "POST /api/v1/judge/ubongo";

#[test]
fn other_hosts_other_sites_and_other_files_are_refused() {
    let home = tempfile::tempdir().unwrap();
    std::fs::write(home.path().join("private.jpg"), "").unwrap();
    let referee = Referee::start(home.path(), &NO_CAMERA);
    let own_origin = format!("http://{}", referee.host);
    assert_eq!(referee.ask("GET /api/state", &[("Origin", &own_origin)], b"").status, 200);
    for header in [("Host", "example.test"), ("Origin", "http://example.test"), ("Sec-Fetch-Site", "cross-site")] {
        assert_eq!(referee.ask("GET /api/state", &[header], b"").status, 403, "{header:?}");
    }
    for path in ["/../Cargo.toml", "/api/games/../pictures/private.jpg", "/api/games/x/pictures/..%2F..%2Fprivate.jpg"]
    {
        assert!([400, 404].contains(&referee.get(path).status), "{path}");
    }
    let a_file = home.path().join("private.jpg");
    assert_eq!(referee.post("/api/camera", &json!({ "source": a_file })).status, 400);
    assert_eq!(referee.get("/api/links").json(), json!([]));
}

/// Linux answers on all of 127.0.0.0/8, so a server on every address would hold this one too.
#[cfg(target_os = "linux")]
#[test]
fn only_lan_listens_beyond_loopback() {
    for (options, is_everywhere) in [(&NO_CAMERA[..], false), (&[NO_CAMERA[0], NO_CAMERA[1], "--lan"], true)] {
        let home = tempfile::tempdir().unwrap();
        let referee = Referee::start(home.path(), options);
        let other_address = referee.host.replace("127.0.0.1", "127.0.0.2");
        assert_eq!(std::net::TcpListener::bind(other_address).is_err(), is_everywhere);
    }
}

#[test]
fn uploads_are_limited_in_size_and_number() {
    let home = tempfile::tempdir().unwrap();
    let referee = Referee::start(home.path(), &NO_CAMERA);
    assert_eq!(referee.ask(DISPUTE, &[FORM], &form(&[("photo", &vec![0; 64 << 20])])).status, 413);
    assert_eq!(referee.post("/api/act", &json!({ "action": "x".repeat(1 << 20) })).status, 413);
    let not_a_photo = form(&[("photo", b"a shopping list")]);
    let refusal = referee.ask(DISPUTE, &[FORM], &not_a_photo);
    assert!(refusal.status == 400 && refusal.json()["error"].as_str().unwrap().contains("photo"));

    let unfinished: Vec<_> = (0..8).map(|_| referee.begin(DISPUTE, &[FORM], 1000)).collect();
    referee.wait_until(|_| referee.ask(DISPUTE, &[FORM], &not_a_photo).status == 429);
    drop(unfinished);
    referee.wait_until(|_| referee.ask(DISPUTE, &[FORM], &not_a_photo).status == 400);
}

#[test]
fn a_team_link_shows_only_that_teams_card() {
    let home = tempfile::tempdir().unwrap();
    let referee = Referee::start(home.path(), &[NO_CAMERA[0], NO_CAMERA[1], "--lan"]);
    let mut choices = two_teams();
    choices["hidden_scores"] = true.into();
    referee.start_game("uggtect", choices);
    (0..2).for_each(|team| referee.act(json!({ "action": "draw", "team": team })));

    let links = referee.get("/api/links").json();
    let prefix = |link: &Value| format!("/k/{}", link["link"].as_str().unwrap().split_once("/k/").unwrap().1);
    let (lions, guest) = (prefix(&links[0]["teams"][0]), prefix(&links[0]["phone"]));
    let [own, other] =
        [0, 1].map(|team| referee.get(&format!("/api/team/{team}/secret")).json()["card"]["name"].take());
    let [own, other] = [own.as_str().unwrap(), other.as_str().unwrap()];

    let state = referee.get(&format!("{lions}api/state")).json();
    assert!(state.to_string().contains(own) && !state.to_string().contains(other));
    assert_eq!(state["game"]["scores"], json!([0, null]));
    assert_eq!(referee.get(&format!("{lions}api/team/0/card?name={}", own.replace(' ', "+"))).status, 200);
    assert_eq!(referee.get(&format!("{lions}api/team/0/card?name={}", other.replace(' ', "+"))).status, 404);
    for path in ["api/team/1/secret", "api/team/1/hint", "api/view", "api/links", "api/games", "api/workshop/decks"] {
        assert_eq!(referee.get(&format!("{lions}{path}")).status, 403, "{path}");
    }
    for action in [json!({ "action": "claim", "team": 1 }), json!({ "action": "undo" }), json!({ "action": "end" })] {
        assert_eq!(referee.post(&format!("{lions}api/act"), &action).status, 400, "{action}");
    }

    let teams = referee.get(&format!("{guest}api/state")).json()["game"]["play"]["teams"].take();
    assert!(teams[0]["card"].is_null() && teams[1]["card"].is_null());
    for path in [format!("{guest}api/team/0/secret"), format!("{guest}api/links"), "/k/guessed/".into()] {
        assert_eq!(referee.get(&path).status, 403, "{path}");
    }
}
