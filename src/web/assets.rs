//! The page's files, which are part of the binary.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

const SCRIPT: &str = "text/javascript; charset=utf-8";

macro_rules! asset {
    ($name:literal, $media_type:expr) => {
        (
            concat!("/", $name),
            $media_type,
            include_str!(concat!("page/", $name)),
        )
    };
}

/// Paths, media types and contents.
const ASSETS: &[(&str, &str, &str)] = &[
    (
        "/",
        "text/html; charset=utf-8",
        include_str!("page/index.html"),
    ),
    asset!("style.css", "text/css; charset=utf-8"),
    asset!("icon.svg", "image/svg+xml"),
    asset!("api.js", SCRIPT),
    asset!("board.js", SCRIPT),
    asset!("columns.js", SCRIPT),
    asset!("crossword.js", SCRIPT),
    asset!("documents.js", SCRIPT),
    asset!("dom.js", SCRIPT),
    asset!("download.js", SCRIPT),
    asset!("earlier.js", SCRIPT),
    asset!("entries.js", SCRIPT),
    asset!("example.js", SCRIPT),
    asset!("fields.js", SCRIPT),
    asset!("game.js", SCRIPT),
    asset!("grid.js", SCRIPT),
    asset!("intake-view.js", SCRIPT),
    asset!("intake.js", SCRIPT),
    asset!("lights.js", SCRIPT),
    asset!("loader.js", SCRIPT),
    asset!("main.js", SCRIPT),
    asset!("make.js", SCRIPT),
    asset!("opened.js", SCRIPT),
    asset!("plot.js", SCRIPT),
    asset!("preview.js", SCRIPT),
    asset!("puzzle-view.js", SCRIPT),
    asset!("refresher.js", SCRIPT),
    asset!("search.js", SCRIPT),
    asset!("shapes.js", SCRIPT),
    asset!("shapeshifter.js", SCRIPT),
    asset!("solution.js", SCRIPT),
    asset!("storage.js", SCRIPT),
    asset!("store.js", SCRIPT),
    asset!("version-1.js", SCRIPT),
];

pub(super) fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    let add = |routes: Router<S>,
               &(path, media_type, content): &(&str, &'static str, &'static str)| {
        routes.route(path, get(([(CONTENT_TYPE, media_type)], content)))
    };
    ASSETS.iter().fold(Router::new(), add)
}
