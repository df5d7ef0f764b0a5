//! Printed project cards. The large picture on one is one more view of a monument.

mod outline;
mod straighten;

pub use outline::find_card;
pub use straighten::straighten;
