//! One connection, which lasts only as long as its client keeps up.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use futures::StreamExt;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpStream;
use tokio::sync::Notify;
use tokio::time::sleep;

use super::socket::Socket;
use crate::{Address, Group, Receiver, address};

/// A whole upload or download may take this many timeouts.
const TRANSFER_TIMEOUTS: u32 = 3;
/// Twice the longest address that hyper takes. Each connection may hold this much.
const MAX_HEAD_BYTES: usize = 128 << 10;

/// What a request's handler knows of its connection.
#[derive(Clone)]
pub(super) struct Client {
    /// How long the client may take over a request's head, or pause within a transfer.
    pub(super) timeout: Duration,
    events: Address<Event>,
}

enum Event {
    RequestArrived,
    WorkStarted,
    WorkEnded,
}

impl Client {
    pub(super) fn transfer_time(&self) -> Duration {
        self.timeout.saturating_mul(TRANSFER_TIMEOUTS)
    }

    pub(super) fn start_work(&self) -> Work {
        self.report(Event::WorkStarted);
        Work(self.clone())
    }

    fn report(&self, event: Event) {
        // A connection that has closed, or is about to, has no use for it.
        let _ = self.events.try_send(event);
    }
}

/// While this lasts the client is waiting for the server, so its connection is left open.
pub(super) struct Work(Client);

impl Drop for Work {
    fn drop(&mut self) {
        self.0.report(Event::WorkEnded);
    }
}

pub(super) struct Connection {
    client: Client,
    /// It ends when the server stops.
    events: Receiver<Event>,
    eviction: Arc<Notify>,
}

impl Connection {
    pub(super) fn new(group: &Group, timeout: Duration, eviction: Arc<Notify>) -> Self {
        let (events, inbox) = address(usize::MAX);
        Self {
            client: Client { timeout, events },
            events: group.entrance(inbox),
            eviction,
        }
    }

    pub(super) async fn serve(mut self, stream: TcpStream, routes: Router) {
        let mut socket = Socket::new(stream);
        if self.answer(&mut socket, routes).await == Parting::InOrder {
            tokio::select! {
                biased;
                _ = socket.close() => {}
                () = self.eviction.notified() => {}
                () = sleep(self.client.transfer_time()) => {}
                // The server is stopping.
                _ = self.events.count() => {}
            }
        }
    }

    async fn answer(&mut self, socket: &mut Socket, routes: Router) -> Parting {
        let routes = TowerToHyperService::new(routes);
        let service = service_fn(|mut request: hyper::Request<_>| {
            self.client.report(Event::RequestArrived);
            request.extensions_mut().insert(self.client.clone());
            routes.call(request)
        });
        let http = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(self.client.timeout)
            .max_buf_size(MAX_HEAD_BYTES)
            .half_close(true)
            .serve_connection(TokioIo::new(socket), service);
        let mut http = pin!(http);
        // hyper has no limit for a reply that is not read. This one lets an upload's come first.
        let longest_wait = self
            .client
            .transfer_time()
            .saturating_add(self.client.timeout);
        let mut work_in_hand = 0_usize;
        loop {
            tokio::select! {
                biased;
                ended = &mut http => return Parting::after(ended),
                event = self.events.next() => match event {
                    Some(Event::RequestArrived) => {}
                    Some(Event::WorkStarted) => work_in_hand += 1,
                    Some(Event::WorkEnded) => work_in_hand -= 1,
                    None => break,
                },
                () = self.eviction.notified(), if work_in_hand == 0 => return Parting::Abrupt,
                () = sleep(longest_wait), if work_in_hand == 0 => return Parting::Abrupt,
            }
        }
        http.as_mut().graceful_shutdown();
        Parting::after(http.await)
    }
}

#[derive(PartialEq)]
enum Parting {
    /// The client may have a last reply to read.
    InOrder,
    /// The client has gone, or has had its time.
    Abrupt,
}

impl Parting {
    fn after(ended: hyper::Result<()>) -> Self {
        match ended {
            Err(cause) if !cause.is_parse() => Self::Abrupt,
            _ => Self::InOrder,
        }
    }
}
