//! The Ubongo commands.

pub mod scan;
pub mod solve;
