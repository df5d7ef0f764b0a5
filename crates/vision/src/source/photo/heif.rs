//! HEIC and AVIF through the system's libheif. It is loaded on first use, so that the program builds
//! and runs without it, and works with whichever version is there.

use std::ffi::{c_char, c_int, c_void};
use std::ptr::{null, null_mut};
use std::sync::LazyLock;

use libloading::Library;
use opencv::core::{CV_8UC3, Mat};

use super::{Fault, check_size, shrunk};
use crate::{Error, Image};

const LIBRARY_NAMES: &[&str] = if cfg!(target_os = "macos") {
    &["libheif.dylib", "/opt/homebrew/lib/libheif.dylib", "/usr/local/lib/libheif.dylib"]
} else if cfg!(windows) {
    &["heif.dll", "libheif.dll"]
} else {
    &["libheif.so.1"]
};

// Values from libheif's heif.h.
const COLORSPACE_RGB: c_int = 1;
const CHROMA_INTERLEAVED_RGB: c_int = 10;
const CHANNEL_INTERLEAVED: c_int = 10;
const SUBERROR_UNSUPPORTED_CODEC: c_int = 3000;
const ERROR_PLUGIN_LOADING: c_int = 11;

type Object = *mut c_void;

#[repr(C)]
struct Status {
    code: c_int,
    subcode: c_int,
    message: *const c_char,
}

struct Libheif {
    context_alloc: unsafe extern "C" fn() -> Object,
    context_free: unsafe extern "C" fn(Object),
    read_from_memory: unsafe extern "C" fn(Object, *const u8, usize, *const c_void) -> Status,
    primary_handle: unsafe extern "C" fn(Object, *mut Object) -> Status,
    handle_release: unsafe extern "C" fn(Object),
    handle_sides: [unsafe extern "C" fn(Object) -> c_int; 2],
    decode: unsafe extern "C" fn(Object, *mut Object, c_int, c_int, *const c_void) -> Status,
    image_release: unsafe extern "C" fn(Object),
    image_sides: [unsafe extern "C" fn(Object, c_int) -> c_int; 2],
    plane: unsafe extern "C" fn(Object, c_int, *mut c_int) -> *mut c_void,
    /// Keeps the functions above in memory.
    _library: Library,
}

static LIBHEIF: LazyLock<Option<Libheif>> = LazyLock::new(|| LIBRARY_NAMES.iter().find_map(|name| load(name).ok()));

fn load(name: &str) -> Result<Libheif, libloading::Error> {
    // SAFETY: each field's type is that function's signature in heif.h, unchanged since libheif 1.4.
    unsafe {
        let library = Library::new(name)?;
        Ok(Libheif {
            context_alloc: *library.get(b"heif_context_alloc")?,
            context_free: *library.get(b"heif_context_free")?,
            read_from_memory: *library.get(b"heif_context_read_from_memory_without_copy")?,
            primary_handle: *library.get(b"heif_context_get_primary_image_handle")?,
            handle_release: *library.get(b"heif_image_handle_release")?,
            handle_sides: [
                *library.get(b"heif_image_handle_get_width")?,
                *library.get(b"heif_image_handle_get_height")?,
            ],
            decode: *library.get(b"heif_decode_image")?,
            image_release: *library.get(b"heif_image_release")?,
            image_sides: [*library.get(b"heif_image_get_width")?, *library.get(b"heif_image_get_height")?],
            plane: *library.get(b"heif_image_get_plane_readonly")?,
            _library: library,
        })
    }
}

impl Status {
    fn check(self) -> Result<(), Fault> {
        match (self.code, self.subcode) {
            (0, _) => Ok(()),
            (ERROR_PLUGIN_LOADING, _) | (_, SUBERROR_UNSUPPORTED_CODEC) => Err(Fault::NoLibheif),
            _ => Err(Fault::Damaged),
        }
    }
}

/// One of libheif's objects, or null, with the function that frees it.
struct Owned(Object, unsafe extern "C" fn(Object));

impl Drop for Owned {
    fn drop(&mut self) {
        if !self.0.is_null() {
            // SAFETY: libheif made the object, and nothing else frees it.
            unsafe { self.1(self.0) }
        }
    }
}

/// The upright picture at its working size, and its full size.
pub fn decode(bytes: &[u8]) -> Result<(Image, [usize; 2]), Fault> {
    let heif = LIBHEIF.as_ref().ok_or(Fault::NoLibheif)?;
    // SAFETY: each object is used only after the call that made it has succeeded. They are freed in
    // reverse order, so `bytes` outlives the context, and the decoded planes outlive the matrix.
    let (mut image, size) = unsafe {
        let context = Owned((heif.context_alloc)(), heif.context_free);
        (heif.read_from_memory)(context.0, bytes.as_ptr(), bytes.len(), null()).check()?;
        let mut handle = Owned(null_mut(), heif.handle_release);
        (heif.primary_handle)(context.0, &mut handle.0).check()?;
        let size = check_size(heif.handle_sides.map(|side| side(handle.0).max(0) as usize))?;
        let mut decoded = Owned(null_mut(), heif.image_release);
        (heif.decode)(handle.0, &mut decoded.0, COLORSPACE_RGB, CHROMA_INTERLEAVED_RGB, null()).check()?;
        let [width, height] = heif.image_sides.map(|side| side(decoded.0, CHANNEL_INTERLEAVED));
        let mut stride = 0;
        let pixels = (heif.plane)(decoded.0, CHANNEL_INTERLEAVED, &mut stride);
        if pixels.is_null() {
            return Err(Fault::Damaged);
        }
        let rgb = Mat::new_rows_cols_with_data_unsafe(height, width, CV_8UC3, pixels, stride as usize);
        (shrunk(&rgb.map_err(Error::from)?)?, size)
    };
    image.pixels_mut().iter_mut().for_each(|pixel| pixel.reverse());
    Ok((image, size))
}
