//! What is said about the camera and its calibration. Vision has the English, which the terminal prints too.

use tableref_vision::calibration::{Advice, Calibration, Obstacle};
use tableref_vision::source::CameraTrouble;

use super::{Text, Worded, text};

impl Worded for CameraTrouble {
    fn words(&self) -> Text {
        let de = match self {
            Self::Starting => "Die Kamera startet.",
            Self::NonePresent => "Keine Kamera gefunden. Schließ eine an, oder nimm ein Handy als Kamera.",
            Self::NotFound(name) => {
                &format!("Die Kamera „{name}“ wurde nicht gefunden. Schließ sie an, oder wähl eine andere.")
            }
            Self::NoPermission if cfg!(target_os = "linux") => {
                "Dieses Programm darf die Kamera nicht benutzen. Tritt der Gruppe `video` bei (sudo usermod -aG video \
                 $USER), und melde dich neu an."
            }
            Self::NoPermission => {
                "Dieses Programm darf die Kamera nicht benutzen. Erlaube es in den Einstellungen unter Datenschutz, \
                 Kamera, und starte tableref neu."
            }
            Self::Busy => "Ein anderes Programm benutzt die Kamera, etwa ein Videoanruf. Schließ es.",
            Self::Unplugged => "Die Kamera wurde abgezogen. Steck sie wieder ein.",
            Self::Stalled => "Die Kamera schickt keine Bilder mehr. Prüf das Kabel, oder steck sie neu ein.",
            Self::Corrupt => {
                "Die Bilder der Kamera kommen beschädigt an. Nimm ein anderes Kabel oder einen anderen Anschluss."
            }
            Self::NoStream => {
                "Von dieser Adresse kommt kein Video. Läuft die App, ist das Handy im selben WLAN, und ist es die \
                 Adresse des Videos? Sie endet oft auf /video."
            }
            Self::LoginRefused => {
                "Die Kamera lehnt diese Anmeldung ab. Gib die Adresse als rtsp://NAME:PASSWORT@... an, oder ebenso mit http."
            }
            Self::PhoneAway => {
                "Vom Handy kommt kein Bild. Entsperr es, lass seine Kameraseite offen, und prüf das WLAN."
            }
            Self::Failed(cause) => {
                &format!("Die Kamera geht nicht ({cause}). Steck sie neu ein, oder wähl eine andere.")
            }
        };
        Text { en: self.to_string(), de: de.into() }
    }
}

impl Worded for Obstacle {
    fn words(&self) -> Text {
        let de = match self {
            Self::NoSheet => {
                "Das Kalibrierblatt wurde nicht gefunden. Leg es flach und ganz sichtbar nah vor die Kamera, ohne Spiegelung."
            }
            Self::Noise => {
                "Das Bild ist fast nur Rauschen. Gib der Kamera mehr Licht, und prüf, ob sie den Tisch zeigt."
            }
            Self::Mirrored => {
                "Das Bild ist gespiegelt, und richtige Bauwerke sähen falsch aus. Schalte das Spiegeln aus."
            }
            Self::FromAbove => {
                "Die Kamera schaut senkrecht auf das Blatt. Stell sie zur Seite, sodass sie mit 30 bis 55 Grad hinabschaut."
            }
            Self::TooLittlePerspective => "Das Muster zeigt zu wenig Perspektive. Hol es näher, und zeig es schräger.",
            Self::PoorFit => {
                "Das Muster wirkt gewölbt oder unscharf. Leg es flach, halte die Kamera still, und zoome nicht."
            }
            Self::NoChessboard => {
                "Das Schachbrett wurde nicht gefunden. Zeig es ganz, und zähl die inneren Ecken, nicht die Felder."
            }
            Self::TooFewPhotos => {
                "Mindestens 3 Fotos müssen das Schachbrett zeigen. Mach 10 oder mehr, jedes anders gekippt."
            }
            Self::OtherSize => {
                "Dieses Foto hat eine andere Größe als das erste. Nimm dieselbe Kamera, gleich herum gehalten."
            }
        };
        Text { en: self.to_string(), de: de.into() }
    }
}

impl Worded for Advice {
    fn words(&self) -> Text {
        let de = match self {
            Self::MorePerspective => "Sicherer wird es, wenn das Muster näher und schräger liegt.",
            Self::Flatten => "Der Fehler ist recht groß. Liegt das Muster flach, und ist das Bild scharf?",
            Self::RaiseCamera => {
                "Die Kamera steht tief, sodass Teile einander verdecken. 30 bis 55 Grad sind am besten."
            }
            Self::LowerCamera => {
                "Die Kamera steht steil, sodass Höhen schwer zu sehen sind. 30 bis 55 Grad sind am besten."
            }
            Self::CoverCorners => "Mach weitere Fotos mit dem Schachbrett nahe jeder Bildecke.",
        };
        Text { en: self.to_string(), de: de.into() }
    }
}

impl Worded for Calibration {
    fn words(&self) -> Text {
        let (height, angle) = self.height_and_angle().unwrap_or_default();
        let (height, error) = (height / 10.0, self.error);
        let done = text!(
            "Done. The camera is {height:.0} cm up, at {angle:.0} degrees. The error is {error:.1} pixels.",
            "Fertig. Die Kamera ist {height:.0} cm hoch, bei {angle:.0} Grad. Der Fehler beträgt {error:.1} Pixel."
        );
        Text::join([done].into_iter().chain(self.advice.iter().map(Worded::words)), &Text::same(" "))
    }
}

/// `--record` has failed.
pub fn recording_stopped(cause: &anyhow::Error) -> Text {
    text!("The recording has stopped. {cause:#}", "Die Aufnahme wurde abgebrochen. {cause:#}")
}
