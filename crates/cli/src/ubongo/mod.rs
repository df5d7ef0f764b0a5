//! The Ubongo commands.

pub mod judge;
pub mod replay;
pub mod scan;
pub mod solve;
