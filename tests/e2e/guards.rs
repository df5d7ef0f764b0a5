//! The server is a camera in a home: what it refuses.

use serde_json::json;

use crate::media::Scratch;
use crate::program::fixture;
use crate::referee::{FORM, NO_CAMERA, Referee, form};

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
fn nothing_listens_beyond_loopback_until_phones_are_let_in_and_then_only_https() {
    let home = tempfile::tempdir().unwrap();
    let referee = Referee::start(home.path(), &NO_CAMERA);
    let port: u16 = referee.host.rsplit(':').next().unwrap().parse().unwrap();
    let is_everywhere = |port| std::net::TcpListener::bind(("127.0.0.2", port)).is_err();
    assert!(!is_everywhere(port) && referee.get("/api/links").json() == json!([]));

    (0..2).for_each(|_| referee.must_post("/api/links", &json!({})));
    let link = referee.get("/api/links").json()[0]["phone"]["link"].take();
    let address = link.as_str().unwrap().strip_prefix("https://").unwrap().split('/').next().unwrap();
    assert!(!is_everywhere(port) && is_everywhere(address.rsplit(':').next().unwrap().parse().unwrap()));
}

#[test]
fn a_browsers_frame_is_limited_in_size_and_counts_only_while_it_is_the_source() {
    let scratch = Scratch::new();
    let referee = Referee::start(scratch.path("home").as_ref(), &NO_CAMERA);
    let send = |size: &str| {
        let options = format!("-vf scale={size} -q:v 9");
        let frame = std::fs::read(scratch.convert(
            &fixture("ubongo/junior.empty.jpg"),
            &options,
            &format!("{}.jpg", &size[..4]),
        ))
        .unwrap();
        let time = referee.ask("POST /api/frame?sender=a", &[], b"").json()["time"].take();
        referee.ask(&format!("POST /api/frame?sender=a&captured={time}"), &[], &frame)
    };
    assert!(
        referee.ask("POST /api/frame?sender=a", &[], b"").json()["error"].as_str().unwrap().contains("Another camera")
    );
    referee.must_post("/api/camera", &json!({ "source": "browser" }));
    assert!(send("2560:1440").json()["error"].as_str().unwrap().contains("at most 1920"));
    assert_eq!(send("1280:720").status, 200);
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
}

#[test]
fn requests_that_are_sent_only_in_part_keep_nobody_else_out() {
    let home = tempfile::tempdir().unwrap();
    let referee = Referee::start(home.path(), &NO_CAMERA);
    let json = ("Content-Type", "application/json");
    let stall = |_| [referee.begin(DISPUTE, &[FORM], 1000), referee.begin("POST /api/act", &[json], 1000)];
    let _unfinished: Vec<_> = (0..100).map(stall).collect();
    let _silent: Vec<_> = (0..200).map(|_| std::net::TcpStream::connect(&referee.host).unwrap()).collect();
    assert_eq!(referee.get("/api/state").status, 200);
    assert_eq!(referee.ask(DISPUTE, &[FORM], &form(&[("photo", b"a shopping list")])).status, 400);
}

#[test]
fn every_refusal_under_api_is_json_with_a_reason() {
    let home = tempfile::tempdir().unwrap();
    let referee = Referee::start(home.path(), &NO_CAMERA);
    let json = ("Content-Type", "application/json");
    for (request, header, body, status) in [
        ("GET /api/nothing", json, "", 404),
        ("GET /api/games/nothing", json, "", 404),
        ("GET /api/v1/judge/ubongo", json, "", 405),
        ("DELETE /api/v1/state", json, "", 405),
        (DISPUTE, json, "{}", 400),
        (DISPUTE, FORM, "--cut-here", 400),
        ("POST /api/act", json, "{", 400),
        ("POST /api/act", json, "{}", 422),
        ("POST /api/act", ("Content-Type", "text/plain"), "{}", 415),
        ("GET /api/team/first/secret", json, "", 400),
        ("GET /api/games/x/frame?time=soon", json, "", 400),
        ("GET /api/socket", json, "", 400),
        ("GET /api/v1/state", ("Host", "example.test"), "", 403),
    ] {
        let reply = referee.ask(request, &[header], body.as_bytes());
        assert!(reply.json()["error"].as_str().is_some_and(|reason| !reason.is_empty()), "{request}");
        assert_eq!(reply.status, status, "{request}");
    }
}
