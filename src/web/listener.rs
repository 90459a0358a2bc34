//! Accepts connections, and makes room for new ones by closing those that wait for their clients.

use std::convert::Infallible;
use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use futures::FutureExt;
use tokio::net::TcpListener;
use tokio::sync::Notify;
use tokio::time::{Instant, sleep};

use super::Limits;
use super::connection::Connection;
use super::quota::{Quota, Slot};
use crate::{Goal, Group};

/// How long the limit stays lowered after the system has refused a connection.
const SHORTAGE_TIME: Duration = Duration::from_secs(60);
/// Descriptors to leave free then: for the next connection, and for the fonts of a PDF.
const SPARE_DESCRIPTORS: usize = 8;
const RETRY_DELAY: Duration = Duration::from_millis(100);
/// A flood of connections must not become a flood of warnings.
const WARNING_INTERVAL: Duration = Duration::from_secs(60);

pub(super) struct Listener {
    socket: TcpListener,
    client_timeout: Duration,
    slots: Quota,
    /// Connections queue here while they wait for their clients, and the first to be woken closes.
    eviction: Arc<Notify>,
    warn: fn(String),
    last_warning: Option<Instant>,
}

impl Listener {
    pub(super) fn new(socket: TcpListener, limits: Limits, warn: fn(String)) -> Self {
        Self {
            socket,
            client_timeout: limits.client_timeout,
            slots: Quota::new("connections", limits.connections),
            eviction: Arc::default(),
            warn,
            last_warning: None,
        }
    }

    /// Serves each connection as a goal of `group`. Draining that closes them between requests.
    pub(super) async fn accept_into(mut self, group: &Group, routes: Router) -> Infallible {
        loop {
            let socket = match self.socket.accept().await {
                Ok((socket, _)) => socket,
                Err(cause) => {
                    self.recover_from(&cause).await;
                    continue;
                }
            };
            if self.slots.free() == 0 {
                let limit = self.slots.in_use();
                self.warn_seldom(format_args!("at the limit of {limit} connections"));
            }
            let slot = self.free_slot().await;
            let connection =
                Connection::new(group, self.client_timeout, Arc::clone(&self.eviction));
            let serving = connection.serve(socket, routes.clone());
            let goal = Goal::new().name("connection").group(group);
            goal.spawn(serving.map(|()| drop(slot)));
        }
    }

    async fn free_slot(&self) -> Slot {
        if self.slots.free() == 0 {
            self.eviction.notify_one();
        }
        let slot = self.slots.take().await;
        // If a connection ended by itself, none needs to be closed any more.
        self.eviction.notified().now_or_never();
        slot
    }

    /// Unless one client is to blame, the process has run short of descriptors or of memory. For
    /// a while, it then makes do with a few connections fewer than it has.
    async fn recover_from(&mut self, cause: &io::Error) {
        if matches!(
            cause.kind(),
            ErrorKind::ConnectionAborted | ErrorKind::ConnectionReset
        ) {
            return;
        }
        // Each connection holds a handle, whereas slots in use include those already withheld.
        let open = Arc::strong_count(&self.eviction) - 1;
        self.warn_seldom(format_args!(
            "no more than {open} connections can be open: {cause}"
        ));
        let mut withheld = Vec::new();
        for _ in 0..self.slots.free() {
            withheld.extend(self.slots.try_take());
        }
        for _ in 0..SPARE_DESCRIPTORS.min(open / 2) {
            withheld.push(self.free_slot().await);
        }
        let time = if open > 1 { SHORTAGE_TIME } else { RETRY_DELAY };
        crate::spawn(sleep(time).map(|()| drop(withheld)));
        sleep(RETRY_DELAY).await;
    }

    fn warn_seldom(&mut self, trouble: std::fmt::Arguments<'_>) {
        if self
            .last_warning
            .is_none_or(|last| last.elapsed() >= WARNING_INTERVAL)
        {
            self.last_warning = Some(Instant::now());
            (self.warn)(format!(
                "{trouble}; closing those that have been idle longest"
            ));
        }
    }
}
