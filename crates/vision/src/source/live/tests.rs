use std::io::{Read, Write};
use std::net::TcpListener;
use std::sync::{Mutex, mpsc};

use nokhwa::utils::{CameraFormat, FrameFormat};

use super::reader::Feed;
use super::*;

const SIZE: [usize; 2] = [64, 48];
/// Far longer than anything here takes, even on a busy machine.
const EVENTUALLY: Duration = Duration::from_secs(60);

fn jpeg(level: u8) -> Vec<u8> {
    jpeg_of_size(level, SIZE)
}

fn jpeg_of_size(level: u8, [width, height]: [usize; 2]) -> Vec<u8> {
    let mut image = Image::new(width, height);
    image.pixels_mut().fill([level; 3]);
    image.encode("jpg").unwrap()
}

fn level(frame: &Frame) -> u8 {
    let mut image = Image::default();
    frame.convert(&mut Converter::default(), &mut image).unwrap();
    image.pixels()[0][1]
}

type Sent = std::result::Result<Vec<u8>, CameraTrouble>;

/// A camera that the test drives by hand. Each connection gets the next feed, and with none left it is busy.
struct Scripted(Mutex<Vec<mpsc::Receiver<Sent>>>);

impl Connect for Scripted {
    fn connect(&self, _: &CameraTrouble) -> std::result::Result<Box<dyn Feed>, CameraTrouble> {
        Ok(Box::new(self.0.lock().unwrap().pop().ok_or(CameraTrouble::Busy)?))
    }
}

impl Feed for mpsc::Receiver<Sent> {
    fn read(&mut self, frame: &mut Frame) -> std::result::Result<bool, CameraTrouble> {
        Ok(frame.fill(FrameFormat::MJPEG, SIZE, &self.recv().map_err(|_| CameraTrouble::Unplugged)??))
    }
}

/// A send returns once the reader has it, and so has dealt with the one before.
fn scripted<const FEEDS: usize>() -> (Reader, [mpsc::SyncSender<Sent>; FEEDS]) {
    let mut feeds = Vec::new();
    let senders = std::array::from_fn(|_| {
        let (sender, feed) = mpsc::sync_channel(0);
        feeds.insert(0, feed);
        sender
    });
    (Reader::start(Arc::new(Scripted(Mutex::new(feeds)))), senders)
}

fn newest(reader: &Reader) -> u8 {
    let mut frame = Frame::default();
    reader.take(&mut frame, EVENTUALLY, EVENTUALLY).unwrap();
    level(&frame)
}

fn send(feed: &mpsc::SyncSender<Sent>, frames: impl IntoIterator<Item = Vec<u8>>) {
    frames.into_iter().for_each(|frame| feed.send(Ok(frame)).unwrap());
}

#[test]
fn only_the_newest_whole_frame_is_given() {
    let (reader, [feed]) = scripted();
    let padded = [jpeg(30), vec![0; 5000]].concat();
    send(&feed, [jpeg(10), jpeg(20), padded, jpeg(40)[..620].to_vec(), b"no picture".to_vec()]);
    assert_eq!(newest(&reader), 30);
}

#[test]
fn frames_buffered_during_a_pause_are_dropped() {
    let (reader, [feed]) = scripted();
    send(&feed, [jpeg(10)]);
    assert_eq!(newest(&reader), 10);
    std::thread::sleep(Duration::from_millis(1100));
    send(&feed, [20, 30, 40, 50].map(jpeg));
    assert_eq!(reader.take(&mut Frame::default(), Duration::ZERO, EVENTUALLY), Err(CameraTrouble::Stalled));
    send(&feed, [jpeg(60)]);
    assert_eq!(newest(&reader), 60);
}

#[test]
fn an_unplugged_camera_is_reported_and_found_again() {
    let (reader, [first, second]) = scripted();
    first.send(Err(CameraTrouble::from_driver("No such device (os error 19)"))).unwrap();
    send(&second, [Vec::new()]);
    assert_eq!(reader.take(&mut Frame::default(), Duration::ZERO, EVENTUALLY), Err(CameraTrouble::Unplugged));
    send(&second, [jpeg(70)]);
    assert_eq!(newest(&reader), 70);
}

#[test]
fn a_stuck_thread_is_replaced() {
    let (reader, [stuck, fresh]) = scripted();
    send(&stuck, [Vec::new()]);
    assert_eq!(
        reader.take(&mut Frame::default(), Duration::from_millis(5), Duration::ZERO),
        Err(CameraTrouble::Stalled)
    );
    send(&fresh, [jpeg(80)]);
    assert_eq!(newest(&reader), 80);
}

#[test]
fn uncompressed_frames_are_converted_unless_cut_off() {
    let (mut frame, pixels) = (Frame::default(), SIZE[0] * SIZE[1]);
    for (format, bytes) in [
        (FrameFormat::YUYV, [235, 128].repeat(pixels)),
        (FrameFormat::NV12, [vec![235; pixels], vec![128; pixels / 2]].concat()),
        (FrameFormat::RAWRGB, vec![255; pixels * 3]),
    ] {
        assert!(frame.fill(format, SIZE, &bytes) && level(&frame) == 255, "{format}");
        assert!(!frame.fill(format, SIZE, &bytes[1..]));
    }
}

#[test]
fn the_format_is_the_one_nearest_1080p_at_a_usable_rate() {
    let formats = [
        CameraFormat::new_from(320, 180, FrameFormat::YUYV, 60),
        CameraFormat::new_from(1920, 1080, FrameFormat::YUYV, 5),
        CameraFormat::new_from(1920, 1080, FrameFormat::MJPEG, 30),
        CameraFormat::new_from(1920, 1080, FrameFormat::MJPEG, 60),
        CameraFormat::new_from(3840, 2160, FrameFormat::MJPEG, 30),
    ];
    assert_eq!(webcam::best_first(formats.into())[0], formats[2]);
}

#[test]
fn a_camera_is_known_by_its_name_when_its_number_changes() {
    let device = |id, name: &str| Device { id, name: name.into() };
    let devices = [device(0, "Built-in"), device(4, "Table Cam")];
    assert_eq!(devices::choose(&devices, Some("table")), Some(&devices[1]));
    assert_eq!(devices::choose(&devices, Some("2")), None);
    assert_eq!(devices::find_again(&devices, &device(2, "Table Cam")), Some(&devices[1]));
    assert_eq!(devices::find_again(&devices[..1], &device(0, "Table Cam")), None);
}

#[test]
fn a_frame_with_half_its_data_is_not_shown() {
    let (whole, mut frame) = (jpeg(40), Frame::default());
    assert!(frame.fill(FrameFormat::MJPEG, SIZE, &[&whole[..whole.len() - 30], b"\xff\xd9"].concat()));
    assert!(frame.convert(&mut Converter::default(), &mut Image::default()).is_err());
}

#[cfg(target_os = "linux")]
#[test]
fn a_drivers_buffer_counts_as_far_as_it_is_used_and_gives_the_time_of_capture() {
    const AGE: Duration = Duration::from_millis(300);
    let mut frame = Frame::default();
    for (format, buffer) in [(FrameFormat::MJPEG, jpeg(50)), (FrameFormat::GRAY, vec![50; SIZE[0] * SIZE[1]])] {
        let before = Instant::now();
        let taken = v4l2::monotonic_clock() - AGE;
        let mut metadata = v4l::buffer::Metadata {
            bytesused: buffer.len() as u32,
            timestamp: v4l::Timestamp::new(taken.as_secs() as _, taken.subsec_micros() as _),
            ..Default::default()
        };
        assert!(v4l2::fill(&mut frame, format, SIZE, &buffer, &metadata));
        assert!(frame.captured.elapsed() >= AGE && frame.captured + 2 * AGE > before);
        metadata.bytesused -= 10;
        assert!(!v4l2::fill(&mut frame, format, SIZE, &buffer, &metadata), "{format}");
    }
}

#[test]
fn a_frame_that_waits_keeps_its_time() {
    let (reader, [feed]) = scripted();
    let mut camera = LiveCamera { reader, ..LiveCamera::stream("") };
    send(&feed, [jpeg(10), Vec::new()]);
    let sent = Instant::now();
    let time = camera.advance().unwrap().unwrap();
    assert!(camera.captured() <= sent && time == (camera.captured() - camera.opened).as_secs_f64());
}

const STREAM_HEAD: &str = "HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace;boundary=b\r\n\r\n";

/// A phone that sends the latest picture that it was given, and hangs up on being given an empty one.
fn phone(scheme: &str, head: &'static str) -> (LiveCamera, mpsc::Sender<Vec<u8>>) {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let camera = LiveCamera::stream(&format!("{scheme}://{}/video", server.local_addr().unwrap()));
    let (show, shown) = mpsc::channel::<Vec<u8>>();
    std::thread::spawn(move || {
        let mut picture = jpeg(0);
        for mut client in server.incoming().flatten() {
            let mut sent = client.read(&mut [0; 4096]).and_then(|_| client.write_all(head.as_bytes()));
            while sent.is_ok() {
                match shown.recv_timeout(Duration::from_millis(5)) {
                    Ok(next) if next.is_empty() => break,
                    Ok(next) => picture = next,
                    Err(mpsc::RecvTimeoutError::Timeout) => {}
                    Err(mpsc::RecvTimeoutError::Disconnected) => return,
                }
                let part = format!("--b\r\nContent-Type: image/jpeg\r\nContent-Length: {}\r\n\r\n", picture.len());
                sent = client.write_all(&[part.as_bytes(), &picture, b"\r\n"].concat());
            }
        }
    });
    (camera, show)
}

/// The size of the first picture of this level.
fn wait_for(camera: &mut LiveCamera, level: u8) -> [usize; 2] {
    let deadline = Instant::now() + EVENTUALLY;
    while !(camera.advance().is_ok() && camera.picture().unwrap().pixels()[0][1].abs_diff(level) < 4) {
        assert!(Instant::now() < deadline, "no frame of level {level}");
    }
    camera.picture().unwrap().size()
}

#[test]
fn a_phones_stream_is_picked_up_again_after_a_break() {
    let (mut camera, show) = phone("HTTP", STREAM_HEAD);
    for level in [60, 180] {
        show.send(jpeg(level)).unwrap();
        wait_for(&mut camera, level);
        show.send(Vec::new()).unwrap();
    }
}

#[test]
fn a_stream_goes_on_when_its_size_changes() {
    let (mut camera, show) = phone("http", STREAM_HEAD);
    for (level, sent, given) in [(60, SIZE, SIZE), (120, [128, 96], SIZE), (180, [48, 64], [48, 64])] {
        show.send(jpeg_of_size(level, sent)).unwrap();
        assert_eq!(wait_for(&mut camera, level), given);
    }
}

#[test]
fn a_refused_login_is_named() {
    let (mut camera, _show) = phone("http", "HTTP/1.0 401 Unauthorized\r\n\r\n");
    let deadline = Instant::now() + EVENTUALLY;
    while !matches!(camera.advance(), Err(crate::Error::Camera(CameraTrouble::LoginRefused))) {
        assert!(Instant::now() < deadline);
    }
}

#[test]
fn a_macs_cameras_keep_their_numbers_in_whichever_order_it_lists_them() {
    use nokhwa::utils::{CameraIndex, CameraInfo};
    let [built_in, usb] = [("FaceTime", "47B4-A1"), ("Webcam", "0x1420")];
    for listed in [[built_in, usb], [usb, built_in]] {
        let found =
            listed.iter().zip(0..).map(|((name, id), at)| CameraInfo::new(name, "", id, CameraIndex::Index(at)));
        let numbered: Vec<_> = devices::by_unique_id(found.collect()).into_iter().map(|it| (it.id, it.name)).collect();
        assert_eq!(numbered, [(0, "Webcam".into()), (1, "FaceTime".into())]);
    }
}
