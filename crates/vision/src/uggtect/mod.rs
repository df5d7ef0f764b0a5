//! Ugg-Tect: colour evidence, and the 3D pose of every part.
