//! One TOML text being read: checks its values, and says on which line a mistake stands.

use std::fmt::{self, Display};
use std::ops::{Range, RangeInclusive};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;

use super::text::check_length;

/// The newest format that this program reads, and the one that it writes.
pub const VERSION: u32 = 1;
/// Names are shown on the page and spoken.
const LONGEST_NAME: usize = 100;

pub type Result<T> = std::result::Result<T, Mistake>;
pub type Numbers = Spanned<Vec<f64>>;

/// What is wrong with a file, and where.
#[derive(Debug, thiserror::Error)]
pub struct Mistake {
    origin: String,
    line: Option<usize>,
    cause: String,
}

impl Mistake {
    pub(super) fn in_file(origin: impl Display, cause: impl Display) -> Self {
        Self { origin: origin.to_string(), line: None, cause: cause.to_string() }
    }

    /// A mistake that follows the bytes `before`.
    pub(super) fn after(origin: &str, before: &[u8], cause: impl Display) -> Self {
        Self { line: Some(before.split(|&byte| byte == b'\n').count()), ..Self::in_file(origin, cause) }
    }
}

impl Display for Mistake {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let line = self.line.map(|line| format!(", line {line}")).unwrap_or_default();
        // The cause quotes the file, which must not be able to steer a terminal.
        write!(formatter, "{}{line}: {}", self.origin, self.cause.replace(char::is_control, " "))
    }
}

pub struct Document<'a> {
    origin: &'a str,
    text: &'a str,
}

#[derive(Deserialize)]
struct Versioned {
    version: Option<Spanned<f64>>,
}

impl<'a> Document<'a> {
    pub fn new(origin: &'a str, text: &'a str) -> Self {
        Self { origin, text }
    }

    /// The version is looked at first, since a newer file's keys would otherwise pass for misspellings.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        check_length(self.origin, self.text.len())?;
        let Versioned { version } = toml::from_str(self.text).map_err(|error| self.explain(&error))?;
        if let Some(version) = version.filter(|version| *version.get_ref() != f64::from(VERSION)) {
            let cause = format!(
                "this file is of version {}, and this tableref reads version {VERSION}. Install a newer tableref",
                version.get_ref()
            );
            return Err(self.mistake(version.span(), cause));
        }
        toml::from_str(self.text).map_err(|error| self.explain(&error))
    }

    fn explain(&self, error: &toml::de::Error) -> Mistake {
        let plain =
            [("field", "key"), ("expected f64", "expected a number"), ("a sequence", "a list in square brackets")];
        let cause = plain.iter().fold(error.message().to_owned(), |cause, (term, word)| cause.replace(term, word));
        let mut mistake = self.mistake(error.span().unwrap_or_default(), cause);
        let line = mistake.line.and_then(|line| self.text.lines().nth(line - 1)).unwrap_or_default();
        if line.contains(['“', '”', '„', '‘', '’']) {
            mistake.cause += ". Use straight quotes (\"), not curly ones";
        }
        mistake
    }

    pub fn mistake(&self, span: Range<usize>, cause: impl Display) -> Mistake {
        Mistake::after(self.origin, &self.text.as_bytes()[..span.start.min(self.text.len())], cause)
    }

    pub fn name(&self, name: &Spanned<String>) -> Result<String> {
        let trimmed = name.get_ref().trim();
        if !(1..=LONGEST_NAME).contains(&trimmed.chars().count()) || trimmed.contains(char::is_control) {
            return Err(self.mistake(name.span(), format!("a name must be 1 to {LONGEST_NAME} characters on one line")));
        }
        Ok(trimmed.into())
    }

    /// Exactly `N` numbers, each within `range`.
    pub fn numbers<const N: usize>(&self, key: &str, list: &Numbers, range: RangeInclusive<f64>) -> Result<[f64; N]> {
        let numbers = <[f64; N]>::try_from(list.get_ref().as_slice()).map_err(|_| {
            let cause = format!("`{key}` needs {N} numbers and has {}. Decimals take a point", list.get_ref().len());
            self.mistake(list.span(), cause)
        })?;
        for number in numbers {
            self.check_range(key, number, list.span(), &range)?;
        }
        Ok(numbers)
    }

    /// A whole number, which may be written as `3` or as `3.0`.
    pub fn whole(&self, key: &str, number: f64, span: Range<usize>, range: RangeInclusive<f64>) -> Result<u32> {
        self.check_range(key, number, span.clone(), &range)?;
        if number.fract() != 0.0 {
            return Err(self.mistake(span, format!("`{key}` has {number}, but must be a whole number")));
        }
        Ok(number as u32)
    }

    fn check_range(&self, key: &str, number: f64, span: Range<usize>, range: &RangeInclusive<f64>) -> Result<()> {
        if range.contains(&number) {
            return Ok(());
        }
        let fault = if number < 0.0 && *range.start() >= 0.0 { "cannot be negative: it must" } else { "must" };
        let (least, most) = (range.start(), range.end());
        Err(self.mistake(span, format!("`{key}` has {number:?}, but {fault} be from {least} to {most}")))
    }
}
