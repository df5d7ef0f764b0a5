//! Walks a JPEG's markers, since its decoder paints a missing half grey and reports no error.

const START_OF_IMAGE: [u8; 3] = [0xff, 0xd8, 0xff];
const END_OF_IMAGE: u8 = 0xd9;
const START_OF_SCAN: u8 = 0xda;
/// Enough for a mail or HTTP header left in front of the picture.
const MOST_LEADING_BYTES: usize = 1024;
/// A progressive photo has about ten scans, and each is a pass over the whole picture.
const MOST_SCANS: usize = 100;

/// Where the picture starts, after any stray bytes.
pub fn start(bytes: &[u8]) -> Option<usize> {
    let is_video = bytes.starts_with(b"RIFF") || bytes.get(4..8) == Some(b"ftyp");
    bytes.windows(3).take(MOST_LEADING_BYTES).position(|window| window == START_OF_IMAGE).filter(|_| !is_video)
}

pub struct Measures {
    /// Width and height.
    pub size: [usize; 2],
    /// Bytes up to and including the end mark.
    pub length: usize,
}

/// `None` unless the picture goes on to its end mark. Stray bytes between and after segments are passed over.
pub fn measure(bytes: &[u8]) -> Option<Measures> {
    let (mut rest, mut size, mut scans) = (bytes, None, 0);
    while scans <= MOST_SCANS {
        rest = &rest[rest.iter().position(|&byte| byte == 0xff)? + 1..];
        let marker = *rest.first()?;
        if marker == END_OF_IMAGE {
            return size.filter(|_| scans > 0).map(|size| Measures { size, length: bytes.len() - rest.len() + 1 });
        }
        // Escaped data, padding, restart marks and the start mark have no length.
        if !matches!(marker, 0xc0..=0xcf | 0xda..=0xfe) {
            continue;
        }
        let number = |at: usize| Some(usize::from(u16::from_be_bytes(*rest.get(at..)?.first_chunk()?)));
        let is_frame_header = matches!(marker, 0xc0..=0xcf) && !matches!(marker, 0xc4 | 0xc8 | 0xcc);
        if is_frame_header && size.is_none() {
            size = Some([number(6)?, number(4)?]);
        }
        scans += usize::from(marker == START_OF_SCAN);
        rest = rest.get(1 + number(1)?..)?;
    }
    None
}
