//! The web page and the routes behind it. They hold no rules: each move and each search is a
//! message to the same puzzle process that the command line uses.

mod assets;
mod guard;
mod lights;
mod memory;
mod refusal;
mod relay;
mod request;
mod server;
mod shapeshifter;
mod skeleton;
mod table;

use std::io;
use std::sync::Arc;

use axum::http::StatusCode;
use axum::routing::{delete, get, post};
use axum::serve::ListenerExt;
use axum::{Router, middleware};
use tokio::net::TcpListener;

pub(crate) use guard::Hosts;
use refusal::Refusal;
pub(crate) use server::Limits;
use server::Server;

/// Serves until the future is dropped.
pub(crate) async fn serve(listener: TcpListener, hosts: Hosts, limits: Limits) -> io::Result<()> {
    memory::map_large_blocks();
    let server = Arc::new(Server::new(limits));
    let routes = routes(Arc::clone(&server)).layer(middleware::from_fn_with_state(
        Arc::new(hosts),
        guard::keep_out_strangers,
    ));
    // A search's lines are short, and each should leave at once. They arrive either way.
    let listener = listener.tap_io(|socket| drop(socket.set_nodelay(true)));
    tokio::select! {
        ended = axum::serve(listener, routes).into_future() => ended,
        never = server.keep_house() => match never {},
    }
}

fn routes(server: Arc<Server>) -> Router {
    let work = Router::new()
        .route("/api/skeleton/words", post(skeleton::words))
        .route("/api/skeleton/make", post(skeleton::make))
        .route("/api/skeleton/solve", post(skeleton::solve))
        .route("/api/skeleton/export", post(skeleton::export))
        .route("/api/lights", post(lights::start))
        .route("/api/lights/{id}", post(lights::play).delete(lights::end))
        .route("/api/shapeshifter", post(shapeshifter::start))
        .route(
            "/api/shapeshifter/{id}",
            post(shapeshifter::play).delete(shapeshifter::end),
        )
        .route("/api/shapeshifter/{id}/solve", post(shapeshifter::solve))
        .route_layer(middleware::from_fn_with_state(
            Arc::clone(&server),
            server::admit,
        ));
    // These answer however busy the server is.
    assets::routes()
        .route("/api/status", get(server::status))
        .route("/api/searches/{id}", delete(relay::stop))
        .merge(work)
        .fallback(async || Refusal::new(StatusCode::NOT_FOUND, "there is nothing at this address"))
        .with_state(server)
}
