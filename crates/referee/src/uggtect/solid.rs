//! The geometry of a part: a convex solid, and how far it is from another.

use std::f64::consts::TAU;

use nalgebra::{Point3, Vector3};

use super::{Part, PartShape, Pose};

/// Flat sides that stand in for a cylinder. They stray from it by about 1% of its radius.
const CYLINDER_SIDES: usize = 20;

/// A part as a convex polyhedron, in its own frame.
#[derive(Clone, Debug)]
pub struct Solid {
    /// The corners.
    pub vertices: Vec<Point3<f64>>,
    /// The faces.
    pub faces: Vec<Face>,
    /// Each edge once.
    pub edges: Vec<Edge>,
}

/// A flat face of a [`Solid`].
#[derive(Clone, Debug)]
pub struct Face {
    /// Indices of its vertices, anticlockwise as seen from outside.
    pub corners: Vec<usize>,
    /// The outward unit normal.
    pub normal: Vector3<f64>,
}

/// Where two faces of a [`Solid`] meet.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    /// Indices of its vertices, in the order in which the first face has them.
    pub ends: [usize; 2],
    /// Indices of its faces.
    pub faces: [usize; 2],
    /// Between two sides of a cylinder, where the real part has no edge.
    pub smooth: bool,
}

/// The plane that parts two solids best.
#[derive(Clone, Copy, Debug)]
pub struct Separation {
    /// Millimetres between them, or minus the depth of their overlap. It never overstates.
    pub gap: f64,
    /// The plane's unit normal, from the first solid towards the second.
    pub normal: Vector3<f64>,
    /// The plane holds the points whose dot product with `normal` is this.
    pub offset: f64,
}

impl Solid {
    /// Every shape is a prism: `profile`, anticlockwise about `half`, swept from `-half` to `half`.
    fn prism(profile: &[Vector3<f64>], half: Vector3<f64>, round: bool) -> Self {
        let count = profile.len();
        let vertices: Vec<Point3<f64>> =
            [-half, half].iter().flat_map(|end| profile.iter().map(move |corner| (corner + end).into())).collect();
        let next = |corner: usize| (corner + 1) % count;
        let mut faces: Vec<Face> = (0..count)
            .map(|side| Face {
                corners: vec![side, next(side), next(side) + count, side + count],
                normal: (profile[next(side)] - profile[side]).cross(&half).normalize(),
            })
            .collect();
        faces.push(Face { corners: (0..count).rev().collect(), normal: -half.normalize() });
        faces.push(Face { corners: (count..2 * count).collect(), normal: half.normalize() });
        let edges = (0..count)
            .flat_map(|side| {
                [
                    Edge { ends: [side, next(side)], faces: [side, count], smooth: false },
                    Edge { ends: [next(side), next(side) + count], faces: [side, next(side)], smooth: round },
                    Edge { ends: [next(side) + count, side + count], faces: [side, count + 1], smooth: false },
                ]
            })
            .collect();
        Self { vertices, faces, edges }
    }
}

impl Part {
    /// The part as a polyhedron.
    pub fn solid(&self) -> Solid {
        let [x, y, z]: [f64; 3] = (self.size / 2.0).into();
        match self.shape {
            PartShape::Column | PartShape::Slab => {
                let profile = [(-x, -y), (x, -y), (x, y), (-x, y)].map(|(x, y)| Vector3::new(x, y, 0.0));
                Solid::prism(&profile, Vector3::z() * z, false)
            }
            PartShape::Triangle => {
                let profile = [(-x, -z), (0.0, z), (x, -z)].map(|(x, z)| Vector3::new(x, 0.0, z));
                Solid::prism(&profile, Vector3::y() * y, false)
            }
            PartShape::Cylinder => {
                let profile: [_; CYLINDER_SIDES] = std::array::from_fn(|side| {
                    let (sin, cos) = (TAU * side as f64 / CYLINDER_SIDES as f64).sin_cos();
                    Vector3::new(x * cos, y * sin, 0.0)
                });
                Solid::prism(&profile, Vector3::z() * z, true)
            }
        }
    }

    /// How far the posed part extends along a unit direction, measured from the table's origin.
    /// Its top is `reach(pose, z)` and its bottom `-reach(pose, -z)`.
    #[inline]
    pub fn reach(&self, pose: &Pose, direction: &Vector3<f64>) -> f64 {
        let own = pose.rotation.inverse_transform_vector(direction);
        pose.translation.vector.dot(direction) + self.reach_both_ways(&own)[0]
    }

    /// How far it extends from its centre along a unit direction of its own frame, and against it.
    #[inline]
    fn reach_both_ways(&self, own: &Vector3<f64>) -> [f64; 2] {
        let own = own.component_mul(&self.size) / 2.0;
        match self.shape {
            PartShape::Column | PartShape::Slab => [own.x.abs() + own.y.abs() + own.z.abs(); 2],
            PartShape::Cylinder => [own.xy().norm() + own.z.abs(); 2],
            PartShape::Triangle => [own.z, -own.z].map(|up| own.y.abs() + up.max(own.x.abs() - up)),
        }
    }

    /// The gap between this part and another, by the separating axis test.
    pub fn separation(&self, pose: &Pose, other: &Part, other_pose: &Pose) -> Separation {
        let mut best = Separation { gap: f64::NEG_INFINITY, normal: Vector3::z(), offset: 0.0 };
        let [own_from_table, other_from_table] =
            [pose, other_pose].map(|pose| pose.rotation.inverse().to_rotation_matrix());
        let mut try_axis = |axis: Vector3<f64>| {
            let Some(axis) = axis.try_normalize(1e-6) else { return };
            let (own, others) =
                (self.reach_both_ways(&(own_from_table * axis)), other.reach_both_ways(&(other_from_table * axis)));
            let centres = [pose, other_pose].map(|pose| pose.translation.vector.dot(&axis));
            for (way, sign) in [1.0, -1.0].into_iter().enumerate() {
                let (near, far) = (sign * centres[0] + own[way], sign * centres[1] - others[1 - way]);
                if far - near > best.gap {
                    best = Separation { gap: far - near, normal: axis * sign, offset: (near + far) / 2.0 };
                }
            }
        };
        let on_other = other.nearest_point(other_pose, &pose.translation.vector.into());
        let on_self = self.nearest_point(pose, &on_other);
        let on_other = other.nearest_point(other_pose, &on_self);
        try_axis(on_other - on_self);
        self.face_normals(pose, &on_other).for_each(&mut try_axis);
        other.face_normals(other_pose, &on_self).for_each(&mut try_axis);
        for edge in self.edge_directions(pose) {
            other.edge_directions(other_pose).for_each(|other_edge| try_axis(edge.cross(&other_edge)));
        }
        best
    }

    /// The nearest point of a cylinder, or of any other part's bounding box.
    fn nearest_point(&self, pose: &Pose, to: &Point3<f64>) -> Point3<f64> {
        let (mut own, half) = (pose.inverse_transform_point(to).coords, self.size / 2.0);
        if self.shape == PartShape::Cylinder {
            own = own.xy().cap_magnitude(half.x).push(own.z);
        }
        pose * Point3::from(own.sup(&-half).inf(&half))
    }

    /// Of a cylinder's endless side normals, only the one `towards` a point is given.
    fn face_normals(&self, pose: &Pose, towards: &Point3<f64>) -> impl Iterator<Item = Vector3<f64>> + use<> {
        let (x, y, z) = (Vector3::x(), Vector3::y(), Vector3::z());
        let (run, rise) = (self.size.x / 2.0, self.size.z);
        let (normals, count) = match self.shape {
            PartShape::Column | PartShape::Slab => ([x, y, z, z], 3),
            PartShape::Cylinder => ([z, pose.inverse_transform_point(towards).coords.xy().push(0.0), z, z], 2),
            PartShape::Triangle => ([y, z, x * rise + z * run, z * run - x * rise], 4),
        };
        let rotation = pose.rotation;
        normals.into_iter().take(count).map(move |normal| rotation * normal)
    }

    fn edge_directions(&self, pose: &Pose) -> impl Iterator<Item = Vector3<f64>> + use<> {
        let (x, y, z) = (Vector3::x(), Vector3::y(), Vector3::z());
        let (run, rise) = (self.size.x / 2.0, self.size.z);
        let (edges, count) = match self.shape {
            PartShape::Column | PartShape::Slab => ([x, y, z, z], 3),
            PartShape::Cylinder => ([z; 4], 1),
            PartShape::Triangle => ([x, y, x * run + z * rise, x * run - z * rise], 4),
        };
        let rotation = pose.rotation;
        edges.into_iter().take(count).map(move |edge| rotation * edge)
    }
}
