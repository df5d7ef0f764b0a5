//! The TOML files that people keep and edit: parts, cards, decks and cameras.

mod bundle;
mod camera;
mod card;
mod deck;
mod deck_folder;
mod document;
mod faces;
mod parts;
pub mod save;
mod sizes;
#[cfg(test)]
mod tests;
mod text;

pub use bundle::Bundle;
pub use camera::{camera_text, parse_camera, read_camera, read_camera_for};
pub use card::{card_text, parse_card, read_card, rotation_degrees};
pub use deck::{read_deck, toml_files};
pub use deck_folder::{card_file_name, clear_deck, write_deck};
pub use document::Mistake;
pub use faces::{photos_of, read_faces};
pub use parts::{parse_parts, parts_text, read_parts};
pub use sizes::{SizeSource, SizedParts, folder_of, parts_path};
pub use text::decode_text;
