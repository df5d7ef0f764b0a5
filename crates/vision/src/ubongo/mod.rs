//! Ubongo: finds and reads boards, and sees the tiles on and beside them.
