//! A part's solid, moved to where the part is.

use nalgebra::{Point3, Vector3};

use crate::uggtect::{Face, Part, PartShape, Placement, Pose};

/// A convex polyhedron in the table's frame, with its weight.
#[derive(Clone, Debug)]
pub struct Body {
    pub vertices: Vec<Point3<f64>>,
    pub faces: Vec<Face>,
    pub edges: Vec<[usize; 2]>,
    /// Of the edges, each once.
    pub directions: Vec<Vector3<f64>>,
    /// Stands for the weight, since wood and cardboard are about equally dense.
    pub volume: f64,
    pub centre_of_mass: Point3<f64>,
    /// No point is further from the part's centre.
    pub reach: f64,
    /// A cylinder's axis and radius.
    pub round: Option<(Vector3<f64>, f64)>,
}

pub fn bodies(parts: &[Part], placements: &[Placement]) -> Vec<Body> {
    placements.iter().map(|placement| Body::new(&parts[placement.part], &placement.pose)).collect()
}

impl Body {
    pub fn new(part: &Part, pose: &Pose) -> Self {
        let mut solid = part.solid();
        solid.vertices.iter_mut().for_each(|vertex| *vertex = pose * *vertex);
        solid.faces.iter_mut().for_each(|face| face.normal = pose * face.normal);
        let mut directions: Vec<Vector3<f64>> = Vec::new();
        for edge in &solid.edges {
            let direction = (solid.vertices[edge.ends[1]] - solid.vertices[edge.ends[0]]).normalize();
            if directions.iter().all(|known| known.dot(&direction).abs() < 1.0 - 1e-9) {
                directions.push(direction);
            }
        }
        let (filled, weight_height) = match part.shape {
            PartShape::Column | PartShape::Slab => (1.0, 0.0),
            PartShape::Cylinder => (std::f64::consts::FRAC_PI_4, 0.0),
            PartShape::Triangle => (0.5, -part.size.z / 6.0),
        };
        Self {
            edges: solid.edges.iter().map(|edge| edge.ends).collect(),
            vertices: solid.vertices,
            faces: solid.faces,
            directions,
            volume: filled * part.size.product(),
            centre_of_mass: pose * Point3::new(0.0, 0.0, weight_height),
            reach: part.size.norm() / 2.0,
            round: (part.shape == PartShape::Cylinder).then(|| (pose * Vector3::z(), part.size.x / 2.0)),
        }
    }

    /// The least and the most that it extends along `axis`.
    pub fn span(&self, axis: &Vector3<f64>) -> (f64, f64) {
        let along = self.vertices.iter().map(|vertex| vertex.coords.dot(axis));
        along.fold((f64::MAX, f64::MIN), |(low, high), at| (low.min(at), high.max(at)))
    }

    pub fn bottom(&self) -> f64 {
        self.span(&Vector3::z()).0
    }

    /// Whether it lies squarely on a face, or on its round side.
    pub fn is_level(&self) -> bool {
        self.round.is_some_and(|(axis, _)| axis.z.abs() < 1e-6)
            || self.faces.iter().any(|face| face.normal.z < 1e-9 - 1.0)
    }

    /// False only if the two are more than `gap` apart. It saves the exact test.
    pub fn is_near(&self, other: &Self, gap: f64) -> bool {
        (0..3).all(|axis| self.gap_along(other, axis) <= gap)
    }

    /// False only if neither is over the other.
    pub fn may_overhang(&self, other: &Self) -> bool {
        (0..2).all(|axis| self.gap_along(other, axis) < 0.0)
    }

    fn gap_along(&self, other: &Self, axis: usize) -> f64 {
        let axis = Vector3::ith(axis, 1.0);
        let (own, others) = (self.span(&axis), other.span(&axis));
        (own.0 - others.1).max(others.0 - own.1)
    }

    /// Where the stretch from `start` to `start + run` enters and leaves the body grown by `grown`, as shares of it.
    pub fn crossing(&self, start: &Point3<f64>, run: &Vector3<f64>, grown: f64) -> Option<(f64, f64)> {
        let (mut enter, mut leave) = (0.0f64, 1.0f64);
        for face in &self.faces {
            let outside = face.normal.dot(&(start - self.vertices[face.corners[0]])) - grown;
            match face.normal.dot(run) {
                speed if speed > 1e-9 => leave = leave.min(-outside / speed),
                speed if speed < -1e-9 => enter = enter.max(-outside / speed),
                _ if outside > 0.0 => return None,
                _ => {}
            }
            if enter > leave {
                return None;
            }
        }
        Some((enter, leave))
    }
}
