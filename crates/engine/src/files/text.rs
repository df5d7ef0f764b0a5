//! Text as editors save it, and values as this program writes them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::document::{Mistake, Result};

/// A card of 64 parts takes 8 kB.
const MAX_BYTES: usize = 1 << 20;

/// Reads no more than the limit, whatever the path names.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    read_at_most(path, MAX_BYTES)
}

/// Gives one byte more than `limit` if the file is longer.
pub fn read_at_most(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes)).map_err(|error| {
        Mistake::in_file(path.display(), format!("cannot read this file: {error}. Check its name and folder"))
    })?;
    Ok(bytes)
}

pub fn read_text(path: &Path) -> Result<String> {
    decode_text(&path.display().to_string(), &read_bytes(path)?)
}

/// UTF-8, or the UTF-16 that Notepad and PowerShell write, with or without a byte-order mark.
pub fn decode_text(origin: &str, bytes: &[u8]) -> Result<String> {
    check_length(origin, bytes.len())?;
    decode(origin, bytes)
}

/// The same, with no limit on the length.
pub fn decode(origin: &str, bytes: &[u8]) -> Result<String> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed {
        let before = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
        return Err(Mistake::after(
            origin,
            before.as_bytes(),
            "this is not UTF-8 text. Save the file with the encoding UTF-8",
        ));
    }
    // TOML forbids a lone carriage return, and the no-break spaces that come with text pasted from the web.
    Ok(text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " "))
}

pub fn check_length(origin: &str, bytes: usize) -> Result<()> {
    if bytes > MAX_BYTES {
        return Err(Mistake::in_file(origin, "this file is over the limit of 1 MB. Check that it is the right file"));
    }
    Ok(())
}

/// One spelling for a word that people write in several ways.
pub fn plain_word(word: &str) -> String {
    word.trim().to_lowercase().replace("gray", "grey")
}

pub fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

/// A TOML list, rounded to `decimals` places.
pub fn list(values: &[f64], decimals: i32) -> String {
    let scale = 10_f64.powi(decimals);
    // Adding zero turns -0.0 into 0.0.
    let rounded: Vec<f64> = values.iter().map(|value| (value * scale).round() / scale + 0.0).collect();
    toml::Value::from(rounded).to_string()
}
