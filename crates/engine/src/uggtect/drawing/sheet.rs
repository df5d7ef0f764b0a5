//! A deck laid out to print and cut.

use tableref_referee::uggtect::{Card, Part};

use super::{card_svg, escaped};
use crate::words::uggtect::Print;
use crate::words::{Language, Worded};

/// Three rows of three cards of 60 x 84 mm fit both A4 and Letter.
const CARDS_PER_PAGE: usize = 9;

const STYLE: &str = "@page { margin: 10mm }
body { margin: 0; font: 16px sans-serif; print-color-adjust: exact; -webkit-print-color-adjust: exact }
p { text-align: center }
section { display: grid; grid-template-columns: repeat(3, 60mm); justify-content: center; margin-bottom: 8mm }
section + section { break-before: page }
svg { display: block; width: 60mm; height: 84mm; outline: 0.2mm dashed #888; outline-offset: -0.1mm }
@media print { p { display: none } section { margin: 0 } }";

/// A page that needs no other file.
pub fn sheet_html(title: &str, deck: &[Card], parts: &[Part], language: Language) -> String {
    let page = |cards: &[Card]| {
        let cards: String = cards.iter().map(|card| card_svg(card, parts, language) + "\n").collect();
        format!("<section>\n{cards}</section>\n")
    };
    format!(
        "<!doctype html>\n<html lang='{}'><meta charset='utf-8'><title>{}</title>\n<style>{STYLE}</style>\n\
         <p>{}</p>\n{}</html>\n",
        language.tag(),
        escaped(title),
        Print::HowToPrint.words().of(language),
        deck.chunks(CARDS_PER_PAGE).map(page).collect::<String>()
    )
}
