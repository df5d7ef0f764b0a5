//! Draws a monument as it was found, and where its faulty parts belong.

use nalgebra::{Point2, Point3, Vector2, Vector3};
use tableref_referee::uggtect::{Direction, Flaw, Part, Placement, Pose, Viewpoint};

use super::Monument;
use crate::draw::{self, DOUBT, FAULT, GOOD, PLAIN};
use crate::{Image, Result};

/// Millimetres. Lines are drawn in steps this long, so that they bend with the lens and can be hidden in part.
const STEP_MM: f64 = 2.0;
/// Millimetres. A point is hidden only by a part that its line of sight passes this deep into.
const GRAZING_MM: f64 = 0.7;
/// The length of the arrow that shows from where to look.
const ARROW_MM: f64 = 70.0;

impl Monument {
    /// Outlines each part on its photo. A faulty one is red, with an arrow to a dashed outline where it belongs.
    pub fn draw(&self, photo: &mut Image, parts: &[Part], flaws: &[Flaw]) -> Result<()> {
        let at_fault: Vec<_> = flaws.iter().flat_map(|flaw| &flaw.parts).collect();
        let all = self.placements();
        for (index, placement) in all.iter().enumerate() {
            let is_faulty = at_fault
                .iter()
                .any(|one| one.found.is_some_and(|found| found.translation == placement.pose.translation));
            let ink = if is_faulty {
                FAULT
            } else if index < self.parts.len() {
                GOOD
            } else {
                PLAIN
            };
            let others = [&all[..index], &all[index + 1..]].concat();
            draw::lines(photo, &self.outline(parts, placement, &others, false), ink)?;
        }
        for one in at_fault {
            let Some(wanted) = one.wanted else { continue };
            draw::lines(photo, &self.outline(parts, &Placement { part: one.part, pose: wanted }, &[], true), DOUBT)?;
            let centre = |pose: Pose| self.pixel(&pose.translation.vector.into());
            if let Some(from) = one.found.map(centre).filter(|from| (from - centre(wanted)).norm() > 8.0) {
                draw::arrow(photo, from, centre(wanted), DOUBT)?;
            }
        }
        Ok(())
    }

    /// Draws an arrow that points at the monument from the side to look from.
    pub fn draw_look(&self, photo: &mut Image, parts: &[Part], look: Viewpoint, forward: Vector2<f64>) -> Result<()> {
        let right = Vector2::new(forward.y, -forward.x);
        let side = match look.side {
            Direction::Left => -right,
            Direction::Right => right,
            Direction::Back => forward,
            _ => -forward,
        };
        let (way, placements) = (side.push(0.0), || self.parts.iter().map(|found| found.placement));
        let middle =
            placements().map(|one| one.pose.translation.vector).sum::<Vector3<f64>>() / self.parts.len().max(1) as f64;
        let reach =
            placements().map(|one| parts[one.part].reach(&one.pose, &way) - middle.dot(&way)).fold(0.0, f64::max);
        let (tip, slope) = (Point3::from(middle + way * (reach + ARROW_MM / 4.0)), if look.is_low { 0.0 } else { 0.7 });
        draw::arrow(photo, self.pixel(&(tip + side.push(slope).normalize() * ARROW_MM)), self.pixel(&tip), DOUBT)
    }

    /// Writes lines of text in the photo's corner, in the colour of a verdict.
    pub fn caption(photo: &mut Image, verdict: tableref_referee::Verdict, lines: &[String]) -> Result<()> {
        use tableref_referee::Verdict::{Invalid, Unsure, Valid};
        draw::caption(
            photo,
            lines,
            match verdict {
                Valid => GOOD,
                Invalid => FAULT,
                Unsure => DOUBT,
            },
        )
    }

    fn outline(
        &self,
        parts: &[Part],
        placement: &Placement,
        others: &[Placement],
        dashed: bool,
    ) -> Vec<Vec<Point2<f64>>> {
        let eye = self.camera.camera_from_table.unwrap_or_default().inverse_transform_point(&Point3::origin());
        let (solid, own_eye) = (parts[placement.part].solid(), placement.pose.inverse_transform_point(&eye));
        let others: Vec<_> = others.iter().map(|other| (parts[other.part].solid(), other.pose.inverse())).collect();
        let is_hidden = |point: &Point3<f64>| {
            others.iter().any(|(solid, own_from_table)| {
                let (from, to) = (own_from_table * eye, own_from_table * point);
                // The stretch of the line of sight that is behind every face.
                let inside = solid.faces.iter().fold(Vector2::new(0.0, 1.0), |stretch: Vector2<f64>, face| {
                    let height = face.normal.dot(&(from - solid.vertices[face.corners[0]])) + GRAZING_MM;
                    let closing = face.normal.dot(&(from - to));
                    if closing > 0.0 {
                        Vector2::new(stretch.x.max(height / closing), stretch.y)
                    } else {
                        Vector2::new(stretch.x, stretch.y.min(height / closing.min(-1e-12)))
                    }
                });
                inside.x < inside.y
            })
        };
        let mut runs = Vec::new();
        for edge in &solid.edges {
            let [first, second] =
                edge.faces.map(|face| solid.faces[face].normal.dot(&(own_eye - solid.vertices[edge.ends[0]])) > 0.0);
            if first != second || (first && !edge.smooth) {
                let [from, to] = edge.ends.map(|end| placement.pose * solid.vertices[end]);
                let steps = ((to - from).norm() / STEP_MM).ceil() as usize;
                let points: Vec<_> =
                    (0..=steps).map(|step| (step, from.lerp(&to, step as f64 / steps.max(1) as f64))).collect();
                let shown = points.split(|(step, point)| is_hidden(point) || (dashed && step % 4 == 3));
                runs.extend(
                    shown
                        .filter(|run| run.len() > 1)
                        .map(|run| run.iter().map(|(_, point)| self.pixel(point)).collect()),
                );
            }
        }
        runs
    }
}
