//! The wooden parts that a team builds with.

use nalgebra::Vector3;

/// The solid that a part is, in its own frame. The origin is the centre of its bounding box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PartShape {
    /// Any box.
    Column,
    /// A cylinder with its axis along z.
    Cylinder,
    /// A prism along y, with its base along x and its apex above the middle of the base.
    Triangle,
    /// A thin box whose +z face is light and whose -z face is dark.
    Slab,
}

/// One part of a set. A set is a slice of these, and a part is known by its index there.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    /// Unique within the set.
    pub name: String,
    /// The kind of solid.
    pub shape: PartShape,
    /// Extent along the part's own x, y and z.
    pub size: Vector3<f64>,
    /// A lower-case colour word. It is approximate, since paint differs from set to set.
    pub colour: String,
    /// The measured colour in sRGB, if the part was measured.
    pub paint: Option<[u8; 3]>,
}

impl Part {
    /// A part whose paint has not been measured.
    pub fn new(name: &str, shape: PartShape, size: [f64; 3], colour: &str) -> Self {
        Self { name: name.into(), shape, size: size.into(), colour: colour.into(), paint: None }
    }

    /// The six parts of the box, in assumed sizes.
    pub fn default_set() -> Vec<Self> {
        [
            ("grey", PartShape::Slab, [100.0, 70.0, 3.0]),
            ("yellow", PartShape::Column, [20.0, 20.0, 60.0]),
            ("green", PartShape::Column, [20.0, 20.0, 60.0]),
            ("blue", PartShape::Cylinder, [20.0, 20.0, 60.0]),
            ("white", PartShape::Cylinder, [20.0, 20.0, 60.0]),
            ("red", PartShape::Triangle, [60.0, 20.0, 30.0]),
        ]
        .map(|(name, shape, size)| Self::new(name, shape, size, name))
        .into()
    }
}
