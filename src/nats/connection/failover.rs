//! Which server to try when the connection is lost, and telling the user how that goes.

use std::collections::HashSet;
use std::future::{pending, ready};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_nats::{
    ClientError, ConnectErrorKind, ConnectOptions, Event, ReconnectToServer, Server, ServerAddr,
    ServerError,
};

use super::discovery::is_same;
use crate::nats::lock;
use crate::nats::notices::Notices;

/// Attempts come quickly for as long as our peers would wait. The client's own back-off reaches 4 s.
const QUICK_ATTEMPTS: usize = 25;
const QUICK_DELAY: Duration = Duration::from_millis(200);
const SLOW_DELAY: Duration = Duration::from_secs(1);

/// Takes the servers in turn, so that one that hangs is the last to be tried again.
pub(super) struct Failover {
    first: usize,
    notices: Notices,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The server that is in use or being tried.
    target: Option<ServerAddr>,
    is_reconnecting: bool,
    is_closed: bool,
    /// An outage may last for days, so each reason is told once.
    reasons_told: HashSet<String>,
    trouble: Option<String>,
}

impl Failover {
    pub(super) fn new(first: usize, notices: Notices) -> Self {
        Self {
            first,
            notices,
            state: Mutex::default(),
        }
    }

    pub(super) fn install(self: &Arc<Self>, client: ConnectOptions) -> ConnectOptions {
        let (chooser, listener) = (Arc::clone(self), Arc::clone(self));
        client
            .reconnect_to_server_callback(move |servers, _| Arc::clone(&chooser).choose(servers))
            .event_callback(move |event| {
                listener.hear(event);
                ready(())
            })
            .reconnect_delay_callback(|attempt| match attempt {
                0 | 1 => Duration::ZERO,
                2..=QUICK_ATTEMPTS => QUICK_DELAY,
                _ => SLOW_DELAY,
            })
    }

    /// Ends the attempts, and the notices about them.
    pub(super) fn close(&self) {
        lock(&self.state).is_closed = true;
    }

    fn is_closed(&self) -> bool {
        lock(&self.state).is_closed
    }

    pub(super) fn is_trying(&self, server: &ServerAddr) -> bool {
        let target = &lock(&self.state).target;
        target
            .as_ref()
            .is_some_and(|target| is_same(target, server))
    }

    pub(super) fn trouble(&self) -> Option<String> {
        lock(&self.state).trouble.clone()
    }

    pub(super) fn report(&self, trouble: String) {
        lock(&self.state).trouble = Some(trouble.clone());
        self.notices.tell(trouble);
    }

    async fn choose(self: Arc<Self>, servers: Vec<Server>) -> Option<ReconnectToServer> {
        // While it reconnects, the client does not notice that it was dropped, and cannot be stopped.
        if self.is_closed() {
            pending().await
        }
        self.next(&servers)
    }

    fn next(&self, servers: &[Server]) -> Option<ReconnectToServer> {
        let last = servers.iter().position(|s| self.is_trying(&s.addr));
        // The client's events name neither the server nor the cause.
        if let Some(server) = last.map(|last| &servers[last])
            && let Some(cause) = &server.last_error
        {
            self.report_once(format!(
                "cannot reconnect to the NATS server at {server}: {cause}"
            ));
        }
        let next = last.map_or(self.first, |last| (last + 1) % servers.len());
        let addr = servers.get(next)?.addr.clone();
        lock(&self.state).target = Some(addr.clone());
        Some(ReconnectToServer { addr, delay: None })
    }

    fn hear(&self, event: Event) {
        match event {
            _ if self.is_closed() => {}
            Event::Disconnected => {
                lock(&self.state).is_reconnecting = true;
                self.notices.tell("lost the NATS server; reconnecting");
            }
            Event::Connected => {
                let mut state = lock(&self.state);
                state.reasons_told.clear();
                state.trouble = None;
                if std::mem::take(&mut state.is_reconnecting) {
                    drop(state);
                    self.notices.tell("reconnected to the NATS server");
                }
            }
            Event::SlowConsumer(_) => self
                .notices
                .tell("fell behind and lost messages from the NATS server"),
            Event::ServerError(ServerError::Other(error)) => {
                self.report(format!("the NATS server says: {error}"));
            }
            Event::ServerError(error) => self.report(format!("the NATS server says: {error}")),
            // The one failure that leaves no `last_error`.
            Event::ClientError(ClientError::Other(cause))
                if cause == ConnectErrorKind::Dns.to_string() =>
            {
                let reason = "cannot reconnect to the NATS server: its host name is not found";
                self.report_once(reason.to_owned());
            }
            _ => {}
        }
    }

    fn report_once(&self, reason: String) {
        let is_new = lock(&self.state).reasons_told.insert(reason.clone());
        if is_new {
            self.report(reason);
        }
    }
}
