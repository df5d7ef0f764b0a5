//! Videos as people have them give the same calls as a clean one.

use tableref_vision::source::{FrameSource, Video};

use crate::media::Scratch;
use crate::program::{fixture, tableref};

const H264: &str = "-c:v libx264 -preset ultrafast -bf 3";
/// Keeps every second frame for five seconds, and then all. Counting frames would put the call far out.
const UNEVEN: &str = "-vf select='gte(t,5)+not(mod(n,2))' -vsync vfr";

/// The game's first seconds, in which the player on the right finishes at 7.5 s.
fn opening(scratch: &Scratch, options: &str, name: &str) -> String {
    scratch.convert(&fixture("demo/ubongo.mp4"), &format!("-t 11 {options}"), name)
}

#[track_caller]
fn assert_first_call(video: &str, cut_short: bool) {
    let run = tableref(["replay", "ubongo", video, "--json"]);
    let game = run.json();
    let ([call], [one, other]) = (&game["calls"].as_array().unwrap()[..], &game["players"].as_array().unwrap()[..])
    else {
        panic!("{video}: {run:?}");
    };
    let caller = if one["name"] == call["player"] { one } else { other };
    let near = |value: &serde_json::Value, truth: f64, slack: f64| (value.as_f64().unwrap() - truth).abs() < slack;
    assert!(near(&call["time"], 7.5, 0.5) && call["points"] == 2, "{video}: {game}");
    assert!(near(&caller["seat"][0], 911.0, 40.0) && near(&caller["seat"][1], 307.0, 40.0), "{video}: {game}");
    assert_eq!((run.status, game["cut_short"].as_bool()), (0, Some(cut_short)), "{video}");
}

#[track_caller]
fn assert_same_as(options: &str, name: &str) {
    assert_first_call(&opening(&Scratch::new(), options, name), false);
}

#[test]
fn mov_with_an_odd_name() {
    assert_same_as("-c copy", "Zoë's game.MOV");
}

#[test]
fn mkv() {
    assert_same_as("-c copy", "game.mkv");
}

#[test]
fn webm() {
    assert_same_as("-c:v libvpx-vp9 -deadline realtime -cpu-used 8 -b:v 2M", "game.webm");
}

#[test]
fn mjpeg_avi() {
    assert_same_as("-c:v mjpeg -q:v 4", "game.avi");
}

#[test]
fn hevc() {
    assert_same_as("-c:v libx265 -preset ultrafast -crf 22", "game.mp4");
}

#[test]
fn fifteen_frames_a_second() {
    assert_same_as(&format!("-r 15 {H264}"), "game.mp4");
}

#[test]
fn sixty_frames_a_second() {
    assert_same_as(&format!("-r 60 {H264}"), "game.mp4");
}

#[test]
fn variable_frame_rate() {
    assert_same_as(&format!("{UNEVEN} {H264}"), "game.mp4");
}

#[test]
fn rotation_tags() {
    let scratch = Scratch::new();
    for (filter, [a, b, c, d]) in
        [("transpose=cclock", [0, 1, -1, 0]), ("hflip,vflip", [-1, 0, 0, -1]), ("transpose=clock", [0, -1, 1, 0])]
    {
        let mut bytes = std::fs::read(opening(&scratch, &format!("-y -vf {filter} {H264}"), "turned.mp4")).unwrap();
        // The option that sets the tag differs between versions of ffmpeg, so this writes the track's matrix itself.
        let start = bytes.windows(4).rposition(|name| name == b"tkhd").unwrap() + 44;
        bytes.splice(start..start + 20, [a, b, 0, c, d].into_iter().flat_map(|entry: i32| (entry << 16).to_be_bytes()));
        assert_first_call(&scratch.write("tagged.mp4", bytes), false);
    }
}

fn cut(scratch: &Scratch, options: &str, name: &str) -> String {
    let bytes = std::fs::read(opening(scratch, options, name)).unwrap();
    scratch.write(name, &bytes[..bytes.len() * 19 / 20])
}

#[test]
fn a_recording_cut_short_is_judged_as_far_as_it_goes() {
    let scratch = Scratch::new();
    for (options, name) in
        [("-c copy -movflags faststart", "a.mp4"), ("-c copy", "a.mkv"), ("-c:v mjpeg -q:v 4", "a.avi")]
    {
        assert_first_call(&cut(&scratch, options, name), true);
    }
    assert!(tableref(["replay", "ubongo", &scratch.path("a.mkv")]).stdout.contains("cut short"));
}

#[test]
fn what_cannot_be_played_is_refused_by_name() {
    let scratch = Scratch::new();
    for (video, cause) in [
        (scratch.path("missing.mp4"), "cannot read"),
        (scratch.write("text.mp4", "not a video"), "not a video"),
        (cut(&scratch, "-c copy", "index-at-the-end.mp4"), "cut short"),
    ] {
        let run = tableref(["replay", "ubongo", &video]);
        assert!(run.status == 2 && run.stderr.contains(&video) && run.stderr.contains(cause), "{run:?}");
    }
}

#[test]
fn seeking_finds_the_frame_that_playing_gives() {
    let scratch = Scratch::new();
    let path = opening(&scratch, &format!("{UNEVEN} -s 160x90 -g 12 {H264}"), "game.mp4");
    let (mut played, mut sought) = (Video::open(path.as_ref()).unwrap(), Video::open(path.as_ref()).unwrap());
    for seconds in [0.0, 0.55, 4.05, 8.35] {
        while played.advance().unwrap().unwrap() < seconds {}
        sought.seek(99.0).unwrap();
        assert_eq!(sought.advance().unwrap(), None);
        sought.seek(seconds).unwrap();
        assert_eq!(sought.advance().unwrap(), Some(played.time()));
        assert!(sought.picture().unwrap() == played.picture().unwrap(), "at {seconds} s");
    }
}
