//! The routes that every game shares.

mod camera;
mod game;
mod links;
mod report;
mod review;
mod updates;
mod videos;

use axum::Router;
pub use links::invitation;

use crate::http::SharedTable;

pub fn common() -> Router<SharedTable> {
    let all =
        [camera::routes, game::routes, links::routes, report::routes, review::routes, updates::routes, videos::routes];
    all.iter().fold(Router::new(), |router, routes| router.merge(routes()))
}
