//! Gravity: whether a monument can exist and stay up, and how its parts come to rest.

mod balance;
mod body;
mod cone;
mod defect;
mod gravity;
mod meeting;
mod settle;
#[cfg(test)]
mod tests;
mod tidy;

pub use balance::{Margin, stands, withstands};
pub use body::{Body, bodies};
pub use defect::{Defect, find_defect};
pub use gravity::drop_in_order;
use meeting::Meeting;
pub use settle::settle;
pub use tidy::{centred, tidy};
