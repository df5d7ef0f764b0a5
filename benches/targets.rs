//! The built program against its targets, with ffmpeg's decoding as the baseline.

use std::fs;

use crate::measure::{Table, count_calls, ffmpeg_seconds, program_seconds, start_up_seconds};
use crate::media::Scratch;
use crate::program::{fixture, tableref};

pub const UBONGO_GAME: &str = "demo/ubongo.mp4";
pub const UGGTECT_GAME: &str = "demo/uggtect.mp4";
const DECK: &str = "fixtures/demo/uggtect.deck";
const PARTS: &str = "fixtures/demo/uggtect.parts.toml";
const CAMERA: &str = "fixtures/demo/uggtect.camera.toml";
/// The bundled games are thinned to keep the project small. This gives them a webcam's rate and noise again.
const AS_RECORDED: &str = "-vf fps=30,noise=c0s=5:c0f=t -c:v libx264 -preset veryfast -crf 24";

fn replay_ubongo(video: &str) -> Vec<&str> {
    vec!["replay", "ubongo", video, "--hourglass", "15"]
}

fn replay_uggtect<'a>(video: &'a str, deck: &'a str) -> Vec<&'a str> {
    vec!["replay", "uggtect", video, "--deck", deck, "--parts", PARTS, "--camera", CAMERA]
}

pub fn verdicts(table: &mut Table) {
    let photo = fixture("uggtect/roof.jpg");
    let decode = ffmpeg_seconds(&["-threads", "1", "-loop", "1", "-i", &photo, "-frames:v", "400"]) / 400.0;
    println!("  one JPEG decode is {:.2} ms; start-up, left out, is {:.0} ms", decode * 1e3, start_up_seconds() * 1e3);
    let cover = "judge ubongo fixtures/ubongo/junior.valid.jpg --board fixtures/ubongo/junior.empty.jpg";
    let monument = "judge uggtect fixtures/uggtect/roof.jpg --card fixtures/uggtect/roof.card.toml";
    for (work, most, command) in [
        ("Ubongo verdict from two photos", 15.0, cover),
        ("monument verdict", 40.0, &format!("{monument} --camera fixtures/uggtect/roof.camera.toml")),
        ("monument verdict with no camera file", 60.0, monument),
    ] {
        let (seconds, answer) = program_seconds(9, &command.split(' ').collect::<Vec<_>>());
        table.row(
            work,
            seconds / decode,
            most,
            "JPEG decodes",
            &format!("{:.0} ms, {}", seconds * 1e3, answer["verdict"]),
        );
    }
    for (work, scene) in [("dispute from two photos", "roof"), ("the same, with parts of other sizes", "odd-sizes")] {
        let [photo, print] = ["jpg", "print.jpg"].map(|kind| fixture(&format!("uggtect/{scene}.{kind}")));
        let (seconds, answer) = program_seconds(3, &["judge", "uggtect", &photo, "--card", &print]);
        table.row(work, seconds, 3.0, "s", &answer["verdict"].to_string());
    }
}

pub fn videos(table: &mut Table) {
    let scratch = Scratch::new();
    let slides = [("ubongo/junior.empty.jpg", 5.0), ("ubongo/junior.gap.jpg", 10.0), ("ubongo/junior.valid.jpg", 5.0)];
    let board = scratch.convert(&scratch.slide_show(&slides, "slides.mp4"), AS_RECORDED, "board.mp4");
    let (seconds, answer) = program_seconds(3, &["judge", "ubongo", &board]);
    table.row("Ubongo verdict from a video of 20 s", seconds, 10.0, "s", &answer["verdict"].to_string());
    let [film, card, parts] =
        ["mp4", "card.toml", "parts.toml"].map(|kind| fixture(&format!("uggtect/built-in.{kind}")));
    let slowed = scratch.convert(&film, "-vf setpts=1.6*PTS -r 30 -c:v libx264 -preset veryfast", "building.mp4");
    let (seconds, answer) = program_seconds(3, &["judge", "uggtect", &slowed, "--card", &card, "--parts", &parts]);
    table.row("monument verdict from a video of 20 s", seconds, 10.0, "s", &answer["verdict"].to_string());
}

pub fn replays(table: &mut Table) {
    let scratch = Scratch::new();
    let ubongo = scratch.convert(&fixture(UBONGO_GAME), AS_RECORDED, "ubongo.mp4");
    let uggtect = scratch.convert(&fixture(UGGTECT_GAME), AS_RECORDED, "uggtect.mp4");
    for (work, video, arguments) in [
        ("replay of Ubongo", &ubongo, replay_ubongo(&ubongo)),
        ("replay of Ugg-Tect", &uggtect, replay_uggtect(&uggtect, DECK)),
    ] {
        let ((replay, game), decode) = (program_seconds(3, &arguments), ffmpeg_seconds(&["-i", video]));
        table.row(
            work,
            replay / decode,
            1.3,
            "x decoding",
            &format!("{replay:.2} s and {decode:.2} s, {} calls", count_calls(&game)),
        );
    }
}

pub fn larger_deck(table: &mut Table) {
    let (made, large) = (Scratch::new(), Scratch::new());
    let cards_in = |folder: &str| {
        let paths = fs::read_dir(crate::program::root().join(folder)).unwrap().map(|entry| entry.unwrap().path());
        paths.map(|path| fs::read_to_string(path).unwrap()).filter(|text| text.contains("points")).collect::<Vec<_>>()
    };
    let mut cards = cards_in(DECK);
    let wanted = 10 * cards.len();
    while cards.len() < wanted {
        let seed = cards.len().to_string();
        let folder = made.path(&seed);
        assert_eq!(tableref(["deck", "new", "--parts", PARTS, "--seed", &seed, "--out", &folder]).status, 0);
        cards.extend(cards_in(&folder).iter().map(|card| card.replacen("name = \"", &format!("name = \"{seed} "), 1)));
    }
    for (number, card) in cards[..wanted].iter().enumerate() {
        large.write(&format!("{number}.toml"), card);
    }
    let video = fixture(UGGTECT_GAME);
    let [small, large] = [DECK, &large.path("")].map(|deck| program_seconds(3, &replay_uggtect(&video, deck)).0);
    table.row("replay with ten times the cards", large / small, 2.0, "x", &format!("{small:.2} s and {large:.2} s"));
}

/// The long video is the short one ten times over, so that both ask for the same work.
#[cfg(target_os = "linux")]
pub fn memory(table: &mut Table) {
    use crate::measure::{memory_rows, program_megabytes};

    let scratch = Scratch::new();
    let short_and_long = |game: &str, name: &str| {
        let short = format!("{name}.mp4");
        let list = format!("ffconcat version 1.0\n{}", format!("file {short}\n").repeat(10));
        let short = scratch.convert(&fixture(game), "-t 14 -s 1920x1080 -c:v libx264 -preset veryfast", &short);
        [short, scratch.convert(&scratch.write("list.ffconcat", list), "-c copy", &format!("long-{name}.mp4"))]
    };
    let peaks = short_and_long(UBONGO_GAME, "ubongo").map(|video| program_megabytes(&replay_ubongo(&video)));
    memory_rows(table, "1080p replay of Ubongo", peaks);
    let peaks = short_and_long(UGGTECT_GAME, "uggtect").map(|video| program_megabytes(&replay_uggtect(&video, DECK)));
    memory_rows(table, "1080p replay of Ugg-Tect", peaks);
}
