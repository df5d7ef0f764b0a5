//! What is said about decks, and printed on cards.

use crate::words::{Text, Worded, text};

/// Why a card or a deck cannot be used, taught or saved.
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "each has its sentence")]
pub enum Lack {
    UnknownCard,
    NoSuchDeck,
    EmptyDeck,
    NoMonument,
    NoPrint,
    NoFaces,
    NoParts,
    NoName,
    NoSizes,
}

impl Worded for Lack {
    fn words(&self) -> Text {
        match self {
            Self::UnknownCard => text!("The referee does not know this card.", "Der Schiri kennt diese Karte nicht."),
            Self::NoSuchDeck => text!("There is no such deck.", "Diesen Stapel gibt es nicht."),
            Self::EmptyDeck => text!("This deck has no cards yet.", "Dieser Stapel hat noch keine Karten."),
            Self::NoMonument => text!(
                "No monument is in view. Bring it nearer, into good light, and try again.",
                "Kein Bauwerk zu sehen. Hol es näher und ins Licht, und versuch es noch einmal."
            ),
            Self::NoPrint => text!(
                "I cannot read the card. Bring it nearer, into even light, with all four corners in the picture.",
                "Ich kann die Karte nicht lesen. Hol sie näher und in gleichmäßiges Licht, mit allen vier Ecken im Bild."
            ),
            Self::NoFaces => text!(
                "The deck has no photos of its cards, so none could be recognised. Teach the cards by showing them, or put NAME.jpg beside each NAME.toml.",
                "Der Stapel hat keine Fotos seiner Karten, also wäre keine zu erkennen. Lern die Karten durch Zeigen an."
            ),
            Self::NoParts => text!("Put at least one part on the table.", "Stell mindestens ein Teil auf den Tisch."),
            Self::NoName => text!("Give the card a name.", "Gib der Karte einen Namen."),
            Self::NoSizes => text!("Fill in every size first", "Trag zuerst alle Maße ein"),
        }
    }
}

/// The words on decks, cards and their sheet.
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "each has its words")]
pub enum Print {
    MadeDeck,
    Points,
    From,
    Above,
    Front,
    HowToPrint,
}

impl Worded for Print {
    fn words(&self) -> Text {
        match self {
            Self::MadeDeck => text!("Made for your parts", "Für eure Teile gemacht"),
            Self::Points => text!("points", "Punkte"),
            Self::From => text!("From", "Von"),
            Self::Above => text!("above", "oben"),
            Self::Front => text!("front", "vorn"),
            Self::HowToPrint => text!(
                "Print this page in colour, on paper too thick to see through, and cut along the dashed lines.",
                "Druck diese Seite in Farbe auf Papier, das nicht durchscheint, und schneide an den Strichlinien."
            ),
        }
    }
}

/// A new card has the name of another.
pub fn card_is_taken(name: &str) -> Text {
    text!(
        "This deck has a card named {name} already. Choose another name, or mend that card.",
        "In diesem Stapel heißt schon eine Karte {name}. Nimm einen anderen Namen, oder ändere jene Karte."
    )
}

/// Cards that do not stand. Settling cannot save a beam whose posts are now of different heights.
pub fn falling(cards: &[String]) -> Option<Text> {
    let names = Some(cards.join(", ")).filter(|names| !names.is_empty())?;
    Some(text!(
        "With these parts, these would fall over, and so are not dealt: {names}. Mend or remove them.",
        "Mit diesen Teilen würden sie umfallen und werden nicht ausgeteilt: {names}. Ändere oder entferne sie."
    ))
}
