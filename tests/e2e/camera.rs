//! A camera whose picture the test chooses: a phone's stream, served by the test itself.

use std::io::Write;
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::program::fixture;

pub const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 30);
pub const STREAM_HEAD: &[u8] = b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=frame\r\n\r\n";

pub struct Camera {
    pub address: String,
    /// `None` while the camera is away.
    picture: Arc<Mutex<Option<Vec<u8>>>>,
}

impl Camera {
    pub fn showing(name: &str) -> Self {
        Self::showing_file(&fixture(name))
    }

    pub fn showing_file(path: &str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let camera =
            Self { address: format!("http://{}/video", listener.local_addr().unwrap()), picture: Arc::default() };
        camera.show_file(path);
        let picture = camera.picture.clone();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let mut sent = stream.write_all(STREAM_HEAD);
                while let (Ok(()), Some(jpeg)) = (sent, { picture.lock().unwrap().clone() }) {
                    sent = stream.write_all(&stream_part(&jpeg));
                    std::thread::sleep(FRAME);
                }
            }
        });
        camera
    }

    pub fn show(&self, name: &str) {
        self.show_file(&fixture(name));
    }

    pub fn show_file(&self, path: &str) {
        *self.picture.lock().unwrap() = Some(std::fs::read(path).unwrap());
    }

    pub fn unplug(&self) {
        *self.picture.lock().unwrap() = None;
    }
}

pub fn stream_part(jpeg: &[u8]) -> Vec<u8> {
    let head = format!("--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {}\r\n\r\n", jpeg.len());
    [head.as_bytes(), jpeg, b"\r\n"].concat()
}
