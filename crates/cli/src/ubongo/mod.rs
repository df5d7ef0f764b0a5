//! The Ubongo commands.

pub mod judge;
pub mod live;
pub mod replay;
mod rounds;
pub mod scan;
pub mod solve;
