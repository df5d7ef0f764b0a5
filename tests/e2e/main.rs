//! End-to-end tests of the built program. They are one binary, since each binary is linked on its own.

mod calibration;
mod camera;
mod command_line;
mod covers;
mod deck;
mod game_log;
mod guards;
mod live_camera;
mod media;
mod monuments;
mod photo_kinds;
mod program;
mod referee;
mod scan;
mod sizes;
mod video_kinds;
