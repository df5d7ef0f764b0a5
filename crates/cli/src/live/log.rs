//! The game log: one JSON object a line, only ever appended to. The first line says how the game was set up.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub const FILE_NAME: &str = "game.jsonl";
const VERSION: u32 = 1;
/// A long evening's log is under a megabyte.
const MOST_BYTES: u64 = 32 << 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Header {
    version: u32,
    pub game: String,
    /// Seconds since 1970.
    pub started: u64,
    pub setup: Value,
}

impl Header {
    pub fn new(game: &str, started: u64, setup: Value) -> Self {
        Self { version: VERSION, game: game.into(), started, setup }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Line {
    /// Seconds on the game's clock.
    pub time: f64,
    /// The field `event` and that event's own fields.
    #[serde(flatten)]
    pub event: Map<String, Value>,
    /// The file, beside the log, of the picture that a call was based on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture: Option<String>,
    /// Everyone's score once the event has happened, where it changed any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scores: Option<Vec<i32>>,
}

impl Line {
    pub fn new(time: f64, event: &impl Serialize) -> Self {
        let Ok(Value::Object(event)) = serde_json::to_value(event) else { unreachable!("events are tagged enums") };
        Self { time, event, picture: None, scores: None }
    }

    pub fn event<Event: DeserializeOwned>(&self) -> Result<Event> {
        Ok(serde_json::from_value(self.event.clone().into())?)
    }
}

/// What a log holds, without a torn last line.
pub struct Contents {
    pub header: Header,
    pub lines: Vec<Line>,
    /// Bytes up to the end of the last whole line, its newline left out.
    length: u64,
}

pub fn read(path: &Path) -> Result<Contents> {
    let contents = File::open(path).map_err(Into::into).and_then(|file| read_from(&file));
    contents.with_context(|| path.display().to_string())
}

fn read_from(file: &File) -> Result<Contents> {
    let mut bytes = Vec::new();
    file.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MOST_BYTES, "this is too large to be a game log. Give a game's {FILE_NAME}");
    parse(&bytes)
}

fn parse(bytes: &[u8]) -> Result<Contents> {
    let mut texts = bytes.trim_ascii_end().split(|&byte| byte == b'\n').peekable();
    let first = texts.next().unwrap_or_default();
    let not_a_log = || anyhow!("this is not a game log. Give a game's {FILE_NAME}");
    let header: Value = serde_json::from_slice(first).map_err(|_| not_a_log())?;
    if let Some(version) = header["version"].as_u64().filter(|&version| version > VERSION.into()) {
        bail!("this log has version {version}, and this program reads up to {VERSION}. Install a newer tableref");
    }
    let header = serde_json::from_value(header).map_err(|_| not_a_log())?;
    let mut contents = Contents { header, lines: Vec::new(), length: first.len() as u64 };
    while let Some(text) = texts.next() {
        match serde_json::from_slice(text) {
            Ok(line) => contents.lines.push(line),
            Err(_) if texts.peek().is_none() => break,
            Err(_) => bail!("line {} is damaged. Mend or delete that line", contents.lines.len() + 2),
        }
        contents.length += 1 + text.len() as u64;
    }
    Ok(contents)
}

/// A log that is being written. What the disk refuses is kept, and written with the next line.
pub struct Log {
    path: PathBuf,
    file: Option<File>,
    /// Bytes that are safely on the disk.
    length: u64,
    unwritten: Vec<u8>,
    trouble: Option<String>,
}

impl Log {
    pub fn create(path: PathBuf, header: &Header) -> Self {
        let mut log = Self { path, file: None, length: 0, unwritten: Vec::new(), trouble: None };
        log.append(header);
        log
    }

    /// Opens a log to go on with it. The next line takes the place of a torn one.
    pub fn open(path: PathBuf) -> Result<(Self, Contents)> {
        let open = || -> Result<_> {
            let file = OpenOptions::new().read(true).write(true).open(&path)?;
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                bail!("another tableref is playing this game. Close that one first");
            }
            Ok((read_from(&file)?, file))
        };
        let (contents, file) = open().with_context(|| path.display().to_string())?;
        Ok((Self { path, file: Some(file), length: contents.length, unwritten: b"\n".into(), trouble: None }, contents))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Why the latest lines are not on the disk.
    pub fn trouble(&self) -> Option<&str> {
        self.trouble.as_deref()
    }

    /// Returns once the line is on the disk, or the disk has refused it.
    pub fn append(&mut self, line: &impl Serialize) {
        serde_json::to_writer(&mut self.unwritten, line).expect("log lines are plain data");
        self.unwritten.push(b'\n');
        let trouble = self.flush().err().map(|error| {
            format!("The game is not being saved: {error}. Play on; it is saved once {} has room.", self.path.display())
        });
        if let (Some(trouble), None) = (&trouble, &self.trouble) {
            tracing::warn!("{trouble}");
        }
        self.trouble = trouble;
    }

    fn flush(&mut self) -> std::io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            None => self.file.insert(create_locked(&self.path)?),
        };
        file.set_len(self.length)?;
        file.seek(SeekFrom::Start(self.length))?;
        file.write_all(&self.unwritten)?;
        file.sync_data()?;
        self.length += self.unwritten.len() as u64;
        self.unwritten.clear();
        Ok(())
    }
}

fn create_locked(path: &Path) -> std::io::Result<File> {
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    let file = File::create_new(path)?;
    // The lock only keeps a second tableref from resuming this game, so a disk without locks will do.
    file.try_lock().ok();
    Ok(file)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;

    fn header() -> Header {
        Header::new("ubongo", 0, json!({"players": ["Zoë"]}))
    }

    fn line(time: f64) -> Line {
        Line::new(time, &json!({"event": "clock"}))
    }

    fn times(path: &Path) -> Vec<f64> {
        read(path).unwrap().lines.iter().map(|line| line.time).collect()
    }

    #[test]
    fn a_log_torn_at_any_byte_keeps_its_whole_lines_and_goes_on() {
        let folder = tempfile::tempdir().unwrap();
        let [first, second, third] = [json!(header()), json!(line(1.0)), json!(line(2.0))].map(|it| it.to_string());
        let whole = format!("{first}\n{second}\n{third}\n");
        for cut in first.len()..=whole.len() {
            let path = folder.path().join(cut.to_string());
            std::fs::write(&path, &whole.as_bytes()[..cut]).unwrap();
            Log::open(path.clone()).unwrap().0.append(&line(9.0));
            let kept = usize::from(cut > first.len() + second.len()) + usize::from(cut >= whole.len() - 1);
            assert_eq!(times(&path), [&[1.0, 2.0][..kept], &[9.0]].concat(), "cut at {cut}");
        }
    }

    #[test]
    fn lines_that_the_disk_refused_are_written_later() {
        let folder = tempfile::tempdir().unwrap();
        let obstacle = folder.path().join("game");
        std::fs::write(&obstacle, "").unwrap();
        let mut log = Log::create(obstacle.join(FILE_NAME), &header());
        log.append(&line(1.0));
        assert!(log.trouble().unwrap().contains("not being saved"));
        std::fs::remove_file(&obstacle).unwrap();
        log.append(&line(2.0));
        assert_eq!(log.trouble(), None);
        let path = log.path().to_owned();
        drop(log);
        assert_eq!(times(&path), [1.0, 2.0]);
    }

    #[test]
    fn damage_a_newer_version_and_a_second_writer_are_refused() {
        let message = |text: String| parse(text.as_bytes()).err().unwrap().to_string();
        assert!(message(format!("{}\n{{oops\n{}\n", json!(header()), json!(line(1.0)))).contains("line 2"));
        assert!(message(r#"{"version": 2}"#.into()).contains("newer tableref"));

        let folder = tempfile::tempdir().unwrap();
        let log = Log::create(folder.path().join(FILE_NAME), &header());
        assert!(format!("{:#}", Log::open(log.path().into()).err().unwrap()).contains("another tableref"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_tail_is_read_or_refused(tail in prop::collection::vec(any::<u8>(), 0..200)) {
            let bytes = [format!("{}\n{}\n", json!(header()), json!(line(1.0))).into_bytes(), tail].concat();
            match parse(&bytes) {
                Ok(contents) => prop_assert!(contents.lines.len() == 1 && contents.length < bytes.len() as u64),
                Err(error) => prop_assert!(error.to_string().contains("line 3")),
            }
        }
    }
}
