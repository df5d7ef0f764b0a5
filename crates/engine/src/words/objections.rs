//! Why a request is refused, whatever the game.

use std::fmt;

use super::{Text, Worded, text};

/// A refusal that is not one of a game's rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each has its sentence")]
pub enum Objection {
    NoGame,
    OtherGame,
    NoSuchGame,
    OtherSource,
    Ended,
    NotTheLatestStep,
    NotForThisLink,
    OnlyAtTheTable,
    NoKey,
    Secret,
    NoPicture,
    NoSuchCamera,
    SameCamera,
    PhoneNotChosen,
    OtherPhone,
    TooDark,
    NotFilmed,
    NothingToReport,
    FaceDown,
    ChangeNotSaved,
    GreyPhoto,
    VideoTooLarge,
    NoRoomForVideo,
    VideoGone,
    Busy,
    TooSlow,
    Failed,
}

impl Worded for Objection {
    fn words(&self) -> Text {
        match self {
            Self::NoGame => text!("No game is being played.", "Es wird gerade nicht gespielt."),
            Self::OtherGame => text!("That was meant for another game.", "Das galt einem anderen Spiel."),
            Self::NoSuchGame => text!("There is no such game.", "Dieses Spiel gibt es nicht."),
            Self::OtherSource => text!(
                "This game was played from another video or camera. Start tableref with that as its --source.",
                "Dieses Spiel lief mit einem anderen Video oder einer Kamera. Starte tableref damit als --source."
            ),
            Self::Ended => text!(
                "The game has been ended. Press Play on first.",
                "Das Spiel ist beendet. Drück erst Weiterspielen."
            ),
            Self::NotTheLatestStep => text!(
                "Something else has happened since. Look again at what the button would do.",
                "Inzwischen ist etwas anderes passiert. Schau noch einmal, was der Knopf tut."
            ),
            Self::NotForThisLink => text!("This link is not meant for that.", "Dafür ist dieser Link nicht gedacht."),
            Self::OnlyAtTheTable => {
                text!("That is done on the referee's own screen.", "Das geht nur am Bildschirm des Schiris.")
            }
            Self::NoKey => {
                text!("Scan the QR code on the referee's screen.", "Scanne den QR-Code am Bildschirm des Schiris.")
            }
            Self::Secret => {
                text!("Only that team's ugg-tect may see this.", "Das darf nur der Ugg-Tect dieses Teams sehen.")
            }
            Self::NoPicture => text!(
                "The camera has no picture. Mend that, or use a photo.",
                "Die Kamera hat kein Bild. Bring das in Ordnung, oder nimm ein Foto."
            ),
            Self::NoSuchCamera => text!(
                "That is no camera. A stream's address starts with http:// or rtsp://.",
                "Das ist keine Kamera. Die Adresse eines Videos beginnt mit http:// oder rtsp://."
            ),
            Self::SameCamera => text!(
                "That is the main camera already. Choose another.",
                "Das ist schon die Hauptkamera. Wähl eine andere."
            ),
            Self::PhoneNotChosen => text!(
                "Another camera is in use. Choose the phone on the referee's Camera screen.",
                "Eine andere Kamera ist in Gebrauch. Wähl das Handy beim Schiri unter Kamera."
            ),
            Self::OtherPhone => {
                text!(
                    "Another phone is the camera. To use both, add a second camera on the referee's Camera screen.",
                    "Ein anderes Handy ist die Kamera. Für beide füg beim Schiri unter Kamera eine zweite Kamera hinzu."
                )
            }
            Self::TooDark => text!("It is too dark. Switch on more light.", "Es ist zu dunkel. Macht mehr Licht."),
            Self::NotFilmed => text!("No video was recorded at this moment.", "Von diesem Moment gibt es kein Video."),
            Self::NothingToReport => text!(
                "This call cannot be reported, since its frame or its card was not kept.",
                "Diese Wertung lässt sich nicht melden, weil ihr Bild oder ihre Karte fehlt."
            ),
            Self::FaceDown => text!(
                "This card lies face down. Report it once the game is over.",
                "Diese Karte liegt verdeckt. Melde sie, wenn das Spiel vorbei ist."
            ),
            Self::ChangeNotSaved => text!(
                "The change could not be saved. Check the free space, and try again.",
                "Die Änderung ließ sich nicht speichern. Prüf den freien Platz, und versuch es noch einmal."
            ),
            Self::GreyPhoto => text!(
                "A photo is grey, and colour is needed to tell the parts apart.",
                "Ein Foto ist grau, und ohne Farbe sind die Teile nicht zu unterscheiden."
            ),
            Self::VideoTooLarge => text!(
                "The video is over 2 GB. Cut it shorter, or save a smaller copy.",
                "Das Video ist größer als 2 GB. Kürz es, oder speichere eine kleinere Kopie."
            ),
            Self::NoRoomForVideo => text!(
                "The referee's disk has no room for the video. Make some, and send it again.",
                "Auf der Festplatte des Schiris ist kein Platz für das Video. Schaff Platz, und schick es noch einmal."
            ),
            Self::VideoGone => text!(
                "The referee no longer has this video. Choose it again.",
                "Der Schiri hat dieses Video nicht mehr. Wähl es noch einmal."
            ),
            Self::Busy => text!(
                "The referee is busy. Try again in a moment.",
                "Der Schiri ist beschäftigt. Versuch es gleich noch einmal."
            ),
            Self::TooSlow => text!(
                "The request took too long to arrive. Try again.",
                "Die Anfrage hat zu lange gebraucht. Versuch es noch einmal."
            ),
            Self::Failed => text!(
                "The referee failed at this. The game goes on.",
                "Das hat der Schiri nicht geschafft. Das Spiel geht weiter."
            ),
        }
    }
}

impl fmt::Display for Objection {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.words().fmt(out)
    }
}

impl std::error::Error for Objection {}

/// A mistake in a file, or the system's own complaint, is in English only.
impl Worded for anyhow::Error {
    fn words(&self) -> Text {
        let camera = match self.downcast_ref() {
            Some(tableref_vision::Error::Camera(trouble)) => Some(trouble.words()),
            _ => None,
        };
        let own = camera.or(self.downcast_ref().map(Objection::words)).or(self.downcast_ref::<Text>().cloned());
        let en = format!("{self:#}");
        Text { de: own.map_or_else(|| en.clone(), |own| own.de), en }
    }
}
