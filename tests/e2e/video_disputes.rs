//! A video in the place of a photo: on the command line, and sent to the server.

use std::io::Write;
use std::path::Path;

use serde_json::json;

use crate::media::Scratch;
use crate::program::{fixture, tableref};
use crate::referee::{FORM, NO_CAMERA, Referee, Reply, form};

const EMPTY: &str = "ubongo/junior.empty.jpg";
const GAP: &str = "ubongo/junior.gap.jpg";
const VALID: &str = "ubongo/junior.valid.jpg";

fn send(referee: &Referee, file: &str) -> Reply {
    referee.ask("POST /api/v1/videos", &[FORM], &form(&[("video", &std::fs::read(file).unwrap())]))
}

fn videos_in(home: &Path) -> usize {
    home.join("videos-being-judged").read_dir().map_or(0, Iterator::count)
}

#[test]
fn a_board_is_judged_as_it_stands_at_the_end() {
    let scratch = Scratch::new();
    let hand = [("ubongo/hands.empty.jpg", 0.5), ("ubongo/hands.beside.jpg", 1.0), ("ubongo/hands.over.jpg", 0.3)];
    for (index, (slides, verdict)) in [
        (&[(EMPTY, 0.5), (GAP, 1.0), (VALID, 1.0)][..], "valid"),
        (&[(VALID, 2.0), (GAP, 1.0)], "invalid"),
        (&[(GAP, 2.0), (VALID, 0.1)], "unsure"),
        (&[("ubongo/hands.empty.jpg", 0.5), (VALID, 2.0)], "valid"),
        (&hand, "unsure"),
    ]
    .into_iter()
    .enumerate()
    {
        let run = tableref(["judge", "ubongo", "--json", &scratch.slide_show(slides, &format!("{index}.mp4"))]);
        assert_eq!(run.json()["verdict"], verdict, "{slides:?}: {run:?}");
    }
}

#[test]
fn a_recording_that_is_cut_short_is_judged_where_it_stops() {
    let scratch = Scratch::new();
    let whole = std::fs::read(scratch.slide_show(&[(GAP, 6.0), (VALID, 1.0)], "whole.mkv")).unwrap();
    let run = tableref(["judge", "ubongo", "--json", &scratch.write("cut.mkv", &whole[..whole.len() / 2])]);
    assert!(run.status == 1 && run.json()["time"].as_f64() < Some(6.0), "{run:?}");
}

#[test]
fn a_sent_video_is_judged_until_it_is_deleted() {
    let (scratch, home) = (Scratch::new(), tempfile::tempdir().unwrap());
    let referee = Referee::start(home.path(), &NO_CAMERA);
    let kept = send(&referee, &scratch.slide_show(&[(EMPTY, 0.5), (GAP, 1.0)], "clip.mp4")).json();
    let id = kept["id"].as_str().unwrap();
    let judge = |id: &str| referee.ask("POST /api/v1/judge/ubongo", &[FORM], &form(&[("video", id.as_bytes())]));
    let answer = judge(id).json();
    assert_eq!(json!([answer["verdict"], answer["time"]]), json!(["invalid", 1.4]));
    assert_eq!(judge("../keys.json").status, 404);
    referee.must_post(&format!("/api/v1/videos/{id}/delete"), &json!({}));
    assert_eq!((judge(id).status, videos_in(home.path())), (404, 0));
}

#[test]
fn no_video_stays_that_is_refused_cancelled_crowded_out_or_left_by_a_crash() {
    let (scratch, home) = (Scratch::new(), tempfile::tempdir().unwrap());
    let referee = Referee::start(home.path(), &NO_CAMERA);
    let refusal = send(&referee, &fixture("uggtect/roof.card.toml")).json();
    assert!(refusal["error"].as_str().unwrap().starts_with("video: this is not a video"), "{refusal}");
    let mut status = [0; 12];
    std::io::Read::read_exact(&mut referee.begin("POST /api/v1/videos", &[FORM], 3 << 30), &mut status).unwrap();
    assert!(status.ends_with(b"413"));

    let mut sending = referee.begin("POST /api/v1/videos", &[FORM], 1 << 30);
    sending.write_all(&form(&[("video", &vec![0; 4 << 20])])[..3 << 20]).unwrap();
    referee.wait_until(|_| videos_in(home.path()) == 1);
    drop(sending);
    referee.wait_until(|_| videos_in(home.path()) == 0);

    let clip = scratch.slide_show(&[(GAP, 0.2)], "clip.mp4");
    (0..6).for_each(|_| assert_eq!(send(&referee, &clip).status, 200));
    assert_eq!(videos_in(home.path()), 4);
    drop(referee);
    Referee::start(home.path(), &NO_CAMERA).wait_until(|_| videos_in(home.path()) == 0);
}
