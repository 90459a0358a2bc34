//! The web page and the routes behind it. They hold no rules: each move and each search is a
//! message to the same puzzle process that the command line uses.
//!
//! Connections, games and the relays of searches are goals on one node, each kind in a group of
//! its own. Relays have the lower priority, so a click never waits for a search's lines.

mod assets;
mod connection;
mod games;
mod guard;
mod lights;
mod lines;
mod listener;
mod location;
mod memory;
mod quota;
mod refusal;
mod request;
#[cfg(test)]
mod schedule_tests;
mod searches;
mod server;
mod shapeshifter;
mod skeleton;
mod socket;

use std::sync::Arc;
use std::time::Duration;

use axum::http::StatusCode;
use axum::routing::{delete, get, post};
use axum::{Router, middleware};
use tokio::net::TcpListener;

pub(crate) use guard::Hosts;
use listener::Listener;
use refusal::Refusal;
pub(crate) use server::Limits;
use server::Server;

/// How long the requests in hand get to finish, once the server is asked to stop.
const DRAIN_TIME: Duration = Duration::from_secs(5);

/// Serves until `stop` resolves. Then it ends each search with its best result, and answers the
/// requests in hand. Trouble that it can ride out goes to `warn`.
pub(crate) async fn serve(
    socket: TcpListener,
    hosts: Hosts,
    limits: Limits,
    warn: fn(String),
    stop: impl Future,
) {
    memory::map_large_blocks();
    let server = Arc::new(Server::new(limits));
    let guard = middleware::from_fn_with_state(Arc::new(hosts), guard::refuse_other_sites);
    let routes = routes(Arc::clone(&server))
        .layer(middleware::map_response(refusal::explain))
        .layer(guard);
    let connections = crate::Group::new();
    let listener = Listener::new(socket, limits, warn);
    tokio::select! {
        _ = stop => {}
        never = listener.accept_into(&connections, routes) => match never {},
        never = server.trim_memory_after_work() => match never {},
    }
    let drained = tokio::time::timeout(DRAIN_TIME, server.drain(connections.drain()));
    if drained.await.is_err() {
        warn("stopped without waiting any longer for some clients".to_owned());
    }
}

fn routes(server: Arc<Server>) -> Router {
    let work = Router::new()
        .route("/api/skeleton/words", post(skeleton::words))
        .route("/api/skeleton/make", post(skeleton::make))
        .route("/api/skeleton/solve", post(skeleton::solve))
        .route("/api/skeleton/preview", post(skeleton::preview))
        .route("/api/skeleton/export", post(skeleton::export))
        .route("/api/lights", post(lights::start))
        .route("/api/lights/resume", post(lights::resume))
        .route("/api/lights/{id}", post(lights::play).delete(lights::end))
        .route("/api/lights/{id}/solve", post(lights::solve))
        .route("/api/shapeshifter", post(shapeshifter::start))
        .route("/api/shapeshifter/resume", post(shapeshifter::resume))
        .route(
            "/api/shapeshifter/{id}",
            post(shapeshifter::play).delete(shapeshifter::end),
        )
        .route("/api/shapeshifter/{id}/solve", post(shapeshifter::solve))
        .route_layer(middleware::from_fn_with_state(
            Arc::clone(&server),
            server::limit_requests,
        ));
    // These answer however busy the server is.
    assets::routes()
        .route("/api/status", get(server::status))
        .route("/api/searches/{id}", delete(server::stop_search))
        .merge(work)
        .fallback(async || Refusal::new(StatusCode::NOT_FOUND, "there is nothing at this address"))
        .with_state(server)
}
