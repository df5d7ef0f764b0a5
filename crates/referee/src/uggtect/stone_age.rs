//! The gestures and words with which an ugg-tect would have a flaw mended.

use std::fmt;

use nalgebra::{Vector2, Vector3};

use super::{Flaw, FlawKind, Misplaced, Part, Pose};

/// Millimetres. A smaller share of an offset gets no order of its own.
const WORTH_AN_ORDER: f64 = 8.0;
/// Radians. A smaller turn of a part that must move anyway gets no order of its own.
const WORTH_A_TURN: f64 = 0.5;
/// Cosine. A turn that moves a part's up direction by less than 25 degrees is a turn on the spot.
const STAYS_UPRIGHT: f64 = 0.9;

/// Stone Age words, and what they mean.
type Phrase = (&'static str, &'static str);

const TAKE: Phrase = ("Ungungu", "take it");
const PUT_AWAY: Phrase = ("Ungungu Ungungu", "put it away");
const ROTATE: Phrase = ("Karungu", "rotate it");
const TILT: Phrase = ("Karungu Karungu", "tilt it");
const RAISE: Phrase = ("Konguku", "raise it");
const LOWER: Phrase = ("Konguku Konguku", "lower it");
const FRONT: Phrase = ("Manungu", "move it to the front");
const BACK: Phrase = ("Manungu Manungu", "move it to the back");
const STAND: Phrase = ("Akungu", "stand it up");
const LAY: Phrase = ("Akungu Akungu", "lay it flat");
const LEFT: Phrase = ("Kaghingu", "move it left");
const RIGHT: Phrase = ("Kaghingu Kaghingu", "move it right");

/// One thing for the ugg-tect to do and say. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Order {
    /// What it is about, such as "red triangle".
    pub subject: String,
    /// The gesture for that part. Colours that the box does not have have none.
    pub gesture: Option<&'static str>,
    /// Such as "Kaghingu Kaghingu".
    pub words: &'static str,
    /// Such as "move it right".
    pub meaning: &'static str,
}

impl fmt::Display for Order {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let gesture = self.gesture.map(|gesture| format!("{gesture}, ")).unwrap_or_default();
        write!(out, "{gesture}\"{}\" ({}: {})", self.words, self.subject, self.meaning)
    }
}

impl Flaw {
    /// The orders that would mend it, for workers who look across the table in the direction `forward`. The front is
    /// the side nearest to them.
    pub fn orders(&self, parts: &[Part], forward: Vector2<f64>) -> Vec<Order> {
        if self.kind == FlawKind::Mirrored {
            let meaning = "take it down, and build it with left and right changed over";
            return vec![Order { subject: "the whole monument".into(), gesture: None, words: PUT_AWAY.0, meaning }];
        }
        let forward = forward.try_normalize(1e-9).unwrap_or(Vector2::y());
        let orders = self.parts.iter().flat_map(|at_fault| {
            let part = &parts[at_fault.part];
            let phrases = phrases(self.kind, part, at_fault, forward).into_iter();
            phrases.map(|(words, meaning)| Order { subject: part.title(), gesture: gesture(part), words, meaning })
        });
        orders.collect()
    }
}

fn gesture(part: &Part) -> Option<&'static str> {
    Some(match part.colour.as_str() {
        "red" => "hands together above the head",
        "blue" => "clap hands on the thighs",
        "green" => "swing the hips",
        "white" => "stomp the feet",
        "grey" => "shrug the shoulders",
        "yellow" => "tilt the head sideways",
        _ => return None,
    })
}

fn phrases(kind: FlawKind, part: &Part, at_fault: &Misplaced, forward: Vector2<f64>) -> Vec<Phrase> {
    match (kind, at_fault.found, at_fault.wanted) {
        (_, _, None) => vec![PUT_AWAY],
        (FlawKind::Missing, ..) | (_, None, _) => vec![TAKE],
        (FlawKind::SlabSide, Some(found), _) if (found * Vector3::z()).z.abs() < 0.5 => {
            vec![(ROTATE.0, "rotate it until its other side shows")]
        }
        (FlawKind::SlabSide, ..) => vec![(TILT.0, "tilt it right over")],
        (FlawKind::Turned, Some(found), Some(wanted)) => vec![turn(part, &found, &wanted).unwrap_or(ROTATE)],
        (_, Some(found), Some(wanted)) => {
            // By its underside, so that standing a part up does not count as raising it.
            let underside = |pose: &Pose| pose.translation.vector.xy().push(-part.reach(pose, &-Vector3::z()));
            let turn = turn(part, &found, &wanted);
            turn.into_iter().chain(moves(underside(&wanted) - underside(&found), forward)).collect()
        }
    }
}

fn turn(part: &Part, found: &Pose, wanted: &Pose) -> Option<Phrase> {
    let turn = part.least_turn(&found.rotation, &wanted.rotation);
    let height = |pose: &Pose| part.reach(pose, &Vector3::z()) + part.reach(pose, &-Vector3::z());
    let is_square = |pose: &Pose| (0..3).any(|axis| (pose * Vector3::ith(axis, 1.0)).z.abs() > 0.99);
    (turn.angle() >= WORTH_A_TURN).then(|| match height(wanted) - height(found) {
        _ if (turn * Vector3::z()).z > STAYS_UPRIGHT => ROTATE,
        taller if is_square(wanted) && taller > WORTH_AN_ORDER => STAND,
        taller if is_square(wanted) && taller < -WORTH_AN_ORDER => LAY,
        _ => TILT,
    })
}

/// Up first and down last, so that the part clears the others on its way.
fn moves(way: Vector3<f64>, forward: Vector2<f64>) -> Vec<Phrase> {
    let (right, back) = (way.xy().perp(&forward), way.xy().dot(&forward));
    let shares = [(way.z, RAISE), (-right, LEFT), (right, RIGHT), (-back, FRONT), (back, BACK), (-way.z, LOWER)];
    let largest = shares.iter().map(|(share, _)| *share).fold(f64::MIN_POSITIVE, f64::max);
    shares.into_iter().filter(|(share, _)| *share >= largest.min(WORTH_AN_ORDER)).map(|(_, phrase)| phrase).collect()
}

#[cfg(test)]
mod tests {
    use std::f64::consts::{FRAC_PI_2, PI};

    use super::*;

    const RED: usize = 5;

    fn orders(
        kind: FlawKind,
        part: usize,
        found: Option<Pose>,
        wanted: Option<Pose>,
        forward: Vector2<f64>,
    ) -> Vec<Order> {
        Flaw { kind, parts: vec![Misplaced { part, found, wanted }] }.orders(&Part::default_set(), forward)
    }

    fn words(kind: FlawKind, part: usize, found: Option<Pose>, wanted: Option<Pose>) -> Vec<&'static str> {
        orders(kind, part, found, wanted, Vector2::y()).iter().map(|order| order.words).collect()
    }

    #[test]
    fn left_and_right_are_the_workers() {
        let (found, wanted) = (Some(Pose::translation(-24.0, 2.0, 15.0)), Some(Pose::translation(0.0, 0.0, 15.0)));
        let said = |forward| orders(FlawKind::Moved, RED, found, wanted, forward)[0].to_string();
        assert_eq!(
            said(Vector2::y()),
            "hands together above the head, \"Kaghingu Kaghingu\" (red triangle: move it right)"
        );
        assert!(said(-Vector2::y()).contains("\"Kaghingu\""));
        assert!(said(Vector2::x()).contains("\"Manungu Manungu\""));
    }

    #[test]
    fn each_kind_of_flaw_has_its_words() {
        let standing = Some(Pose::translation(0.0, 0.0, 30.0));
        let lying = |x, z, yaw| {
            Some(Pose::rotation(Vector3::z() * yaw) * Pose::new([x, 0.0, z].into(), Vector3::y() * FRAC_PI_2))
        };
        assert_eq!(words(FlawKind::Missing, 1, None, standing), ["Ungungu"]);
        assert_eq!(words(FlawKind::Extra, 1, standing, None), ["Ungungu Ungungu"]);
        assert_eq!(words(FlawKind::Turned, 1, lying(0.0, 10.0, 0.0), standing), ["Akungu"]);
        assert_eq!(words(FlawKind::Turned, 1, standing, lying(0.0, 10.0, 0.0)), ["Akungu Akungu"]);
        assert_eq!(words(FlawKind::Turned, 1, lying(0.0, 10.0, 0.0), lying(0.0, 10.0, 1.2)), ["Karungu"]);
        assert_eq!(
            words(FlawKind::Swapped, 1, standing, lying(-30.0, 70.0, 0.0)),
            ["Akungu Akungu", "Konguku", "Kaghingu"]
        );
        let (light_up, dark_up) = (Some(Pose::identity()), Some(Pose::rotation(Vector3::x() * PI)));
        assert_eq!(words(FlawKind::SlabSide, 0, light_up, dark_up), ["Karungu Karungu"]);
        let mirrored = Flaw { kind: FlawKind::Mirrored, parts: Vec::new() };
        assert_eq!(mirrored.orders(&Part::default_set(), Vector2::y())[0].words, "Ungungu Ungungu");
    }
}
