use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::read::parse;
use super::*;
use crate::words::Worded;

fn header() -> Header {
    Header::new("ubongo", 0, json!({"players": ["Zoë"]}))
}

fn line(time: f64) -> Line<Marker> {
    Line::new(time, Marker::Clock)
}

fn texts() -> [String; 3] {
    [json!(header()), json!(line(1.0)), json!(line(2.0))].map(|it| it.to_string())
}

fn times(path: &Path) -> Vec<Result<f64, usize>> {
    read(path).unwrap().lines::<()>().map(|line| line.map(|line| line.time)).collect()
}

#[test]
fn a_log_torn_at_any_byte_keeps_its_whole_lines_and_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second, third] = texts();
    let whole = format!("{first}\n{second}\n{third}\n");
    for cut in first.len()..=whole.len() {
        let path = folder.path().join(cut.to_string());
        std::fs::write(&path, &whole.as_bytes()[..cut]).unwrap();
        Log::open(path.clone()).unwrap().0.append(&line(9.0));
        let kept = usize::from(cut > first.len() + second.len()) + usize::from(cut >= whole.len() - 1);
        assert_eq!(times(&path), [&[Ok(1.0), Ok(2.0)][..kept], &[Ok(9.0)]].concat(), "cut at {cut}");
    }
}

#[test]
fn a_log_opens_and_goes_on_as_an_editor_or_a_bad_sector_left_it() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second, third] = texts();
    let edited = format!("\u{feff}\r\n{first}\r\n\r\n{second}\r\n  \r\n{third}");
    let wide = edited.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let damaged = [format!("{first}\n{second}\n").as_bytes(), b"{\"ti\0\0\xff\n", third.as_bytes(), b"\n"].concat();
    for (index, (bytes, bad_line)) in [(edited.into_bytes(), None), (wide, None), (damaged, Some(3))].iter().enumerate()
    {
        let path = folder.path().join(index.to_string());
        std::fs::write(&path, bytes).unwrap();
        Log::open(path.clone()).unwrap().0.append(&line(9.0));
        let expected = [Ok(1.0)].into_iter().chain(bad_line.map(Err)).chain([Ok(2.0), Ok(9.0)]);
        assert_eq!(times(&path), expected.collect::<Vec<_>>());
    }
}

#[test]
fn lines_that_the_disk_refused_are_written_later_or_elsewhere() {
    let folder = tempfile::tempdir().unwrap();
    let (obstacle, path) = (folder.path().join("game"), folder.path().join("game").join(FILE_NAME));
    std::fs::write(&obstacle, "").unwrap();
    let mut log = Log::create(path.clone(), &header());
    assert!(log.trouble().unwrap().words().en.contains("not being saved"));
    log.append(&line(1.0));
    let rescued = log.rescue().unwrap();
    assert_eq!(times(&rescued), [Ok(1.0)]);
    [rescued, obstacle].iter().for_each(|file| std::fs::remove_file(file).unwrap());
    log.catch_up();
    assert_eq!((log.trouble(), times(&path)), (None, vec![Ok(1.0)]));
}

#[test]
fn a_newer_version_and_a_second_writer_are_refused_but_no_reader() {
    assert!(parse(br#"{"version": 3}"#).err().unwrap().to_string().contains("newer tableref"));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(FILE_NAME);
    let _writing = Log::create(path.clone(), &header());
    assert!(std::fs::File::open(&path).unwrap().try_lock_shared().is_ok(), "on Windows, a read needs as much");
    assert!(format!("{:#}", Log::open(path).err().unwrap()).contains("another tableref"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn no_tail_costs_a_line_before_it(tail in prop::collection::vec(any::<u8>(), 0..200)) {
        let [first, second, _] = texts();
        let contents = parse(&[format!("{first}\n{second}\n").into_bytes(), tail].concat()).unwrap();
        prop_assert_eq!(contents.lines::<()>().flatten().map(|line| line.time).collect::<Vec<_>>(), [1.0]);
    }
}
