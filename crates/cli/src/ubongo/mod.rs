//! The Ubongo commands.
