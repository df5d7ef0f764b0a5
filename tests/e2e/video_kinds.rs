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
    let game = replay_to_first_call(video);
    assert_eq!(game["cut_short"], cut_short, "{video}");
    assert!(cut_short || game["warnings"] == serde_json::json!([]), "{video}: {game}");
}

#[track_caller]
fn assert_first_call_with_warning(video: &str, warning: &str) {
    let game = replay_to_first_call(video);
    assert!(game["cut_short"] == false && game["warnings"].to_string().contains(warning), "{video}: {game}");
}

#[track_caller]
fn replay_to_first_call(video: &str) -> serde_json::Value {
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
    assert_eq!(run.status, 0, "{video}");
    game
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

#[test]
fn pixels_that_are_not_square() {
    assert_same_as(&format!("-vf scale=iw*3/4:ih,setsar=4/3 {H264}"), "game.mp4");
    assert_same_as(&format!("-vf scale=iw*3/2:ih,setsar=2/3 {H264}"), "game.mkv");
}

#[test]
fn timestamps_that_start_late() {
    for (offset, name) in [(600, "game.mp4"), (600, "game.mkv"), (4, "game.mkv"), (600, "game.ts")] {
        assert_same_as(&format!("-c copy -output_ts_offset {offset}"), name);
    }
}

#[test]
fn a_frame_size_that_changes_where_two_recordings_were_joined() {
    let scratch = Scratch::new();
    let start = scratch.convert(&fixture("demo/ubongo.mp4"), &format!("-t 4 {H264}"), "start.ts");
    let rest = scratch.convert(&fixture("demo/ubongo.mp4"), &format!("-ss 4 -t 7 -s 1600x900 {H264}"), "rest.ts");
    let joined = [start, rest].map(|path| std::fs::read(path).unwrap()).concat();
    assert_first_call(&scratch.write("joined.ts", joined), false);
}

#[test]
fn a_frame_of_another_aspect_is_not_stretched() {
    let scratch = Scratch::new();
    let part = |filter: &str, name| {
        std::fs::read(scratch.convert(&fixture("demo/ubongo.mp4"), &format!("-t 1 -vf {filter} {H264}"), name)).unwrap()
    };
    let wide = part("crop=720:720,pad=1280:720:280:0", "wide.ts");
    let joined = scratch.write("joined.ts", [wide, part("crop=720:720", "square.ts")].concat());
    let mut video = Video::open(joined.as_ref()).unwrap();
    let mut picture_at = |seconds, name| {
        video.seek(seconds).unwrap();
        video.advance().unwrap().unwrap();
        let small = scratch.write(name, video.picture().unwrap().encode("png").unwrap());
        std::fs::read(scratch.convert(&small, "-s 32x18 -pix_fmt gray -f rawvideo", &format!("{name}.raw"))).unwrap()
    };
    let (padded, fitted) = (picture_at(0.5, "padded.png"), picture_at(1.5, "fitted.png"));
    assert!(padded.len() == 32 * 18 && padded.iter().zip(&fitted).all(|(one, other)| one.abs_diff(*other) < 12));
}

#[test]
fn a_cover_as_the_first_stream() {
    let scratch = Scratch::new();
    let game = opening(&scratch, "-c copy", "game.mp4");
    let cover = scratch.convert(&game, "-frames:v 1 -s 1920x1080", "cover.jpg");
    for (mark, name) in [("", "covered.mkv"), ("-disposition:0 attached_pic", "covered.mp4")] {
        assert_first_call(&scratch.convert(&cover, &format!("-i {game} -map 0 -map 1 -c copy {mark}"), name), false);
    }
}

#[test]
fn a_bad_block_is_passed_over_and_reported() {
    let scratch = Scratch::new();
    for name in ["game.mp4", "game.mkv", "game.ts"] {
        let mut bytes = std::fs::read(opening(&scratch, &format!("-g 10 {H264}"), name)).unwrap();
        let start = bytes.len() * 2 / 5;
        bytes[start..start + 40 * 1024].fill(0);
        let game = replay_to_first_call(&scratch.write(name, bytes));
        assert_eq!(game["cut_short"], false, "{name}");
        // The others' readers find their feet again in silence.
        assert!(name != "game.mp4" || game["warnings"].to_string().contains("damaged between 0:0"), "{game}");
    }
}

#[test]
fn long_sound_with_no_frame() {
    let scratch = Scratch::new();
    // The picture stops for 20 s after the call, and comes back.
    let options = format!("-f lavfi -i anullsrc -t 32 -vf setpts=PTS+gte(T\\,10)*20/TB -vsync vfr {H264}");
    let path = scratch.convert(&fixture("demo/ubongo.mp4"), &options, "game.mkv");
    assert_first_call_with_warning(&path, "no picture between 0:09 and 0:3");
    let mut video = Video::open(path.as_ref()).unwrap();
    while video.advance().unwrap().is_some() {}
    assert!(video.time() > 31.5, "{}", video.time());
}

#[test]
fn a_time_lapse_is_named() {
    let scratch = Scratch::new();
    let android = "-c copy -movflags use_metadata_tags -metadata com.android.capture.fps=0.5";
    for (options, name) in [(format!("-vf fps=0.5 {H264}").as_str(), "sparse.mp4"), (android, "android.mp4")] {
        let run = tableref(["replay", "ubongo", &opening(&scratch, options, name)]);
        assert!(run.stdout.contains("time-lapse, with one frame in 2.0 s"), "{run:?}");
    }
}

#[test]
fn a_video_that_was_sped_up_is_named_by_its_motion() {
    let scratch = Scratch::new();
    let video = scratch.convert(&fixture("demo/ubongo.mp4"), &format!("-vf setpts=PTS/10,fps=30 {H264}"), "fast.mp4");
    let run = tableref(["replay", "ubongo", &video]);
    assert!(run.stdout.contains("as in a time-lapse"), "{run:?}");
}

#[test]
fn colours_are_those_that_the_file_states() {
    let scratch = Scratch::new();
    let colour = |options: &str, name: &str| {
        let options = format!(
            "-frames:v 2 -vf drawbox=c=0x20c040:t=fill,format=rgb24,scale=64:36:{options} {H264} -pix_fmt yuv420p"
        );
        let mut video = Video::open(scratch.convert(&fixture("demo/ubongo.mp4"), &options, name).as_ref()).unwrap();
        video.advance().unwrap();
        <[u8; 3]>::try_from(video.picture().unwrap().encode("ppm").unwrap().rchunks(3).next().unwrap()).unwrap()
    };
    for (options, name) in [
        ("out_color_matrix=bt601", "plain.mp4"),
        ("out_color_matrix=bt709 -colorspace bt709", "hd.mp4"),
        ("out_color_matrix=bt709:out_range=pc -colorspace bt709 -color_range pc", "full.mp4"),
    ] {
        let read = colour(options, name);
        assert!(
            read.iter().zip([0x20, 0xc0, 0x40]).all(|(read, true_level)| read.abs_diff(true_level) <= 6),
            "{name}: {read:?}"
        );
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
        (
            scratch.convert(&fixture("demo/ubongo.mp4"), "-f lavfi -i anullsrc -t 1 -vn", "sound.m4a"),
            "no moving picture",
        ),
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
