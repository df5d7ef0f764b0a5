//! Parts files: the set that a team builds with.

use std::ops::RangeInclusive;
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;
use tableref_referee::uggtect::{Part, PartShape};
use toml::Spanned;

use super::document::{Document, Numbers, Result, VERSION};
use super::text::{list, plain_word, quoted, read_text};

/// Ten times the box's set. It bounds every search over parts.
const MAX_PARTS: usize = 64;
/// Millimetres, from thin card to the width of a table.
pub const SIZES: RangeInclusive<f64> = 0.1..=1000.0;
const SHAPES: [(&str, PartShape); 4] = [
    ("column", PartShape::Column),
    ("cylinder", PartShape::Cylinder),
    ("triangle", PartShape::Triangle),
    ("slab", PartShape::Slab),
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PartsFile {
    #[serde(default, rename = "version")]
    _version: IgnoredAny,
    #[serde(default)]
    part: Vec<PartEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[part]] section")]
struct PartEntry {
    name: Spanned<String>,
    shape: Spanned<String>,
    size: Numbers,
    #[serde(alias = "color")]
    colour: Option<Spanned<String>>,
    paint: Option<Numbers>,
}

/// With no file, the six parts of the box.
pub fn read_parts(path: Option<&Path>) -> Result<Vec<Part>> {
    let Some(path) = path else { return Ok(Part::default_set()) };
    parse_parts(&path.display().to_string(), &read_text(path)?)
}

/// `origin` names the text in messages.
pub fn parse_parts(origin: &str, text: &str) -> Result<Vec<Part>> {
    let document = Document::new(origin, text);
    let file: PartsFile = document.parse()?;
    if let Some(entry) = file.part.get(MAX_PARTS) {
        return Err(document.mistake(entry.name.span(), format!("a set may have at most {MAX_PARTS} parts")));
    }
    let mut parts = Vec::new();
    for entry in &file.part {
        let part = entry.check(&document)?;
        if find_part(&parts, &part.name).is_some() {
            let cause = format!("two parts are named `{}`. Give each its own `name`, and a `colour`", part.name);
            return Err(document.mistake(entry.name.span(), cause));
        }
        parts.push(part);
    }
    if parts.is_empty() {
        return Err(document.mistake(0..0, "there are no parts. Add a [[part]] section for each"));
    }
    Ok(parts)
}

/// Names match however they are capitalised.
pub fn find_part(parts: &[Part], name: &str) -> Option<usize> {
    parts.iter().position(|part| plain_word(&part.name) == plain_word(name))
}

impl PartEntry {
    fn check(&self, document: &Document) -> Result<Part> {
        let word = plain_word(self.shape.get_ref());
        let &(_, shape) = SHAPES.iter().find(|(known, _)| *known == word).ok_or_else(|| {
            let known = SHAPES.map(|(known, _)| known).join(", ");
            document.mistake(self.shape.span(), format!("unknown shape `{word}`. The shapes are {known}"))
        })?;
        let colour = plain_word(&document.name(self.colour.as_ref().unwrap_or(&self.name))?);
        // A part that is named by its colour gets that word's one spelling, so reports do not depend on the typing.
        let name = Some(document.name(&self.name)?).filter(|name| plain_word(name) != colour);
        let size = document.numbers("size", &self.size, SIZES)?;
        let mut part = Part::new(name.as_ref().unwrap_or(&colour), shape, size, &colour);
        if let Some(paint) = &self.paint {
            part.paint = Some(document.numbers("paint", paint, 0.0..=255.0)?.map(|level| level.round() as u8));
        }
        Ok(part)
    }
}

/// A set's file.
pub fn parts_text(parts: &[Part]) -> String {
    let mut text = format!("# Parts for tableref. Sizes are millimetres.\nversion = {VERSION}\n");
    for part in parts {
        let shape = SHAPES.iter().find(|(_, shape)| *shape == part.shape).map_or("", |(word, _)| word);
        text += &format!("\n[[part]]\nname = {}\nshape = {}\n", quoted(&part.name), quoted(shape));
        text += &format!("size = {}\n", list(part.size.as_slice(), 2));
        if part.colour != part.name {
            text += &format!("colour = {}\n", quoted(&part.colour));
        }
        if let Some(paint) = part.paint {
            text += &format!("paint = {paint:?}\n");
        }
    }
    text
}
