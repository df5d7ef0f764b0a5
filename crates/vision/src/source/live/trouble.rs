//! The ways in which a camera gives no picture.

const PERMISSION_REMEDY: &str = if cfg!(target_os = "linux") {
    "Add yourself to the group `video` (sudo usermod -aG video $USER), then log in again."
} else {
    "Allow it under Privacy, Camera in the system's settings, then start tableref again."
};

/// Why there is no picture. It displays as plain words with a remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CameraTrouble {
    /// Nothing is wrong yet.
    #[error("The camera is starting.")]
    Starting,
    /// The computer has no camera.
    #[error("No camera was found. Plug one in, or give the address of a phone's webcam app.")]
    NonePresent,
    /// There are cameras, but not the chosen one.
    #[error("The camera \"{0}\" was not found. Plug it in, or choose another.")]
    NotFound(String),
    /// The system forbids its use.
    #[error("This program is not allowed to use the camera. {PERMISSION_REMEDY}")]
    NoPermission,
    /// Another program has it.
    #[error("Another program is using the camera. Close that program, such as a video call.")]
    Busy,
    /// It worked, and is gone.
    #[error("The camera was unplugged. Plug it in again.")]
    Unplugged,
    /// It is connected, and sends nothing.
    #[error("The camera has stopped sending pictures. Check its cable, or unplug it and plug it in again.")]
    Stalled,
    /// It sends only frames that cannot be read.
    #[error("The camera's pictures arrive damaged. Try another cable or USB port.")]
    Corrupt,
    /// Nothing at the stream's address sends video.
    #[error(
        "No video comes from that address. Check that the phone's app is running, that the phone is on the same \
         Wi-Fi, and that the address is the stream's own, which often ends in /video."
    )]
    NoStream,
    /// The stream wants a name and a password, or other ones.
    #[error("The camera refuses this login. Give its address as rtsp://NAME:PASSWORD@..., or the same with http.")]
    LoginRefused,
    /// A browser that serves as the camera sends nothing.
    #[error("No picture comes from the phone. Unlock it, keep its camera page open, and check its Wi-Fi.")]
    PhoneAway,
    /// Anything else, in the driver's words.
    #[error("The camera does not work ({0}). Unplug it and plug it in again, or choose another.")]
    Failed(String),
}

impl CameraTrouble {
    /// nokhwa passes on the system's errors only as text.
    pub(super) fn from_driver(error: impl ToString) -> Self {
        let text = error.to_string();
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| text.to_lowercase().contains(phrase));
        if says(&["os error 16)", "already in use", "0xc00d3704"]) {
            Self::Busy
        } else if says(&["os error 13)", "os error 1)", "0x80070005"]) {
            Self::NoPermission
        } else if says(&["os error 19)", "os error 2)", "os error 6)", "0xc00d3ea2"]) {
            Self::Unplugged
        } else {
            Self::Failed(text)
        }
    }
}
