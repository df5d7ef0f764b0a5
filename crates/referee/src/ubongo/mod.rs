//! Ubongo: shapes, exact cover, judging a cover, rounds and gems.
