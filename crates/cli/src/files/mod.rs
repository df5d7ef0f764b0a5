//! The TOML files that people keep and edit: parts, cards, decks and cameras.

mod camera;
mod card;
mod deck;
mod document;
mod parts;
mod sizes;
#[cfg(test)]
mod tests;
mod text;

pub use camera::{camera_text, parse_camera, read_camera, read_camera_for};
pub use card::{card_text, parse_card, read_card, rotation_degrees};
pub use deck::read_deck;
pub use parts::{parse_parts, parts_text, read_parts};
pub use sizes::{SizeSource, SizedParts, folder_of, parts_path};
pub use text::decode_text;
