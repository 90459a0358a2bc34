//! The running searches. Each has a process that relays its lines, until it ends or is stopped, or
//! its client leaves.

use std::time::Duration;

use async_trait::async_trait;
use futures::StreamExt;
use tokio::time::{sleep, timeout};

use super::Refusal;
use super::location::Location;
use super::quota::{Quota, Slot};
use crate::{Address, BoundedSender, DEFAULT_PRIORITY, Goal, Group, Receiver, address};

const PATH: &str = "/api/searches";
/// Below connections and games.
const RELAY_PRIORITY: u32 = DEFAULT_PRIORITY - 1;
/// No screen shows boards faster.
const LINE_INTERVAL: Duration = Duration::from_millis(20);
/// A client that has closed its connection looks like one that has only finished sending, until
/// something is sent to it. So a search that is silent for this long sends a space.
const PROBE_INTERVAL: Duration = Duration::from_millis(250);
/// A client that takes no line for this long is taken to have left.
pub(super) const UNREAD_TIME: Duration = Duration::from_secs(30);

/// JSON, with its line break.
pub(super) type Line = Vec<u8>;

/// A running search, as lines. Dropping it ends the search.
#[async_trait]
pub(super) trait Search: Send {
    /// Waits for a better solution, or gives `None` at the end. It is safe to cancel.
    async fn next_line(&mut self) -> Option<Line>;

    async fn last_line(self: Box<Self>) -> Line;

    fn stop(&mut self);
}

struct Stop;

pub(super) struct Searches {
    pub(super) quota: Quota,
    /// Draining it stops every search with its best result.
    pub(super) group: Group,
}

impl Searches {
    pub(super) fn new(limit: usize) -> Self {
        Self {
            quota: Quota::new("searches", limit),
            group: Group::new(),
        }
    }

    /// Where to stop `search`, and its lines. Dropping those ends it.
    pub(super) fn relay(
        &self,
        search: Box<dyn Search>,
        slot: Slot,
    ) -> Result<(Location, Receiver<Line>), Refusal> {
        let (address, stops) = address::<Stop>(1);
        let location = Location::fresh(PATH);
        address.register(location.to_string())?;
        let stops = self.group.entrance(stops);
        let (client, lines) = crate::bounded(1);
        let goal = Goal::new().name("relay").priority(RELAY_PRIORITY);
        goal.group(&self.group).spawn(async move {
            tokio::select! {
                biased;
                () = client.closed() => {}
                _ = relay(search, slot, stops, &client) => {}
            }
            // Until here, it keeps the name good.
            drop(address);
        });
        Ok((location, lines))
    }

    /// Ends a search with its best result. One that has just ended by itself is no error.
    pub(super) fn stop(id: &str) {
        if let Some(relay) = Address::lookup(&Location::new(PATH, id).to_string()) {
            // A full inbox holds the same message.
            let _ = relay.try_send(Stop);
        }
    }
}

/// Gives `None` if the client did not stay to the end.
async fn relay(
    mut search: Box<dyn Search>,
    slot: Slot,
    mut stops: Receiver<Stop>,
    client: &BoundedSender<Line>,
) -> Option<()> {
    let send = async |line| timeout(UNREAD_TIME, client.send(line)).await.ok()?.ok();
    let mut is_stopped = false;
    loop {
        tokio::select! {
            biased;
            // The end of the inbox means that the server is stopping.
            _ = stops.next(), if !is_stopped => {
                search.stop();
                is_stopped = true;
            }
            line = search.next_line() => {
                let Some(line) = line else { break };
                send(line).await?;
                sleep(LINE_INTERVAL).await;
            }
            () = sleep(PROBE_INTERVAL) => send(b" ".to_vec()).await?,
        }
    }
    let line = search.last_line().await;
    // Whoever has the last line can start another search at once.
    drop(slot);
    send(line).await
}
