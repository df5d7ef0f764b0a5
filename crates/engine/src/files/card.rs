//! Card files: one monument each.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::Path;

use nalgebra::{UnitQuaternion, Vector3};
use serde::Deserialize;
use serde::de::IgnoredAny;
use tableref_referee::uggtect::{Card, Part, Placement, Pose, find_defect, settle};
use toml::Spanned;

use super::document::{Document, Numbers, Result, VERSION};
use super::parts::{SIZES, find_part};
use super::text::{list, quoted, read_text};

/// Millimetres: beyond any table.
const POSITIONS: RangeInclusive<f64> = -10_000.0..=10_000.0;
const DEGREES: RangeInclusive<f64> = -3600.0..=3600.0;
/// The box's cards are worth 3 to 5, and house rules may differ.
const POINTS: RangeInclusive<f64> = 1.0..=100.0;
/// Millimetres: files are rounded to this.
const SAME_SIZE: f64 = 0.01;
/// With the cosine of the y angle under this, the x and z axes coincide and one angle serves for both.
const GIMBAL_LOCK: f64 = 1e-5;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CardFile {
    #[serde(default, rename = "version")]
    _version: IgnoredAny,
    name: Spanned<String>,
    points: Spanned<f64>,
    #[serde(default)]
    part: Vec<PlacementEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[part]] section")]
struct PlacementEntry {
    name: Spanned<String>,
    #[serde(alias = "center")]
    centre: Numbers,
    rotation: Numbers,
    /// The part's size when the card was written.
    size: Option<Numbers>,
}

/// Reads a card's file, and settles it to these parts.
pub fn read_card(path: &Path, parts: &[Part]) -> Result<Card> {
    parse_card(&path.display().to_string(), &read_text(path)?, parts)
}

/// `origin` names the text in messages. A card that was written for other sizes is settled again for `parts`.
pub fn parse_card(origin: &str, text: &str, parts: &[Part]) -> Result<Card> {
    let document = Document::new(origin, text);
    let file: CardFile = document.parse()?;
    let name = document.name(&file.name)?;
    let points = document.whole("points", *file.points.get_ref(), file.points.span(), POINTS)?;
    let mut placements: Vec<Placement> = Vec::new();
    let mut recorded = parts.to_vec();
    for entry in &file.part {
        let placement = entry.check(&document, parts)?;
        if placements.iter().any(|other| other.part == placement.part) {
            let cause = format!("the part `{}` is used twice. Each part has one place", entry.name.get_ref());
            return Err(document.mistake(entry.name.span(), cause));
        }
        if let Some(size) = &entry.size {
            recorded[placement.part].size = document.numbers::<3>("size", size, SIZES)?.into();
        }
        placements.push(placement);
    }
    if placements.is_empty() {
        return Err(document.mistake(file.name.span(), "this card has no parts. Add a [[part]] section for each"));
    }
    if let Some(defect) = find_defect(&recorded, &placements) {
        return Err(document.mistake(file.part[defect.placement].centre.span(), defect.cause));
    }
    if recorded.iter().zip(parts).any(|(then, now)| !same_size(&then.size, &now.size)) {
        placements = settle(&recorded, parts, &placements);
    }
    Ok(Card::new(&name, points, placements))
}

/// Sizes by index into the box's set.
pub type RecordedSizes = BTreeMap<usize, Vector3<f64>>;

/// The sizes that a card records for the box's parts. A text that is no card records none.
pub fn recorded_sizes(text: &str) -> RecordedSizes {
    let document = Document::new("", text);
    let parts = Part::default_set();
    let recorded = |entry: &PlacementEntry| {
        let size = document.numbers::<3>("size", entry.size.as_ref()?, SIZES).ok()?;
        Some((find_part(&parts, entry.name.get_ref())?, size.into()))
    };
    document.parse::<CardFile>().map(|file| file.part.iter().filter_map(recorded).collect()).unwrap_or_default()
}

pub fn same_size(one: &Vector3<f64>, other: &Vector3<f64>) -> bool {
    (one - other).amax() <= SAME_SIZE
}

impl PlacementEntry {
    fn check(&self, document: &Document, parts: &[Part]) -> Result<Placement> {
        let name = document.name(&self.name)?;
        let part = find_part(parts, &name).ok_or_else(|| {
            let known = parts.iter().map(|part| part.name.as_str()).collect::<Vec<_>>().join(", ");
            let cause = format!("unknown part `{name}`. The parts are {known}. For another set, give its parts file");
            document.mistake(self.name.span(), cause)
        })?;
        let centre = document.numbers::<3>("centre", &self.centre, POSITIONS)?;
        let [x, y, z] = document.numbers("rotation", &self.rotation, DEGREES)?.map(f64::to_radians);
        Ok(Placement { part, pose: Pose::from_parts(centre.into(), UnitQuaternion::from_euler_angles(x, y, z)) })
    }
}

/// Degrees about the fixed x, then y, then z axis. Unlike `euler_angles`, it is exact for a part laid on its side.
pub fn rotation_degrees(pose: &Pose) -> [f64; 3] {
    let m = pose.rotation.to_rotation_matrix().into_inner();
    let cos_y = m.m11.hypot(m.m21);
    let (x, z) =
        if cos_y < GIMBAL_LOCK { (0.0, (-m.m12).atan2(m.m22)) } else { (m.m32.atan2(m.m33), m.m21.atan2(m.m11)) };
    [x, (-m.m31).atan2(cos_y), z].map(f64::to_degrees)
}

/// A card's file, which records its parts' sizes.
pub fn card_text(card: &Card, parts: &[Part]) -> String {
    let mut text = format!("# A card for tableref. Lengths are millimetres and angles degrees.\nversion = {VERSION}\n");
    text += &format!("name = {}\npoints = {}\n", quoted(&card.name), card.points);
    for Placement { part, pose } in &card.placements {
        text += &format!(
            "\n[[part]]\nname = {}\ncentre = {}\nrotation = {}\nsize = {}\n",
            quoted(&parts[*part].name),
            list(pose.translation.vector.as_slice(), 2),
            list(&rotation_degrees(pose), 2),
            list(parts[*part].size.as_slice(), 2),
        );
    }
    text
}
