//! The routes that every game shares.

mod camera;
mod game;
mod links;
mod review;
mod updates;

use axum::Router;
pub use links::invitation;

use crate::http::SharedTable;

pub fn common() -> Router<SharedTable> {
    camera::routes().merge(game::routes()).merge(links::routes()).merge(review::routes()).merge(updates::routes())
}
