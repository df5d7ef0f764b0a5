//! Films of a monument: from a turntable, a walk round it, or the building itself.

mod memory;
mod reel;

pub use memory::recall;
pub use reel::Reel;
