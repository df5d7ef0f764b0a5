//! End-to-end tests of the built program. They are one binary, since each binary is linked on its own.

mod api;
mod calibration;
mod camera;
mod command_line;
mod covers;
mod deck;
mod game_log;
mod guards;
mod layers;
mod live_camera;
mod media;
mod mirrored;
mod modes;
mod monuments;
mod outputs;
mod photo_kinds;
mod program;
mod referee;
mod reports;
mod review;
mod scan;
mod second_camera;
mod secrets;
mod sizes;
mod video_disputes;
mod video_kinds;
