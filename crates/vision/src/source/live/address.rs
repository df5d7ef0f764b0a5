//! A stream's address, which shows itself without its secrets.

use std::fmt;

/// FFmpeg knows many more, some of which read local files.
const SCHEMES: [&str; 5] = ["http", "https", "rtsp", "rtsps", "rtmp"];
/// Some cameras take their password in the path, as in `/user=admin&password=x&channel=1.sdp`.
const PARAMETER_MARKS: [char; 5] = ['?', '#', ';', '&', '='];
/// Parameters that choose a picture. Any other may be a password, which cameras name as they please.
const PICTURE_PARAMETERS: [&str; 10] =
    ["action", "camera", "channel", "fps", "profile", "quality", "resolution", "stream", "subtype", "videocodec"];

/// An address such as `rtsp://name:password@192.168.1.20/live`. It displays as its [label](Self::label).
#[derive(Clone, PartialEq, Eq)]
pub struct StreamAddress(String);

impl StreamAddress {
    /// `None` if `text` does not start with a stream's scheme, in whatever capitals.
    pub fn parse(text: &str) -> Option<Self> {
        let (scheme, rest) = text.trim().split_once("://")?;
        let scheme = scheme.to_lowercase();
        SCHEMES.contains(&scheme.as_str()).then(|| Self(format!("{scheme}://{rest}")))
    }

    /// For messages, the page and file names.
    pub fn label(&self) -> String {
        without_secrets(&self.0)
    }

    /// Whether there may be a password in it, so that it must not be stored.
    pub fn has_secret(&self) -> bool {
        self.label() != self.0
    }

    /// The whole address, for connecting.
    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for StreamAddress {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.label())
    }
}

impl fmt::Debug for StreamAddress {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// A source as the user typed it, less any login and any parameter that may be one, if it looks like an address.
///
/// People type passwords with `@`, `/` or `?` in them unescaped, so this cuts more than a URL parser would.
pub fn without_secrets(source: &str) -> String {
    let has_login = source.split_once('@').is_some_and(|(login, _)| login.contains(':'));
    if !source.contains(":/") && !has_login {
        return source.into();
    }
    let parameters = source.find(PARAMETER_MARKS).unwrap_or(source.len());
    let place = match source.rfind('@') {
        None => &source[..parameters],
        Some(at) if at < parameters => &source[at + 1..parameters],
        // Either side of the `@` may be a password.
        Some(_) => return "a stream".into(),
    };
    let query = source[parameters..].strip_prefix('?').unwrap_or_default();
    let kept: Vec<_> = query.split('&').filter(|parameter| chooses_picture(parameter)).collect();
    if kept.is_empty() { place.into() } else { format!("{place}?{}", kept.join("&")) }
}

/// As `action=stream` does, or a bare `1280x720`.
fn chooses_picture(parameter: &str) -> bool {
    match parameter.split_once('=') {
        Some((key, value)) => {
            PICTURE_PARAMETERS.contains(&key.to_lowercase().as_str()) && !value.contains(PARAMETER_MARKS)
        }
        None => parameter
            .split_once('x')
            .is_some_and(|(width, height)| [width, height].iter().all(|side| side.parse::<u16>().is_ok())),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_label_keeps_what_tells_cameras_apart() {
        for (typed, label, has_secret) in [
            ("http://10.0.0.2:8080/video", "http://10.0.0.2:8080/video", false),
            ("http://10.0.0.2/?action=stream", "http://10.0.0.2/?action=stream", false),
            ("http://10.0.0.2/video?1280x720", "http://10.0.0.2/video?1280x720", false),
            ("http://10.0.0.2/video?pwd=x&channel=2", "http://10.0.0.2/video?channel=2", true),
            ("RTSP://admin:p@ss@10.0.0.2/Live", "10.0.0.2/Live", true),
            ("http://10.0.0.2/video.cgi?user=admin&pwd=x", "http://10.0.0.2/video.cgi", true),
        ] {
            let address = StreamAddress::parse(typed).unwrap();
            assert_eq!((address.label().as_str(), address.has_secret()), (label, has_secret));
        }
        assert_eq!(StreamAddress::parse("file:///game.mp4"), None);
        assert_eq!(without_secrets("Mum & Dad @ home?.mp4"), "Mum & Dad @ home?.mp4");
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn no_letter_of_a_password_is_shown(password in "[Z@:/?#&=;%ë]{1,8}") {
            for typed in [
                format!("RTSP://admin:{password}@cam/live"),
                format!("rstp://admin:{password}@cam/live?pwd={password}"),
                format!("admin:{password}@cam/live"),
                format!("http://cam/video?channel=1;pwd={password}"),
                format!("http://cam/video?pwd={password}"),
                format!("rtsp://cam/user=admin_password={password}_channel=1.sdp"),
            ] {
                let shown = format!("{} {:?}", without_secrets(&typed), StreamAddress::parse(&typed));
                prop_assert!(!shown.contains('Z'), "{shown}");
            }
        }
    }
}
