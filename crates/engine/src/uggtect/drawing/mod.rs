//! Pictures of cards: as SVG, and as a scene that the page can turn.

mod card;
mod scene;
mod sheet;
mod view;

pub use card::card_svg;
pub use scene::{Scene, ink};
pub use sheet::sheet_html;

/// Text made safe to stand in SVG or HTML.
fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
