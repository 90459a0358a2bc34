//! Searches and processes against a real NATS server, which each test starts for itself on a free
//! loopback port. They need `nats-server` and `openssl` on the PATH:
//!
//!     cargo test --test cluster -- --ignored
#![cfg(all(unix, feature = "nats", feature = "cli"))]

mod command;
mod haystack;
mod process;
mod search;
mod server;
mod sign_in;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures::StreamExt;
use klique::nats::{Cluster, Options};

use server::Server;

/// Only a hang should reach this, however loaded the machine is.
const HANG: Duration = Duration::from_secs(60);

async fn in_time<T>(work: impl Future<Output = T>) -> T {
    tokio::time::timeout(HANG, work).await.expect("it hangs")
}

async fn until(mut condition: impl AsyncFnMut() -> bool) {
    in_time(async {
        while !condition().await {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    })
    .await;
}

/// A connection of its own, as another machine would have, and the notices that it has given.
struct Machine {
    cluster: Cluster,
    notices: Arc<Mutex<Vec<String>>>,
}

impl Machine {
    async fn on(server: &Server) -> Self {
        let notices = Arc::<Mutex<Vec<String>>>::default();
        let heard = Arc::clone(&notices);
        let options = Options::new(server.url())
            .on_notice(move |notice| heard.lock().unwrap().push(notice.to_owned()));
        Self {
            cluster: options.connect().await.unwrap(),
            notices,
        }
    }

    async fn notices(&self, part: &str) {
        until(async || {
            self.notices
                .lock()
                .unwrap()
                .iter()
                .any(|notice| notice.contains(part))
        })
        .await;
    }
}

/// The streams that the server holds.
async fn streams(server: &Server) -> usize {
    let client = async_nats::connect(server.url()).await.unwrap();
    let names = async_nats::jetstream::new(client).stream_names();
    names.map(Result::unwrap).count().await
}
