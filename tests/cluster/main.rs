//! Searches and processes against a real NATS server, which each test starts for itself on a free
//! loopback port. They need `nats-server` and `openssl` on the PATH:
//!
//!     cargo test --test cluster -- --ignored
#![cfg(all(unix, feature = "nats", feature = "cli"))]

mod command;
mod failover;
mod haystack;
mod process;
mod search;
mod server;
mod sign_in;
#[path = "../support/signals.rs"]
mod signals;
mod tls;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures::StreamExt;
use klique::nats::{Cluster, Error, Options, Portable, Worker};
use klique::search::{Budget, Outcome, Pool, Solutions};
use tokio::task::JoinHandle;

use haystack::{Haystack, Straw};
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
        Self::at(&server.url()).await
    }

    async fn at(urls: &str) -> Self {
        let notices = Arc::<Mutex<Vec<String>>>::default();
        let heard = Arc::clone(&notices);
        let options = Options::new(urls)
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

/// A worker of one thread on a machine of its own.
struct WorkerMachine {
    machine: Machine,
    work: JoinHandle<Result<(), Error>>,
}

async fn worker(server: &Server) -> WorkerMachine {
    worker_of::<Haystack>(server).await
}

async fn worker_of<P: Portable>(server: &Server) -> WorkerMachine {
    let machine = Machine::on(server).await;
    let worker = Worker::new(&machine.cluster)
        .solving::<P>()
        .pool(&Pool::new(1).unwrap());
    WorkerMachine {
        work: tokio::spawn(worker.run()),
        machine,
    }
}

async fn on_workers(caller: &Machine, hay: &Haystack, budget: Budget) -> Solutions<Straw> {
    let solutions = caller.cluster.solve(hay.clone(), budget.threads(0));
    solutions.await.unwrap()
}

async fn outcome(solutions: Solutions<Straw>) -> Outcome<Straw> {
    in_time(solutions.finish()).await.into_outcome()
}

/// A client that hears the calls, and can send anything.
struct Bystander {
    client: async_nats::Client,
    calls: async_nats::Subscriber,
}

impl Bystander {
    async fn on(server: &Server) -> Self {
        let client = async_nats::connect(server.url()).await.unwrap();
        let calls = client.subscribe("klique.calls").await.unwrap();
        Self { client, calls }
    }

    /// The subject of the next search that is announced.
    async fn coordinator(&mut self) -> String {
        let call = in_time(self.calls.next()).await.unwrap();
        let call: serde_json::Value = serde_json::from_slice(&call.payload).unwrap();
        let search = call["body"]["open"]["search"].as_str().unwrap();
        format!("klique.search.{search}")
    }

    async fn until_nobody_listens(&self, subject: &str) {
        until(async || {
            let ping = async_nats::Request::new().timeout(Some(Duration::from_millis(200)));
            let answer = self.client.send_request(subject.to_owned(), ping).await;
            answer.is_err_and(|error| error.kind() == async_nats::RequestErrorKind::NoResponders)
        })
        .await;
    }
}
